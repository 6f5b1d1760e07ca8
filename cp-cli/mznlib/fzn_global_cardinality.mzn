include "cpkit.mzn";

% MiniZinc also bounds the sum of the counts, which says more only if the cover repeats a value.
predicate fzn_global_cardinality(array[int] of var int: x, array[int] of int: cover, array[int] of var int: counts) =
  cpkit_cardinality(x, cover, counts) /\
  if card(array2set(cover)) < length(cover) then sum(counts) <= length(x) else true endif;
