include "cpkit.mzn";

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  if length(f) != length(invf) then false
  else cpkit_inverse(f, cpkit_first(index_set(f)), invf, cpkit_first(index_set(invf))) endif;
