//! The terms of a very large constraint, followed as they become fixed.
//!
//! Taking each used value from every open term would fill the trail with terms × values events. So
//! the compact propagators check each term when it is fixed, and *look ahead* only at the bounds of
//! the next few, which is where a search in input order goes next.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::sparse_set::SparseSet;
use crate::constraints::Poster;
use crate::kernel::{Context, Subscriptions, TrailedInt, View};

/// How many terms are looked ahead at. Each costs an event for each value that is used up.
pub(crate) const LOOKAHEAD: usize = if cfg!(any(test, feature = "audit")) { 2 } else { 32 };

pub(crate) struct OpenTerms {
    pub terms: Box<[View]>,
    /// Those that `next_fixed` has not yet given.
    open: SparseSet,
    /// None before this one is open.
    first: TrailedInt,
}

impl OpenTerms {
    pub fn new(post: &mut Poster, terms: impl IntoIterator<Item = View>) -> Self {
        let terms: Box<[_]> = terms.into_iter().collect();
        Self { open: SparseSet::full(post, terms.len()), first: post.new_trailed(0), terms }
    }

    /// Subscriptions that come after these must have tags from `terms.len()` on.
    pub fn subscribe(&self, on: &mut Subscriptions) {
        for (i, &term) in self.terms.iter().enumerate() {
            on.tagged(i).bounds_change(term);
        }
    }

    /// The position and value of a term that has become fixed. Each comes once.
    pub fn next_fixed(&mut self, cx: &mut Context) -> Option<(usize, i64)> {
        loop {
            let i = cx.next_change()?;
            if let Some(value) = self.terms.get(i).and_then(|&term| cx.value(term))
                && self.open.contains(cx, i)
            {
                self.open.remove(cx, i);
                return Some((i, value));
            }
        }
    }

    pub fn count(&self, cx: &Context) -> usize {
        self.open.len(cx)
    }

    /// The open terms to look ahead at, each as itself (side 0) and negated (side 1).
    pub fn lookahead(&self, cx: &mut Context) -> Vec<(usize, usize)> {
        let is_open = |cx: &Context, i: usize| self.open.contains(cx, i);
        let rest: Range<usize> = cx.get(self.first) as usize..self.terms.len();
        let first = rest.clone().find(|&i| is_open(cx, i)).unwrap_or(rest.end);
        cx.set(self.first, first as u64);
        let next = (first..rest.end).take(LOOKAHEAD).filter(|&i| is_open(cx, i));
        next.flat_map(|i| [(i, 0), (i, 1)]).collect()
    }

    /// The view whose minimum is the term's bound on that side, and the sign of its values.
    pub fn side(&self, i: usize, side: usize) -> (View, i64) {
        if side == 0 { (self.terms[i], 1) } else { (-self.terms[i], -1) }
    }
}

/// The values that fixed terms have taken, each with the first term that took it.
pub(crate) struct TakenValues {
    taken: Vec<(i64, usize)>,
    len: TrailedInt,
    /// Positions in `taken`. Those from `len` on are stale.
    places: FxHashMap<i64, usize>,
}

impl TakenValues {
    pub fn new(post: &mut Poster) -> Self {
        Self { taken: Vec::new(), len: post.new_trailed(0), places: FxHashMap::default() }
    }

    pub fn all(&self, cx: &Context) -> &[(i64, usize)] {
        &self.taken[..cx.get(self.len) as usize]
    }

    pub fn owner(&self, cx: &Context, value: i64) -> Option<usize> {
        self.all(cx).get(*self.places.get(&value)?).map(|&(_, term)| term)
    }

    /// The owner of a value that was taken at some earlier point of the current trail.
    pub fn past_owner(&self, value: i64) -> usize {
        self.taken[self.places[&value]].1
    }

    /// The value must have no owner.
    pub fn take(&mut self, cx: &mut Context, value: i64, term: usize) {
        let len = cx.get(self.len) as usize;
        self.taken.drain(len..).for_each(|(stale, _)| _ = self.places.remove(&stale));
        self.taken.push((value, term));
        self.places.insert(value, len);
        cx.set(self.len, len as u64 + 1);
    }
}
