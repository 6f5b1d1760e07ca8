//! The domains as they were at an earlier point of the trail.

use super::trail::Position;
use super::{Atom, Claim, Context, Signed, View};

/// What a propagator sees when it is asked to explain an inference.
pub(crate) struct Past<'a> {
    pub(super) cx: &'a Context,
    /// The inference's own place: it, and all after it, have not happened.
    pub(super) at: Position,
    pub(super) goal: Atom,
    /// By `Signed`: the bounds that go without saying.
    pub(super) roots: &'a [i64],
}

impl Past<'_> {
    #[inline]
    pub fn lower(&self, signed: Signed) -> i64 {
        let trail = &self.cx.trail;
        let (mut at, mut bound) = (trail.latest[signed.index()], self.cx.lower(signed));
        while at >= self.at {
            (at, bound) = (trail[at].previous, trail[at].old);
        }
        bound
    }

    #[inline]
    pub fn min(&self, view: View) -> i64 {
        self.lower(view.signed) + view.offset
    }

    #[inline]
    pub fn max(&self, view: View) -> i64 {
        -self.min(-view)
    }

    #[inline]
    pub fn value(&self, view: View) -> Option<i64> {
        let min = self.min(view);
        (min == self.max(view)).then_some(min)
    }

    pub fn contains(&self, view: View, value: i64) -> bool {
        if !(self.min(view)..=self.max(view)).contains(&value) {
            return false;
        }
        let (var, value) = (view.var(), view.signed.orient(value - view.offset));
        let literals = &self.cx.literals;
        match literals.find_equality(var, value) {
            Some(lit) => !literals.is_false(lit) || literals.cause(lit) >= self.at,
            None => !self.cx.is_hole(var, value),
        }
    }

    pub fn is_true(&self, atom: Atom) -> bool {
        match atom.claim {
            Claim::AtLeast => self.lower(atom.signed) >= atom.value,
            Claim::Equal => self.value(atom.signed.into()) == Some(atom.value),
            Claim::Unequal => !self.contains(atom.signed.into(), atom.value),
        }
    }

    /// The view's minimum at the root. An atom that is true there costs an explanation nothing.
    #[inline]
    pub fn root_min(&self, view: View) -> i64 {
        self.roots[view.signed.index()] + view.offset
    }

    /// For an inference that raised this view's minimum: how high the explanation must show it to
    /// be. It can be lower than what was inferred, which leaves slack for a more general reason.
    /// For a lowered maximum, ask about `-view`.
    #[inline]
    pub fn needed_min(&self, view: View) -> i64 {
        debug_assert!(self.goal.claim == Claim::AtLeast && self.goal.signed == view.signed);
        self.goal.value.saturating_add(view.offset)
    }

    /// For an inference that removed one value of this view: that value.
    #[inline]
    pub fn removed_value(&self, view: View) -> i64 {
        debug_assert_eq!(self.goal.var(), view.var());
        view.value_at(match self.goal.claim {
            Claim::AtLeast => self.goal.signed.orient(self.goal.value - 1), // It had two values.
            _ => self.goal.value,
        })
    }
}
