include "cpkit.mzn";

% MiniZinc's circuit forbids self-loops, so one node has none.
predicate fzn_circuit(array[int] of var int: x) =
  if length(x) = 1 then false else cpkit_circuit(x, cpkit_first(index_set(x))) endif;

predicate fzn_circuit_imp(array[int] of var int: x, var bool: b) =
  if length(x) = 1 then not b else cpkit_circuit_imp(x, cpkit_first(index_set(x)), b) endif;
