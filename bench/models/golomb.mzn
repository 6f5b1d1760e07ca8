include "strength.mzn";

int: n;
array[1..n] of var 0..n * n: mark;
array[1..n * (n - 1) div 2] of var 1..n * n: distance =
  [mark[j] - mark[i] | i in 1..n, j in i + 1..n];

constraint mark[1] = 0;
constraint distinct(distance);
constraint distance[1] < distance[length(distance)];

solve :: int_search(mark, input_order, indomain_min, complete) minimize mark[n];
