include "cpkit.mzn";

% S is an index set of d, and so a range.
predicate fzn_regular_set(array[int] of var int: xs, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F) =
  cpkit_regular(xs, min(S), card(S), array1d(d), q0, F);

predicate fzn_regular_set_imp(array[int] of var int: xs, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  cpkit_regular_imp(xs, min(S), card(S), array1d(d), q0, F, b);

% The old name. MiniZinc declares it, and newer releases refuse to leave it without a body.
predicate fzn_regular(array[int] of var int: xs, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F) =
  fzn_regular_set(xs, Q, S, d, q0, F);
