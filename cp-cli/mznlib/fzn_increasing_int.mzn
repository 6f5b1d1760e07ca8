include "cpkit.mzn";

predicate fzn_increasing_int(array[int] of var int: x) = cpkit_increasing(x);
