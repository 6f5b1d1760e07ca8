include "cpkit.mzn";

predicate fzn_cumulative_opt(array[int] of var opt int: s, array[int] of var int: d, array[int] of var int: r, var int: b) =
  if length(s) = 0 then true
  else cpkit_cumulative_opt(cpkit_starts(s), d, r, [occurs(start) | start in s], b) endif;
