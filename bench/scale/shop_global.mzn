include "disjunctive.mzn";
int: jobs;
int: steps;
array[1..jobs, 1..steps] of int: machine;
array[1..jobs, 1..steps] of int: duration;
array[1..jobs, 1..steps] of var 0..sum(duration): start;

constraint forall(j in 1..jobs, s in 2..steps)(start[j, s - 1] + duration[j, s - 1] <= start[j, s]);
constraint forall(m in 1..steps)(disjunctive(
  [start[j, s] | j in 1..jobs, s in 1..steps where machine[j, s] = m],
  [duration[j, s] | j in 1..jobs, s in 1..steps where machine[j, s] = m]
));
solve minimize max(j in 1..jobs)(start[j, steps] + duration[j, steps]);
