include "nosets.mzn";

% The half-reified built-ins: the last argument implies the constraint.
%
% int_eq, int_ne, int_le and int_lt are left out on purpose. Against a constant, their full
% reification is a literal that the solver has anyway, and half of it would cost a new variable.
predicate int_lin_eq_imp(array[int] of int: as, array[int] of var int: xs, int: y, var bool: b);
predicate int_lin_ne_imp(array[int] of int: as, array[int] of var int: xs, int: y, var bool: b);
predicate int_lin_le_imp(array[int] of int: as, array[int] of var int: xs, int: y, var bool: b);
predicate set_in_imp(var int: x, set of int: s, var bool: b);
predicate bool_eq_imp(var bool: x, var bool: y, var bool: b);
predicate bool_xor_imp(var bool: x, var bool: y, var bool: b);
predicate bool_clause_imp(array[int] of var bool: xs, array[int] of var bool: ys, var bool: b);
predicate array_bool_and_imp(array[int] of var bool: xs, var bool: b);
predicate array_bool_or_imp(array[int] of var bool: xs, var bool: b);
