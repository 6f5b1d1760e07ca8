include "cpkit.mzn";

predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) =
  if length(x) = 0 then card(index_set_1of2(t)) > 0 else cpkit_table(x, array1d(t)) endif;

predicate fzn_table_int_imp(array[int] of var int: x, array[int, int] of int: t, var bool: b) =
  if length(x) = 0 then b -> card(index_set_1of2(t)) > 0 else cpkit_table_imp(x, array1d(t), b) endif;
