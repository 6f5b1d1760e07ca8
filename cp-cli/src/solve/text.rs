//! What `solve` says to people.

use std::io::{self, Write};

use cp_core::{Outcome, Stats, Status};
use cp_lang::Outputs;

use super::Args;
use crate::output::Output;
use crate::show::{self, counted};
use crate::{duration, interrupt};

pub fn solution(
    title: Option<&str>,
    number: Option<u64>,
    values: &Outputs,
    objective: &[i64],
    out: &mut Output,
) -> io::Result<()> {
    let palette = out.palette();
    if let Some(title) = title {
        writeln!(out, "{}\n", palette.bold(show::printable(title)))?;
    }
    if let Some(number) = number {
        let heading = match objective {
            [] => format!("Solution {number}"),
            _ => format!("Solution {number}, with objective {}", goals(objective)),
        };
        writeln!(out, "{}", palette.dim(heading))?;
    }
    show::values(values, palette, out)?;
    writeln!(out)
}

pub fn goals(values: &[i64]) -> String {
    if let [value] = values { value.to_string() } else { format!("{values:?}") }
}

/// How far the first goal that is still open may be from its best, as a share of the larger value.
pub fn gap(objective: &[i64], bound: &[i64]) -> Option<String> {
    let (&found, &bound) = objective.iter().zip(bound).find(|(found, bound)| found != bound)?;
    let share =
        found.abs_diff(bound) as f64 / found.unsigned_abs().max(bound.unsigned_abs()) as f64;
    Some(if share < 0.001 { "under 0.1%".into() } else { format!("{:.1}%", 100.0 * share) })
}

/// Says what was proved and what was not, and then the statistics if they were asked for.
pub fn closing(args: &Args, outcome: &Outcome, out: &mut Output) -> io::Result<()> {
    let (verdict, rest) = sentence(args, outcome);
    let palette = out.palette();
    let verdict = match outcome.status() {
        Status::Unsatisfiable | Status::Unknown => palette.bad(verdict),
        _ => palette.good(verdict),
    };
    writeln!(out, "{verdict} {rest}")?;
    if args.stats { statistics(outcome.stats(), out) } else { Ok(()) }
}

pub fn statistics(stats: Stats, out: &mut Output) -> io::Result<()> {
    let effort = [
        counted(stats.nodes, "node"),
        counted(stats.failures, "failure"),
        counted(stats.propagations, "propagation"),
        counted(stats.restarts, "restart"),
    ];
    let time = duration::show(stats.elapsed);
    writeln!(out, "The {} engine took {time}: {}.", stats.engine, effort.join(", "))
}

pub fn never_began(out: &mut Output) -> io::Result<()> {
    let verdict = out.palette().bad("No answer.");
    writeln!(out, "{verdict} {} while the model was still loading.", cause_of_stop())
}

fn cause_of_stop() -> &'static str {
    if interrupt::requested() { "The run was interrupted" } else { "The time ran out" }
}

/// A verdict of a few words, and what it rests on.
pub fn sentence(args: &Args, outcome: &Outcome) -> (String, String) {
    let found = counted(outcome.solutions(), "solution");
    let objective = outcome.solution().map_or(&[][..], |best| best.objective());
    let stop = if args.at_most.is_some_and(|limit| outcome.solutions() >= limit.get()) {
        "The search stopped at the number asked for"
    } else {
        cause_of_stop()
    };
    match outcome.status() {
        Status::Optimal => (
            format!("Optimal, with objective {}.", goals(objective)),
            "It is proved that no solution is better.".into(),
        ),
        Status::Complete => (format!("{found}."), "It is proved that there is no other.".into()),
        Status::Unsatisfiable => (
            "No solution.".into(),
            "It is proved that there is none: `cpkit explain` says why.".into(),
        ),
        Status::Feasible if !objective.is_empty() => {
            let bound = gap(objective, outcome.bound()).map_or(String::new(), |gap| {
                format!(", but none beats {} (a gap of {gap})", goals(outcome.bound()))
            });
            (
                format!("Best found: objective {}.", goals(objective)),
                format!("{stop}. There may be a better solution{bound}."),
            )
        }
        Status::Feasible if args.count || args.shows_each() => {
            (format!("At least {found}."), format!("{stop}, and there may be more."))
        }
        Status::Feasible => {
            ("Solved.".into(), "There may be other solutions: --all looks for them.".into())
        }
        _ => (
            "No answer.".into(),
            format!("{stop} with no solution, and no proof that there is none."),
        ),
    }
}
