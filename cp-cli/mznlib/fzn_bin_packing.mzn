include "cpkit.mzn";

% Where the bins' numbers are spread too widely to give each a load, each item's bin is summed.
predicate fzn_bin_packing(int: capacity, array[int] of var int: bin, array[int] of int: weight) =
  if length(bin) = 0 then true
  elseif if forall(b in bin)(has_bounds(b)) then ub_array(bin) < lb_array(bin) + 10 * length(bin) else false endif then
    let { array[lb_array(bin)..ub_array(bin)] of var 0..capacity: load } in
    cpkit_bin_packing(bin, weight, load, min(index_set(load)))
  else
    forall(i in index_set(bin))(sum(j in index_set(bin))(weight[j] * (bin[j] = bin[i])) <= capacity)
  endif;
