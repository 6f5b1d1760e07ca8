//! `array[index] = result`, on the bounds of the entries and the result. Posting keeps the index
//! within the array.
//!
//! ```
//! use cp_core::{Expr, Model, Solver};
//! let mut model = Model::new();
//! let (i, x, y) = (model.int(0..=1), model.int(1..=4), model.int(1..=9));
//! model.post(Expr::element([x, y], i, 0).at_least(6));
//! assert_eq!(Solver::new(&model).solve()?.solution().map(|s| s[i]), Some(1));
//! # Ok::<(), cp_core::Error>(())
//! ```

use super::sparse_set::SparseSet;
use crate::kernel::{Atom, Context, Past, Propagation, Propagator, Rule, Subscriptions, View};
use crate::post::Poster;

pub(crate) struct ElementBounds {
    index: View,
    /// Each value of the index, with its entry.
    entries: Box<[(i64, View)]>,
    result: View,
    /// The entries that the index could choose at the last run.
    candidates: SparseSet,
}

pub(super) const MISMATCH: Rule =
    Rule::new("element-index", "that entry cannot equal the result, so the index is not there");
pub(super) const RANGE: Rule = Rule::new("element-result", "the result is one of the entries left");
pub(super) const CHOSEN: Rule = Rule::new("element-chosen", "the chosen entry equals the result");

impl ElementBounds {
    pub fn new(post: &mut Poster, index: View, entries: &[(i64, View)], result: View) -> Self {
        let candidates = SparseSet::full(post, entries.len());
        Self { index, entries: entries.into(), result, candidates }
    }

    /// Why the entry cannot equal the result, if its bounds or a fixed value show it.
    #[inline]
    fn mismatch(&self, entry: View, cx: &Context) -> Option<[Atom; 2]> {
        for (entry, result) in [(entry, self.result), (-entry, -self.result)] {
            if cx.max(entry) < cx.min(result) {
                let border = (cx.max(entry) + 1).max(cx.root_lower(result.signed) + result.offset);
                return Some([entry.at_most(border - 1), result.at_least(border)]);
            }
        }
        [(entry, self.result), (self.result, entry)].into_iter().find_map(|(fixed, other)| {
            let value = cx.value(fixed).filter(|&value| !cx.contains(other, value))?;
            Some([fixed.equals(value), other.differs_from(value)])
        })
    }

    fn equate(&self, (at, entry): (i64, View), cx: &mut Context) -> Propagation {
        let chosen = self.index.equals(at);
        for (from, to) in [(entry, self.result), (self.result, entry)] {
            if let Some(value) = cx.value(from).filter(|&value| !cx.contains(to, value)) {
                return cx.fix(to, value, CHOSEN.because([chosen, from.equals(value)]));
            }
        }
        for (side, (from, to)) in self.copies(entry).into_iter().enumerate() {
            cx.remove_below(to, cx.min(from), CHOSEN.lazily(2 + side))?;
        }
        Ok(())
    }

    /// The four minima that pass between the chosen entry and the result.
    fn copies(&self, entry: View) -> [(View, View); 4] {
        [(entry, self.result), (-entry, -self.result), (self.result, entry), (-self.result, -entry)]
    }

    fn entry_at(&self, at: i64) -> (i64, View) {
        self.entries[self.entries.partition_point(|entry| entry.0 < at).min(self.entries.len() - 1)]
    }
}

impl Propagator for ElementBounds {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.any_change(self.index);
        on.any_change(self.result);
        for &(_, entry) in &self.entries {
            on.any_change(entry);
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        if let Some(at) = cx.value(self.index) {
            return self.equate(self.entry_at(at), cx);
        }
        self.candidates.retain(cx, |cx, i| cx.contains(self.index, self.entries[i].0));
        let (mut min, mut max) = (i64::MAX, -i64::MAX);
        for (at, entry) in self.candidates.members(cx).map(|i| self.entries[i]) {
            match self.mismatch(entry, cx) {
                Some(because) => cx.remove(self.index, at, MISMATCH.because(because))?,
                None => (min, max) = (min.min(cx.min(entry)), max.max(cx.max(entry))),
            }
        }
        cx.remove_below(self.result, min, RANGE.lazily(0))?;
        cx.remove_above(self.result, max, RANGE.lazily(1))
    }

    /// A bound of the result holds because each entry respects it, or cannot be chosen.
    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        if let Some(side) = (cue as usize).checked_sub(2) {
            let (at, entry) = self.entry_at(then.min(self.index));
            let (from, to) = self.copies(entry)[side];
            return because.extend([self.index.equals(at), from.at_least(then.needed_min(to))]);
        }
        let turn = |view: View| if cue == 0 { view } else { -view };
        let floor = then.needed_min(turn(self.result));
        for &(at, entry) in self.entries.iter().filter(|e| then.root_min(turn(e.1)) < floor) {
            because.push(if then.contains(self.index, at) {
                turn(entry).at_least(floor)
            } else {
                self.index.differs_from(at)
            });
        }
    }
}
