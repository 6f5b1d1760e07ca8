//! Bounds that creep leave a trail of a million events, which analysis must not be lost in.

use cp_core::{Constraint, Engine, Model, Options, Solver, Task};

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
