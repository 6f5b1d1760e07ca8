//! Small models that gain variables, constraints and goals between solves. One solver follows them
//! all the way, and each of its answers is held to brute force and to a fresh solver's.

use cp_core::{Engine, Goal, Model, Solver, Status};

use super::maker::Maker;
use super::small::{
    MOST_FAILURES, PATIENCE, add_constraints, add_goals, check_outcome, cost, finished,
};
use super::{Verdict, same};

pub fn try_seed(seed: u64) -> Verdict {
    let mut maker = Maker::new(seed);
    maker.depth = maker.one_of(&[0, 1, 1, 2]);
    maker.is_extreme = maker.rng.chance(0.03);
    maker.many(3, Maker::add_var);
    add_constraints(&mut maker);
    let engine = maker.one_of(&[Engine::Auto, Engine::Auto, Engine::Learning, Engine::Plain]);
    let options = maker.options(engine).time_limit(PATIENCE).failure_limit(MOST_FAILURES);
    let mut solver =
        Solver::with_options(&maker.model, options.clone().incremental(maker.rng.chance(0.8)));
    for _ in 0..5 {
        if maker.rng.chance(0.5) {
            change_goals(&mut maker, &mut solver);
        }
        if maker.rng.chance(0.2) {
            // What a search learned before it was cut short is kept too.
            solver.set_options(options.clone().solution_limit(1));
            solver.solve()?;
            solver.set_options(options.clone());
        } else {
            let verdict = check(&mut maker, &mut solver);
            verdict.map_err(|fault| fault.with(solver.options()).with(&maker.model))?;
        }
        add_constraints(&mut maker);
        catch_up(&mut solver, &maker.model);
    }
    Ok(())
}

fn change_goals(maker: &mut Maker, solver: &mut Solver) {
    // What leaves a goal undefined is a solution again once that goal is dropped.
    let rows = maker.rows.clone();
    maker.model = maker.model.without_goals();
    if maker.rng.chance(0.8) {
        add_goals(maker, false);
    }
    maker.rows = rows;
    solver.clear_goals();
    for goal in maker.model.goals() {
        match goal {
            Goal::Maximize(expr) => solver.maximize(expr.clone()),
            _ => solver.minimize(goal.expr().clone()),
        }
    }
}

fn catch_up(solver: &mut Solver, model: &Model) {
    let (vars, constraints) = (solver.model().vars().len(), solver.model().constraints().len());
    for var in model.vars().skip(vars) {
        solver.int(model.domain(var).clone());
    }
    for (_, constraint) in model.constraints().skip(constraints) {
        solver.post(constraint.clone());
    }
}

fn check(maker: &mut Maker, solver: &mut Solver) -> Verdict {
    let assumptions = if maker.rng.chance(0.3) { maker.some(3, Maker::atom) } else { Vec::new() };
    let mut fresh = Solver::with_options(&maker.model, solver.options().clone().incremental(false));
    let expected = finished(fresh.solve_assuming(&assumptions))?;
    let outcome = finished(solver.solve_assuming(&assumptions))?;
    same("the status", outcome.status(), expected.status())?;
    if outcome.status() == Status::Optimal {
        same("the optimum", outcome.bound(), expected.bound())?;
    }
    let (rows, goals) = (maker.rows.clone(), maker.model.goals());
    maker.rows.retain(|row| cost(goals, row).iter().all(Option::is_some));
    let verdict = check_outcome(maker, &outcome, &assumptions);
    maker.rows = rows;
    verdict.map_err(|fault| fault.with(assumptions))
}
