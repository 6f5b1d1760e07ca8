//! One step of a search.

use std::fmt;

use super::Fact;
use super::glossary::Rivals;
use crate::kernel::Rule;
use crate::{ConstraintId, IntSet, Solution, Var};

/// What happened in an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// The search tries a fact, which opens a level.
    Decision,
    /// All that follows from a decision has been searched, so its opposite is taken.
    Alternative,
    /// The reason implies the facts.
    Pruning,
    /// The reason implies a fact that is false or, if no fact is given, cannot hold at all.
    Failure,
    /// No solution that is still sought has every fact of the reason.
    Learned,
    /// Everything above the event's level is undone.
    Backtrack,
    /// Everything is undone, even at level 0: the search begins again, for the next goal.
    Reset,
    /// A solution is found.
    Solution,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Decision => "decision",
            Self::Alternative => "alternative",
            Self::Pruning => "pruning",
            Self::Failure => "failure",
            Self::Learned => "learned",
            Self::Backtrack => "backtrack",
            Self::Reset => "reset",
            Self::Solution => "solution",
        })
    }
}

/// One step of a search. Prunings in a row that have the same reason are one event.
#[derive(Clone, Debug)]
pub struct Event {
    pub(super) kind: Kind,
    pub(super) level: usize,
    pub(super) facts: Vec<Fact>,
    pub(super) reason: Vec<Fact>,
    pub(super) constraint: Option<ConstraintId>,
    pub(super) rule: Option<&'static Rule>,
    pub(super) domains: Vec<(Var, IntSet)>,
    pub(super) solution: Option<Solution>,
    /// Under a rule about Hall sets: the terms that must differ.
    pub(super) rivals: Option<Rivals>,
}

impl Event {
    pub(super) fn new(kind: Kind, level: usize) -> Self {
        Self {
            kind,
            level,
            facts: Vec::new(),
            reason: Vec::new(),
            constraint: None,
            rule: None,
            domains: Vec::new(),
            solution: None,
            rivals: None,
        }
    }

    /// What happened.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The number of decisions in force afterwards.
    pub fn level(&self) -> usize {
        self.level
    }

    /// What became true or, in a failure, could not.
    pub fn facts(&self) -> &[Fact] {
        &self.facts
    }

    /// What it rests on, all of which was true before. The declared domains go without saying, and
    /// so may what the `given` rule has said of the constraint's variables.
    pub fn reason(&self) -> &[Fact] {
        &self.reason
    }

    /// The constraint that acted, unless it was the search, a goal or a learned clause.
    pub fn constraint(&self) -> Option<ConstraintId> {
        self.constraint
    }

    /// The rule behind a pruning or a failure: its name, and a line that says what it does.
    pub fn rule(&self) -> Option<(&str, &str)> {
        self.rule.map(|rule| (rule.name, rule.summary))
    }

    /// Each of the model's variables that the facts narrowed, with the values that it has left.
    pub fn domains(&self) -> &[(Var, IntSet)] {
        &self.domains
    }

    /// The solution, if one was found.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }
}
