//! The front door: ask a question of a model.

mod options;
mod outcome;
mod solution;

use std::ops::ControlFlow;

pub use options::{Engine, Options, SearchMode};
pub use outcome::{Outcome, Progress, Stats, Status};
pub use solution::Solution;

use crate::{Atom, Error, Model};

/// Solves one model, as often as wanted.
pub struct Solver {
    model: Model,
    options: Options,
    on_progress: Option<Box<dyn FnMut(&Progress) + Send>>,
}

impl Solver {
    /// A solver with the default [`Options`].
    pub fn new(model: &Model) -> Self {
        Self::with_options(model, Options::new())
    }

    /// A solver with these options.
    pub fn with_options(model: &Model, options: Options) -> Self {
        Self { model: model.clone(), options, on_progress: None }
    }

    /// Calls `report` at each better solution or bound, and about ten times a second.
    pub fn on_progress(self, report: impl FnMut(&Progress) + Send + 'static) -> Self {
        Self { on_progress: Some(Box::new(report)), ..self }
    }

    /// Finds one solution: the best, if the model has goals.
    pub fn solve(&mut self) -> Result<Outcome, Error> {
        self.solve_assuming(&[])
    }

    /// Like [`solve`](Self::solve), among the solutions in which every assumption holds. If there
    /// is none, [`Outcome::core`] says which assumptions are to blame. In a model without goals,
    /// each call builds on what the earlier ones learned.
    pub fn solve_assuming(&mut self, _assumptions: &[Atom]) -> Result<Outcome, Error> {
        Err(Error::Internal(format!("no engine yet: {:?} {:?}", self.model.goals(), self.options)))
    }

    /// Hands over every solution, or each improvement if the model has goals, until `visit` breaks.
    pub fn for_each(
        &mut self,
        _visit: impl FnMut(&Solution) -> ControlFlow<()> + Send,
    ) -> Result<Outcome, Error> {
        self.solve()
    }

    /// Counts the solutions, ignoring any goals.
    pub fn count(&mut self) -> Result<Outcome, Error> {
        self.solve()
    }
}
