//! Changing a solver's model and options between calls.

use super::{Session, Solver};
use crate::{BoolVar, Constraint, ConstraintId, Expr, IntSet, Model, Options, Var};

/// A solver keeps what it has learned while its model grows: see [`Options::incremental`].
///
/// ```
/// # use cp_core::{Model, Options, Solver};
/// let mut model = Model::new();
/// let (x, y) = (model.int(1..=9), model.int(1..=9));
/// model.post((2 * x + 3 * y).at_most(12));
/// model.maximize(x * y);
/// let mut solver = Solver::with_options(&model, Options::new().incremental(true));
/// assert_eq!(solver.solve()?.bound(), [6]);
///
/// let z = solver.int(1..=2);
/// solver.post(x.at_most(z));
/// assert_eq!(solver.solve()?.bound(), [4]);
///
/// solver.clear_goals();
/// solver.minimize(z - y);
/// assert_eq!(solver.solve()?.bound(), [-2]);
/// # Ok::<(), cp_core::Error>(())
/// ```
impl Solver {
    /// The model, with all that was added.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Adds an integer variable, as [`Model::int`] does.
    pub fn int(&mut self, domain: impl Into<IntSet>) -> Var {
        self.change(false).int(domain)
    }

    /// Adds a Boolean variable.
    pub fn bool(&mut self) -> BoolVar {
        self.change(false).bool()
    }

    /// Adds a constraint, for good. To withdraw one later, post it
    /// [`only_if`](Constraint::only_if) a Boolean, and assume that.
    pub fn post(&mut self, constraint: impl Into<Constraint>) -> ConstraintId {
        self.change(false).post(constraint)
    }

    /// Adds a goal, as [`Model::minimize`] does: it only breaks the ties of earlier ones.
    pub fn minimize(&mut self, expr: impl Into<Expr>) {
        self.change(true).minimize(expr);
    }

    /// Adds a goal, as [`Model::maximize`] does.
    pub fn maximize(&mut self, expr: impl Into<Expr>) {
        self.change(true).maximize(expr);
    }

    /// Drops every goal.
    pub fn clear_goals(&mut self) {
        let model = self.change(true);
        *model = model.without_goals();
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Uses these options from now on. If they differ only in their limits, their interrupt flag or
    /// their clock, a search that was stopped can still be [resumed](Self::resume). A solver that is
    /// incremental stays so.
    pub fn set_options(&mut self, mut options: Options) {
        let old = &self.options;
        options.is_incremental |= old.is_incremental;
        if (old.strength, old.params) != (options.strength, options.params) {
            (self.session, self.cores, self.paused) =
                (Session::default(), Session::default(), None);
        } else if !old.searches_like(&options) {
            self.paused = None;
            self.session.end_search(old);
            self.cores.end_search(old);
        }
        self.options = options;
    }

    fn change(&mut self, of_goals: bool) -> &mut Model {
        self.session.note_change(of_goals, &self.options);
        self.cores.note_change(false, &self.options);
        self.paused = None;
        self.options.is_incremental |= self.has_solved;
        &mut self.model
    }
}
