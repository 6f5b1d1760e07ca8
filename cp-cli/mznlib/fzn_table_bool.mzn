include "cpkit.mzn";

predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
  if length(x) = 0 then card(index_set_1of2(t)) > 0 else cpkit_table(x, array1d(t)) endif;

predicate fzn_table_bool_imp(array[int] of var bool: x, array[int, int] of bool: t, var bool: b) =
  if length(x) = 0 then b -> card(index_set_1of2(t)) > 0 else cpkit_table_imp(x, array1d(t), b) endif;
