include "cpkit.mzn";

predicate fzn_cost_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F, array[int, int] of int: c, var int: C) =
  let {
    array[0..length(x)] of var 1..Q: state;
    array[1..length(x)] of var array2set(array1d(c)): cost;
    array[int] of int: steps = [part | q in 1..Q, s in 1..S where d[q, s] > 0, part in [q, s, d[q, s], c[q, s]]];
  } in
  state[0] = q0 /\ state[length(x)] in F /\ C = sum(cost) /\
  forall(i in 1..length(x))(cpkit_table([state[i - 1], array1d(x)[i], state[i], cost[i]], steps));
