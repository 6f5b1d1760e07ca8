include "cpkit.mzn";

predicate fzn_increasing_int(array[int] of var int: xs) = cpkit_increasing(xs);
