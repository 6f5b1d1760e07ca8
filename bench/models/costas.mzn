include "strength.mzn";

int: n;
array[1..n] of var 1..n: row;

constraint distinct(row);
constraint forall(gap in 1..n - 2)(distinct([row[i + gap] - row[i] | i in 1..n - gap]));

solve :: int_search(row, input_order, indomain_min, complete) satisfy;
