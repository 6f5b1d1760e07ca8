include "cpkit.mzn";

predicate fzn_cost_regular(array[int] of var int: xs, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F, array[int, int] of int: cost, var int: total_cost) =
  let {
    array[0..length(xs)] of var 1..Q: state;
    array[1..length(xs)] of var array2set(array1d(cost)): step_cost;
    array[int] of int: steps = [part | q in 1..Q, s in 1..S where d[q, s] > 0, part in [q, s, d[q, s], cost[q, s]]];
  } in
  state[0] = q0 /\ state[length(xs)] in F /\ total_cost = sum(step_cost) /\
  forall(i in 1..length(xs))(cpkit_table([state[i - 1], array1d(xs)[i], state[i], step_cost[i]], steps));
