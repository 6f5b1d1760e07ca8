include "cpkit.mzn";

predicate fzn_value_precede_chain_int(array[int] of int: order, array[int] of var int: xs) = cpkit_value_precedence(order, xs);

predicate fzn_value_precede_chain_int_imp(array[int] of int: order, array[int] of var int: xs, var bool: b) =
  cpkit_value_precedence_imp(order, xs, b);
