include "cumulative.mzn";
array[int] of int: duration;
array[int] of int: capacity;
set of int: Task = index_set(duration);
array[Task, index_set(capacity)] of int: demand;
array[int, 1..2] of int: before;
array[Task] of var 0..sum(duration): start;
array[Task] of var int: end = [start[t] + duration[t] | t in Task];

constraint forall(p in index_set_1of2(before))(end[before[p, 1]] <= start[before[p, 2]]);
constraint forall(r in index_set(capacity))(cumulative(start, duration, demand[.., r], capacity[r]));
solve minimize max(end);
