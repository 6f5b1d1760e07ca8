include "cpkit.mzn";

% The chain 1, 2, 3, ... cannot get further than the array is long.
predicate fzn_seq_precede_chain_int(array[int] of var int: xs) =
  let { int: last = max([0] ++ [if has_bounds(x) then min(ub(x), length(xs)) else length(xs) endif | x in xs]) } in
  forall(x in xs)(x <= last) /\ cpkit_value_precedence([value | value in 1..last], xs);
