include "cpkit.mzn";

predicate fzn_nvalue(var int: n, array[int] of var int: x) = cpkit_nvalue(x, n);
