//! The promises about how a search runs: seeds, budgets, clocks, threads and the model's order.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use cp_core::{
    Atom, Branch, Cond, Constraint, Engine, Expr, Model, Options, Outcome, Pick, SearchMode,
    Solver, Status, Var,
};

/// The shortest ruler with these marks, of which no two pairs are the same distance apart.
fn ruler(marks: usize) -> Model {
    let mut model = Model::new();
    let x = model.ints(marks, 0..=40);
    model.post(Constraint::all(x.windows(2).map(|pair| pair[0].less_than(pair[1]))));
    let pairs = (0..marks).flat_map(|i| (0..i).map(move |j| (i, j)));
    model.post(Constraint::all_different(pairs.map(|(i, j)| x[i] - x[j])));
    model.post(x[0].equals(0));
    model.post((x[1] - x[0]).less_than(x[marks - 1] - x[marks - 2]));
    model.minimize(x[marks - 1]);
    model
}

/// Clauses of three random literals, so many that there is barely a solution, or barely none.
fn clauses(count: usize, mut seed: u64) -> (Model, Vec<Var>) {
    let mut model = Model::new();
    let x = model.ints(count, 0..=1);
    let mut literal = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        x[(seed >> 33) as usize % count].equals((seed >> 63) as i64)
    };
    for _ in 0..count * 9 / 2 {
        model.post(Cond::any([literal(), literal(), literal()]));
    }
    (model, x)
}

fn queens(size: i64) -> (Model, Vec<Var>) {
    let mut model = Model::new();
    let rows = model.ints(size as usize, 1..=size);
    for slope in [-1, 0, 1] {
        model.post(Constraint::all_different((0..).zip(&rows).map(|(i, &row)| row + slope * i)));
    }
    (model, rows)
}

fn with_params(options: Options, params: &[&str]) -> Options {
    params.iter().fold(options, |options, param| options.param(param).unwrap())
}

/// Short steps, so that a small model meets every worker.
fn hurried(options: Options) -> Options {
    with_params(options, &["min_step=5000", "work_per_part=1", "conflicts_to_split=10"])
}

fn solve(model: &Model, options: Options) -> Outcome {
    Solver::with_options(model, options).solve().unwrap()
}

fn fingerprint(outcome: &Outcome) -> impl PartialEq + std::fmt::Debug + use<> {
    let stats = outcome.stats();
    (outcome.status(), outcome.solution().cloned(), stats.nodes, stats.failures, stats.work)
}

#[test]
fn the_seed_reaches_the_learning_search() {
    let model = clauses(120, 1).0;
    let nodes =
        |seed| solve(&model, Options::new().engine(Engine::Learning).seed(seed)).stats().nodes;
    assert_eq!(nodes(1), nodes(1));
    assert!(nodes(1) != nodes(2) || nodes(1) != nodes(3));
}

#[test]
fn a_deterministic_run_is_the_same_on_any_number_of_cores() {
    for (model, workers) in [(ruler(6), 2), (ruler(6), 8), (clauses(140, 2).0, 5)] {
        let real = solve(&model, hurried(Options::new().threads(workers).deterministic(true)));
        let simulated = format!("simulated_workers={workers}");
        let simulated = solve(&model, with_params(hurried(Options::new()), &[&simulated]));
        assert!(real.stats().span < real.stats().work, "the other workers took part");
        assert_eq!(fingerprint(&real), fingerprint(&simulated));
        let alone = solve(&model, Options::new());
        assert_eq!((real.status(), real.bound()), (alone.status(), alone.bound()));
    }
}

#[test]
fn a_deterministic_listing_has_the_same_order_every_time() {
    let list = || {
        let options = hurried(Options::new().engine(Engine::Plain).threads(3).deterministic(true));
        let mut found = Vec::new();
        let outcome = Solver::with_options(&queens(9).0, options).for_each(|solution| {
            found.push(solution.clone());
            ControlFlow::Continue(())
        });
        assert_eq!((outcome.unwrap().status(), found.len()), (Status::Complete, 352));
        found
    };
    assert_eq!(list(), list());
}

#[test]
fn a_search_in_budgets_is_the_same_as_in_one_go() {
    let model = ruler(6);
    let mut solver = Solver::with_options(&model, hurried(Options::new().work_limit(10_000)));
    let (mut outcome, mut calls) = (solver.solve().unwrap(), 1);
    while outcome.status() != Status::Optimal {
        (outcome, calls) = (solver.resume().unwrap(), calls + 1);
    }
    assert!(calls > 3);
    assert_eq!(fingerprint(&outcome), fingerprint(&solve(&model, hurried(Options::new()))));
}

