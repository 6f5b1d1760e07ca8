include "cpkit.mzn";

predicate fzn_cumulative(array[int] of var int: s, array[int] of var int: d, array[int] of var int: r, var int: b) =
  if length(s) = 0 then true else cpkit_cumulative(s, d, r, b) endif;

predicate fzn_cumulative_imp(array[int] of var int: s, array[int] of var int: d, array[int] of var int: r, var int: b, var bool: holds) =
  if length(s) = 0 then true else cpkit_cumulative_imp(s, d, r, b, holds) endif;
