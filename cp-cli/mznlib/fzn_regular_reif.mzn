include "cpkit.mzn";

% MiniZinc's own builds on a solver's fzn_regular, and then forbids values outside the alphabet.
predicate fzn_regular_reif(array[int] of var int: xs, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  cpkit_accepts(xs, Q, 1..S, d, q0, F, b);
