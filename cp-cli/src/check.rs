//! `cpkit check`.

use std::io::Write;
use std::path::PathBuf;

use cp_workbench::check::{Check, Verdict};
use serde_json::json;

use crate::args::{EffortArgs, ModelArgs, STARTED, StrategyArgs};
use crate::exit::{Exit, Failure};
use crate::output::Output;
use crate::{interrupt, load};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// A solution to check: the output of `solve --json`, or an object of values
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Print the time taken
    #[arg(long)]
    stats: bool,
}

pub fn run(args: Args, out: &mut Output) -> Result<Exit, Failure> {
    let as_json = args.json;
    let last_words = move |out: &mut Output| {
        let verdict = out.palette().bad("No answer.");
        match as_json {
            true => out.json_line(&json!({"type": "check", "status": "unknown"})),
            false => writeln!(out, "{verdict} The check was stopped before it could tell."),
        }
    };
    let check =
        interrupt::watch(args.effort.deadline(), Exit::Limit, last_words, || examine(&args))?;
    let check = if args.stats { check.took(STARTED.elapsed()) } else { check };
    out.report(&check, args.json)?;
    Ok(match check.verdict() {
        Verdict::Sound | Verdict::Valid => Exit::Answer,
        Verdict::Broken | Verdict::DeadEnd => Exit::NoSolution,
        _ => Exit::Limit,
    })
}

fn examine(args: &Args) -> Result<Check, Failure> {
    let problem = load::problem(&args.model)?;
    let Some(path) = &args.solution else { return Ok(problem.validate()?) };
    let effort = args.effort.with(|options| args.strategy.apply(options));
    Ok(problem.check(&load::solution(&problem, path)?, effort)?)
}
