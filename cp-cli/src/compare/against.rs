//! `cpkit compare --against`: whether a model has the same solutions as a reference.

use std::collections::HashMap;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use cp_core::{Solution, Solver, Status};
use cp_lang::{Declaration, Program};
use serde_json::{Value, json};

use super::Args;
use crate::args::ModelArgs;
use crate::exit::{Exit, Failure};
use crate::load;
use crate::output::Output;
use crate::problem::Problem;
use crate::show::{self, counted};
use crate::solve::json::Goals;
use crate::solve::text::goals;

/// The reference's solutions are kept in memory, up to this many values in all.
const MOST_VALUES: usize = 20_000_000;
/// A model that lacks a constraint may have more extra solutions than could ever be listed.
const MOST_EXTRAS: u64 = 10_000;

/// A model, seen through the names that the reference shows.
struct Side {
    program: &'static Program,
    shown: Vec<&'static Declaration>,
}

#[derive(Default)]
struct Comparison {
    /// A solution of the model that the reference forbids.
    extra: Option<Solution>,
    /// A solution of the reference that the model forbids.
    missing: Option<Solution>,
    /// The number of solutions, once both lists are known to be whole.
    count: Option<u64>,
    /// The model's best objective and the reference's, if the solutions agree and there are goals.
    optima: Option<[Vec<i64>; 2]>,
}

pub fn run(args: &Args, reference: &Path, out: &mut Output) -> Result<Exit, Failure> {
    let program = load::program(&args.model)?;
    let reference = load::program(&ModelArgs { model: reference.into(), ..args.model.clone() })?;
    let (mine, theirs) = (Side::new(program, reference)?, Side::new(reference, reference)?);
    let mut comparison = compare(args, &mine, &theirs)?;
    let agrees = comparison.extra.is_none() && comparison.missing.is_none();
    if agrees && comparison.count.is_some() && !reference.model().goals().is_empty() {
        comparison.optima = mine.optimum(args)?.zip(theirs.optimum(args)?).map(Into::into);
        comparison.count = comparison.count.filter(|_| comparison.optima.is_some());
    }
    let (status, exit) = match &comparison {
        _ if !agrees => ("different", Exit::NoSolution),
        Comparison { optima: Some([a, b]), .. } if a != b => ("different", Exit::NoSolution),
        Comparison { count: Some(_), .. } => ("same", Exit::Answer),
        _ => ("unknown", Exit::Limit),
    };
    if args.json {
        let values = |side: &Side, solution: &Option<Solution>| -> Result<Value, Failure> {
            let outputs = solution.as_ref().map(|found| side.program.outputs(found.values()));
            Ok(json!(outputs.transpose()?))
        };
        let goals = |values| Goals::of(Problem::Ron(reference), values);
        let optima = comparison.optima.as_ref().map(|[a, b]| [goals(a), goals(b)]);
        out.json_line(&json!({
            "type": "comparison", "status": status, "optima": optima,
            "extra": values(&mine, &comparison.extra)?,
            "missing": values(&theirs, &comparison.missing)?,
        }))?;
    } else {
        report(&comparison, &mine, &theirs, out)?;
    }
    Ok(exit)
}

fn compare(args: &Args, mine: &Side, theirs: &Side) -> Result<Comparison, Failure> {
    // Each with its place in the list, so that the one shown is the same every time.
    let mut unmatched = HashMap::new();
    let is_listed = theirs.each(args, |key, solution| {
        unmatched.insert(key, (unmatched.len(), solution.clone()));
        unmatched.len() * (solution.values().len() + 16) < MOST_VALUES
    })?;
    let (mut comparison, count, mut extras) = (Comparison::default(), unmatched.len() as u64, 0);
    if !is_listed {
        return Ok(comparison);
    }
    let is_whole = mine.each(args, |key, solution| {
        if unmatched.remove(&key).is_none() {
            comparison.extra.get_or_insert_with(|| solution.clone());
            extras += 1;
        }
        extras < MOST_EXTRAS
    })?;
    if is_whole {
        let first = unmatched.into_values().min_by_key(|(place, _)| *place);
        (comparison.missing, comparison.count) = (first.map(|(_, found)| found), Some(count));
    }
    Ok(comparison)
}

