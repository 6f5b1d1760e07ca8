include "cpkit.mzn";

function var int: cpkit_flat_index(var int: i, set of int: rows, var int: j, set of int: columns) =
  (i - cpkit_first(rows)) * card(columns) + j - cpkit_first(columns) + 1;

predicate array_var_int_element2d_nonshifted(var int: idx1, var int: idx2, array[int, int] of var int: xs, var int: y) =
  let { set of int: rows = index_set_1of2(xs); set of int: columns = index_set_2of2(xs) } in
  cpkit_int_element2d(idx1, cpkit_first(rows), card(rows), idx2, cpkit_first(columns), card(columns), array1d(xs), y);

predicate array_var_bool_element2d_nonshifted(var int: idx1, var int: idx2, array[int, int] of var bool: xs, var bool: y) =
  let { set of int: rows = index_set_1of2(xs); set of int: columns = index_set_2of2(xs) } in
  cpkit_bool_element2d(idx1, cpkit_first(rows), card(rows), idx2, cpkit_first(columns), card(columns), array1d(xs), y);

predicate array_var_set_element2d_nonshifted(var int: idx1, var int: idx2, array[int, int] of var set of int: xs, var set of int: y) =
  array_var_set_element(cpkit_flat_index(idx1, index_set_1of2(xs), idx2, index_set_2of2(xs)), array1d(xs), y);

predicate array_var_float_element2d_nonshifted(var int: idx1, var int: idx2, array[int, int] of var float: xs, var float: y) =
  array_var_float_element(cpkit_flat_index(idx1, index_set_1of2(xs), idx2, index_set_2of2(xs)), array1d(xs), y);
