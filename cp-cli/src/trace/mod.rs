//! `cpkit trace`.

mod json;
mod page;
mod text;

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;

use cp_core::trace::{self, Event, Kind};
use cp_core::{Outcome, Status};

use crate::args::{EffortArgs, EngineArg, ModelArgs, StrengthArg};
use crate::exit::{Exit, Failure};
use crate::files;
use crate::output::Output;
use crate::problem::Problem;
use crate::show::counted;
use crate::solve::load_in_time;
use crate::solve::text::{goals, statistics};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Write a page to step through, in place of the text
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Go on after the first solution
    #[arg(long)]
    all: bool,
    /// Go on until N solutions are found
    #[arg(short = 'n', value_name = "N")]
    at_most: Option<NonZeroU64>,
    /// Stop the search after this many events
    #[arg(long, value_name = "N", default_value = "100000")]
    max_events: NonZeroU64,
    /// The machinery that does the search: plain or learning
    #[arg(long, value_enum, default_value = "plain", hide_possible_values = true)]
    engine: EngineArg,
    /// A trace always follows the model's own `search`
    #[arg(long = "search", value_name = "MODE", value_parser = ["auto", "model"])]
    _search: Option<String>,
    /// Propagate every constraint this hard, whatever the model says
    #[arg(long, value_enum)]
    strength: Option<StrengthArg>,
    #[command(flatten)]
    effort: EffortArgs,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Print statistics
    #[arg(long)]
    stats: bool,
}

/// Somewhere for events to go.
trait Sink: Send {
    fn event(&mut self, event: &Event, out: &mut Output) -> Result<(), Failure>;
    fn finish(&mut self, ending: &Ending, out: &mut Output) -> Result<(), Failure>;
}

struct Ending {
    outcome: Outcome,
    events: u64,
    /// Whether the cap on events cut the trace short.
    is_capped: bool,
    /// Of the events shown: the search may run on for a moment after the cap.
    decisions: u64,
    failures: u64,
    solutions: u64,
}

pub fn run(args: Args, out: &mut Output) -> Result<Exit, Failure> {
    let problem = load_in_time(&args.effort, args.json, || Problem::load(&args.model))?;
    let mut sinks: Vec<Box<dyn Sink>> = Vec::new();
    if let Some(path) = &args.html {
        files::check_destination(path, args.model.files())?;
        sinks.push(Box::new(page::Page::new(problem, path.clone())));
    }
    match args.json {
        true => sinks.push(Box::new(json::Lines::new(problem, args.max_events.get()))),
        false => sinks.push(Box::new(text::Text::new(problem, args.html.clone()))),
    }
    let ending = search(&args, problem, |event| {
        sinks.iter_mut().try_for_each(|sink| sink.event(event, out))
    })?;
    sinks.iter_mut().try_for_each(|sink| sink.finish(&ending, out))?;
    if args.stats && !args.json {
        statistics(ending.outcome.stats(), out)?;
    }
    let has_nothing = ending.events == 0 && ending.outcome.status() == Status::Unknown;
    Ok(if has_nothing { Exit::Limit } else { Exit::Answer })
}

fn search(
    args: &Args,
    problem: Problem,
    mut show: impl FnMut(&Event) -> Result<(), Failure> + Send,
) -> Result<Ending, Failure> {
    let mut options = args.effort.options().engine(args.engine.into());
    if let Some(strength) = args.strength {
        options = options.strength(strength.into());
    }
    if let Some(limit) = args.at_most {
        options = options.solution_limit(limit.get());
    }
    let (mut events, mut is_capped, mut shown) = (0, false, Ok(()));
    let (mut decisions, mut failures, mut solutions) = (0, 0, 0);
    let visit = |event: &Event| {
        is_capped = events == args.max_events.get();
        if !is_capped {
            events += 1;
            decisions += u64::from(event.kind() == Kind::Decision);
            failures += u64::from(event.kind() == Kind::Failure);
            solutions += u64::from(event.kind() == Kind::Solution);
            shown = show(event);
        }
        if is_capped || shown.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let outcome = match args.all || args.at_most.is_some() {
        true => trace::enumerate(problem.model(), options, visit),
        false => trace::solve(problem.model(), options, visit),
    };
    shown?;
    let outcome = outcome.map_err(|error| problem.failure(&error))?;
    Ok(Ending { outcome, events, is_capped, decisions, failures, solutions })
}

impl Ending {
    fn verdict(&self) -> String {
        let objective = self.outcome.solution().map_or(&[][..], |best| best.objective());
        match self.outcome.status() {
            _ if self.is_capped => {
                let cap = counted(self.events, "event");
                format!("Cut short at the cap of {cap}, which --max-events raises.")
            }
            Status::Optimal => format!("Optimal, with objective {}.", goals(objective)),
            Status::Complete => "There is no other solution.".into(),
            Status::Unsatisfiable => "There is no solution.".into(),
            Status::Feasible if objective.is_empty() => "Solved.".into(),
            _ => "The search was stopped.".into(),
        }
    }

    fn counts(&self) -> String {
        let counts = [
            counted(self.decisions, "decision"),
            counted(self.failures, "failure"),
            counted(self.solutions, "solution"),
        ];
        format!("{}: {}.", counted(self.events, "event"), counts.join(", "))
    }
}

/// Who acts in an event that no constraint of the model is behind.
fn stand_in(event: &Event) -> Option<&'static str> {
    Some(match event.rule()?.0 {
        "learned-clause" => "learned clause",
        "cycle" => "several constraints",
        "objective-bound" => "objective",
        _ => "definition",
    })
}
