//! The arguments of global constraints: tables, automata, tasks and rectangles.

use std::sync::Arc;

use super::{Cond, Expr, IntSet};

/// Rows of constants. Clones share their storage.
#[derive(Clone, Debug)]
pub struct Table(pub(crate) Arc<[Box<[i64]>]>);

impl Table {
    /// A table of these rows, each as long as the list that it will constrain.
    pub fn new(rows: impl IntoIterator<Item = impl AsRef<[i64]>>) -> Self {
        Self(rows.into_iter().map(|row| row.as_ref().into()).collect())
    }
}

/// A deterministic finite automaton. Clones share their storage.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub(crate) start: i64,
    pub(crate) accept: IntSet,
    /// `(state, value, next state)`, sorted.
    pub(crate) transitions: Arc<[(i64, i64, i64)]>,
}

impl Automaton {
    /// Each transition is `(state, value, next state)`. A step with no transition rejects, and
    /// a step may have only one.
    pub fn new(
        start: i64,
        transitions: impl IntoIterator<Item = (i64, i64, i64)>,
        accept: impl Into<IntSet>,
    ) -> Self {
        let mut transitions: Vec<_> = transitions.into_iter().collect();
        transitions.sort_unstable();
        transitions.dedup();
        Self { start, accept: accept.into(), transitions: transitions.into() }
    }

    pub(crate) fn step(&self, state: i64, value: i64) -> Option<i64> {
        let at = self.transitions.binary_search_by_key(&(state, value), |t| (t.0, t.1)).ok()?;
        Some(self.transitions[at].2)
    }
}

/// Something that runs from `start` up to, but not including, `start + duration`.
#[derive(Clone, Debug)]
pub struct Task {
    pub(crate) start: Expr,
    pub(crate) duration: Expr,
    pub(crate) demand: Expr,
    pub(crate) present: Cond,
}

impl Task {
    /// A task that is always present, with a demand of 1.
    pub fn new(start: impl Into<Expr>, duration: impl Into<Expr>) -> Self {
        Self {
            start: start.into(),
            duration: duration.into(),
            demand: 1.into(),
            present: true.into(),
        }
    }

    /// Sets how much of a cumulative resource it uses while it runs.
    pub fn demand(self, demand: impl Into<Expr>) -> Self {
        Self { demand: demand.into(), ..self }
    }

    /// Makes it optional: it takes no time and no capacity unless the condition holds.
    pub fn present_if(self, present: impl Into<Cond>) -> Self {
        Self { present: present.into(), ..self }
    }
}

/// The area from `(x, y)` up to, but not including, `(x + width, y + height)`.
#[derive(Clone, Debug)]
pub struct Rectangle {
    pub(crate) x: Expr,
    pub(crate) y: Expr,
    pub(crate) width: Expr,
    pub(crate) height: Expr,
}

impl Rectangle {
    /// A rectangle by its least corner and its size.
    pub fn new(
        x: impl Into<Expr>,
        y: impl Into<Expr>,
        width: impl Into<Expr>,
        height: impl Into<Expr>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }
}
