include "strength.mzn";

int: n;
array[1..n] of var 1..n: row;

constraint distinct(row);
constraint distinct([row[i] + i | i in 1..n]);
constraint distinct([row[i] - i | i in 1..n]);

solve :: int_search(row, first_fail, indomain_min, complete) satisfy;
