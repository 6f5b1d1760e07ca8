//! The global constraints that stay whole in the graph, and by how much each is violated.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::custom::Propagator;
use crate::{Automaton, IntSet, Table};

/// A function of a list of terms. All but `DistinctValues` are 0 exactly when the constraint holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::local_search) enum Global {
    DistinctValues,
    /// With the values that may repeat.
    AllDifferent(IntSet),
    Allowed(Shared<Table>),
    Forbidden(Shared<Table>),
    Regular(Shared<Automaton>),
    /// Nodes count from 0.
    Circuit {
        partial: bool,
    },
    /// The capacity, then a start, a duration and a demand for each task. An absent task has no
    /// demand, and a disjunctive resource has a capacity of 1.
    Cumulative,
    /// `x`, `y`, width and height for each rectangle.
    NoOverlap2d,
    /// The first list is this long, and the second follows it.
    Lex {
        split: usize,
        strict: bool,
    },
    ValuePrecedence(Box<[i64]>),
    Custom(Shared<Arc<dyn Propagator>>),
}

/// Compared by address, so that sharing nodes reads no tables.
#[derive(Debug)]
pub(in crate::local_search) struct Shared<T>(pub Arc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Global {
    pub fn measure(&self, values: &[i64]) -> i64 {
        match self {
            Self::DistinctValues => distinct(values.to_vec()),
            Self::AllDifferent(except) => {
                let counted: Vec<_> =
                    values.iter().copied().filter(|&v| !except.contains(v)).collect();
                counted.len() as i64 - distinct(counted)
            }
            Self::Allowed(table) => {
                let distance = |row: &[i64]| row.iter().zip(values).filter(|(a, b)| a != b).count();
                table.0.0.iter().map(|row| distance(row) as i64).min().unwrap_or(1)
            }
            Self::Forbidden(table) => table.0.0.iter().any(|row| **row == *values).into(),
            Self::Regular(automaton) => rejections(&automaton.0, values),
            Self::Circuit { partial } => tour_faults(values, *partial),
            Self::Cumulative => overload(values[0], &values[1..]),
            Self::NoOverlap2d => overlap(values),
            Self::Lex { split, strict } => {
                let (a, b) = values.split_at(*split);
                (if *strict { a >= b } else { a > b }).into()
            }
            Self::ValuePrecedence(chain) => {
                let first = |value: &i64| values.iter().position(|own| own == value);
                let firsts: Vec<_> = chain.iter().map(first).collect();
                let is_early = |pair: &&[Option<usize>]| {
                    pair[1].is_some_and(|late| pair[0].is_none_or(|early| early >= late))
                };
                firsts.windows(2).filter(is_early).count() as i64
            }
            Self::Custom(propagator) => (!propagator.0.holds(values)).into(),
        }
    }

    /// About how many steps `measure` takes on this many terms.
    pub fn work(&self, terms: usize) -> u64 {
        let steps = match self {
            Self::Allowed(table) | Self::Forbidden(table) => terms * table.0.0.len() / 4,
            Self::NoOverlap2d => terms * terms / 32,
            Self::ValuePrecedence(chain) => terms * chain.len() / 4,
            Self::Lex { .. } => terms,
            _ => terms * 6,
        };
        20 + steps as u64
    }
}

fn distinct(mut values: Vec<i64>) -> i64 {
    values.sort_unstable();
    values.dedup();
    values.len() as i64
}

/// How often the automaton is stuck, if each time it goes on by its first transition instead.
fn rejections(automaton: &Automaton, values: &[i64]) -> i64 {
    let (mut state, mut faults) = (automaton.start, 0);
    for &value in values {
        state = automaton.step(state, value).unwrap_or_else(|| {
            faults += 1;
            let steps = &automaton.transitions;
            let first = steps.get(steps.partition_point(|step| step.0 < state));
            first.filter(|step| step.0 == state).map_or(automaton.start, |step| step.2)
        });
    }
    faults + i64::from(!automaton.accept.contains(state))
}

/// The nodes that nothing leads to, and the cycles beyond the first.
fn tour_faults(next: &[i64], partial: bool) -> i64 {
    let successor = |node: usize| usize::try_from(next[node]).ok().filter(|&to| to < next.len());
    let mut is_reached = vec![false; next.len()];
    (0..next.len()).filter_map(successor).for_each(|to| is_reached[to] = true);
    let (mut walk_of, mut cycles) = (vec![usize::MAX; next.len()], 0);
    for start in (0..next.len()).filter(|&node| !partial || successor(node) != Some(node)) {
        let mut at = Some(start);
        while let Some(node) = at.filter(|&node| walk_of[node] == usize::MAX) {
            walk_of[node] = start;
            at = successor(node);
        }
        cycles += i64::from(at.is_some_and(|node| walk_of[node] == start));
    }
    is_reached.iter().filter(|&&reached| !reached).count() as i64 + (cycles - 1).max(0)
}

/// The area of the profile that lies above the capacity.
fn overload(capacity: i64, tasks: &[i64]) -> i64 {
    let mut changes = Vec::with_capacity(tasks.len());
    for task in tasks.chunks_exact(3).filter(|task| task[1] > 0 && task[2] > 0) {
        changes.extend([(task[0], task[2]), (task[0].saturating_add(task[1]), -task[2])]);
    }
    changes.sort_unstable();
    let (mut load, mut area) = (0_i64, 0_i64);
    for pair in changes.windows(2) {
        load = load.saturating_add(pair[0].1);
        let excess = load.saturating_sub(capacity).max(0);
        area = area.saturating_add(excess.saturating_mul(pair[1].0.saturating_sub(pair[0].0)));
    }
    area.min(i32::MAX.into())
}

/// The area that pairs of rectangles share.
fn overlap(rectangles: &[i64]) -> i64 {
    let shared = |a: &[i64], b: &[i64], axis: usize| {
        let end = |of: &[i64]| of[axis].saturating_add(of[axis + 2]);
        end(a).min(end(b)).saturating_sub(a[axis].max(b[axis])).max(0)
    };
    let mut area = 0_i64;
    for (at, a) in rectangles.chunks_exact(4).enumerate() {
        for b in rectangles.chunks_exact(4).take(at) {
            area = area.saturating_add(shared(a, b, 0).saturating_mul(shared(a, b, 1)));
        }
    }
    area.min(i32::MAX.into())
}
