include "cpkit.mzn";

% Strict: a task of zero length may not sit inside another either.
predicate fzn_disjunctive_strict(array[int] of var int: start, array[int] of var int: duration) =
  cpkit_disjunctive(start, duration) /\
  forall(i, j in index_set(start) where i < j /\ min(lb(duration[i]), lb(duration[j])) <= 0)(
    start[i] + duration[i] <= start[j] \/ start[j] + duration[j] <= start[i]
  );
