include "cpkit.mzn";

predicate fzn_alldifferent_except(array[int] of var int: xs, set of int: except) = cpkit_all_different_except(xs, except);
