include "cpkit.mzn";

% A diagram is an automaton whose states are its nodes. Its terminal node, 0, becomes state N + 1.
% With values too far apart for a table of next states, each level is a table of its steps.
predicate fzn_mdd(array[int] of var int: xs, int: N, array[int] of int: level, int: E, array[int] of int: from, array[int] of set of int: label, array[int] of int: to) =
  let {
    set of int: values = array_union(label);
    array[int] of int: target = [if to[e] = 0 then N + 1 else to[e] endif | e in 1..E];
  } in
  if card(values) = 0 then false
  elseif max(values) - min(values) < 100 then
    cpkit_regular(xs, min(values), max(values) - min(values) + 1,
      [next | node in 1..N + 1, exits = [e | e in 1..E where from[e] = node],
              value in min(values)..max(values),
              next = sum(e in exits where value in label[e])(target[e])],
      1, {N + 1})
  else
    let { array[1..length(xs) + 1] of var 1..N + 1: node } in
    node[1] = 1 /\ node[length(xs) + 1] = N + 1 /\
    forall(i in 1..length(xs))(cpkit_table([node[i], array1d(xs)[i], node[i + 1]],
      [part | e in 1..E where level[from[e]] = i, value in label[e], part in [from[e], value, target[e]]]))
  endif;
