include "cpkit.mzn";

predicate fzn_value_precede_chain_int(array[int] of int: T, array[int] of var int: X) = cpkit_value_precedence(T, X);

predicate fzn_value_precede_chain_int_imp(array[int] of int: T, array[int] of var int: X, var bool: b) =
  cpkit_value_precedence_imp(T, X, b);
