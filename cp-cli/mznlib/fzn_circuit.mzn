include "cpkit.mzn";

% MiniZinc's circuit forbids self-loops, so one node has none.
predicate fzn_circuit(array[int] of var int: xs) =
  if length(xs) = 1 then false else cpkit_circuit(xs, cpkit_first(index_set(xs))) endif;

predicate fzn_circuit_imp(array[int] of var int: xs, var bool: b) =
  if length(xs) = 1 then not b else cpkit_circuit_imp(xs, cpkit_first(index_set(xs)), b) endif;
