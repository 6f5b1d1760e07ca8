int: jobs;
int: steps;
array[1..jobs, 1..steps] of int: machine;
array[1..jobs, 1..steps] of int: duration;
array[1..jobs, 1..steps] of var 0..sum(duration): start;
var 0..sum(duration): finish;
array[1..jobs, 1..steps] of int: step_on =
  array2d(1..jobs, 1..steps, [s | j in 1..jobs, m, s in 1..steps where machine[j, s] = m]);

constraint forall(j in 1..jobs, s in 2..steps)(start[j, s - 1] + duration[j, s - 1] <= start[j, s]);
constraint forall(j in 1..jobs)(start[j, steps] + duration[j, steps] <= finish);
constraint forall(m in 1..steps, i, j in 1..jobs where i < j)(
  let { int: s = step_on[i, m]; int: t = step_on[j, m] } in
  start[i, s] + duration[i, s] <= start[j, t] \/ start[j, t] + duration[j, t] <= start[i, s]
);
solve minimize finish;
