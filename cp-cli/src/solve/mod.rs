//! `cpkit solve`.

pub mod json;
mod live;
mod text;

use std::io::Write;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;

use cp_core::{Options, Outcome, Solution, Solver};

use crate::args::{EffortArgs, ModelArgs, StrategyArgs};
use crate::exit::{Exit, Failure};
use crate::output::Output;
use crate::problem::Problem;
use live::LiveLine;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Show every solution, or with an objective each improvement
    #[arg(long, conflicts_with = "count")]
    all: bool,
    /// Show, or count, at most N solutions
    #[arg(short = 'n', value_name = "N")]
    at_most: Option<NonZeroU64>,
    /// Only count the solutions, ignoring any objective
    #[arg(long)]
    count: bool,
    /// A solution, whole or partial, to start from
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Print statistics
    #[arg(long)]
    stats: bool,
}

impl Args {
    fn shows_each(&self) -> bool {
        !self.count && (self.all || self.at_most.is_some())
    }

    fn options(&self, problem: Problem) -> Result<Options, Failure> {
        let start = match &self.start {
            Some(path) => (problem.read_solution(path)?.iter())
                .filter_map(|given| Some((given.term.as_var()?, given.value)))
                .collect(),
            None => problem.warm_start().to_vec(),
        };
        let options = self.strategy.apply(self.effort.options()).start(start);
        Ok(match self.at_most {
            Some(limit) => options.solution_limit(limit.get()),
            None => options,
        })
    }
}

pub fn run(args: Args, out: &mut Output) -> Result<Exit, Failure> {
    let problem = Problem::load(&args.model)?;
    let outcome = search(&args, problem, out)?;
    if let Some(solution) = outcome.solution().filter(|_| !args.shows_each() && !args.count) {
        show(&args, problem, solution, 1, out)?;
    }
    if args.json {
        out.json_line(&json::result(&outcome))?;
    } else {
        text::closing(&args, &outcome, out)?;
    }
    Ok(outcome.status().into())
}

fn search(args: &Args, problem: Problem, out: &mut Output) -> Result<Outcome, Failure> {
    let live = LiveLine::new();
    let solver = live.follow(Solver::with_options(problem.model(), args.options(problem)?));
    // Freeing a big solver takes longer than ending the process.
    let solver = Box::leak(Box::new(solver));
    let (mut number, mut shown) = (0, Ok(()));
    let outcome = if args.count {
        solver.count()
    } else if args.shows_each() {
        solver.for_each(|solution| {
            number += 1;
            shown = live.aside(|| show(args, problem, solution, number, out));
            if shown.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    } else {
        solver.solve()
    };
    shown?;
    outcome.map_err(|error| problem.failure(&error))
}

/// Prints the solution with this number, from 1, at once: the next may be long in coming.
fn show(
    args: &Args,
    problem: Problem,
    solution: &Solution,
    number: u64,
    out: &mut Output,
) -> Result<(), Failure> {
    let values = problem.outputs(solution)?;
    if args.json {
        out.json_line(&json::solution(&values, solution))?;
    } else {
        let title = problem.title().filter(|_| number == 1);
        let number = args.shows_each().then_some(number);
        text::solution(title, number, &values, solution.objective(), out)?;
    }
    Ok(out.flush()?)
}
