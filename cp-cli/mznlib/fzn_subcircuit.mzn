include "cpkit.mzn";

predicate fzn_subcircuit(array[int] of var int: x) = cpkit_subcircuit(x, cpkit_first(index_set(x)));

predicate fzn_subcircuit_imp(array[int] of var int: x, var bool: b) =
  cpkit_subcircuit_imp(x, cpkit_first(index_set(x)), b);
