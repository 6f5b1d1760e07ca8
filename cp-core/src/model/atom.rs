//! The simplest facts about one variable.

use super::{Cond, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    AtLeast,
    AtMost,
    Equal,
    Unequal,
}

impl Relation {
    pub(crate) fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::AtLeast => left >= right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }
}

/// One of `x ≥ v`, `x ≤ v`, `x = v` and `x ≠ v`: what decisions, assumptions and reasons are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub(crate) var: Var,
    pub(crate) relation: Relation,
    pub(crate) value: i64,
}

impl Atom {
    /// `var ≥ value`.
    pub fn at_least(var: impl Into<Var>, value: i64) -> Self {
        Self { var: var.into(), relation: Relation::AtLeast, value }
    }

    /// `var ≤ value`.
    pub fn at_most(var: impl Into<Var>, value: i64) -> Self {
        Self { var: var.into(), relation: Relation::AtMost, value }
    }

    /// `var = value`.
    pub fn equals(var: impl Into<Var>, value: i64) -> Self {
        Self { var: var.into(), relation: Relation::Equal, value }
    }

    /// `var ≠ value`.
    pub fn differs_from(var: impl Into<Var>, value: i64) -> Self {
        Self { var: var.into(), relation: Relation::Unequal, value }
    }

    /// The variable that it speaks of.
    pub fn var(self) -> Var {
        self.var
    }

    /// Whether it holds when its variable takes `value`.
    pub fn admits(self, value: i64) -> bool {
        self.relation.holds(value, self.value)
    }
}

impl From<Atom> for Cond {
    fn from(Atom { var, relation, value }: Atom) -> Self {
        match relation {
            Relation::AtLeast => var.at_least(value),
            Relation::AtMost => var.at_most(value),
            Relation::Equal => var.equals(value),
            Relation::Unequal => var.differs_from(value),
        }
    }
}
