include "cpkit.mzn";

% As an element, the result is a function of integers, which fzn-cpkit needs of every float.
predicate fzn_if_then_else_float(array[int] of var bool: c, array[int] of float: x, var float: y) =
  array_float_element(cpkit_branch(c), array1d(x), y);
