//! `fzn-cpkit`: the standard interface of a FlatZinc solver.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use cp_core::{Goal, MAX_VALUE, Model, Options, Outcome, SearchMode, Solution, Solver, Status};
use cp_lang::{Diagnostic, FlatZinc};

use crate::args::{EffortArgs, EngineArg, STARTED};
use crate::exit::{Exit, Failure};
use crate::output::Output;
use crate::{interrupt, load, stream};

const UNKNOWN: &str = "=====UNKNOWN=====";
const UNBOUNDED: &str = "=====UNBOUNDED=====";
/// A ray is found at once or not at all, and the search for the optimum should not wait for it.
const FAILURES_FOR_A_RAY: u64 = 1000;

/// cpkit as a FlatZinc solver. `cpkit minizinc install` introduces it to MiniZinc.
#[derive(Parser)]
#[command(name = "fzn-cpkit", version, args_override_self = true)]
pub struct Args {
    /// The FlatZinc file, or - for standard input
    file: PathBuf,
    /// Print every solution, or with an objective each improvement
    #[arg(short, long)]
    all_solutions: bool,
    /// Without an objective, stop after N solutions; 0 means all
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
            Some(limit @ 1..) if file.model().goals().is_empty() => options.solution_limit(limit),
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
    let streams = args.all_solutions
        || if optimising { args.intermediate } else { args.num_solutions.is_some() };
    if let Some(outcome) = prove_unbounded(args, file) {
        writeln!(out, "{UNBOUNDED}")?;
        return Ok(print_statistics(args, file, &outcome, read_in, out)?);
    }

    // Leaked, like the file: freeing a big model takes longer than ending the process.
    let solver = Box::leak(Box::new(Solver::with_options(model, args.options(file))));
    let outcome = if streams {
        stream::solutions(solver, out, |solution, out| Ok(print_solution(file, solution, out)?))?
    } else {
        solver.solve()
    };
    let outcome = outcome.map_err(|error| Failure::of_solver(&error, file.diagnose(&error)))?;
    let best = outcome.solution();
    if let Some(solution) = best.filter(|_| !streams) {
        print_solution(file, solution, out)?;
    }
    match outcome.status() {
        Status::Feasible => {}
        Status::Optimal if best.is_some_and(|best| is_cut_off(model, best)) => {
            let doubt =
                "this solution is the best within 64 bits, and the objective may be unbounded";
            load::warn(&[Diagnostic::warning(doubt).with_help("give the variables domains")]);
        }
        Status::Complete | Status::Optimal => writeln!(out, "==========")?,
        Status::Unsatisfiable => writeln!(out, "=====UNSATISFIABLE=====")?,
        _ => writeln!(out, "{UNKNOWN}")?,
    }
    Ok(print_statistics(args, file, &outcome, read_in, out)?)
}

/// Finds a ray along which the objective improves for ever, and then a solution to start it from.
fn prove_unbounded(args: &Args, file: &FlatZinc) -> Option<Outcome> {
    // Any error will be met again, and reported, by the search for the optimum.
    let solve = |model: &Model, options| {
        Solver::with_options(model, options).solve().ok().filter(|found| found.solution().is_some())
    };
    solve(file.improving_rays()?, args.effort().options().failure_limit(FAILURES_FOR_A_RAY))?;
    solve(&file.model().without_goals(), args.effort().options())
}

/// Whether an objective without a bound has run on until some variable neared the end of 64 bits.
fn is_cut_off(model: &Model, best: &Solution) -> bool {
    const NEAR_THE_END: i64 = MAX_VALUE / 2;
    /// A product of two such numbers is near the end.
    const FAR: i64 = 1 << 31;
    let has_run_past = |var, distance: i64| {
        let (domain, value) = (model.domain(var), best[var]);
        (value >= distance && domain.max() >= Some(MAX_VALUE))
            || (value <= -distance && domain.min() <= Some(-MAX_VALUE))
    };
    let mut objectives = model.goals().iter().map(Goal::expr).filter_map(|goal| goal.as_var());
    objectives.any(|objective| has_run_past(objective, FAR))
        && model.vars().any(|var| has_run_past(var, NEAR_THE_END))
}

fn print_solution(file: &FlatZinc, solution: &Solution, out: &mut Output) -> io::Result<()> {
    file.write_solution(solution, out)?;
    writeln!(out, "----------")
}

fn print_statistics(
    args: &Args,
    file: &FlatZinc,
    outcome: &Outcome,
    read_in: Duration,
    out: &mut Output,
) -> io::Result<()> {
    if !args.statistics {
        return Ok(());
    }
    let unscaled = |&value: &i64| match file.objective_scale() {
        1 => value.to_string(),
        scale => format!("{:?}", value as f64 / scale as f64),
    };
    let stats = outcome.stats();
    let objective = outcome.solution().and_then(|best| best.objective().first());
    let figures = [
        ("initTime", Some(format!("{:.6}", read_in.as_secs_f64()))),
        ("solveTime", Some(format!("{:.6}", stats.elapsed.as_secs_f64()))),
        ("engine", Some(format!("\"{}\"", stats.engine))),
        ("variables", Some(file.model().vars().len().to_string())),
        ("constraints", Some(file.model().constraints().len().to_string())),
        ("solutions", Some(outcome.solutions().to_string())),
        ("objective", objective.map(unscaled)),
        ("objectiveBound", outcome.bound().first().map(unscaled)),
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
