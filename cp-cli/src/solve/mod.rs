//! `cpkit solve`.

pub mod json;
mod live;
mod page;
pub mod text;

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use cp_core::{Options, Outcome, Solution, Solver, Var};

use crate::args::{EffortArgs, ModelArgs, STARTED, StrategyArgs};
use crate::exit::{Exit, Failure};
use crate::output::Output;
use crate::problem::Problem;
use crate::{files, interrupt, stream};
use live::LiveLine;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Show every solution, or with an objective each improvement
    #[arg(long)]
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
    /// Also draw the solution on a web page
    #[arg(long, value_name = "FILE", conflicts_with = "count")]
    html: Option<PathBuf>,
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

    /// The problem, and the values to start from.
    fn load(&self) -> Result<(Problem, Vec<(Var, i64)>), Failure> {
        let problem = Problem::load(&self.model)?;
        let start = match &self.start {
            Some(path) => (problem.read_solution(path)?.iter())
                .filter_map(|given| Some((given.term.as_var()?, given.value)))
                .collect(),
            None => problem.warm_start().to_vec(),
        };
        Ok((problem, start))
    }

    fn options(&self) -> Options {
        let options = self.strategy.apply(self.effort.options());
        match self.at_most {
            Some(limit) => options.solution_limit(limit.get()),
            None => options,
        }
    }
}

/// Loads something, unless the time limit or a signal comes first and ends the program.
pub fn load_in_time<T>(effort: &EffortArgs, as_json: bool, load: impl FnOnce() -> T) -> T {
    let last_words = move |out: &mut Output| match as_json {
        true => out.json_line(&json::never_began(STARTED.elapsed())),
        false => text::never_began(out),
    };
    interrupt::watch(effort.deadline(), Exit::Limit, last_words, load)
}

pub fn run(args: Args, out: &mut Output) -> Result<Exit, Failure> {
    if let Some(path) = &args.html {
        files::check_destination(path, args.model.files().chain(args.start.as_deref()))?;
    }
    let (problem, start) = load_in_time(&args.effort, args.json, || args.load())?;
    let history = args.html.is_some().then(Arc::default);
    let outcome = search(&args, problem, args.options().start(start), history.clone(), out)?;
    if let Some(solution) = outcome.solution().filter(|_| !args.shows_each() && !args.count) {
        show(&args, problem, solution, 1, out)?;
    }
    if args.json {
        out.json_line(&json::result(problem, &outcome))?;
    } else {
        text::closing(&args, &outcome, out)?;
    }
    if let (Some(path), Some(history)) = (&args.html, history) {
        let (verdict, rest) = text::sentence(&args, &outcome);
        let history = std::mem::take(&mut *history.lock().expect("the search has ended"));
        page::write(path, problem, &outcome, &format!("{verdict} {rest}"), history)?;
    }
    Ok(outcome.status().into())
}

fn search(
    args: &Args,
    problem: Problem,
    options: Options,
    history: Option<Arc<Mutex<page::History>>>,
    out: &mut Output,
) -> Result<Outcome, Failure> {
    let live = LiveLine::new();
    let solver = live.follow(Solver::with_options(problem.model(), options), history);
    // Freeing a big solver takes longer than ending the process.
    let solver = Box::leak(Box::new(solver));
    let mut number = 0;
    let outcome = if args.count {
        solver.count()
    } else if args.shows_each() {
        stream::solutions(solver, out, |solution, out| {
            number += 1;
            live.aside(out, |out| show(args, problem, solution, number, out))
        })?
    } else {
        solver.solve()
    };
    outcome.map_err(|error| problem.failure(&error))
}

/// Prints the solution with this number, from 1.
fn show(
    args: &Args,
    problem: Problem,
    solution: &Solution,
    number: u64,
    out: &mut Output,
) -> Result<(), Failure> {
    let values = problem.outputs(solution)?;
    if args.json {
        out.json_line(&json::solution(problem, &values, solution))?;
    } else {
        let title = problem.title().filter(|_| number == 1);
        let number = args.shows_each().then_some(number);
        text::solution(title, number, &values, solution.objective(), out)?;
    }
    Ok(())
}
