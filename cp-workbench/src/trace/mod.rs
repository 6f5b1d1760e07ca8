//! What did the solver do, and why?

mod ending;
mod page;
mod step;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use cp_core::trace::{self, Event, Kind};
use serde::Serialize;

use crate::{Effort, Error, Problem, json};
pub use ending::Trace;
use page::Page;
pub use step::Step;

/// Of the JSON. Fields may be added; any other change takes a new version.
const VERSION: u32 = 1;

/// A search, on one thread and in the model's own order, that reports each of its steps.
#[derive(Clone)]
pub struct Tracer {
    problem: Problem,
    effort: Effort,
    goes_on: bool,
    at_most: Option<u64>,
    max_events: u64,
    keeps_page: bool,
}

/// What is kept of the events shown. The search may run on for a moment after the last.
#[derive(Default)]
struct Record {
    events: u64,
    decisions: u64,
    failures: u64,
    solutions: u64,
    /// Whether the cap on events cut the trace short.
    is_capped: bool,
    /// The name of each rule that was used, and what it means.
    rules: BTreeMap<String, String>,
    page: Option<Page>,
}

impl Problem {
    /// Prepares a trace, by default up to the first solution or the optimum.
    pub fn trace(&self, effort: impl Into<Effort>) -> Tracer {
        Tracer {
            problem: self.clone(),
            effort: effort.into(),
            goes_on: false,
            at_most: None,
            max_events: Tracer::DEFAULT_MAX_EVENTS,
            keeps_page: false,
        }
    }
}

impl Tracer {
    /// The cap on events, unless [`max_events`](Self::max_events) sets another.
    pub const DEFAULT_MAX_EVENTS: u64 = 100_000;

    /// Goes on after the first solution.
    pub fn all(self) -> Self {
        Self { goes_on: true, ..self }
    }

    /// Goes on until this many solutions are found.
    pub fn at_most(self, solutions: u64) -> Self {
        Self { goes_on: true, at_most: Some(solutions), ..self }
    }

    /// Stops the search after this many events.
    pub fn max_events(self, max_events: u64) -> Self {
        Self { max_events, ..self }
    }

    /// Keeps the steps, for [`Trace::page`].
    pub fn keep_page(self) -> Self {
        Self { keeps_page: true, ..self }
    }

    /// Hands over each step, until `visit` breaks. The steps' reports and then the trace's make up
    /// the whole text or JSON.
    pub fn run(
        &self,
        mut visit: impl FnMut(&Step) -> ControlFlow<()> + Send,
    ) -> Result<Trace, Error> {
        let page = self.keeps_page.then(|| Page::new(&self.problem));
        let (mut record, mut fault) = (Record { page, ..Record::default() }, None);
        let follow = |event: &Event| {
            record.is_capped = record.events == self.max_events;
            if record.is_capped {
                return ControlFlow::Break(());
            }
            record.note(event);
            match Step::new(self, event, record.events == 1) {
                Ok(step) => visit(&step),
                Err(error) => {
                    fault = Some(error);
                    ControlFlow::Break(())
                }
            }
        };
        let mut options = self.effort.options();
        if let Some(limit) = self.at_most {
            options = options.solution_limit(limit);
        }
        let outcome = match self.goes_on {
            true => trace::enumerate(self.problem.model(), options, follow),
            false => trace::solve(self.problem.model(), options, follow),
        };
        let outcome = fault.map_or(outcome.map_err(|error| self.problem.error(error)), Err)?;
        Ok(Trace::new(self.clone(), outcome, record))
    }

    /// The first line of the JSON. It comes with the next, so that a refused model prints nothing.
    fn heading(&self) -> String {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "trace")]
        struct Heading<'a> {
            version: u32,
            model: &'a str,
            max_events: u64,
        }
        let model = self.problem.source().name();
        json::line(&Heading { version: VERSION, model, max_events: self.max_events })
    }
}

impl Record {
    fn note(&mut self, event: &Event) {
        self.events += 1;
        self.decisions += u64::from(event.kind() == Kind::Decision);
        self.failures += u64::from(event.kind() == Kind::Failure);
        self.solutions += u64::from(event.kind() == Kind::Solution);
        if let Some((name, summary)) = event.rule() {
            self.rules.entry(name.into()).or_insert_with(|| summary.into());
        }
        if let Some(page) = &mut self.page {
            page.add(event);
        }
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
