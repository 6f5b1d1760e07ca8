% allDifferent at the strength that the data names. Gecode calls forward checking `val`.
include "alldifferent.mzn";

string: strength;
annotation val;

predicate distinct(array[int] of var int: x) =
  if strength = "domain" then alldifferent(x) :: domain
  elseif strength = "bounds" then alldifferent(x) :: bounds
  else alldifferent(x) :: value_propagation :: val
  endif;
