//! `cpkit check`: is a model sound, and does a solution satisfy it?

mod judge;

use std::io::Write;
use std::path::PathBuf;

use cp_lang::Diagnostic;
use serde_json::{Map, Value, json};

use crate::args::{EffortArgs, ModelArgs, STARTED, StrategyArgs};
use crate::exit::{Exit, Failure};
use crate::output::Output;
use crate::problem::Problem;
use crate::show::{counted, printable};
use crate::solve::json::Goals;
use crate::{duration, interrupt};
use judge::{Breach, Verdict};

const STOPPED: &str = "The check was stopped before it could tell.";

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
    let last_words = move |out: &mut Output| match as_json {
        true => out.json_line(&json!({"type": "check", "status": "unknown"})),
        false => writeln!(out, "{} {STOPPED}", out.palette().bad("No answer.")),
    };
    let (problem, verdict) =
        interrupt::watch(args.effort.deadline(), Exit::Limit, last_words, || examine(&args))?;
    if args.json {
        let mut record = record(problem, &verdict);
        if args.stats {
            record["stats"] = json!({"seconds": STARTED.elapsed().as_secs_f64()});
        }
        out.json_line(&record)?;
    } else {
        describe(problem, &verdict, out)?;
        if args.stats {
            writeln!(out, "The check took {}.", duration::show(STARTED.elapsed()))?;
        }
    }
    Ok(match verdict {
        Verdict::Sound | Verdict::Valid { .. } => Exit::Answer,
        Verdict::Broken(_) | Verdict::DeadEnd(_) => Exit::NoSolution,
        Verdict::Unknown => Exit::Limit,
    })
}

fn examine(args: &Args) -> Result<(Problem, Verdict), Failure> {
    let problem = Problem::load(&args.model)?;
    let verdict = match &args.solution {
        Some(path) => judge::solution(problem, &problem.read_solution(path)?, args),
        None => judge::model(problem.model()),
    };
    Ok((problem, verdict.map_err(|error| problem.failure(&error))?))
}

fn record(problem: Problem, verdict: &Verdict) -> Value {
    let entries = |breaches: &[Breach]| -> Value {
        let entry = |breach: &Breach| {
            let values = breach.values.iter().map(|(name, value)| (name.clone(), json!(value)));
            let line = breach.span.as_ref().map(|at| problem.source().line_and_column(at.start).0);
            json!({"name": breach.name, "line": line, "values": Map::from_iter(values)})
        };
        breaches.iter().map(entry).collect()
    };
    let mut record = match verdict {
        Verdict::Sound => json!({"status": "sound"}),
        Verdict::Valid { objective, searched } => {
            json!({"status": "valid", "searched": searched, "objective": Goals::of(problem, objective)})
        }
        Verdict::Broken(breaches) => json!({"status": "broken", "broken": entries(breaches)}),
        Verdict::DeadEnd(breaches) => json!({"status": "dead_end", "broken": entries(breaches)}),
        Verdict::Unknown => json!({"status": "unknown"}),
    };
    record["type"] = "check".into();
    record["variables"] = problem.model().vars().len().into();
    record["constraints"] = problem.model().constraints().len().into();
    record
}

fn describe(problem: Problem, verdict: &Verdict, out: &mut Output) -> std::io::Result<()> {
    let palette = out.palette();
    let variables = counted(problem.model().vars().len() as u64, "variable");
    let constraints = counted(problem.model().constraints().len() as u64, "constraint");
    let (heading, rest) = match verdict {
        Verdict::Sound => {
            (palette.good("No errors."), format!("The model has {variables} and {constraints}."))
        }
        Verdict::Valid { objective, searched } => {
            let mut rest = format!("The solution satisfies the model's {constraints}");
            if *searched > 0 {
                let searched = counted(*searched as u64, "variable");
                rest += &format!(", with values found for the {searched} that it leaves out");
            }
            if !objective.is_empty() {
                rest += &format!(". Its objective is {}", json!(Goals::of(problem, objective)));
            }
            (palette.good("Valid."), rest + ".")
        }
        Verdict::Broken(breaches) => {
            list(problem, "the solution breaks", breaches, out)?;
            let broken = counted(breaches.len() as u64, "constraint");
            (palette.bad("Not a solution."), format!("It breaks {broken}."))
        }
        Verdict::DeadEnd(breaches) => {
            list(problem, "the solution cannot be completed under", breaches, out)?;
            let rest = "Whatever the variables that it leaves out are, some constraint breaks.";
            (palette.bad("Not a solution."), rest.into())
        }
        Verdict::Unknown => (palette.bad("No answer."), STOPPED.into()),
    };
    writeln!(out, "{heading} {rest}")
}

fn list(problem: Problem, how: &str, breaches: &[Breach], out: &mut Output) -> std::io::Result<()> {
    /// A note is one line, so a long list takes several.
    const VALUES_A_NOTE: usize = 5;
    for breach in breaches {
        let mut report = Diagnostic::error(format!("{how} {}", breach.name));
        if let Some(span) = breach.span.clone() {
            report = report.at(problem.source(), span);
        }
        for values in breach.values.chunks(VALUES_A_NOTE) {
            let values = values.iter().map(|(name, value)| printable(&format!("{name} = {value}")));
            report = report.with_note(values.collect::<Vec<_>>().join(", "));
        }
        writeln!(out, "{}", report.render(out.palette().colour))?;
    }
    Ok(())
}
