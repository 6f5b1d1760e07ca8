//! `fzn-cpkit`: the standard interface of a FlatZinc solver.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use cp_core::{Options, Outcome, SearchMode, Solution, Solver, Status};
use cp_lang::FlatZinc;

use crate::args::{EffortArgs, EngineArg, STARTED};
use crate::exit::{Exit, Failure};
use crate::output::Output;
use crate::{interrupt, load, stream};

const UNKNOWN: &str = "=====UNKNOWN=====";

/// cpkit as a FlatZinc solver. `cpkit minizinc install` introduces it to MiniZinc.
#[derive(Parser)]
#[command(name = "fzn-cpkit", version, args_override_self = true)]
pub struct Args {
    /// The FlatZinc file, or - for standard input
    file: PathBuf,
    /// Print every solution, or with an objective each improvement
    #[arg(short, long)]
    all_solutions: bool,
    /// Print solutions as they are found, and stop after N; 0 means all
    #[arg(short, long, value_name = "N")]
    num_solutions: Option<u64>,
    /// With an objective, print each improvement
    #[arg(short, long)]
    intermediate: bool,
    /// Take turns between the search annotation and the solver's own search
    #[arg(short, long)]
    free_search: bool,
    /// Threads to use; 0 means all cores
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    parallel: usize,
    /// Seed for random choices
    #[arg(short, long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    random_seed: i128,
    /// Print statistics
    #[arg(short, long)]
    statistics: bool,
    /// Stop this many milliseconds after starting; 0 means never
    #[arg(short, long, value_name = "MS", default_value_t = 0)]
    time_limit: u64,
    /// Report the model's size on standard error
    #[arg(short, long)]
    verbose: bool,
    /// The machinery that does the search
    #[arg(long, value_enum, default_value_t)]
    engine: EngineArg,
    /// Give the same output every time on several threads too, at some cost in speed
    #[arg(long)]
    deterministic: bool,
    /// Set a tuning parameter, for benchmarks; not promised from one release to the next
    #[arg(long, hide = true, value_name = "NAME=VALUE", value_parser = crate::args::parse_param)]
    param: Vec<String>,
}

impl Args {
    fn effort(&self) -> EffortArgs {
        EffortArgs {
            time_limit: (self.time_limit > 0).then(|| Duration::from_millis(self.time_limit)),
            threads: NonZeroUsize::new(self.parallel),
            seed: self.random_seed as u64,
            deterministic: self.deterministic,
            param: self.param.clone(),
        }
    }

    fn options(&self, file: &FlatZinc) -> Options {
        let annotated = !file.model().branches().is_empty();
        let follow = annotated && !self.free_search && self.engine != EngineArg::Bitset;
        let options = (self.effort().options())
            .engine(self.engine.into())
            .search(if follow { SearchMode::Guided } else { SearchMode::Auto })
            .start(file.warm_start().iter().copied());
        match self.num_solutions {
            Some(limit @ 1..) => options.solution_limit(limit),
            _ => options,
        }
    }
}

pub fn run(args: Args, out: &mut Output) -> Result<Exit, Failure> {
    let result = solve(&args, out);
    if result.is_err() {
        // The first failure is the one to report.
        let _ = writeln!(out, "=====ERROR=====");
    }
    // As MiniZinc expects, the markers say what was proved, and the exit code only that all is well.
    result.map(|()| Exit::Answer)
}

fn solve(args: &Args, out: &mut Output) -> Result<(), Failure> {
    let last_words = |out: &mut Output| writeln!(out, "{UNKNOWN}");
    let read = || load::flatzinc(&args.file);
    let file = interrupt::watch(args.effort().deadline(), Exit::Answer, last_words, read)?;
    let (model, read_in) = (file.model(), STARTED.elapsed());
    if args.verbose {
        let (variables, constraints) = (model.vars().len(), model.constraints().len());
        let _ = writeln!(io::stderr(), "% {variables} variables, {constraints} constraints");
    }
    let optimising = !model.goals().is_empty();
    let streams =
        args.all_solutions || args.num_solutions.is_some() || (args.intermediate && optimising);

    // Leaked, like the file: freeing a big model takes longer than ending the process.
    let solver = Box::leak(Box::new(Solver::with_options(model, args.options(file))));
    let outcome = if streams {
        stream::solutions(solver, out, |solution, out| Ok(print_solution(file, solution, out)?))?
    } else {
        solver.solve()
    };
    let outcome = outcome.map_err(|error| Failure::of_solver(&error, file.diagnose(&error)))?;
    if let Some(solution) = outcome.solution().filter(|_| !streams) {
        print_solution(file, solution, out)?;
    }
    match outcome.status() {
        Status::Feasible => {}
        Status::Complete | Status::Optimal => writeln!(out, "==========")?,
        Status::Unsatisfiable => writeln!(out, "=====UNSATISFIABLE=====")?,
        _ => writeln!(out, "{UNKNOWN}")?,
    }
    if args.statistics {
        print_statistics(file, &outcome, read_in, out)?;
    }
    Ok(())
}

fn print_solution(file: &FlatZinc, solution: &Solution, out: &mut Output) -> io::Result<()> {
    file.write_solution(solution, out)?;
    writeln!(out, "----------")
}

fn print_statistics(
    file: &FlatZinc,
    outcome: &Outcome,
    read_in: Duration,
    out: &mut Output,
) -> io::Result<()> {
    let stats = outcome.stats();
    let objective = outcome.solution().and_then(|best| best.objective().first());
    let figures = [
        ("initTime", Some(format!("{:.6}", read_in.as_secs_f64()))),
        ("solveTime", Some(format!("{:.6}", stats.elapsed.as_secs_f64()))),
        ("engine", Some(format!("\"{}\"", stats.engine))),
        ("variables", Some(file.model().vars().len().to_string())),
        ("constraints", Some(file.model().constraints().len().to_string())),
        ("solutions", Some(outcome.solutions().to_string())),
        ("objective", objective.map(i64::to_string)),
        ("objectiveBound", outcome.bound().first().map(i64::to_string)),
        ("nodes", Some(stats.nodes.to_string())),
        ("failures", Some(stats.failures.to_string())),
        ("propagations", Some(stats.propagations.to_string())),
        ("restarts", Some(stats.restarts.to_string())),
        ("work", Some(stats.work.to_string())),
        ("span", Some(stats.span.to_string())),
    ];
    for (name, value) in figures {
        value.map_or(Ok(()), |value| writeln!(out, "%%%mzn-stat: {name}={value}"))?;
    }
    writeln!(out, "%%%mzn-stat-end")
}
