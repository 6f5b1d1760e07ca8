//! Advice on how to search.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::expr::{Expr, list};
use crate::custom::Brancher;

/// Which unfixed variable to branch on next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pick {
    /// The first in the branch's list.
    InputOrder,
    /// The one with the fewest values.
    MinDomain,
    /// The one with the most values.
    MaxDomain,
    /// The one that shares constraints with the most unfixed variables.
    MaxDegree,
    /// The least ratio of values to the failures of its constraints.
    DomOverWdeg,
    /// The one with the smallest minimum.
    SmallestMin,
    /// The one with the largest maximum.
    LargestMax,
    /// The one with the widest gap between its two smallest values.
    MaxRegret,
    /// The one most involved in recent failures.
    Activity,
    /// Any, by the seed.
    Random,
}

/// What to try first for the chosen variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ValueOrder {
    /// Its least value.
    #[default]
    Min,
    /// Its greatest value.
    Max,
    /// Its lower middle value.
    Median,
    /// The value nearest the mean of its bounds, the lower of two.
    Middle,
    /// `x ≤ floor((min + max) / 2)`.
    Split,
    /// `x > floor((min + max) / 2)`.
    ReverseSplit,
    /// Anything but its least value.
    ExcludeMin,
    /// Anything but its greatest value.
    ExcludeMax,
    /// Any value, by the seed.
    Random,
}

/// One stage of a search: fix these variables, in this way.
#[derive(Clone, Debug)]
pub struct Branch {
    pub(crate) terms: Vec<Expr>,
    pub(crate) picks: Vec<Pick>,
    pub(crate) value: ValueOrder,
    pub(crate) custom: Option<Arc<dyn Brancher>>,
}

impl Branch {
    /// Branches on the terms: smallest domain first, ties to the greatest degree, least value first.
    pub fn on(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        let picks = vec![Pick::MinDomain, Pick::MaxDegree];
        Self { terms: list(terms), picks, value: ValueOrder::Min, custom: None }
    }

    /// Sets the variable order. Each entry breaks the ties of the one before; the list's order is last.
    pub fn pick(self, picks: impl IntoIterator<Item = Pick>) -> Self {
        Self { picks: picks.into_iter().collect(), ..self }
    }

    /// Lets a [brancher of your own](crate::custom) choose the decisions on these terms.
    pub fn custom(self, brancher: impl Brancher) -> Self {
        Self { custom: Some(Arc::new(brancher)), ..self }
    }

    /// Sets the value order.
    pub fn value(self, value: ValueOrder) -> Self {
        Self { value, ..self }
    }
}
