include "cpkit.mzn";

predicate fzn_alldifferent_except(array[int] of var int: vs, set of int: S) = cpkit_all_different_except(vs, S);
