% The twin of models/nurse_roster.ron. The shifts are early, late, night and off.
include "global_cardinality.mzn";
include "regular.mzn";

set of int: Nurse;
int: days;
array[1..3] of int: need;
int: fewest_shifts;
int: most_shifts;
array[Nurse] of set of int: wishes;
int: off = 4;
array[1..6, 1..4] of int: rest =
  [| 2, 3, 4, 1 | 2, 3, 4, 1 | 0, 3, 4, 1 | 0, 0, 5, 0 | 0, 0, 6, 1 | 0, 0, 0, 1 |];

array[Nurse, 1..days] of var 1..4: shift;

constraint forall(d in 1..days)(global_cardinality(shift[.., d], [1, 2, 3], need));
constraint forall(n in Nurse)(
  regular(shift[n, ..], 6, 4, rest, 1, 1..6) /\
  sum(d in 1..days)(shift[n, d] != off) in fewest_shifts..most_shifts /\
  forall(d in 1..days - 5)(exists(e in d..d + 5)(shift[n, e] = off)));

solve minimize sum(n in Nurse, d in wishes[n])(shift[n, d] != off);
