include "cpkit.mzn";

predicate fzn_table_int(array[int] of var int: xs, array[int, int] of int: tuples) =
  if length(xs) = 0 then card(index_set_1of2(tuples)) > 0 else cpkit_table(xs, array1d(tuples)) endif;

predicate fzn_table_int_imp(array[int] of var int: xs, array[int, int] of int: tuples, var bool: b) =
  if length(xs) = 0 then b -> card(index_set_1of2(tuples)) > 0 else cpkit_table_imp(xs, array1d(tuples), b) endif;
