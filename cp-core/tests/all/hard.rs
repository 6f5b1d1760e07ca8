//! Models that are out of reach without one technique, or too large for a constraint's usual form.

use cp_core::{Automaton, Constraint, Engine, Expr, Model, Options, Solver, Status};

/// A limit on failures stands in for one on time.
fn status(model: &Model) -> Status {
    let options = Options::new().engine(Engine::Learning).failure_limit(10_000);
    Solver::with_options(model, options).solve().unwrap().status()
}

#[test]
fn a_clique_has_too_few_colours_when_each_is_a_boolean() {
    let mut model = Model::new();
    let at: Vec<_> = (0..30).map(|_| model.bools(12)).collect();
    let is_in_clique = |node: usize| node * 7 % 30 < 13;
    for (a, colours) in at.iter().enumerate() {
        model.post(Expr::sum(colours).equals(1));
        for b in (0..a).filter(|&b| is_in_clique(a) && is_in_clique(b) || (a * a + 3 * b) % 7 < 2) {
            for (&own, &other) in colours.iter().zip(&at[b]) {
                model.post(Expr::sum([own, other]).at_most(1));
            }
        }
    }
    assert_eq!(status(&model), Status::Unsatisfiable);
}

#[test]
fn an_equation_has_large_coefficients() {
    let mut model = Model::new();
    let (x, y) = (model.int(0..=998_244_353), model.int(0..=1_000_000_007));
    model.post((1_000_000_007 * x - 998_244_353 * y).equals(1));
    assert_eq!(Solver::new(&model).count().unwrap().solutions(), 1);
}

#[test]
fn a_large_cardinality_is_solved() {
    let mut model = Model::new();
    let x = model.ints(2100, 1..=1050);
    model.post(Constraint::cardinality(x, (1..=1050).map(|value| (value, 2))));
    assert_eq!(status(&model), Status::Feasible);
}

#[test]
fn a_large_number_of_values_is_reached() {
    let mut model = Model::new();
    let x = model.ints(1500, 1..=750);
    model.post(Expr::nvalues(x).at_least(600));
    assert_eq!(status(&model), Status::Feasible);
}

#[test]
fn a_large_automaton_accepts_a_word() {
    let mut model = Model::new();
    let steps = |state| (0..20).map(move |value| (state, value, (state * 7 + value * value) % 200));
    let x = model.ints(400, 0..=19);
    model.post(Constraint::regular(x, &Automaton::new(0, (0..200).flat_map(steps), 1..=3)));
    assert_eq!(status(&model), Status::Feasible);
}
