//! `array[index] = result`, on every value, for a result whose values lie close together. Posting
//! keeps the index within the array.

use super::bounds::{CHOSEN, MISMATCH, RANGE};
use crate::constraints::Poster;
use crate::constraints::common::ones;
use crate::constraints::common::sparse_set::SparseSet;
use crate::kernel::{Atom, Context, Past, Propagation, Propagator, Subscriptions, View};

pub(crate) struct ElementDomain {
    index: View,
    /// Each value of the index, with its entry.
    entries: Box<[(i64, View)]>,
    result: View,
    /// The entries that the index could choose at the last run.
    candidates: SparseSet,
    windows: Box<[Window]>,
}

/// The 64 values from `first`, as bits.
struct Window {
    first: i64,
    posted: u64,
    wanted: u64,
    offered: u64,
}

impl ElementDomain {
    pub fn new(post: &mut Poster, index: View, entries: &[(i64, View)], result: View) -> Self {
        let next = |first: &i64| post.next_from(result, first.saturating_add(64));
        let windows = std::iter::successors(Some(post.min(result)), next)
            .map(|first| Window { first, posted: post.mask(result, first), wanted: 0, offered: 0 })
            .collect();
        let candidates = SparseSet::full(post, entries.len());
        Self { index, entries: entries.into(), result, candidates, windows }
    }

    /// Takes from the chosen entry whatever the result lacks.
    fn trim(&self, (at, entry): (i64, View), cx: &mut Context) -> Propagation {
        let chosen = self.index.equals(at);
        if let Some(value) = cx.value(self.result) {
            return cx.fix(entry, value, CHOSEN.because([chosen, self.result.equals(value)]));
        }
        for (entry, result) in [(entry, self.result), (-entry, -self.result)] {
            let floor = cx.root_lower(result.signed) + result.offset;
            cx.remove_below(entry, floor, CHOSEN.because([chosen, result.at_least(floor)]))?;
        }
        for first in self.windows.iter().map(|window| window.first) {
            for bit in ones(cx.mask(entry, first) & !cx.mask(self.result, first)) {
                let value = first + bit as i64;
                cx.remove(entry, value, CHOSEN.because([chosen, self.result.differs_from(value)]))?;
            }
        }
        Ok(())
    }
}

impl Propagator for ElementDomain {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.entries.iter().for_each(|&(_, entry)| on.any_change(entry));
        on.any_change(self.index);
        on.any_change(self.result);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        self.candidates.retain(cx, |cx, i| cx.contains(self.index, self.entries[i].0));
        for window in &mut self.windows {
            (window.wanted, window.offered) = (cx.mask(self.result, window.first), 0);
        }
        for i in self.candidates.members(cx) {
            let ((at, entry), mut shared) = (self.entries[i], 0);
            for window in &mut self.windows {
                let offered = cx.mask(entry, window.first);
                window.offered |= offered;
                shared |= offered & window.wanted;
            }
            if shared == 0 {
                cx.remove(self.index, at, MISMATCH.lazily(i))?;
            }
        }
        if self.candidates.len(cx) == 1 {
            let (at, entry) = self.entries[self.candidates.at(0)];
            if let Some(value) = cx.value(entry) {
                let because = [self.index.equals(at), entry.equals(value)];
                return cx.fix(self.result, value, CHOSEN.because(because));
            }
            self.trim((at, entry), cx)?;
        }
        for window in &self.windows {
            for bit in ones(window.wanted & !window.offered) {
                cx.remove(
                    self.result,
                    window.first + bit as i64,
                    RANGE.lazily(self.entries.len()),
                )?;
            }
        }
        Ok(())
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let (index, result) = (self.index, self.result);
        let Some(&(_, entry)) = self.entries.get(cue as usize) else {
            let value = then.removed_value(result);
            let chosen = then.value(index);
            because.extend(chosen.map(|at| index.equals(at)));
            for &(at, entry) in self.entries.iter().filter(|e| chosen.is_none_or(|at| at == e.0)) {
                let (lacks, elsewhere) = (entry.differs_from(value), index.differs_from(at));
                because.push(if then.is_true(lacks) { lacks } else { elsewhere });
            }
            return;
        };
        for (fixed, other) in [(entry, result), (result, entry)] {
            if let Some(value) = then.value(fixed) {
                return because.extend([fixed.equals(value), other.differs_from(value)]);
            }
        }
        for window in &self.windows {
            for value in ones(window.posted).map(|bit| window.first + bit as i64) {
                let lacking = if then.contains(entry, value) { result } else { entry };
                because.push(lacking.differs_from(value));
            }
        }
    }
}

#[test]
fn agrees_with_its_meaning_and_is_domain_consistent() {
    use super::tests::element;
    use crate::Strength;
    use crate::constraints::harness::{self, Consistency};
    harness::check(|case| {
        case.claim(Strength::Domain, Consistency::Domain);
        let (index, result) = (case.fresh(-1..=4), case.fresh(-2..=4));
        let is_constant = case.rng.chance(0.5);
        let entry = |_| match is_constant {
            true => View::constant(case.between(-2, 4)),
            false => case.fresh(-3..=5),
        };
        element(index, (0..4).map(entry).collect(), result)
    });
}
