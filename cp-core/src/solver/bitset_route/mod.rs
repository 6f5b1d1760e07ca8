//! Sends a question to the bitset engine, if the model suits it.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Question, Visit};
use crate::bitset::{Effort, Ending, FEW_SOLUTIONS, Limits, Network, Query};
use crate::clock::Stopwatch;
use crate::{
    Cond, Engine, Error, Model, Options, Outcome, Progress, Solution, Solver, Stats, Status,
};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// `None` leaves the question to the propagating engines, with no solution handed over yet.
pub(super) fn run(
    model: &Model,
    options: &Options,
    stopwatch: &Stopwatch,
    question: &mut Question<'_>,
    report: &mut dyn FnMut(&Progress),
) -> Result<Option<Outcome>, Error> {
    let assumptions = if let Question::One(atoms) = *question { atoms } else { &[] };
    // The other engines follow starting values, and find which assumptions are to blame.
    if options.engine == Engine::Auto && !(options.start.is_empty() && assumptions.is_empty()) {
        return Ok(None);
    }
    // They also count work, and can be resumed.
    match options.engine {
        Engine::Bitset if options.work_limit.is_some() => {
            let reason = "it counts no work, so it cannot keep to a work limit".into();
            return Err(Error::UnfitEngine { engine: Engine::Bitset, reason });
        }
        Engine::Auto if options.work_allowed().is_some() => return Ok(None),
        _ => {}
    }
    let Some(network) = Network::if_chosen(model, options)? else { return Ok(None) };
    let mut limits = Limits::of(options, Some(&network));
    if let Question::One(_) = question {
        limits.solutions = limits.solutions.min(1);
    }

    let lists = !matches!(question, Question::Count);
    let (mut earliest, mut last) = (Vec::new(), None);
    let mut visit = |solution: Solution| {
        let Question::Each(visit) = question else {
            last = Some(solution);
            return ControlFlow::Continue(());
        };
        if earliest.len() < FEW_SOLUTIONS as usize {
            earliest.push(solution.clone());
        }
        visit(last.insert(solution))
    };
    let stats = |effort: Effort| Stats { elapsed: stopwatch.elapsed(), ..effort.stats() };
    let mut next_report = REPORT_INTERVAL;
    let mut on_poll = |effort: Effort| {
        let stats = stats(effort);
        if stats.elapsed >= next_report {
            next_report = stats.elapsed + REPORT_INTERVAL;
            report(&Progress { solutions: effort.solutions, stats, ..Progress::default() });
        }
    };
    // Its threads race, so a run that must be reproducible has only one.
    let threads = if options.is_deterministic { 1 } else { options.thread_count() };
    let (stop, visit) = (&options.stop(stopwatch), lists.then_some(&mut visit as _));
    let query = Query { assumptions, limits, threads, stop, visit };
    let (ending, effort) = network.run(query, &mut on_poll)?;

    let status = match (ending, effort.solutions, question) {
        (Ending::OutOfPatience, 1.., Question::Each(visit)) => {
            return list_the_rest(model, options, stopwatch, earliest, *visit).map(Some);
        }
        (Ending::OutOfPatience, ..) => return Ok(None),
        (Ending::Exhausted, 0, _) => Status::Unsatisfiable,
        (Ending::Exhausted, ..) => Status::Complete,
        (Ending::Stopped, 0, _) => Status::Unknown,
        (Ending::Stopped, ..) => Status::Feasible,
    };
    Ok(Some(Outcome {
        status,
        solution: last,
        solutions: effort.solutions,
        bound: Vec::new(),
        core: if status == Status::Unsatisfiable { assumptions.to_vec() } else { Vec::new() },
        stats: stats(effort),
    }))
}

/// Carries on with clause learning, on a model that rules out the solutions already shown.
fn list_the_rest(
    model: &Model,
    options: &Options,
    stopwatch: &Stopwatch,
    mut shown: Vec<Solution>,
    visit: Visit<'_>,
) -> Result<Outcome, Error> {
    let (mut rest, count) = (model.clone(), shown.len() as u64);
    for solution in &shown {
        rest.post(Cond::any(model.vars().map(|var| var.differs_from(solution[var]))));
    }
    let mut options = options.clone().engine(Engine::Learning);
    options.time_limit = options.time_limit.map(|limit| limit.saturating_sub(stopwatch.elapsed()));
    options.solution_limit = options.solution_limit.map(|limit| limit - count);
    let outcome = Solver::with_options(&rest, options).for_each(visit)?;
    let is_exhausted = matches!(outcome.status, Status::Complete | Status::Unsatisfiable);
    Ok(Outcome {
        status: if is_exhausted { Status::Complete } else { Status::Feasible },
        solution: outcome.solution.or(shown.pop()),
        solutions: count + outcome.solutions,
        stats: Stats { elapsed: stopwatch.elapsed(), ..outcome.stats },
        ..outcome
    })
}

#[cfg(test)]
mod tests;
