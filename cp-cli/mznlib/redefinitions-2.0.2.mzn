include "cpkit.mzn";

predicate symmetry_breaking_constraint(var bool: b) = b;
predicate redundant_constraint(var bool: b) = b;

predicate array_var_int_element_nonshifted(var int: i, array[int] of var int: x, var int: result) =
  cpkit_int_element(i, cpkit_first(index_set(x)), array1d(x), result);

predicate array_var_bool_element_nonshifted(var int: i, array[int] of var bool: x, var bool: result) =
  cpkit_bool_element(i, cpkit_first(index_set(x)), array1d(x), result);

predicate array_var_set_element_nonshifted(var int: i, array[int] of var set of int: x, var set of int: result) =
  array_var_set_element(i - cpkit_first(index_set(x)) + 1, array1d(x), result);

% Passed on, for fzn-cpkit to refuse.
predicate array_var_float_element_nonshifted(var int: i, array[int] of var float: x, var float: result);
