predicate bool_clause_reif(array[int] of var bool: positive, array[int] of var bool: negative, var bool: b);
predicate array_int_maximum(var int: result, array[int] of var int: x);
predicate array_int_minimum(var int: result, array[int] of var int: x);

% Passed on, for fzn-cpkit to refuse.
predicate array_float_maximum(var float: result, array[int] of var float: x);
predicate array_float_minimum(var float: result, array[int] of var float: x);
