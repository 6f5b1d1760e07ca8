include "alldifferent.mzn";
array[int, int] of int: distance;
int: n = card(index_set_1of2(distance));
array[1..n] of var 1..n: visit;

constraint alldifferent(visit) /\ visit[1] = 1;
solve minimize sum(i in 1..n)(distance[visit[i], visit[i mod n + 1]]);
