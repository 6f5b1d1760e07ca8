include "cpkit.mzn";

predicate fzn_regular(array[int] of var int: xs, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F) =
  cpkit_regular(xs, 1, S, array1d(d), q0, F);

predicate fzn_regular_imp(array[int] of var int: xs, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  cpkit_regular_imp(xs, 1, S, array1d(d), q0, F, b);
