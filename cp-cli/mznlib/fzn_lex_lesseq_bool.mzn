include "cpkit.mzn";

predicate fzn_lex_lesseq_bool(array[int] of var bool: xs, array[int] of var bool: ys) = cpkit_lex_less_eq(xs, ys);
