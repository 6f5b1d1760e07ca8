% The twin of models/project_schedule.ron.
include "cumulative.mzn";

set of int: Task;
set of int: Resource;
array[Task] of int: duration;
array[Resource] of int: capacity;
array[Task, Resource] of int: demand;
array[int, 1..2] of Task: before;
int: horizon = sum(duration);

array[Task] of var 0..horizon: start;
var 0..horizon: finish;

constraint forall(p in index_set_1of2(before))(
  start[before[p, 1]] + duration[before[p, 1]] <= start[before[p, 2]]);
constraint forall(t in Task)(start[t] + duration[t] <= finish);
constraint forall(r in Resource)(cumulative(start, duration, demand[.., r], capacity[r]));

solve :: int_search(start, smallest, indomain_min) minimize finish;
