include "cpkit.mzn";

predicate fzn_cumulative(array[int] of var int: start, array[int] of var int: duration, array[int] of var int: resource, var int: capacity) =
  if length(start) = 0 then true else cpkit_cumulative(start, duration, resource, capacity) endif;

predicate fzn_cumulative_imp(array[int] of var int: start, array[int] of var int: duration, array[int] of var int: resource, var int: capacity, var bool: bb) =
  if length(start) = 0 then true else cpkit_cumulative_imp(start, duration, resource, capacity, bb) endif;
