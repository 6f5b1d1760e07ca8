include "circuit.mzn";
array[int, int] of int: distance;
set of int: Town = index_set_1of2(distance);
array[Town] of var Town: next;

constraint circuit(next);
solve minimize sum(t in Town)(distance[t, next[t]]);
