include "cpkit.mzn";

predicate fzn_global_cardinality_low_up(array[int] of var int: xs, array[int] of int: cover, array[int] of int: lower_bound, array[int] of int: upper_bound) =
  let { array[index_set(cover)] of var 0..length(xs): counts } in
  forall(i in index_set(cover))(lower_bound[i] <= counts[i] /\ counts[i] <= upper_bound[i]) /\
  cpkit_cardinality(xs, cover, counts);
