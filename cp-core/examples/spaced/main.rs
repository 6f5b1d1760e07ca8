//! The course's last lesson: checks two propagators against the same rule in built-in constraints.

mod exercise;
mod solution;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use cp_core::{Constraint, Engine, Error, Model, Options, SearchMode, Solver, Var};

/// Departures from one runway must be this many minutes apart.
const GAP: i64 = 3;

/// Every timetable for four departures, and the failures met in listing them.
fn timetables(
    spaced: impl Fn(&[Var]) -> Constraint,
    engine: Engine,
) -> Result<(BTreeSet<Vec<i64>>, u64), Error> {
    let mut model = Model::new();
    let times = model.ints(4, 0..=10);
    model.post(spaced(&times));
    let mut found = BTreeSet::new();
    let options = Options::new().engine(engine).search(SearchMode::Model);
    let outcome = Solver::with_options(&model, options).for_each(|solution| {
        found.insert(solution.values().to_vec());
        ControlFlow::Continue(())
    })?;
    Ok((found, outcome.stats().failures))
}

fn reference(times: &[Var]) -> Constraint {
    let pairs = times.iter().enumerate().flat_map(|(i, &a)| times[..i].iter().map(move |&b| a - b));
    Constraint::all(pairs.map(|difference| difference.abs().at_least(GAP)))
}

fn judge(spaced: impl Fn(&[Var]) -> Constraint) -> Result<String, Error> {
    let (wanted, _) = timetables(reference, Engine::Plain)?;
    let (plain, failures) = timetables(&spaced, Engine::Plain)?;
    // Only learning relies on the reasons.
    let (learned, _) = timetables(&spaced, Engine::Learning)?;
    Ok(if let Some(extra) = plain.difference(&wanted).next() {
        format!("an extra solution, {extra:?}: `holds` allows too much")
    } else if let Some(missing) = wanted.difference(&plain).next() {
        format!("a missing solution, {missing:?}: a pruning is wrong")
    } else if let Some(missing) = wanted.difference(&learned).next() {
        format!("a missing solution under learning, {missing:?}: a reason is too weak")
    } else {
        format!("the same {} solutions, after {failures} failures", wanted.len())
    })
}

pub(crate) fn report() -> Result<String, Error> {
    let yours = judge(|times| Constraint::custom(times, exercise::Spaced { gap: GAP }))?;
    let ours = judge(|times| Constraint::custom(times, solution::Spaced { gap: GAP }))?;
    Ok(format!("exercise: {yours}\nsolution: {ours}"))
}

fn main() -> Result<(), Error> {
    println!("{}", report()?);
    Ok(())
}
