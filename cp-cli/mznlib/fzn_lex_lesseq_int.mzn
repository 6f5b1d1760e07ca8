include "cpkit.mzn";

predicate fzn_lex_lesseq_int(array[int] of var int: xs, array[int] of var int: ys) = cpkit_lex_less_eq(xs, ys);
