//! One model, solved under many sets of givens.

mod answers;
mod givens;

use std::ops::ControlFlow;

pub use answers::{Answer, Answers, Values};
use answers::{KEPT, Tally};
pub use givens::Givens;

use crate::{Error, Model, Options, Solver, Status};

/// Solves one model under many sets of givens, compiling it once. Goals are ignored.
#[derive(Clone, Debug)]
pub struct Batch {
    model: Model,
    options: Options,
    answers: Answers,
}

impl Batch {
    /// A batch solver with the default [`Options`].
    pub fn new(model: &Model) -> Self {
        Self::with_options(model, Options::new())
    }

    /// A batch solver with these options. The time limit is for each call, and the failure limit
    /// for each instance.
    pub fn with_options(model: &Model, options: Options) -> Self {
        Self { model: model.without_goals(), options, answers: Answers::for_model(model) }
    }

    /// Looks for up to `limit` solutions of each instance, counts them and keeps the first two.
    /// A limit of 2 tells none, one and several apart; `u64::MAX` counts them all.
    pub fn solve(&mut self, givens: &Givens, limit: u64) -> Result<&Answers, Error> {
        if givens.vars_needed() > self.model.vars().len() {
            let reason = "the givens speak of a variable that the model lacks".into();
            return Err(Error::InvalidModel { constraint: None, reason });
        }
        self.answers.reset(givens.len());
        for instance in 0..givens.len() {
            let mut model = self.model.clone();
            for atom in givens.atoms(instance) {
                model.post(crate::Cond::from(atom));
            }
            let (options, mut count) = (self.options.clone().solution_limit(limit), 0);
            let outcome = Solver::with_options(&model, options).for_each(|solution| {
                if count < KEPT as u64 {
                    self.answers.keep(instance, count as usize, solution.values().iter().copied());
                }
                count += 1;
                ControlFlow::Continue(())
            })?;
            let open = matches!(outcome.status(), Status::Feasible | Status::Unknown);
            self.answers.tallies[instance] = Tally { count, cut_short: open && count < limit };
        }
        Ok(&self.answers)
    }
}
