predicate fzn_minimum_arg_int(array[int] of var int: x, var int: z) =
  let { var int: extreme = min(x) } in
  z in index_set(x) /\
  forall(i in index_set(x))((z = i -> x[i] <= extreme) /\ (z > i -> x[i] > extreme));
