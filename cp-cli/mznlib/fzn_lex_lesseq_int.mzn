include "cpkit.mzn";

predicate fzn_lex_lesseq_int(array[int] of var int: x, array[int] of var int: y) = cpkit_lex_less_eq(x, y);
