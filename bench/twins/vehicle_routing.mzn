% The twin of models/vehicle_routing.ron.
include "circuit.mzn";
include "increasing.mzn";

int: customers;
int: vans;
int: capacity;
array[1..customers] of int: demand;
array[0..customers, 0..customers] of int: distance;
int: stops = customers + vans;
array[1..stops] of int: place = [if s <= customers then s else 0 endif | s in 1..stops];

array[1..stops] of var 1..stops: next;
array[1..stops] of var 0..capacity: delivered;

constraint circuit(next);
constraint forall(s in customers + 1..stops)(delivered[s] = 0);
constraint forall(s in 1..stops, c in 1..customers where s != c)(
  next[s] = c -> delivered[c] = delivered[s] + demand[c]);
constraint increasing([next[s] | s in customers + 1..stops]);

solve minimize sum(s in 1..stops)(distance[place[s], place[next[s]]]);
