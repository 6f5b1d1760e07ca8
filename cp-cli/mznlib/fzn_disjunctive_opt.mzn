include "cpkit.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  cpkit_disjunctive_opt(cpkit_starts(start), duration, [occurs(begin) | begin in start]);
