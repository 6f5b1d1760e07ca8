include "cpkit.mzn";

predicate fzn_regular_nfa(array[int] of var int: x, int: Q, int: S, array[int, int] of set of int: d, int: q0, set of int: F) =
  let {
    array[0..length(x)] of var 1..Q: state;
    array[int] of int: steps = [part | q in 1..Q, s in 1..S, next in d[q, s], part in [q, s, next]];
  } in
  state[0] = q0 /\ state[length(x)] in F /\
  forall(i in 1..length(x))(cpkit_table([state[i - 1], array1d(x)[i], state[i]], steps));
