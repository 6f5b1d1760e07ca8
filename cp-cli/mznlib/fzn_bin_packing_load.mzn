include "cpkit.mzn";

predicate fzn_bin_packing_load(array[int] of var int: load, array[int] of var int: bin, array[int] of int: weight) =
  cpkit_bin_packing(bin, weight, load, cpkit_first(index_set(load)));
