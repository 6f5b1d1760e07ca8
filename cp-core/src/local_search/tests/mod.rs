//! The graph against the model's own checker, incremental evaluation against a fresh one, and each
//! shape, in several wordings, against the exact search.

mod expressions;
mod rosters;
mod schedules;
mod tours;

use super::budget::{Budget, Limit};
use super::{Candidate, LocalSearch, decisions};
use crate::rng::Rng;
use crate::{Engine, Model, Options, Solver};

fn read(model: &Model) -> Option<super::Problem> {
    let objective = model.goals().first().map_or(0.into(), |goal| goal.expr().clone());
    decisions::read(model, &objective, &mut Limit::new(&|| false))
}

/// The moves of the shape alone find only solutions, and in the end the best one.
fn assert_solves(make: fn(usize, &mut Rng) -> Model, forms: usize) {
    for (form, seed) in (0..forms).flat_map(|form| (0..2).map(move |seed| (form, seed))) {
        let (model, label) = (make(form, &mut Rng::new(seed)), format!("form {form}, seed {seed}"));
        let mut options = Options::default().engine(Engine::Learning).threads(1);
        options.params.local_search = false;
        let optimum = Solver::with_options(&model, options).solve().expect(&label).bound()[0];
        let objective = model.goals()[0].expr();
        let mut search = LocalSearch::new(&model, objective, seed, &|| false).expect(&label);
        assert!(search.has_shape(), "no shape in {label}");
        let (problem, shape) = (&search.problem, &mut search.searchers[0]);
        let (mut best, mut rng) = (None, Rng::new(seed));
        for _ in 0..300 {
            let budget = &mut Budget::new(100_000);
            if let Some(found) = shape.moves.run(budget, &mut rng) {
                let values =
                    problem.graph.evaluate(&shape.completed(found, problem, budget, &mut rng));
                let values: Vec<_> = problem.vars.iter().map(|id| values[id.index()]).collect();
                model.verify(&values).expect(&label);
                best = objective.evaluate(&values);
            }
            if best == Some(optimum) {
                break;
            }
        }
        assert_eq!(best, Some(optimum), "{label}");
    }
}

#[test]
fn a_model_with_no_shape_is_searched_from_its_start() {
    let mut model = Model::new();
    let queens = model.ints(30, 0..=29);
    for slope in [-1, 0, 1] {
        let lines = (0..).zip(&queens).map(|(row, &column)| column + slope * row);
        model.post(crate::Constraint::all_different(lines));
    }
    let solve = |start: &[i64], steps: usize| {
        let mut search = LocalSearch::new(&model, &0.into(), 0, &|| false).unwrap();
        search.start_from(&queens.iter().copied().zip(start.iter().copied()).collect::<Vec<_>>());
        (0..steps).find_map(|_| match search.step(100_000)? {
            Candidate::Solution(values) => Some(values),
            Candidate::Partial(_) => None,
        })
    };
    let solution = solve(&[], 2000).unwrap();
    model.verify(&solution).unwrap();
    let mirrored: Vec<_> = solution.iter().rev().copied().collect();
    assert_eq!(solve(&mirrored, 1), Some(mirrored));
}
