//! The front door: ask a question of a model.

mod bitset_route;
mod options;
mod outcome;
mod solution;

use std::ops::ControlFlow;
use std::time::Instant;

pub use options::{Engine, Options, SearchMode};
pub use outcome::{Outcome, Progress, Stats, Status};
pub use solution::Solution;

use crate::search::{self, Ledger, Listeners, Observer, Report, Session, Visit};
use crate::stop::Stop;
use crate::{Atom, Error, Model};

/// What a call asks for.
pub(crate) enum Question<'a> {
    /// One solution, the best if there are goals, in which the assumptions hold.
    One(&'a [Atom]),
    /// Every solution, or each improvement.
    Each(Visit<'a>),
    Count,
}

/// Solves one model, as often as wanted.
pub struct Solver {
    model: Model,
    options: Options,
    on_progress: Option<Box<Report>>,
    session: Session,
}

impl Solver {
    /// A solver with the default [`Options`].
    pub fn new(model: &Model) -> Self {
        Self::with_options(model, Options::new())
    }

    /// A solver with these options.
    pub fn with_options(model: &Model, options: Options) -> Self {
        Self { model: model.clone(), options, on_progress: None, session: Session::default() }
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
    pub fn solve_assuming(&mut self, assumptions: &[Atom]) -> Result<Outcome, Error> {
        self.ask(Question::One(assumptions), None)
    }

    /// Hands over every solution, or each improvement if the model has goals, until `visit` breaks.
    pub fn for_each(
        &mut self,
        mut visit: impl FnMut(&Solution) -> ControlFlow<()> + Send,
    ) -> Result<Outcome, Error> {
        self.ask(Question::Each(&mut visit), None)
    }

    /// Counts the solutions, ignoring any goals.
    pub fn count(&mut self) -> Result<Outcome, Error> {
        let outcome = self.ask(Question::Count, None)?;
        Ok(Outcome { solution: None, ..outcome })
    }

    /// Takes on the limits of these options, and keeps what it has learned.
    pub(crate) fn limit_as(&mut self, options: &Options) {
        self.options.time_limit = options.time_limit;
        self.options.failure_limit = options.failure_limit;
    }

    /// An observer sees a search on one thread, of the constraints as written.
    pub(crate) fn ask(
        &mut self,
        mut question: Question<'_>,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Outcome, Error> {
        let (started, options) = (Instant::now(), &self.options);
        let stop = Stop::new(options.time_limit, options.interrupt.clone());
        let model = match question {
            Question::Count if !self.model.goals().is_empty() => self.model.without_goals(),
            _ => self.model.clone(),
        };
        let assumptions = if let Question::One(atoms) = question { atoms } else { &[] };
        refuse_strangers(&model, assumptions, options)?;
        let report = &mut |progress: &_| self.on_progress.iter_mut().for_each(|on| on(progress));
        if observer.is_none()
            && let Some(outcome) = bitset_route::run(&model, options, &stop, &mut question, report)?
        {
            return Ok(outcome);
        }

        let (has_goals, wants_one) =
            (!model.goals().is_empty(), matches!(question, Question::One(_)));
        let gives_cores =
            !assumptions.is_empty() && options.engine != Engine::Plain && observer.is_none();
        let mut listeners = Listeners::default();
        if let Question::Each(visit) = question {
            listeners.visit = Some(visit);
        }
        if let Some(report) = &mut self.on_progress {
            listeners.report = Some(&mut **report);
        }
        if let Some(observer) = observer {
            listeners.observer = Some(observer);
        }
        let ledger = Ledger::new(&model, options, &stop, started, listeners);
        if gives_cores && !has_goals {
            let core = self.session.solve(&ledger, assumptions);
            let outcome = ledger.into_outcome(core.as_ref().map(|_| Status::Feasible))?;
            return Ok(outcome.blaming(core.unwrap_or_default()));
        }
        let proved = match (has_goals, wants_one) {
            (true, _) => search::optimize(&ledger, assumptions).then_some(Status::Optimal),
            (false, true) => search::optimize(&ledger, assumptions).then_some(Status::Feasible),
            (false, false) => search::enumerate(&ledger).then_some(Status::Complete),
        };
        let outcome = ledger.into_outcome(proved)?;
        let mut core = None;
        if gives_cores && outcome.status == Status::Unsatisfiable {
            let model = model.without_goals();
            let ledger = Ledger::new(&model, options, &stop, started, Listeners::default());
            core = self.session.solve(&ledger, assumptions);
        }
        Ok(outcome.blaming(core.unwrap_or_else(|| assumptions.to_vec())))
    }
}

fn refuse_strangers(model: &Model, assumptions: &[Atom], options: &Options) -> Result<(), Error> {
    let started = options.start.iter().map(|&(var, _)| var);
    let mut vars = assumptions.iter().map(|atom| atom.var()).chain(started);
    if vars.all(|var| var.index() < model.vars().len()) {
        return Ok(());
    }
    let reason = "an assumption or a starting value names a variable of another model".into();
    Err(Error::InvalidModel { constraint: None, reason })
}
