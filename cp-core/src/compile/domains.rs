//! What the compiler knows of each variable's values.

use std::ops::{Index, RangeInclusive};

use crate::flat::{Atom, Claim, VarId, View};
use crate::{IntSet, MAX_VALUE, MIN_VALUE};

/// The least and the greatest value of a term, which may pass 64 bits.
pub(super) type Bounds = (i128, i128);

/// The value, if a variable could take it.
pub(super) fn narrow(value: i128) -> Option<i64> {
    i64::try_from(value).ok().filter(|value| (MIN_VALUE..=MAX_VALUE).contains(value))
}

/// The values between the bounds that a variable could take.
pub(super) fn clip((low, high): Bounds) -> RangeInclusive<i64> {
    let clamp = |value: i128, low: i64, high: i64| value.clamp(low.into(), high.into()) as i64;
    clamp(low, MIN_VALUE, i64::MAX)..=clamp(high, -i64::MAX, MAX_VALUE)
}

/// The values of the view's variable at which the view is in `values`.
pub(super) fn preimage(view: View, values: &IntSet) -> IntSet {
    let offset = i128::from(view.offset);
    IntSet::from_ranges(values.ranges().map(|range| {
        let (low, high) = (i128::from(*range.start()) - offset, i128::from(*range.end()) - offset);
        clip(if view.signed.is_negated() { (-high, -low) } else { (low, high) })
    }))
}

/// The values of the atom's variable at which it holds.
pub(super) fn admitted(atom: Atom) -> IntSet {
    let only = || IntSet::from(atom.value..=atom.value);
    match atom.claim {
        Claim::AtLeast if atom.signed.is_negated() => (MIN_VALUE..=-atom.value).into(),
        Claim::AtLeast => (atom.value..=MAX_VALUE).into(),
        Claim::Equal => only(),
        Claim::Unequal => IntSet::unbounded().difference(&only()),
    }
}

/// A domain for each variable. None is ever empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Domains {
    sets: Vec<IntSet>,
    /// The sets' ends again, since most questions need no more.
    ends: Vec<(i64, i64)>,
}

impl Index<VarId> for Domains {
    type Output = IntSet;

    fn index(&self, var: VarId) -> &IntSet {
        &self.sets[var.index()]
    }
}

fn ends(set: &IntSet) -> (i64, i64) {
    set.min().zip(set.max()).expect("no domain is empty")
}

impl Domains {
    pub fn new(sets: Vec<IntSet>) -> Self {
        Self { ends: sets.iter().map(ends).collect(), sets }
    }

    pub fn into_sets(self) -> Vec<IntSet> {
        self.sets
    }

    pub fn len(&self) -> usize {
        self.sets.len()
    }

    pub fn add(&mut self, set: IntSet) -> VarId {
        self.ends.push(ends(&set));
        self.sets.push(set);
        VarId(self.sets.len() as u32 - 1)
    }

    /// Keeps only these values, and says whether any was lost. `None`, and no change, if none is left.
    pub fn restrict(&mut self, var: VarId, values: &IntSet) -> Option<bool> {
        let left = self[var].intersection(values);
        if left.is_empty() {
            return None;
        }
        let changed = left != self[var];
        self.ends[var.index()] = ends(&left);
        self.sets[var.index()] = left;
        Some(changed)
    }

    pub fn ends(&self, view: impl Into<View>) -> (i64, i64) {
        let view = view.into();
        let (low, high) = self.ends[view.var().index()];
        let (low, high) = if view.signed.is_negated() { (-high, -low) } else { (low, high) };
        (low + view.offset, high + view.offset)
    }

    pub fn bounds(&self, view: impl Into<View>) -> Bounds {
        let (low, high) = self.ends(view);
        (low.into(), high.into())
    }

    pub fn min(&self, view: impl Into<View>) -> i64 {
        self.ends(view).0
    }

    pub fn max(&self, view: impl Into<View>) -> i64 {
        self.ends(view).1
    }

    pub fn fixed(&self, view: impl Into<View>) -> Option<i64> {
        let (low, high) = self.ends(view);
        (low == high).then_some(low)
    }

    /// Whether it has exactly two values, one after the other.
    pub fn is_binary(&self, var: VarId) -> bool {
        let (low, high) = self.ends[var.index()];
        low + 1 == high
    }

    /// The runs of values that the view can take, in no promised order.
    pub fn ranges(&self, view: View) -> impl Iterator<Item = RangeInclusive<i64>> + '_ {
        self[view.var()].ranges().map(move |range| {
            let (a, b) = (view.value_at(*range.start()), view.value_at(*range.end()));
            a.min(b)..=a.max(b)
        })
    }

    pub fn values(&self, view: View) -> IntSet {
        IntSet::from_ranges(self.ranges(view))
    }

    /// The atom's truth, if every value agrees on it.
    pub fn truth(&self, atom: Atom) -> Option<bool> {
        let (low, high) = self.ends(atom.signed);
        match atom.claim {
            Claim::AtLeast => (low >= atom.value || high < atom.value).then_some(low >= atom.value),
            _ if low == high => Some(atom.admits(low)),
            _ if self[atom.var()].contains(atom.value) => None,
            claim => Some(claim == Claim::Unequal),
        }
    }

    /// `TRUE` or `FALSE` if the atom is decided. A Boolean's atoms get one spelling each.
    pub fn simplify(&self, atom: Atom) -> Atom {
        match self.truth(atom) {
            Some(truth) => constant(truth),
            None if self.is_binary(atom.var()) => self.spell(atom),
            None => atom,
        }
    }

    /// One spelling for all the atoms that admit the same values.
    pub fn canonical(&self, atom: Atom) -> Atom {
        self.truth(atom).map_or_else(|| self.spell(atom), constant)
    }

    fn spell(&self, atom: Atom) -> Atom {
        let (var, (low, high)) = (atom.var(), self.ends[atom.var().index()]);
        let from = |value| Atom::at_least(var.plus(), self[var].next_from(value).unwrap_or(value));
        match atom.claim {
            Claim::AtLeast if atom.signed.is_negated() => !from(1 - atom.value),
            Claim::AtLeast => from(atom.value),
            Claim::Unequal => !self.spell(!atom),
            Claim::Equal if atom.value == low => !from(low + 1),
            Claim::Equal if atom.value == high => from(high),
            Claim::Equal => atom,
        }
    }
}

pub(super) fn constant(truth: bool) -> Atom {
    if truth { Atom::TRUE } else { Atom::FALSE }
}
