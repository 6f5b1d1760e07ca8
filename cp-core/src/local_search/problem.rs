//! A model as the local search sees it: decisions, and everything else computed from them.

use super::graph::{Graph, Id};

pub(super) struct Problem {
    /// Its decisions are in the order of the model's variables.
    pub graph: Graph,
    /// The conditions that must hold. None is a conjunction, or a test of one decision.
    pub constraints: Vec<Id>,
    /// To minimise; a constant if the model has no goal.
    pub objective: Id,
    /// What each of the model's variables became.
    pub vars: Vec<Id>,
    /// By decision.
    pub origins: Vec<Origin>,
}

/// What a decision stands for, by the numbers of the model's variables.
#[derive(Clone, Debug)]
pub(super) enum Origin {
    Var(usize),
    /// Which of these Booleans has the value beside it, counting from 1, or 0 if none has.
    OneHot(Vec<(usize, i64)>),
}

impl Origin {
    pub fn first_var(&self) -> usize {
        match self {
            Self::Var(var) => *var,
            Self::OneHot(members) => members[0].0,
        }
    }

    pub fn value(&self, model_values: &[i64]) -> i64 {
        match self {
            Self::Var(var) => model_values[*var],
            Self::OneHot(members) => {
                let chosen = members.iter().position(|&(var, value)| model_values[var] == value);
                chosen.map_or(0, |at| at as i64 + 1)
            }
        }
    }

    /// The model's variable that a value of the decision sets, with its value.
    pub fn assignment(&self, value: i64) -> Vec<(usize, i64)> {
        match self {
            Self::Var(var) => vec![(*var, value)],
            Self::OneHot(members) => {
                let each = (1..).zip(members);
                each.map(|(at, &(var, on))| (var, if at == value { on } else { 1 - on })).collect()
            }
        }
    }
}

impl Problem {
    /// The value of a decision's domain that is nearest to `wanted`.
    pub fn nearest(&self, decision: usize, wanted: i64) -> i64 {
        let domain = self.graph.domain(decision);
        let both = [domain.previous_from(wanted), domain.next_from(wanted)];
        both.into_iter().flatten().min_by_key(|value| value.abs_diff(wanted)).unwrap_or(wanted)
    }

    /// Each decision as near to 0 as it can be.
    pub fn default_decisions(&self) -> Vec<i64> {
        (0..self.origins.len()).map(|decision| self.nearest(decision, 0)).collect()
    }

    pub fn decisions_of(&self, model_values: &[i64]) -> Vec<i64> {
        let origins = self.origins.iter().enumerate();
        origins.map(|(at, origin)| self.nearest(at, origin.value(model_values))).collect()
    }

    /// The constraints that fail, given the value of every node.
    pub fn broken<'a>(&'a self, values: &'a [i64]) -> impl Iterator<Item = Id> + 'a {
        self.constraints.iter().copied().filter(|constraint| values[constraint.index()] == 0)
    }
}
