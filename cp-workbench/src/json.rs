//! The JSON Lines of a search, which other reports share. Scripts depend on every name here.

use std::time::Duration;

use cp_core::{Outcome, Stats, Status};
use cp_lang::Outputs;
use serde::Serialize;

use crate::Problem;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Line<'a> {
    Solution {
        values: &'a Outputs<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        objective: Option<Goals<'a>>,
    },
    Result {
        status: String,
        solutions: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        objective: Option<Goals<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        bound: Option<Goals<'a>>,
        stats: Statistics,
    },
}

/// A number for one goal, and a list under `InOrder`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Goals<'a> {
    One(i64),
    InOrder(&'a [i64]),
}

impl<'a> Goals<'a> {
    pub fn of(problem: &Problem, values: &'a [i64]) -> Option<Self> {
        match values {
            [] => None,
            [value] if !problem.has_ordered_goals() => Some(Self::One(*value)),
            _ => Some(Self::InOrder(values)),
        }
    }
}

#[derive(Serialize)]
pub struct Statistics {
    engine: String,
    nodes: u64,
    failures: u64,
    propagations: u64,
    restarts: u64,
    seconds: f64,
}

impl Statistics {
    fn of(Stats { engine, nodes, failures, propagations, restarts, elapsed, .. }: Stats) -> Self {
        let (engine, seconds) = (engine.to_string(), elapsed.as_micros() as f64 / 1e6);
        Self { engine, nodes, failures, propagations, restarts, seconds }
    }
}

/// One line of JSON Lines.
pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the keys are strings") + "\n"
}

pub fn result<'a>(problem: &Problem, outcome: &'a Outcome) -> Line<'a> {
    Line::Result {
        status: outcome.status().to_string(),
        solutions: outcome.solutions(),
        objective: outcome.solution().and_then(|best| Goals::of(problem, best.objective())),
        bound: Goals::of(problem, outcome.bound()),
        stats: Statistics::of(outcome.stats()),
    }
}

/// The result of a run that was stopped while it loaded the model.
pub fn never_began(elapsed: Duration) -> Line<'static> {
    let mut stats = Stats::default();
    stats.elapsed = elapsed;
    let (status, stats) = (Status::Unknown.to_string(), Statistics::of(stats));
    Line::Result { status, solutions: 0, objective: None, bound: None, stats }
}
