include "cpkit.mzn";

predicate fzn_value_precede_int(int: s, int: t, array[int] of var int: x) = cpkit_value_precedence([s, t], x);

predicate fzn_value_precede_int_imp(int: s, int: t, array[int] of var int: x, var bool: b) =
  cpkit_value_precedence_imp([s, t], x, b);
