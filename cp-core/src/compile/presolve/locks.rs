//! A constraint *locks* `x` (or `-x`) if raising that could break it.

use super::index::Lists;
use super::is_live;
use crate::flat::{Atom, Claim, Part, Posted, Primitive, Signed, VarId};

pub(super) fn for_each_lock(posted: &mut Posted, mut lock: impl FnMut(Signed)) {
    let mut wants = |atom: Atom, is_monotone: bool| {
        lock(-atom.signed);
        if !is_monotone || atom.claim != Claim::AtLeast {
            lock(atom.signed);
        }
    };
    wants(!posted.guard, true);
    let is_monotone = matches!(posted.primitive, Primitive::Clause(_) | Primitive::LinearLe(_));
    let low = |x: Signed| Atom::at_least(-x, 0);
    posted.primitive.for_each_part(|part| match part {
        Part::Atom(atom) => wants(*atom, is_monotone),
        Part::View(view) => wants(low(view.signed), false),
        Part::Linear(linear) => {
            linear.terms.iter().for_each(|term| wants(low(term.1), is_monotone))
        }
    });
}

/// By `Signed`: the constraints that lock it.
pub(super) struct Locks {
    pub counts: Vec<u32>,
    /// Locked by a goal, or kept as it is for the sake of the model's own search.
    pub pinned: Vec<bool>,
    /// Removed constraints stay in these.
    pub lists: Lists,
    /// How many constraints have been entered.
    pub known: usize,
}

impl Locks {
    pub fn count(&self, x: Signed) -> u32 {
        if self.pinned[x.index()] { u32::MAX } else { self.counts[x.index()] }
    }

    pub fn enter_new(&mut self, constraints: &mut [Posted]) {
        for (at, posted) in constraints.iter_mut().enumerate().skip(self.known) {
            for_each_lock(posted, |x| {
                if x.var() != VarId::ZERO {
                    self.counts[x.index()] += 1;
                    self.lists.push(x.index(), at);
                }
            });
        }
        self.known = constraints.len();
    }

    pub fn holders<'a>(&'a self, x: Signed, all: &'a [Posted]) -> impl Iterator<Item = usize> + 'a {
        self.lists.get(x.index()).filter(|&at| is_live(&all[at]))
    }

    pub fn only_holder(&self, x: Signed, all: &[Posted]) -> Option<usize> {
        (self.count(x) == 1).then(|| self.holders(x, all).next())?
    }
}
