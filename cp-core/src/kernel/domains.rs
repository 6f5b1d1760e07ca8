//! The values that each variable may still take.
//!
//! A domain is its two bounds, plus a record of holes. That record is only meaningful between the
//! bounds, so moving a bound never touches it. Both bounds are always members.

use std::collections::BTreeSet;

use super::{Atom, Claim, Signed, VarId, View};
use crate::IntSet;

/// Domains at most this wide keep their holes as bits.
pub(super) const NARROW: u64 = 4096;

#[derive(Clone, Copy, Debug)]
enum Holes {
    None,
    /// Bit `v - base` from this word on is set while `v` is a member.
    Bits(u32),
    Sparse(u32),
}

#[derive(Clone, Copy, Debug)]
struct Layout {
    /// The declared bounds.
    base: i64,
    top: i64,
    holes: Holes,
}

#[derive(Clone, Debug)]
struct Sparse {
    declared: IntSet,
    removed: BTreeSet<i64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Domains {
    /// By `Signed`.
    lower: Vec<i64>,
    layouts: Vec<Layout>,
    words: Vec<u64>,
    sparse: Vec<Sparse>,
}

impl Domains {
    pub fn var_count(&self) -> usize {
        self.layouts.len()
    }

    pub fn vars(&self) -> impl Iterator<Item = VarId> + use<> {
        (0..self.layouts.len() as u32).map(VarId)
    }

    #[inline]
    pub fn lower(&self, signed: Signed) -> i64 {
        self.lower[signed.index()]
    }

    #[inline]
    pub fn upper(&self, signed: Signed) -> i64 {
        -self.lower(-signed)
    }

    #[inline]
    pub fn min(&self, view: View) -> i64 {
        self.lower(view.signed) + view.offset
    }

    #[inline]
    pub fn max(&self, view: View) -> i64 {
        self.upper(view.signed) + view.offset
    }

    #[inline]
    pub fn is_fixed(&self, view: View) -> bool {
        self.lower(view.signed) == self.upper(view.signed)
    }

    /// Its value, if it is fixed.
    #[inline]
    pub fn value(&self, view: View) -> Option<i64> {
        self.is_fixed(view).then(|| self.min(view))
    }

    #[inline(always)]
    pub fn contains(&self, view: View, value: i64) -> bool {
        (self.min(view) <= value) & (value <= self.max(view))
            && !self.is_hole(view.var(), view.signed.orient(value - view.offset))
    }

    /// How many values are left.
    #[inline]
    pub fn size(&self, view: View) -> u64 {
        let var = view.var();
        let (min, max) = (self.lower(var.plus()), self.upper(var.plus()));
        let layout = &self.layouts[var.index()];
        match layout.holes {
            Holes::None => max.abs_diff(min) + 1,
            Holes::Bits(start) => {
                let (low, high) = ((min - layout.base) as usize, (max - layout.base) as usize);
                count_bits(&self.words[start as usize..], low, high)
            }
            Holes::Sparse(at) => {
                let Sparse { declared, removed } = &self.sparse[at as usize];
                let declared = declared.intersection(&(min..=max).into());
                declared.size() - removed.range(min..=max).count() as u64
            }
        }
    }

    /// The least member that is at least `value`.
    #[inline]
    pub fn next_from(&self, view: View, value: i64) -> Option<i64> {
        let from = value.max(self.min(view));
        (from <= self.max(view))
            .then(|| self.skip_holes(view.signed, from - view.offset) + view.offset)
    }

    /// The members, ascending.
    #[inline]
    pub fn values(&self, view: View) -> impl Iterator<Item = i64> + '_ {
        let first = Some(self.min(view));
        std::iter::successors(first, move |&value| self.next_from(view, value + 1))
    }

    /// The least member that passes the test.
    #[inline]
    pub fn find_value(&self, view: View, mut test: impl FnMut(i64) -> bool) -> Option<i64> {
        let mut first = self.min(view);
        loop {
            let mut members = self.mask(view, first);
            while members != 0 {
                let value = first + i64::from(members.trailing_zeros());
                if test(value) {
                    return Some(value);
                }
                members &= members - 1;
            }
            first = self.next_from(view, first.saturating_add(64))?;
        }
    }