impl Side {
    fn new(program: &'static Program, reference: &Program) -> Result<Self, Failure> {
        let shape = |array: &Declaration| array.axes().iter().map(|a| a.len()).collect::<Vec<_>>();
        let counterpart = |wanted: &Declaration| {
            let (name, file) = (wanted.name(), program.source().name());
            match program.declarations().iter().find(|declared| declared.name() == name) {
                Some(found) if shape(found) == shape(wanted) => Ok(found),
                Some(_) => {
                    Err(format!("`{name}` has another shape in {file} than in the reference"))
                }
                None => Err(format!("the reference shows `{name}`, which {file} does not declare")),
            }
        };
        let shown: Result<_, _> = reference.shown().map(counterpart).collect();
        Ok(Self { program, shown: shown.map_err(Failure::Input)? })
    }

    /// Visits each solution, with its shown values, while `visit` says to go on. Says whether that
    /// was all of them.
    fn each(
        &self,
        args: &Args,
        mut visit: impl FnMut(Vec<Option<i64>>, &Solution) -> bool + Send,
    ) -> Result<bool, Failure> {
        let terms: Vec<_> = self.shown.iter().flat_map(|shown| shown.terms()).collect();
        let mut model = self.program.model().without_goals();
        model.distinct_on(terms.iter().cloned());
        let outcome =
            Solver::with_options(&model, args.effort.options().threads(1)).for_each(|found| {
                let key = terms.iter().map(|term| term.evaluate(found.values())).collect();
                if visit(key, found) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        let outcome = outcome.map_err(|error| Problem::Ron(self.program).failure(&error))?;
        Ok(matches!(outcome.status(), Status::Complete | Status::Unsatisfiable))
    }

    /// Empty if there is no goal or no solution; `None` if a limit came first.
    fn optimum(&self, args: &Args) -> Result<Option<Vec<i64>>, Failure> {
        let outcome = Solver::with_options(self.program.model(), args.effort.options()).solve();
        let outcome = outcome.map_err(|error| Problem::Ron(self.program).failure(&error))?;
        let best = outcome.solution().map_or(Vec::new(), |best| best.objective().to_vec());
        let is_open = outcome.status() == Status::Feasible && !best.is_empty();
        Ok((!is_open && outcome.status() != Status::Unknown).then_some(best))
    }
}

fn report(
    comparison: &Comparison,
    mine: &Side,
    theirs: &Side,
    out: &mut Output,
) -> Result<(), Failure> {
    let palette = out.palette();
    let differences = [
        (&comparison.extra, mine, "An extra solution.", "The reference forbids this:"),
        (&comparison.missing, theirs, "A missing solution.", "The reference allows this:"),
    ];
    let mut gap = "";
    for (solution, side, verdict, lead) in differences {
        let Some(solution) = solution else { continue };
        writeln!(out, "{}{} {lead}\n", std::mem::replace(&mut gap, "\n"), palette.bad(verdict))?;
        show::values(&side.program.outputs(solution.values())?, palette, out)?;
    }
    let same = comparison
        .count
        .map(|count| format!("Both models have the same {}", counted(count, "solution")));
    let (verdict, rest) = match (same, &comparison.optima) {
        _ if !gap.is_empty() => return Ok(()),
        (Some(same), Some([a, b])) if a != b => {
            let mine = if a.is_empty() { "missing".into() } else { goals(a) };
            let rest =
                format!("{same}, but the optimum is {mine}, and the reference's is {}.", goals(b));
            (palette.bad("Another objective."), rest)
        }
        (Some(same), Some([best, _])) if !best.is_empty() => {
            (palette.good("The same."), format!("{same}, and the optimum {}.", goals(best)))
        }
        (Some(same), _) => (palette.good("The same."), format!("{same}.")),
        (None, _) => {
            let rest =
                "There are too many solutions to compare, or too little time: try smaller data.";
            (palette.bad("No answer."), rest.into())
        }
    };
    Ok(writeln!(out, "{verdict} {rest}")?)
}
