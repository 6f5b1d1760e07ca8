include "cpkit.mzn";

% Despite the file's name, MiniZinc calls it by this one.
predicate fzn_regular_nfa(array[int] of var int: xs, int: Q, set of int: S, array[int, int] of set of int: d, int: q0, set of int: F) =
  cpkit_nfa(xs, Q, S, d, q0, F);
