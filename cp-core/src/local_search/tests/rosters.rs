use super::assert_solves;
use crate::rng::Rng;
use crate::{Automaton, Cond, Constraint, Expr, Model};

const DAYS: usize = 10;

/// Three people, each on one of two shifts or off.
fn roster(form: usize, rng: &mut Rng) -> Model {
    let (mut model, mut costs) = (Model::new(), Vec::new());
    let mut cell = |_| -> [Cond; 3] {
        if form != 1 {
            let shift = model.int(0..=2);
            return [0, 1, 2].map(|kind| shift.equals(kind));
        }
        let (early, late) = (model.bool(), model.bool());
        model.post(Expr::sum([early, late]).at_most(1));
        [!(Cond::from(early) | late), early.into(), late.into()]
    };
    let rows: Vec<Vec<_>> = (0..3).map(|_| (0..DAYS).map(&mut cell).collect()).collect();
    let is_on = |day: &[Cond; 3]| !day[0].clone();
    for row in &rows {
        if form == 2 {
            let steps =
                (0..=3).flat_map(|run| [(run, 0, 0), (run, 1, run + 1)]).filter(|step| step.2 <= 3);
            model
                .post(Constraint::regular(row.iter().map(is_on), &Automaton::new(0, steps, 0..=3)));
        } else {
            row.windows(4)
                .for_each(|days| _ = model.post(Cond::any(days.iter().map(|day| day[0].clone()))));
        }
        row.windows(2)
            .for_each(|days| _ = model.post(days[0][2].clone().implies(!days[1][1].clone())));
        let hours = Expr::weighted_sum(
            row.iter().flat_map(|day| [(6, day[1].clone()), (8, day[2].clone())]),
        );
        model.post(hours.within(34..=44));
        model.post(
            Expr::sum(row.chunks(2).map(|days| is_on(&days[0]) | is_on(&days[1]))).at_most(4),
        );
        costs.extend(
            row.iter().map(|day| (rng.between(0, 3), Expr::from(day[rng.below(3)].clone()))),
        );
    }
    for (day, kind) in (0..DAYS).flat_map(|day| [(day, 1), (day, 2)]) {
        let staff = Expr::sum(rows.iter().map(|row| row[day][kind].clone()));
        if form == 1 {
            let (under, over) = (model.int(0..=1), model.int(0..=3));
            model.post((staff + under - over).equals(1));
            costs.extend([(20, under.into()), (1, over.into())]);
        } else if form == 2 && kind == 1 && day % 3 == 0 {
            model.post(staff.at_least(1));
        } else {
            costs.extend([
                (20, Expr::max([0.into(), 1 - staff.clone()])),
                (1, Expr::max([0.into(), staff - 1])),
            ]);
        }
    }
    for day in (0..DAYS).filter(|_| form == 3) {
        model.post(rows[0][day][0].clone() | rows[1][day][0].clone() | rows[0][day][1].clone());
    }
    model.minimize(Expr::weighted_sum(costs));
    model
}

#[test]
fn rosters() {
    assert_solves(roster, 4);
}
