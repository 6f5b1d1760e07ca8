//! The line that shows a running search, on a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cp_core::{Progress, Solver};
use indicatif::{ProgressBar, ProgressStyle};

use super::page::History;
use super::text::{gap, goals};
use crate::duration;
use crate::exit::Failure;
use crate::output::Output;
use crate::show::counted;

/// A search that ends sooner shows no line.
const PATIENCE: Duration = Duration::from_millis(300);

/// Draws on standard error, and is wiped when dropped.
pub struct LiveLine(Option<ProgressBar>);

impl LiveLine {
    pub fn new() -> Self {
        Self(io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{wide_msg}").expect("a valid template");
            ProgressBar::no_length().with_style(style)
        }))
    }

    /// Also keeps the history, if there is one to keep.
    pub fn follow(&self, solver: Solver, history: Option<Arc<Mutex<History>>>) -> Solver {
        let line = self.0.clone();
        if line.is_none() && history.is_none() {
            return solver;
        }
        solver.on_progress(move |progress| {
            if let Some(line) = line.as_ref().filter(|_| progress.stats.elapsed > PATIENCE) {
                line.set_message(describe(progress));
            }
            if let Some(mut history) = history.as_ref().and_then(|history| history.lock().ok()) {
                history.note(progress);
            }
        })
    }

    /// Takes the line away while something else is printed on the same terminal.
    pub fn aside(
        &self,
        out: &mut Output,
        print: impl FnOnce(&mut Output) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        match self.0.as_ref().filter(|_| out.is_terminal()) {
            Some(line) => line.suspend(|| print(out).and_then(|()| Ok(out.flush()?))),
            None => print(out),
        }
    }
}

impl Drop for LiveLine {
    fn drop(&mut self) {
        if let Some(line) = self.0.as_ref().filter(|line| !line.message().is_empty()) {
            line.finish_and_clear();
        }
    }
}

fn describe(Progress { solutions, objective, bound, stats, .. }: &Progress) -> String {
    let parts = [
        Some(duration::show(stats.elapsed)),
        (!objective.is_empty()).then(|| format!("best {}", goals(objective))),
        (!bound.is_empty()).then(|| format!("bound {}", goals(bound))),
        gap(objective, bound).map(|gap| format!("gap {gap}")),
        Some(counted(*solutions, "solution")),
        Some(counted(stats.failures, "failure")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
