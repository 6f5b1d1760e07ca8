//! The bitset engine through the front door, beside the plain engine.

use super::*;
use crate::rng::Rng;
use crate::{Atom, Batch, Constraint, Givens, SearchMode, Var};

fn latin_square(n: usize) -> (Model, Vec<Var>) {
    let mut model = Model::new();
    let x = model.ints(n * n, 1..=n as i64);
    for i in 0..n {
        model.post(Constraint::all_different((0..n).map(|j| x[n * i + j])));
        model.post(Constraint::all_different((0..n).map(|j| x[n * j + i])));
    }
    (model, x)
}

fn list(model: &Model, options: Options) -> (Vec<Vec<i64>>, Outcome) {
    let mut found = Vec::new();
    let outcome = Solver::with_options(model, options).for_each(|solution| {
        found.push(solution.values().to_vec());
        ControlFlow::Continue(())
    });
    found.sort();
    (found, outcome.unwrap())
}

#[test]
fn random_squares_agree_with_the_plain_engine() {
    let (mut rng, mut satisfiable) = (Rng::new(1), 0);
    for _ in 0..150 {
        let (mut model, x) = latin_square(6);
        for (top, left) in (0..6).map(|k| (k / 2 * 2, k % 2 * 3)) {
            model.post(Constraint::all_different(
                (0..6).map(|k| x[6 * (top + k / 3) + left + k % 3]),
            ));
        }
        for _ in 0..7 {
            model.post(x[rng.below(36)].equals(rng.between(1, 6)));
        }
        for _ in 0..rng.below(2) * 5 {
            model.post(x[rng.below(18)].differs_from(x[18 + rng.below(18)] + rng.between(-1, 1)));
        }
        let (expected, plain) = list(&model, Options::new().engine(Engine::Plain));
        let (found, outcome) = list(&model, Options::new());
        assert_eq!((outcome.stats.engine, outcome.status), (Engine::Bitset, plain.status));
        assert_eq!(found, expected);
        assert_eq!(Solver::new(&model).count().unwrap().solutions, plain.solutions);
        let one = Solver::new(&model).solve().unwrap();
        assert_eq!(one.solutions, plain.solutions.min(1));
        assert_eq!(one.status == Status::Feasible, one.solution.is_some());
        satisfiable += one.solutions;
    }
    assert!((10..140).contains(&satisfiable), "{satisfiable}");
}

#[test]
fn limits_and_assumptions_are_honoured() {
    let (model, x) = latin_square(5);
    let all = Solver::with_options(&model, Options::new().threads(2)).count().unwrap();
    assert_eq!((all.status, all.solutions), (Status::Complete, 161_280));
    let (found, some) = list(&model, Options::new().solution_limit(7));
    assert_eq!((found.len(), some.solutions, some.status), (7, 7, Status::Feasible));
    let late = list(&model, Options::new().time_limit(Duration::ZERO)).1;
    assert_eq!(late.status, Status::Unknown);

    let mut solver = Solver::with_options(&model, Options::new().engine(Engine::Bitset));
    let clash = [Atom::equals(x[0], 3), Atom::equals(x[1], 3)];
    assert_eq!(solver.solve_assuming(&clash[..1]).unwrap().solution().unwrap()[x[0]], 3);
    assert_eq!(solver.solve_assuming(&clash).unwrap().core(), clash);
}

#[test]
fn an_unfit_question_goes_elsewhere_or_is_told_why() {
    let (model, _) = latin_square(3);
    let options = Options::new().search(SearchMode::Model);
    assert_ne!(list(&model, options.clone()).1.stats.engine, Engine::Bitset);
    let refusal = Solver::with_options(&model, options.engine(Engine::Bitset)).solve().unwrap_err();
    assert!(refusal.to_string().contains("branches in its own way"), "{refusal}");
}

/// One value of the switch leaves six solutions. The other leaves none, which depth-first search
/// finds out anew for each of 2⁴⁰ settings of variables that have nothing to do with it.
#[test]
fn a_search_that_thrashes_is_handed_over() {
    let mut model = Model::new();
    let switch = model.int(1..=2);
    let crowded = [[2, 4, 5, 6], [4, 4, 5, 6], [4, 4, 5, 6], [4, 4, 5, 6]];
    let crowded = crowded.map(|values| model.int(crate::IntSet::from_iter(values)));
    for (i, &var) in crowded.iter().enumerate() {
        for &other in crowded[..i].iter().chain([&switch]) {
            model.post(var.differs_from(other));
        }
    }
    for var in model.ints(40, 0..=1) {
        model.post(var.differs_from(switch));
    }
    let (mut found, outcome) = list(&model, Options::new());
    assert_eq!((outcome.status, outcome.solutions), (Status::Complete, 6));
    assert_eq!((outcome.stats.engine, found.len()), (Engine::Learning, 6));
    found.dedup();
    assert_eq!(found.len(), 6);

    let (mut givens, mut batch) = (Givens::new(), Batch::new(&model));
    givens.push([Atom::equals(switch, 2)]);
    let answers = batch.solve(&givens, 2).unwrap();
    assert!(answers.iter().map(|answer| (answer.count(), answer.is_cut_short())).eq([(0, false)]));
}

#[test]
fn the_rest_is_all_but_what_was_shown() {
    let (model, _) = latin_square(3);
    let all = list(&model, Options::new()).0;
    for (limit, status) in [(100, Status::Complete), (8, Status::Feasible)] {
        let mut found = all[..5].to_vec();
        let shown = found.iter().map(|values| Solution::checked(&model, values.clone()).unwrap());
        let (shown, options) = (shown.collect(), Options::new().solution_limit(limit));
        let outcome =
            list_the_rest(&model, &options, &options.clock.start(), shown, &mut |solution| {
                assert!(!found.iter().any(|earlier| earlier == solution.values()));
                found.push(solution.values().to_vec());
                ControlFlow::Continue(())
            });
        let (outcome, total) = (outcome.unwrap(), limit.min(12));
        assert_eq!((outcome.status, outcome.solutions, found.len() as u64), (status, total, total));
    }
}
