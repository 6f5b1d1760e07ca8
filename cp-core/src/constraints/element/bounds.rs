//! `array[index] = result`, on the bounds of the entries and the result. Posting keeps the index
//! within the array.
//!
//! ```
//! use cp_core::{Constraint, Expr, Model, Options, Strength, trace};
//! let mut model = Model::new();
//! let (i, x, y) = (model.int(0..=1), model.int(1..=4), model.int(1..=9));
//! model.post(Constraint::from(Expr::element([x, y], i).at_least(6)).strength(Strength::Bounds));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!((&domains[0], &domains[2]), (&[1].into(), &(6..=9).into()));
//! # Ok::<(), cp_core::Error>(())
//! ```

use crate::constraints::Poster;
use crate::constraints::common::sparse_set::SparseSet;
use crate::kernel::{Atom, Context, Past, Propagation, Propagator, Rule, Subscriptions, View};

pub(crate) struct ElementBounds {
    index: View,
    /// Each value of the index, with its entry.
    entries: Box<[(i64, View)]>,
    result: View,
    /// The entries that the index could choose at the last run.
    candidates: SparseSet,
    /// The entries that last gave the result its minimum and its maximum.
    extremes: [usize; 2],
}

pub(super) const MISMATCH: Rule =
    Rule::new("element-index", "that entry cannot equal the result, so the index is not there");
pub(super) const RANGE: Rule = Rule::new("element-result", "the result is one of the entries left");
pub(super) const CHOSEN: Rule = Rule::new("element-chosen", "the chosen entry equals the result");

impl ElementBounds {
    pub fn new(post: &mut Poster, index: View, entries: &[(i64, View)], result: View) -> Self {
        let candidates = SparseSet::full(post, entries.len());
        Self { index, entries: entries.into(), result, candidates, extremes: [0; 2] }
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

    #[inline]
    fn check(&self, at: i64, entry: View, cx: &mut Context) -> Propagation {
        let Some(because) = self.mismatch(entry, cx) else { return Ok(()) };
        cx.remove(self.index, at, MISMATCH.because(because))
    }

    /// Checks every candidate, and bounds the result by those that are left.
    fn survey(&mut self, cx: &mut Context) -> Propagation {
        self.candidates.retain(cx, |cx, i| cx.contains(self.index, self.entries[i].0));
        let (mut low, mut high) = ((i64::MAX, 0), (-i64::MAX, 0));
        for i in self.candidates.members(cx) {
            let (at, entry) = self.entries[i];
            match self.mismatch(entry, cx) {
                Some(because) => cx.remove(self.index, at, MISMATCH.because(because))?,
                None => (low, high) = (low.min((cx.min(entry), i)), high.max((cx.max(entry), i))),
            }
        }
        self.extremes = [low.1, high.1];
        cx.remove_below(self.result, low.0, RANGE.lazily(0))?;
        cx.remove_above(self.result, high.0, RANGE.lazily(1))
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
        if cx.value(entry).is_some_and(|value| cx.value(self.result) == Some(value)) {
            cx.mark_entailed();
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
        for (i, &(_, entry)) in self.entries.iter().enumerate() {
            on.tagged(i).any_change(entry);
        }
        on.tagged(self.entries.len()).any_change(self.result);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let mut has_result_changed = false;
        while !cx.is_fixed(self.index)
            && let Some(i) = cx.next_change()
        {
            match self.entries.get(i) {
                Some(&(at, entry)) if cx.contains(self.index, at) => self.check(at, entry, cx)?,
                Some(_) => {}
                None => has_result_changed = true,
            }
        }
        if let Some(at) = cx.value(self.index) {
            while cx.next_change().is_some() {}
            return self.equate(self.entry_at(at), cx);
        }
        let [(low_at, low), (high_at, high)] = self.extremes.map(|i| self.entries[i]);
        let is_covered = cx.min(low) <= cx.min(self.result) && cx.max(high) >= cx.max(self.result);
        let are_candidates = cx.contains(self.index, low_at) && cx.contains(self.index, high_at);
        if has_result_changed || !is_covered || !are_candidates { self.survey(cx) } else { Ok(()) }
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

#[test]
fn agrees_with_its_meaning() {
    crate::constraints::harness::check(|case| {
        let (index, result) = (case.var(0..=2), case.wild_view());
        let entries: Vec<_> = (0..3).map(|at| (at, case.wild_view())).collect();
        let meaning = super::tests::element(index, entries.iter().map(|e| e.1).collect(), result).1;
        let post = move |post: &mut Poster| {
            let propagator = ElementBounds::new(post, index, &entries, result);
            post.propagator(propagator);
        };
        (post, meaning)
    });
}
