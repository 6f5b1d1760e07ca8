//! What one search of a problem is for, and what it may take for granted.

use super::{Objective, Problem};
use crate::kernel::{Atom, View};
use crate::params::Params;
use crate::{Cond, SearchMode, Var};

/// An atom that holds at the root, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fact {
    pub atom: Atom,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// It follows from the constraints and the other facts.
    Learned,
    /// The caller asks only about solutions in which it holds.
    Assumed,
    /// The search wants no other solutions any more, as with a bound on the objective.
    Imposed,
}

impl Basis {
    pub fn of(self, atom: Atom) -> Fact {
        Fact { atom, basis: self }
    }
}

#[derive(Clone)]
pub(crate) struct Query {
    /// What to minimise, and its place among the model's goals.
    pub goal: Option<View>,
    pub stage: usize,
    pub objective: Option<Objective>,
    /// These hold at the root of every search.
    pub facts: Vec<Fact>,
    /// What they say beyond the model's constraints, in the model's terms.
    pub premises: Vec<Cond>,
    /// These are decided first, so that a refutation can say which of them are to blame.
    pub assumptions: Vec<Atom>,
    /// Values to try first.
    pub hints: Vec<Atom>,
    /// The same in the model's terms.
    pub start: Vec<(Var, i64)>,
    pub search: SearchMode,
    pub seed: u64,
    pub params: Params,
}

impl Query {
    /// For this one of the problem's goals, or for any solution if it has no such goal.
    pub fn new(problem: &Problem, stage: usize, params: Params) -> Self {
        let goal = problem.flat.goals.get(stage).copied();
        Self {
            goal,
            stage,
            objective: goal.map(|goal| Objective::new(&problem.flat, goal)),
            facts: Vec::new(),
            premises: Vec::new(),
            assumptions: Vec::new(),
            hints: Vec::new(),
            start: Vec::new(),
            search: SearchMode::Auto,
            seed: 0,
            params,
        }
    }

    pub fn follows_model(&self) -> bool {
        self.search.follows_model()
    }
}
