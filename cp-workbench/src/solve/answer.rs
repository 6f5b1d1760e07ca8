//! What a search found, what it proved and what it did not.

use std::time::Duration;

use cp_core::{Outcome, Status};

use super::page::{self, History};
use crate::found::Kept;
use crate::text::{Palette, counted, gap, goals};
use crate::{Effort, Error, Found, Problem, Report, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Asked {
    One,
    Many,
}

/// The end of a [`Search`](super::Search).
#[derive(Clone, Debug)]
pub struct Answer {
    problem: Problem,
    asked: Asked,
    outcome: Outcome,
    best: Option<Kept>,
    cause_of_stop: &'static str,
    history: History,
}

impl Answer {
    pub(super) fn new(
        problem: &Problem,
        asked: Asked,
        outcome: Outcome,
        cause_of_stop: &'static str,
        history: History,
    ) -> Result<Self, Error> {
        let best = outcome.solution().map(|best| Kept::new(problem, best)).transpose()?;
        Ok(Self { problem: problem.clone(), asked, outcome, best, cause_of_stop, history })
    }

    /// The status, the bound and the statistics.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The last solution, which is the best if the model has goals. A count keeps none.
    pub fn found(&self) -> Option<Found<'_>> {
        self.best.as_ref().map(Kept::found)
    }

    /// A self-contained web page that draws that solution.
    pub fn page(&self) -> String {
        let (verdict, rest) = self.sentence();
        let summary = format!("{verdict} {rest}");
        page::render(&self.problem, &self.outcome, self.found(), &summary, self.history.clone())
    }

    /// The solution, unless it was handed over during the search.
    fn unreported(&self) -> Option<Found<'_>> {
        self.best.as_ref().filter(|_| self.asked == Asked::One).map(Kept::found)
    }

    /// A verdict of a few words, and what it rests on.
    fn sentence(&self) -> (String, String) {
        let (outcome, stop) = (&self.outcome, self.cause_of_stop);
        let found = counted(outcome.solutions(), "solution");
        let objective = outcome.solution().map_or(&[][..], |best| best.objective());
        match outcome.status() {
            Status::Optimal => (
                format!("Optimal, with objective {}.", goals(objective)),
                "It is proved that no solution is better.".into(),
            ),
            Status::Complete => {
                (format!("{found}."), "It is proved that there is no other.".into())
            }
            Status::Unsatisfiable => (
                "No solution.".into(),
                "It is proved that there is none: `cpkit explain` says why.".into(),
            ),
            Status::Feasible if !objective.is_empty() => {
                let bound = gap(objective, outcome.bound()).map_or(String::new(), |gap| {
                    format!(", but none beats {} (a gap of {gap})", goals(outcome.bound()))
                });
                (
                    format!("Best found: objective {}.", goals(objective)),
                    format!("{stop}. There may be a better solution{bound}."),
                )
            }
            Status::Feasible if self.asked == Asked::Many => {
                (format!("At least {found}."), format!("{stop}, and there may be more."))
            }
            Status::Feasible => {
                ("Solved.".into(), "There may be other solutions: --all looks for them.".into())
            }
            _ => (
                "No answer.".into(),
                format!("{stop} with no solution, and no proof that there is none."),
            ),
        }
    }
}

impl Report for Answer {
    fn text(&self, palette: Palette) -> String {
        let (verdict, rest) = self.sentence();
        let verdict = match self.outcome.status() {
            Status::Unsatisfiable | Status::Unknown => palette.bad(verdict),
            _ => palette.good(verdict),
        };
        let solution = self.unreported().map(|found| found.text(palette)).unwrap_or_default();
        format!("{solution}{verdict} {rest}\n")
    }

    fn json(&self) -> String {
        let solution = self.unreported().map(|found| found.json()).unwrap_or_default();
        solution + &json::line(&json::result(&self.problem, &self.outcome))
    }
}

/// Stands for an [`Answer`] when a limit came while the model was still loading.
#[derive(Clone, Debug)]
pub struct NotStarted {
    cause_of_stop: &'static str,
    elapsed: Duration,
}

impl NotStarted {
    /// One of the limits of `effort` came after this long.
    pub fn new(effort: &Effort, elapsed: Duration) -> Self {
        Self { cause_of_stop: effort.cause_of_stop(), elapsed }
    }
}

impl Report for NotStarted {
    fn text(&self, palette: Palette) -> String {
        let verdict = palette.bad("No answer.");
        format!("{verdict} {} while the model was still loading.\n", self.cause_of_stop)
    }

    fn json(&self) -> String {
        json::line(&json::never_began(self.elapsed))
    }
}
