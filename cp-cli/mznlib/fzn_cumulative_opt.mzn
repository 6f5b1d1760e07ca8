include "cpkit.mzn";

predicate fzn_cumulative_opt(array[int] of var opt int: start, array[int] of var int: duration, array[int] of var int: resource, var int: capacity) =
  if length(start) = 0 then true
  else cpkit_cumulative_opt(cpkit_starts(start), duration, resource, [occurs(begin) | begin in start], capacity) endif;
