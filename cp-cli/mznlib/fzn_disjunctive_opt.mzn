include "cpkit.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: s, array[int] of var int: d) =
  cpkit_disjunctive_opt(cpkit_starts(s), d, [occurs(start) | start in s]);
