include "cpkit.mzn";

predicate fzn_table_bool(array[int] of var bool: xs, array[int, int] of bool: tuples) =
  if length(xs) = 0 then card(index_set_1of2(tuples)) > 0 else cpkit_table(xs, array1d(tuples)) endif;

predicate fzn_table_bool_imp(array[int] of var bool: xs, array[int, int] of bool: tuples, var bool: b) =
  if length(xs) = 0 then b -> card(index_set_1of2(tuples)) > 0 else cpkit_table_imp(xs, array1d(tuples), b) endif;
