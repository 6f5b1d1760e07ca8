include "cpkit.mzn";

predicate fzn_value_precede_int(int: before, int: after, array[int] of var int: xs) = cpkit_value_precedence([before, after], xs);

predicate fzn_value_precede_int_imp(int: before, int: after, array[int] of var int: xs, var bool: b) =
  cpkit_value_precedence_imp([before, after], xs, b);
