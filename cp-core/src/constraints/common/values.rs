//! Posting statements about the values of single terms.

use crate::IntSet;
use crate::constraints::Poster;
use crate::kernel::View;

/// A gap with up to this many values is removed value by value. A wider one is jumped by a clause.
const NARROW_GAP: u64 = 64;

/// A constraint that counts names up to this many pairs of a term and a value, at about 200 bytes
/// each. Beyond that it takes its compact form.
pub(in crate::constraints) const MOST_PAIRS: u64 = 2_000_000;

impl Poster<'_> {
    /// Every value that one of the terms has.
    pub fn union(&self, terms: &[View]) -> IntSet {
        let domains: Vec<_> = terms.iter().map(|&term| self.members(term)).collect();
        IntSet::from_ranges(domains.iter().flat_map(IntSet::ranges))
    }

    pub fn total_size(&self, terms: &[View]) -> u64 {
        terms.iter().map(|&term| self.size(term)).fold(0, u64::saturating_add)
    }

    /// How many pairs of a term and one of these values are possible.
    pub fn pair_count(&self, terms: impl Iterator<Item = View>, values: &IntSet) -> u64 {
        let size = values.size();
        terms.map(|term| self.size(term).min(size)).fold(0, u64::saturating_add)
    }

    /// For each of the values, which ascend: the positions of the terms that can take it.
    pub fn takers(&self, terms: impl Iterator<Item = View>, values: &[i64]) -> Vec<Vec<usize>> {
        let mut takers = vec![Vec::new(); values.len()];
        for (i, term) in terms.enumerate() {
            for range in self.members(term).ranges() {
                let first = values.partition_point(|value| value < range.start());
                let last = values.partition_point(|value| value <= range.end());
                takers[first..last].iter_mut().for_each(|takers| takers.push(i));
            }
        }
        takers
    }

    /// The term takes one of these values.
    pub fn restrict(&mut self, term: View, allowed: &IntSet) {
        let members = self.members(term);
        let kept = members.intersection(allowed);
        let Some((min, max)) = kept.min().zip(kept.max()) else { return self.clause([]) };
        self.clause([term.at_least(min)]);
        self.clause([term.at_most(max)]);
        for gap in members.intersection(&(min..=max).into()).difference(&kept).ranges() {
            if gap.end().abs_diff(*gap.start()) < NARROW_GAP {
                gap.for_each(|value| self.clause([term.differs_from(value)]));
            } else {
                self.clause([term.at_most(gap.start() - 1), term.at_least(gap.end() + 1)]);
            }
        }
    }

    /// `(a, b)` is one of the pairs. Each value needs one of its partners, which is domain consistent.
    pub fn pairs(&mut self, a: View, b: View, pairs: impl IntoIterator<Item = (i64, i64)>) {
        let is_possible = |&(x, y): &(i64, i64)| self.contains(a, x) && self.contains(b, y);
        let mut pairs: Vec<_> = pairs.into_iter().filter(is_possible).collect();
        self.restrict(a, &pairs.iter().map(|pair| pair.0).collect());
        self.restrict(b, &pairs.iter().map(|pair| pair.1).collect());
        for (from, to) in [(a, b), (b, a)] {
            pairs.sort_unstable();
            for group in pairs.chunk_by(|p, q| p.0 == q.0) {
                let partners = group.iter().map(|pair| to.equals(pair.1));
                self.clause(partners.chain([from.differs_from(group[0].0)]));
            }
            pairs.iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
        }
    }

    /// A helper that the guarded constraint defines. Where the guard is false it is 0, so that it
    /// never multiplies the solutions.
    pub fn helper(&mut self, min: i64, max: i64) -> View {
        let (helper, guard) = (self.new_var(min.min(0)..=max.max(0)), self.guard);
        self.always().clause([guard, helper.equals(0)]);
        helper
    }
}