    /// The members as a set, in a time that does not depend on the width of a wide domain.
    pub fn members(&self, view: View) -> IntSet {
        let bounds = IntSet::from(self.min(view)..=self.max(view));
        let image = |set: IntSet| {
            IntSet::from_ranges(set.ranges().map(|range| {
                let (a, b) = (view.value_at(*range.start()), view.value_at(*range.end()));
                a.min(b)..=a.max(b)
            }))
        };
        match self.layouts[view.var().index()].holes {
            Holes::None => bounds,
            Holes::Bits(_) => {
                let words = (self.min(view)..=self.max(view)).step_by(64);
                IntSet::from_ranges(words.flat_map(|first| runs(self.mask(view, first), first)))
            }
            Holes::Sparse(at) => {
                let Sparse { declared, removed } = &self.sparse[at as usize];
                let own = self.lower(view.var().plus())..=self.upper(view.var().plus());
                image(
                    declared
                        .intersection(&own.into())
                        .difference(&removed.iter().copied().collect()),
                )
            }
        }
    }

    /// Which of the 64 values from `first` are members: bit `i` stands for `first + i`.
    #[inline]
    pub fn mask(&self, view: View, first: i64) -> u64 {
        let (min, max) = (self.min(view).max(first), self.max(view).min(first.saturating_add(63)));
        if min > max {
            return 0;
        }
        let within = u64::MAX >> (63 - (max - min));
        let layout = &self.layouts[view.var().index()];
        let members = match layout.holes {
            Holes::None => u64::MAX,
            Holes::Bits(start) => {
                let is_negated = view.signed.is_negated();
                let lowest = if is_negated { view.offset - max } else { min - view.offset };
                let bit = (lowest - layout.base) as usize;
                let word = start as usize + bit / 64;
                let next = self.words.get(word + 1).copied().unwrap_or(0);
                let bits =
                    ((u128::from(next) << 64 | u128::from(self.words[word])) >> (bit % 64)) as u64;
                if is_negated { bits.reverse_bits() >> (63 - (max - min)) } else { bits }
            }
            Holes::Sparse(_) => self.sparse_mask(view, min, max),
        };
        (members & within) << (min - first)
    }

    #[inline(never)]
    fn sparse_mask(&self, view: View, min: i64, max: i64) -> u64 {
        (min..=max).filter(|&v| self.contains(view, v)).map(|v| 1 << (v - min)).sum()
    }

    /// Whether the atom holds for every value left.
    #[inline]
    pub fn is_true(&self, atom: Atom) -> bool {
        match atom.claim {
            Claim::AtLeast => self.lower(atom.signed) >= atom.value,
            Claim::Equal => self.value(atom.signed.into()) == Some(atom.value),
            Claim::Unequal => !self.contains(atom.signed.into(), atom.value),
        }
    }

    /// Whether the atom holds for no value left.
    #[inline]
    pub fn is_false(&self, atom: Atom) -> bool {
        match atom.claim {
            Claim::AtLeast => self.upper(atom.signed) < atom.value,
            _ => self.is_true(!atom),
        }
    }

    /// The least and greatest values that the variable was declared with.
    #[inline]
    pub fn declared_bounds(&self, var: VarId) -> (i64, i64) {
        let layout = &self.layouts[var.index()];
        (layout.base, layout.top)
    }

    /// Whether the value was removed on its own, rather than passed by a bound. It must lie within
    /// the declared bounds.
    #[inline(always)]
    pub(super) fn is_hole(&self, var: VarId, value: i64) -> bool {
        let layout = &self.layouts[var.index()];
        match layout.holes {
            Holes::None => false,
            Holes::Bits(start) => {
                let bit = (value - layout.base) as usize;
                self.words[start as usize + bit / 64] >> (bit % 64) & 1 == 0
            }
            Holes::Sparse(at) => self.sparse[at as usize].is_hole(value),
        }
    }

    /// The first value from `value` on that is no hole. One must exist, as the upper bound does.
    #[inline]
    pub(super) fn skip_holes(&self, signed: Signed, value: i64) -> i64 {
        let layout = &self.layouts[signed.var().index()];
        match layout.holes {
            Holes::None => value,
            Holes::Bits(start) => {
                let words = &self.words[start as usize..];
                let bit = (signed.orient(value) - layout.base) as usize;
                let found =
                    if signed.is_negated() { bit_below(words, bit) } else { bit_above(words, bit) };
                signed.orient(layout.base + found as i64)
            }
            Holes::Sparse(at) => self.sparse[at as usize].skip_holes(signed, value),
        }
    }

