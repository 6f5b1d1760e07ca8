include "cpkit.mzn";

predicate fzn_subcircuit(array[int] of var int: xs) = cpkit_subcircuit(xs, cpkit_first(index_set(xs)));

predicate fzn_subcircuit_imp(array[int] of var int: xs, var bool: b) =
  cpkit_subcircuit_imp(xs, cpkit_first(index_set(xs)), b);
