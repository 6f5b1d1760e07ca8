include "cpkit.mzn";

% MiniZinc also allows a negative side: such pairs are spelt out.
predicate fzn_diffn_nonstrict(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy) =
  cpkit_proper_rectangles_apart(x, y, dx, dy) /\
  forall(i, j in index_set(x) where i < j /\ min([lb(dx[i]), lb(dy[i]), lb(dx[j]), lb(dy[j])]) < 0)(
    exists(side in [dx[i], dy[i], dx[j], dy[j]])(side = 0) \/
    x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i]
  );
