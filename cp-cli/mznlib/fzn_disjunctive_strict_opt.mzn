include "cpkit.mzn";

% Strict: a task of zero length may not sit inside another either.
predicate fzn_disjunctive_strict_opt(array[int] of var opt int: s, array[int] of var int: d) =
  let { array[int] of var int: start = array1d(index_set(s), cpkit_starts(s)) } in
  cpkit_disjunctive_opt(start, d, [occurs(task) | task in s]) /\
  forall(i, j in index_set(s) where i < j /\ min(lb(d[i]), lb(d[j])) <= 0)(
    absent(s[i]) \/ absent(s[j]) \/ start[i] + d[i] <= start[j] \/ start[j] + d[j] <= start[i]
  );
