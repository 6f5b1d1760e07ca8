//! Looking for one solution, the best, all of them or their number.

mod answer;
mod page;

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use cp_core::{Outcome, Progress, Solver, Var};

use crate::{Candidate, Effort, Error, Found, Problem};
use answer::Asked;
pub use answer::{Answer, NotStarted};
use page::History;

type Listener = Arc<dyn Fn(&Progress) + Send + Sync>;

/// A search for a problem's solutions. Each question starts it afresh.
pub struct Search {
    problem: Problem,
    effort: Effort,
    start: Vec<(Var, i64)>,
    at_most: Option<u64>,
    listener: Option<Listener>,
    keeps_history: bool,
    /// The last question's. Freeing a big one is slow, so it is not done before the answer is given.
    solver: Option<Solver>,
}

impl Problem {
    /// Prepares a search. It starts from the values that the model suggests, if there are any.
    pub fn search(&self, effort: impl Into<Effort>) -> Search {
        Search {
            problem: self.clone(),
            effort: effort.into(),
            start: self.warm_start().to_vec(),
            at_most: None,
            listener: None,
            keeps_history: false,
            solver: None,
        }
    }
}

impl Search {
    /// Tries the candidate's values first. It fails if another problem read them.
    pub fn start(self, candidate: &Candidate) -> Result<Self, Error> {
        let givens = candidate.givens_for(&self.problem)?.iter();
        let start = givens.filter_map(|given| Some((given.term.as_var()?, given.value))).collect();
        Ok(Self { start, ..self })
    }

    /// Stops after this many solutions.
    pub fn at_most(self, solutions: u64) -> Self {
        Self { at_most: Some(solutions), ..self }
    }

    /// Calls `listener` at each better solution or bound, and about ten times a second.
    pub fn on_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Notes how the objective and its bound move, for the chart on [`Answer::page`].
    pub fn keep_history(self) -> Self {
        Self { keeps_history: true, ..self }
    }

    /// Finds one solution: the best, if the model has goals.
    pub fn solve(&mut self) -> Result<Answer, Error> {
        self.ask(Asked::One, Solver::solve)
    }

    /// Counts the solutions, ignoring any goals.
    pub fn count(&mut self) -> Result<Answer, Error> {
        self.ask(Asked::Many, Solver::count)
    }

    /// Hands over every solution, or each improvement if the model has goals, until `visit` breaks.
    /// The answer's text and JSON then hold only the conclusion.
    pub fn for_each(
        &mut self,
        mut visit: impl FnMut(&Found) -> ControlFlow<()> + Send,
    ) -> Result<Answer, Error> {
        let (problem, mut number, mut fault) = (self.problem.clone(), 0, None);
        let answer = self.ask(Asked::Many, |solver| {
            solver.for_each(|solution| {
                number += 1;
                match Found::new(&problem, solution) {
                    Ok(found) => visit(&found.numbered(number)),
                    Err(error) => {
                        fault = Some(error);
                        ControlFlow::Break(())
                    }
                }
            })
        });
        fault.map_or(answer, Err)
    }

    fn ask(
        &mut self,
        asked: Asked,
        question: impl FnOnce(&mut Solver) -> Result<Outcome, cp_core::Error>,
    ) -> Result<Answer, Error> {
        let history = Arc::<Mutex<History>>::default();
        let solver = self.solver(self.keeps_history.then(|| Arc::clone(&history)));
        let outcome = question(self.solver.insert(solver)).map_err(|e| self.problem.error(e))?;
        let cause_of_stop = match self.at_most {
            Some(limit) if outcome.solutions() >= limit => {
                "The search stopped at the number asked for"
            }
            _ => self.effort.cause_of_stop(),
        };
        let history = history.lock().map(|mut kept| std::mem::take(&mut *kept)).unwrap_or_default();
        Answer::new(&self.problem, asked, outcome, cause_of_stop, history)
    }

    fn solver(&self, history: Option<Arc<Mutex<History>>>) -> Solver {
        let mut options = self.effort.options();
        if !self.start.is_empty() {
            options = options.start(self.start.iter().copied());
        }
        if let Some(limit) = self.at_most {
            options = options.solution_limit(limit);
        }
        let solver = Solver::with_options(self.problem.model(), options);
        let listener = self.listener.clone();
        if listener.is_none() && history.is_none() {
            return solver;
        }
        solver.on_progress(move |progress| {
            listener.iter().for_each(|listener| listener(progress));
            if let Some(mut history) = history.as_ref().and_then(|history| history.lock().ok()) {
                history.note(progress);
            }
        })
    }
}
