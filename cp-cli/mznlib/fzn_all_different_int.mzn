include "cpkit.mzn";

predicate fzn_all_different_int(array[int] of var int: x) = cpkit_all_different(x);