    pub(super) fn add(&mut self, domain: &IntSet) -> VarId {
        let (base, top) = domain.min().zip(domain.max()).expect("no domain starts empty");
        let var = VarId(self.layouts.len() as u32);
        self.lower.extend([base, -top]);
        self.layouts.push(Layout { base, top, holes: Holes::None });
        if domain.ranges().len() > 1 {
            self.allow_holes(var, domain);
        }
        var
    }

    #[cold]
    fn allow_holes(&mut self, var: VarId, domain: &IntSet) {
        let layout = &mut self.layouts[var.index()];
        let span = layout.top.abs_diff(layout.base);
        if span < NARROW {
            let start = self.words.len();
            self.words.resize(start + span as usize / 64 + 1, 0);
            for bit in domain.iter().map(|value| (value - layout.base) as usize) {
                self.words[start + bit / 64] |= 1 << (bit % 64);
            }
            layout.holes = Holes::Bits(start as u32);
        } else {
            layout.holes = Holes::Sparse(self.sparse.len() as u32);
            self.sparse.push(Sparse { declared: domain.clone(), removed: BTreeSet::new() });
        }
    }

    #[inline]
    pub(super) fn set_lower(&mut self, signed: Signed, value: i64) {
        self.lower[signed.index()] = value;
    }

    /// Makes a hole, or fills it again.
    #[inline]
    pub(super) fn toggle_hole(&mut self, var: VarId, value: i64) {
        let Layout { base, top, holes } = self.layouts[var.index()];
        if matches!(holes, Holes::None) {
            self.allow_holes(var, &(base..=top).into());
        }
        match self.layouts[var.index()].holes {
            Holes::Bits(start) => {
                let bit = (value - base) as usize;
                self.words[start as usize + bit / 64] ^= 1 << (bit % 64);
            }
            Holes::Sparse(at) => {
                let removed = &mut self.sparse[at as usize].removed;
                if !removed.insert(value) {
                    removed.remove(&value);
                }
            }
            Holes::None => unreachable!("holes were just allowed"),
        }
    }
}

impl Sparse {
    #[inline(never)]
    fn is_hole(&self, value: i64) -> bool {
        !self.declared.contains(value) || self.removed.contains(&value)
    }

    #[inline(never)]
    fn skip_holes(&self, signed: Signed, mut value: i64) -> i64 {
        loop {
            let member = if signed.is_negated() {
                self.declared.previous_from(-value)
            } else {
                self.declared.next_from(value)
            };
            let member = member.expect("the upper bound is a member");
            if !self.removed.contains(&member) {
                return signed.orient(member);
            }
            value = signed.orient(member) + 1;
        }
    }
}

/// The runs of set bits, as ranges of values in which bit 0 stands for `first`.
fn runs(mut word: u64, first: i64) -> impl Iterator<Item = std::ops::RangeInclusive<i64>> {
    std::iter::from_fn(move || {
        let start = (word != 0).then(|| word.trailing_zeros())?;
        let last = start + (word >> start).trailing_ones() - 1;
        word &= !(u64::MAX >> (63 - last));
        Some(first + i64::from(start)..=first + i64::from(last))
    })
}

/// The set bits from `low` to `high`, both included.
#[inline]
fn count_bits(words: &[u64], low: usize, high: usize) -> u64 {
    let (first, last) = (u64::MAX << (low % 64), u64::MAX >> (63 - high % 64));
    if low / 64 == high / 64 {
        return (words[low / 64] & first & last).count_ones().into();
    }
    let between: u32 = words[low / 64 + 1..high / 64].iter().map(|word| word.count_ones()).sum();
    ((words[low / 64] & first).count_ones() + between + (words[high / 64] & last).count_ones())
        .into()
}

#[inline]
fn bit_above(words: &[u64], from: usize) -> usize {
    let (mut at, mut word) = (from / 64, words[from / 64] & u64::MAX << (from % 64));
    while word == 0 {
        at += 1;
        word = words[at];
    }
    at * 64 + word.trailing_zeros() as usize
}

#[inline]
fn bit_below(words: &[u64], from: usize) -> usize {
    let (mut at, mut word) = (from / 64, words[from / 64] & u64::MAX >> (63 - from % 64));
    while word == 0 {
        at -= 1;
        word = words[at];
    }
    at * 64 + 63 - word.leading_zeros() as usize
}
