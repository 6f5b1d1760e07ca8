% The twin of models/exam_timetable.ron.
include "all_different.mzn";
include "bin_packing_load.mzn";

set of int: Exam;
int: days;
int: slots_a_day;
int: seats;
array[int] of int: students;
set of int: Group = index_set(students);
int: papers;
array[Group, 1..papers] of Exam: sits;
int: slots = days * slots_a_day;
array[Exam] of int: candidates =
  [sum(g in Group, p in 1..papers where sits[g, p] = e)(students[g]) | e in Exam];

array[Exam] of var 1..slots: slot;
array[Exam] of var 1..days: day;
array[1..slots] of var 0..seats: seated;

constraint forall(e in Exam)(day[e] = (slot[e] - 1) div slots_a_day + 1);
constraint forall(g in Group)(all_different([slot[sits[g, p]] | p in 1..papers]));
constraint bin_packing_load(seated, slot, candidates);

solve minimize sum(g in Group, p in 1..papers, q in p + 1..papers)(
  students[g] * (day[sits[g, p]] = day[sits[g, q]]));
