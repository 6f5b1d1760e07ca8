//! Bounds that creep, a little at a time, across a wide domain.

use cp_core::{Constraint, Engine, Expr, Model, Options, SearchMode, Solver, Task};

#[test]
fn a_conflict_at_the_end_of_a_long_creep_is_learned_from() {
    let mut model = Model::new();
    let (first, scale, second) = (model.int(0..=1), model.int([1, 1 << 20]), model.int(1..=2));
    // The first task takes all the capacity, so an overlap raises that by 3 again and again.
    let capacity = scale * (scale + 1);
    let tasks = [Task::new(first, 3).demand(capacity.clone()), Task::new(second, first).demand(3)];
    model.post(Constraint::cumulative(tasks, capacity));
    for seed in 0..4 {
        let options = Options::new().engine(Engine::Learning).seed(seed);
        assert_eq!(Solver::with_options(&model, options).count().unwrap().solutions(), 4);
    }
}

fn counts(model: &Model) -> [u64; 2] {
    [Engine::Plain, Engine::Learning].map(|engine| {
        let options = Options::new().engine(engine).search(SearchMode::Model);
        Solver::with_options(model, options).count().unwrap().solutions()
    })
}

#[test]
fn a_creep_ends_when_the_constraint_that_waits_behind_it_runs() {
    let mut model = Model::new();
    let (flags, wide, gap) = (model.bools(6), model.int(-(1 << 58)..=36), model.int(1..=2));
    model
        .post(Expr::weighted_sum([-(1 << 57), 1, 2, 3, 4, 5].into_iter().zip(&flags)).equals(wide));
    model.post((Expr::from(flags[0]) * wide + gap).at_most(wide));
    // The first flag is off, and then the sum is at least the gap.
    assert_eq!(counts(&model), [31 + 30; 2]);
}

#[test]
fn a_creep_that_only_a_decision_can_end_is_put_off() {
    let mut model = Model::new();
    let (flags, wide, cap) = (model.bools(2), model.int(-(1 << 58)..=2), model.int(1..=2));
    model.post(Expr::weighted_sum([-(1 << 56), -(1 << 57)].into_iter().zip(&flags)).equals(wide));
    let slack = model.int(1..=2);
    model.post((Expr::min([wide, cap]) + slack).at_most(wide));
    assert_eq!(counts(&model), [0; 2]);
}
