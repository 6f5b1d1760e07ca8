% The twin of models/salesperson.ron.
include "circuit.mzn";

set of int: Town;
array[Town, Town] of int: distance;

array[Town] of var Town: next;

constraint circuit(next);

solve minimize sum(t in Town)(distance[t, next[t]]);
