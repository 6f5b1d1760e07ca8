include "strength.mzn";

int: box;
int: n = box * box;
array[1..n, 1..n] of 0..n: given;
array[1..n, 1..n] of var 1..n: cell;

constraint forall(i, j in 1..n where given[i, j] > 0)(cell[i, j] = given[i, j]);
constraint forall(i in 1..n)(distinct(cell[i, ..]) /\ distinct(cell[.., i]));
constraint forall(r, c in 0..box - 1)(distinct([cell[box * r + i, box * c + j] | i, j in 1..box]));

solve :: int_search(array1d(cell), first_fail, indomain_min, complete) satisfy;
