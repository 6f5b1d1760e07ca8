//! A trace as JSON Lines. Fields may be added; any other change takes a new version.

use cp_core::trace::{Event, Fact};
use cp_lang::Outputs;
use serde::Serialize;

use super::{Ending, Sink};
use crate::exit::Failure;
use crate::output::Output;
use crate::problem::Problem;
use crate::solve::json::{self, Goals};
use crate::words::Citation;

const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename = "trace")]
struct Heading<'a> {
    version: u32,
    model: &'a str,
    max_events: u64,
}

#[derive(Serialize)]
struct Step<'a> {
    r#type: String,
    level: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    constraint: Option<Citation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    facts: Vec<Comparison>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reason: Vec<Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Outputs<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<Goals<'a>>,
}

#[derive(Serialize)]
struct Comparison {
    term: String,
    op: &'static str,
    value: i64,
}

#[derive(Serialize)]
struct Closing<'a> {
    #[serde(flatten)]
    result: json::Line<'a>,
    events: u64,
    capped: bool,
}

pub struct Lines {
    problem: Problem,
    /// Held back until the search starts, so that a model that is refused prints nothing.
    heading: Option<Heading<'static>>,
}

impl Lines {
    pub fn new(problem: Problem, max_events: u64) -> Self {
        let heading = Heading { version: VERSION, model: problem.source().name(), max_events };
        Self { problem, heading: Some(heading) }
    }

    fn print(&mut self, line: &impl Serialize, out: &mut Output) -> Result<(), Failure> {
        self.heading.take().map_or(Ok(()), |heading| out.json_line(&heading))?;
        Ok(out.json_line(line)?)
    }
}

impl Sink for Lines {
    fn event(&mut self, event: &Event, out: &mut Output) -> Result<(), Failure> {
        let problem = self.problem;
        let comparison = |fact: &Fact| Comparison {
            term: fact.name(&problem),
            op: fact.sign(),
            value: fact.value(),
        };
        let step = Step {
            r#type: event.kind().to_string(),
            level: event.level(),
            constraint: event.constraint().map(|id| Citation::of(problem, id)),
            rule: event.rule().map(|(name, _)| name),
            text: event.sentence(&problem),
            facts: event.facts().iter().map(comparison).collect(),
            reason: event.reason().iter().map(comparison).collect(),
            values: event.solution().map(|solution| problem.outputs(solution)).transpose()?,
            objective: event
                .solution()
                .and_then(|solution| Goals::of(problem, solution.objective())),
        };
        self.print(&step, out)
    }

    fn finish(&mut self, ending: &Ending, out: &mut Output) -> Result<(), Failure> {
        let result = json::result(self.problem, &ending.outcome);
        self.print(&Closing { result, events: ending.events, capped: ending.is_capped }, out)
    }
}
