include "cpkit.mzn";

% MiniZinc also bounds the sum of the counts, which says more only if the cover repeats a value.
predicate fzn_global_cardinality(array[int] of var int: xs, array[int] of int: cover, array[int] of var int: count) =
  cpkit_cardinality(xs, cover, count) /\
  if card(array2set(cover)) < length(cover) then sum(count) <= length(xs) else true endif;
