include "cpkit.mzn";

function var int: cpkit_flat_index(var int: i, set of int: rows, var int: j, set of int: columns) =
  (i - cpkit_first(rows)) * card(columns) + j - cpkit_first(columns) + 1;

predicate array_var_int_element2d_nonshifted(var int: i, var int: j, array[int, int] of var int: x, var int: result) =
  let { set of int: rows = index_set_1of2(x); set of int: columns = index_set_2of2(x) } in
  cpkit_int_element2d(i, cpkit_first(rows), card(rows), j, cpkit_first(columns), card(columns), array1d(x), result);

predicate array_var_bool_element2d_nonshifted(var int: i, var int: j, array[int, int] of var bool: x, var bool: result) =
  let { set of int: rows = index_set_1of2(x); set of int: columns = index_set_2of2(x) } in
  cpkit_bool_element2d(i, cpkit_first(rows), card(rows), j, cpkit_first(columns), card(columns), array1d(x), result);

predicate array_var_set_element2d_nonshifted(var int: i, var int: j, array[int, int] of var set of int: x, var set of int: result) =
  array_var_set_element(cpkit_flat_index(i, index_set_1of2(x), j, index_set_2of2(x)), array1d(x), result);

% Passed on, for fzn-cpkit to refuse.
predicate array_var_float_element2d_nonshifted(var int: i, var int: j, array[int, int] of var float: x, var float: result) =
  array_var_float_element(cpkit_flat_index(i, index_set_1of2(x), j, index_set_2of2(x)), array1d(x), result);
