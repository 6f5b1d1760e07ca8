include "cpkit.mzn";

predicate fzn_nvalue(var int: n, array[int] of var int: xs) = cpkit_nvalue(xs, n);
