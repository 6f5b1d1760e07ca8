//! A shrinking set of the numbers `0..len`, which backtracking restores by one trailed integer.

use crate::constraints::Poster;
use crate::kernel::{Context, TrailedInt};

/// The members come first in `items`. A removal swaps one to just behind them.
pub(crate) struct SparseSet {
    items: Box<[u32]>,
    places: Box<[u32]>,
    len: TrailedInt,
}

impl SparseSet {
    pub fn full(post: &mut Poster, len: usize) -> Self {
        let items: Box<[u32]> = (0..len as u32).collect();
        Self { places: items.clone(), items, len: post.new_trailed(len as u64) }
    }

    #[inline]
    pub fn len(&self, cx: &Context) -> usize {
        cx.get(self.len) as usize
    }

    /// The item at a place. Those from `len` on were removed, the latest first.
    #[inline]
    pub fn at(&self, place: usize) -> usize {
        self.items[place] as usize
    }

    #[inline]
    pub fn members(&self, cx: &Context) -> impl Iterator<Item = usize> + Clone + use<'_> {
        self.items[..self.len(cx)].iter().map(|&item| item as usize)
    }

    #[inline]
    pub fn contains(&self, cx: &Context, item: usize) -> bool {
        (self.places[item] as usize) < self.len(cx)
    }

    /// The item must be a member.
    #[inline]
    pub fn remove(&mut self, cx: &mut Context, item: usize) {
        let last = self.len(cx) - 1;
        self.swap(self.places[item] as usize, last);
        cx.set(self.len, last as u64);
    }

    #[inline]
    pub fn retain(&mut self, cx: &mut Context, mut keep: impl FnMut(&Context, usize) -> bool) {
        let mut len = self.len(cx);
        for place in (0..len).rev() {
            if !keep(cx, self.at(place)) {
                len -= 1;
                self.swap(place, len);
            }
        }
        cx.set(self.len, len as u64);
    }

    #[inline]
    fn swap(&mut self, a: usize, b: usize) {
        self.items.swap(a, b);
        self.places[self.items[a] as usize] = a as u32;
        self.places[self.items[b] as usize] = b as u32;
    }
}
