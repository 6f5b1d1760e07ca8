//! Variable orders, crossed with propagation strengths and with learning.

use std::io::Write;

use cp_core::{Engine, IntSet, Options, Outcome, Pick, SearchMode, Solver, Status, Strength};
use indicatif::HumanCount;
use serde::Serialize;

use super::{Args, TIME_FOR_A_RUN};
use crate::args::EngineArg;
use crate::exit::{Exit, Failure};
use crate::output::Output;
use crate::problem::Problem;
use crate::show::counted;
use crate::solve::{json, text::goals};
use crate::{duration, interrupt};

const ORDERS: [(&str, &[Pick]); 4] = [
    ("static", &[Pick::InputOrder]),
    ("mrv", &[Pick::MinDomain]),
    ("mrv+degree", &[Pick::MinDomain, Pick::MaxDegree]),
    ("dom/wdeg", &[Pick::DomOverWdeg]),
];
const STRENGTHS: [(&str, Strength); 3] =
    [("value", Strength::Value), ("bounds", Strength::Bounds), ("domain", Strength::Domain)];

/// The assignments that the domains allow.
#[derive(Serialize)]
#[serde(tag = "type", rename = "space")]
struct Space {
    propagation: &'static str,
    /// Of their number; `None` if there is none.
    log10: Option<f64>,
    open_variables: u64,
}

#[derive(Serialize)]
struct Run<'a> {
    order: &'a str,
    propagation: &'a str,
    #[serde(flatten)]
    result: json::Line<'a>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Exit, Failure> {
    let engines = match args.engine {
        EngineArg::Auto => vec![Engine::Plain, Engine::Learning],
        EngineArg::Bitset => {
            return Err(Failure::input("the bitset engine has no settings to compare"));
        }
        engine => vec![engine.into()],
    };
    let problem = Problem::load(&args.model)?;
    let limit = args.effort.time_limit.unwrap_or(TIME_FOR_A_RUN);
    let options = args.effort.options().threads(1).search(SearchMode::Model).time_limit(limit);
    spaces(args, problem, &options, out)?;
    let mut exit = Exit::Limit;
    for engine in engines {
        if !args.json {
            let title = if engine == Engine::Plain { "Without learning" } else { "With learning" };
            let heading =
                row(["propagation", "order"], ["nodes", "failures", "propagations", "time"]);
            writeln!(out, "\n{}\n{}", out.palette().bold(title), out.palette().dim(heading))?;
        }
        for ((propagation, strength), (order, picks)) in
            STRENGTHS.into_iter().flat_map(|strength| ORDERS.map(|order| (strength, order)))
        {
            let model = problem.model().with_picks(picks.iter().copied());
            let mut solver =
                Solver::with_options(&model, options.clone().engine(engine).strength(strength));
            let outcome = if args.all { solver.count() } else { solver.solve() };
            let outcome = outcome.map_err(|error| problem.failure(&error))?;
            if args.json {
                out.json_line(&Run {
                    order,
                    propagation,
                    result: json::result(problem, &outcome),
                })?;
            } else {
                writeln!(out, "{}", describe(args, [propagation, order], &outcome))?;
            }
            out.flush()?;
            exit = if outcome.status() == Status::Unknown { exit } else { Exit::Answer };
            if interrupt::requested() {
                return Ok(exit);
            }
        }
    }
    Ok(exit)
}

fn spaces(
    args: &Args,
    problem: Problem,
    options: &Options,
    out: &mut Output,
) -> Result<(), Failure> {
    let model = problem.model();
    let mut spaces = vec![Space::of("none", model.vars().map(|var| model.domain(var)))];
    for (name, strength) in STRENGTHS {
        let domains = cp_core::trace::propagate(model, options.clone().strength(strength));
        let domains = domains.map_err(|error| problem.failure(&error))?;
        spaces.extend(domains.map(|domains| Space::of(name, &domains)));
    }
    if args.json {
        return Ok(spaces.iter().try_for_each(|space| out.json_line(space))?);
    }
    writeln!(out, "{}", out.palette().bold("Search space"))?;
    for Space { propagation, log10, open_variables } in spaces {
        let when = match propagation {
            "none" => "as declared".into(),
            strength => format!("after {strength} propagation"),
        };
        let size = match log10 {
            None => "empty".into(),
            Some(digits @ ..6.0) => HumanCount(10_f64.powf(digits).round() as u64).to_string(),
            Some(digits) => format!("10^{digits:.1}"),
        };
        writeln!(out, "  {when:25}{size:>10}  {}", counted(open_variables, "open variable"))?;
    }
    Ok(())
}

impl Space {
    fn of<'a>(propagation: &'static str, domains: impl IntoIterator<Item = &'a IntSet>) -> Self {
        let sizes: Vec<u64> = domains.into_iter().map(IntSet::size).collect();
        let log10 = sizes.iter().fold(0.0, |digits, &size| digits + (size as f64).log10());
        let open_variables = sizes.iter().filter(|&&size| size > 1).count() as u64;
        Self { propagation, log10: log10.is_finite().then_some(log10), open_variables }
    }
}

fn row(
    [propagation, order]: [&str; 2],
    [nodes, failures, propagations, time]: [&str; 4],
) -> String {
    format!("  {propagation:12}{order:10} {nodes:>10} {failures:>10} {propagations:>13} {time:>9}")
}

fn describe(args: &Args, setting: [&str; 2], outcome: &Outcome) -> String {
    let stats = outcome.stats();
    let [nodes, failures, propagations] = [stats.nodes, stats.failures, stats.propagations]
        .map(|count| HumanCount(count).to_string());
    let objective = outcome.solution().map_or(&[][..], |best| best.objective());
    let found = counted(outcome.solutions(), "solution");
    let result = match outcome.status() {
        Status::Optimal => format!("optimum {}", goals(objective)),
        Status::Complete => found,
        Status::Unsatisfiable => "no solution".into(),
        Status::Feasible if args.all => format!("stopped at {found}"),
        Status::Feasible if objective.is_empty() => "solved".into(),
        Status::Feasible => format!("stopped at {}", goals(objective)),
        _ => "stopped".into(),
    };
    let time = duration::show(stats.elapsed);
    format!("{}  {result}", row(setting, [&nodes, &failures, &propagations, &time]))
}
