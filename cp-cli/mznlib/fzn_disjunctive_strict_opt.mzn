include "cpkit.mzn";

% Strict: a task of zero length may not sit inside another either.
predicate fzn_disjunctive_strict_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  let { array[int] of var int: begin = array1d(index_set(start), cpkit_starts(start)) } in
  cpkit_disjunctive_opt(begin, duration, [occurs(task) | task in start]) /\
  forall(i, j in index_set(start) where i < j /\ min(lb(duration[i]), lb(duration[j])) <= 0)(
    absent(start[i]) \/ absent(start[j]) \/ begin[i] + duration[i] <= begin[j] \/ begin[j] + duration[j] <= begin[i]
  );
