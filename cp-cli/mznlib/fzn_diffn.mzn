include "cpkit.mzn";

% MiniZinc also keeps apart rectangles with a side of zero or less: such pairs are spelt out.
predicate fzn_diffn(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy) =
  cpkit_proper_rectangles_apart(x, y, dx, dy) /\
  forall(i, j in index_set(x) where i < j /\ min([lb(dx[i]), lb(dy[i]), lb(dx[j]), lb(dy[j])]) <= 0)(
    x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i]
  );