#[test]
fn a_search_that_the_callers_clock_stops_is_resumed_to_the_optimum() {
    for (engine, threads) in [(Engine::Auto, 1), (Engine::Plain, 1), (Engine::Auto, 3)] {
        let readings = AtomicU64::new(0);
        let clock = move || Duration::from_secs(readings.fetch_add(1, Ordering::Relaxed));
        let options = Options::new().engine(engine).threads(threads).clock(clock);
        let options = hurried(options.time_limit(Duration::from_secs(40)));
        let mut solver = Solver::with_options(&ruler(7), options);
        let (mut outcome, mut calls) = (solver.solve().unwrap(), 1);
        while outcome.status() != Status::Optimal {
            (outcome, calls) = (solver.resume().unwrap(), calls + 1);
        }
        assert_eq!((outcome.bound(), calls > 1), (&[25][..], true));
    }
}

#[test]
fn each_resumed_call_gives_one_more_solution_and_loses_none() {
    let options = hurried(Options::new().threads(4).deterministic(true).solution_limit(1));
    let mut solver = Solver::with_options(&ruler(6), options);
    let mut outcome = solver.solve().unwrap();
    while outcome.status() != Status::Optimal {
        let before = outcome.solutions();
        outcome = solver.resume().unwrap();
        assert_eq!(outcome.solutions() - before, u64::from(outcome.status() != Status::Optimal));
    }
    assert_eq!(outcome.bound(), [17]);
}

#[test]
fn the_first_solution_in_the_models_order_owes_nothing_to_tuning() {
    for picks in [Pick::MinDomain, Pick::DomOverWdeg, Pick::InputOrder] {
        let (mut model, rows) = queens(16);
        model.branch(Branch::on(rows).pick([picks]));
        let options = Options::new().search(SearchMode::Model);
        let first = solve(&model, options.clone().engine(Engine::Plain));
        let hasty =
            ["work_before_learning=1", "min_step=100", "work_per_part=0", "reduce_interval=5"];
        assert_eq!(solve(&model, with_params(options, &hasty)).solution(), first.solution());
    }
}

#[test]
fn assumptions_are_solved_on_all_the_threads() {
    let (model, x) = clauses(140, 2);
    let options = hurried(Options::new().threads(3).deterministic(true));
    let mut solver = Solver::with_options(&model, options);
    let stats = solver.solve_assuming(&[Atom::equals(x[0], 1)]).unwrap().stats();
    assert!(stats.work > stats.span * 3 / 2, "{stats:?}");
}

#[test]
fn a_solver_keeps_its_clauses_when_the_model_grows() {
    let (hard, x) = clauses(140, 2);
    let mut model = hard.without_constraints();
    let switch = model.bool();
    hard.constraints().for_each(|(_, clause)| _ = model.post(clause.clone().only_if(switch)));
    let mut solver = Solver::with_options(&model, Options::new().incremental(true));
    let first = solver.solve_assuming(&[Atom::equals(switch, 1)]).unwrap();
    let total = solver.int(0..=200);
    solver.post(Expr::sum(&x).equals(total));
    solver.post(Cond::from(switch));
    let second = solver.solve().unwrap();
    assert_eq!((first.status(), second.status()), (Status::Unsatisfiable, Status::Unsatisfiable));
    assert!(second.stats().failures * 10 < first.stats().failures);
}

#[test]
fn a_bound_on_the_objective_does_not_outlive_its_solution() {
    let model = ruler(6);
    let last = model.vars().last().unwrap();
    let mut solver = Solver::with_options(&model, Options::new().incremental(true));
    for optimum in [17, 18, 19] {
        assert_eq!(solver.solve().unwrap().bound(), [optimum]);
        solver.post(last.differs_from(optimum));
    }
}

#[test]
fn presolved_sub_models_lead_to_the_same_optimum() {
    let mut model = Model::new();
    let x = model.ints(12, 0..=11);
    model.post(Constraint::all_different(&x));
    let cost =
        |(i, &x): (i64, &Var)| Expr::element((0..12).map(|j| (i * 7 + j * j * (i + 3)) % 31), x);
    model.minimize(Expr::sum((0..).zip(&x).map(cost)));
    let params = ["lns_submodels=true", "share_of_lns=50,0,0,0"];
    let outcome = solve(&model, with_params(hurried(Options::new()), &params));
    assert_eq!(outcome.bound(), solve(&model, Options::new()).bound());
}
