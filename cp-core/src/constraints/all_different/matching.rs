//! A different value for each term, and the owner of each value.

use rustc_hash::FxHashMap;

use crate::IntSet;

pub(super) struct Matching {
    /// By term. `NO_VALUE` until it is first matched.
    pub values: Box<[i64]>,
    /// The owners of the values from `base` on, and of any beyond those.
    base: i64,
    near: Box<[Option<u32>]>,
    far: FxHashMap<i64, Option<u32>>,
}

const NO_VALUE: i64 = i64::MIN;

impl Matching {
    pub fn new(domains: &[IntSet]) -> Self {
        let base = domains.iter().filter_map(IntSet::min).min().unwrap_or(0);
        let top = domains.iter().filter_map(IntSet::max).max().unwrap_or(0);
        let near =
            vec![None; top.abs_diff(base).min(16 * domains.len() as u64) as usize + 1].into();
        Self { values: vec![NO_VALUE; domains.len()].into(), base, near, far: FxHashMap::default() }
    }

    #[inline]
    pub fn owner(&self, value: i64) -> Option<usize> {
        let near = self.near.get(value.wrapping_sub(self.base) as usize);
        near.or_else(|| self.far.get(&value)).and_then(|owner| owner.map(|i| i as usize))
    }

    /// Returns the value that the term had, for somebody else to take.
    pub fn give(&mut self, term: usize, value: i64) -> i64 {
        match self.near.get_mut(value.wrapping_sub(self.base) as usize) {
            Some(owner) => *owner = Some(term as u32),
            None => drop(self.far.insert(value, Some(term as u32))),
        }
        std::mem::replace(&mut self.values[term], value)
    }

    pub fn release(&mut self, term: usize) {
        let value = self.values[term];
        match self.near.get_mut(value.wrapping_sub(self.base) as usize) {
            Some(owner) if value != NO_VALUE => *owner = None,
            _ => drop(self.far.remove(&value)),
        }
    }
}
