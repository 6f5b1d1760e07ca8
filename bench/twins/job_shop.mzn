% The twin of models/job_shop.ron.
include "disjunctive.mzn";

int: jobs;
int: steps;
array[1..jobs, 1..steps] of int: machine;
array[1..jobs, 1..steps] of int: duration;
int: horizon = sum(duration);

array[1..jobs, 1..steps] of var 0..horizon: start;
var 0..horizon: finish;

constraint forall(j in 1..jobs, s in 2..steps)(start[j, s - 1] + duration[j, s - 1] <= start[j, s]);
constraint forall(j in 1..jobs)(start[j, steps] + duration[j, steps] <= finish);
constraint forall(m in min(machine)..max(machine))(disjunctive(
  [start[j, s] | j in 1..jobs, s in 1..steps where machine[j, s] = m],
  [duration[j, s] | j in 1..jobs, s in 1..steps where machine[j, s] = m]));

solve :: int_search(array1d(start), smallest, indomain_min) minimize finish;
