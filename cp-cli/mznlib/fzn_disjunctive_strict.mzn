include "cpkit.mzn";

% Strict: a task of zero length may not sit inside another either.
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
  cpkit_disjunctive(s, d) /\
  forall(i, j in index_set(s) where i < j /\ min(lb(d[i]), lb(d[j])) <= 0)(
    s[i] + d[i] <= s[j] \/ s[j] + d[j] <= s[i]
  );
