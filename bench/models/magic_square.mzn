include "strength.mzn";

int: n;
int: total = n * (n * n + 1) div 2;
array[1..n, 1..n] of var 1..n * n: square;

constraint distinct(array1d(square));
constraint forall(i in 1..n)(sum(square[i, ..]) = total /\ sum(square[.., i]) = total);
constraint sum(i in 1..n)(square[i, i]) = total;
constraint sum(i in 1..n)(square[i, n + 1 - i]) = total;

solve :: int_search(array1d(square), first_fail, indomain_min, complete) satisfy;
