//! Side constraints: whatever the moves of a shape do not keep by themselves.
//!
//! A shape need only read a relaxation of the model. Its best candidates are checked against the
//! whole graph, and a constraint that one of them breaks is evaluated after every move from then
//! on, with a weight that grows while it stays broken. So a side constraint slows the search, and
//! one that is never in the way costs nothing.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::evaluator::Evaluator;
use super::graph::{Dependence, Id};
use super::problem::Problem;

/// How a weight changes each time that its constraint is found broken, and found to hold.
const GROWTH: f64 = 1.3;
const DECAY: f64 = 0.98;
/// A weight stays within this factor of its first value.
const WIDEST_FACTOR: f64 = 1e6;

pub(super) struct SideConstraints {
    problem: Arc<Problem>,
    /// Holds the decisions, the active constraints, and the terms of the objective that the shape
    /// does not compute.
    pub evaluator: Evaluator,
    /// The constraints on the shape's own decisions alone. The others are met afterwards.
    own: Vec<Id>,
    active: FxHashSet<Id>,
    first_weight: f64,
    work: u64,
}

impl SideConstraints {
    /// `is_own` says which decisions the shape sets. `first_weight` is about what a move costs.
    pub fn new(
        problem: &Arc<Problem>,
        is_own: &[bool],
        objective: &[(i64, Id)],
        first_weight: f64,
    ) -> Self {
        let foreign = problem.graph.dependence(|decision| (!is_own[decision]).then_some(0));
        let is_own = |id: &Id| foreign[id.index()] == Dependence::None;
        let objective: Vec<_> = objective.iter().copied().filter(|term| is_own(&term.1)).collect();
        Self {
            problem: Arc::clone(problem),
            evaluator: Evaluator::new(problem, &[], &objective, &problem.default_decisions()),
            own: problem.constraints.iter().copied().filter(is_own).collect(),
            active: FxHashSet::default(),
            first_weight,
            work: 0,
        }
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work) + self.evaluator.take_work()
    }

    /// The shape's own constraints that these decisions break, active or not.
    pub fn broken(&mut self, decisions: &[i64]) -> Vec<Id> {
        let values = self.problem.graph.evaluate(decisions);
        self.work += 3 * self.problem.graph.len() as u64;
        self.own.iter().copied().filter(|id| values[id.index()] == 0).collect()
    }

    /// From now on the evaluator's cost includes these. It must have no change pending.
    pub fn activate(&mut self, constraints: &[Id]) {
        let new: Vec<_> =
            constraints.iter().copied().filter(|&id| self.active.insert(id)).collect();
        if !new.is_empty() {
            self.evaluator.add_constraints(&new, self.first_weight);
        }
    }

    /// Raises the weights of the constraints that are now broken, and lets the others fall a
    /// little, so that the search can cross infeasible ground but does not stay there.
    pub fn adapt_weights(&mut self) {
        let (least, most) = (self.first_weight / 10.0, self.first_weight * WIDEST_FACTOR);
        let evaluator = &mut self.evaluator;
        if evaluator.violated().is_empty() {
            for at in 0..evaluator.constraint_count() {
                evaluator.set_weight(at, (evaluator.weight(at) * DECAY).max(least));
            }
        }
        for at in evaluator.violated().to_vec() {
            evaluator.set_weight(at, (evaluator.weight(at) * GROWTH).min(most));
        }
        self.work += 2 * evaluator.constraint_count() as u64;
    }
}
