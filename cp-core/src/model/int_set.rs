//! Constant sets of integers.

use std::fmt;
use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::{MAX_VALUE, MIN_VALUE};

/// A set of integers, kept as ranges so that a wide set is as cheap as a narrow one.
///
/// ```
/// # use cp_core::IntSet;
/// let set = IntSet::from([7, 1, 2, 3]);
/// assert_eq!(set.to_string(), "{1..3, 7}");
/// assert!(set.contains(2) && !set.contains(4));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct IntSet {
    /// Sorted, non-empty, and with a gap between any two.
    ranges: SmallVec<[(i64, i64); 1]>,
}

impl IntSet {
    /// Every value that a variable can take.
    pub fn unbounded() -> Self {
        Self::from(MIN_VALUE..=MAX_VALUE)
    }

    /// The union of ranges, which may overlap and come in any order.
    pub fn from_ranges(ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Self {
        let mut ranges: SmallVec<[(i64, i64); 1]> =
            ranges.into_iter().filter(|r| !r.is_empty()).map(RangeInclusive::into_inner).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        ranges.shrink_to_fit();
        Self { ranges }
    }

    /// Whether there is no member.
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// The number of members, or `u64::MAX` if there are more.
    pub fn size(&self) -> u64 {
        let sizes = self.ranges.iter().map(|&(low, high)| high.abs_diff(low).saturating_add(1));
        sizes.fold(0, u64::saturating_add)
    }

    /// The least member.
    pub fn min(&self) -> Option<i64> {
        self.ranges.first().map(|range| range.0)
    }

    /// The greatest member.
    pub fn max(&self) -> Option<i64> {
        self.ranges.last().map(|range| range.1)
    }

    /// Whether `value` is a member.
    pub fn contains(&self, value: i64) -> bool {
        self.next_from(value) == Some(value)
    }

    /// The members, ascending.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = i64> + Clone + '_ {
        self.ranges().flatten()
    }

    /// The longest runs of consecutive members, ascending.
    pub fn ranges(
        &self,
    ) -> impl DoubleEndedIterator<Item = RangeInclusive<i64>> + ExactSizeIterator + Clone + '_ {
        self.ranges.iter().map(|&(low, high)| low..=high)
    }

    /// The members of either set.
    pub fn union(&self, other: &Self) -> Self {
        Self::from_ranges(self.ranges().chain(other.ranges()))
    }

    /// The members of both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        let mut ranges = SmallVec::new();
        let (mut i, mut j) = (0, 0);
        while let (Some(a), Some(b)) = (self.ranges.get(i), other.ranges.get(j)) {
            if a.0.max(b.0) <= a.1.min(b.1) {
                ranges.push((a.0.max(b.0), a.1.min(b.1)));
            }
            if a.1 < b.1 { i += 1 } else { j += 1 }
        }
        Self { ranges }
    }

    /// The members of this set that are not in the other.
    pub fn difference(&self, other: &Self) -> Self {
        let mut outside = SmallVec::new();
        let mut from = Some(i64::MIN);
        for &(low, high) in &other.ranges {
            outside.extend(from.filter(|&from| from < low).map(|from| (from, low - 1)));
            from = high.checked_add(1);
        }
        outside.extend(from.map(|from| (from, i64::MAX)));
        self.intersection(&Self { ranges: outside })
    }

    /// The least member that is at least `value`.
    pub(crate) fn next_from(&self, value: i64) -> Option<i64> {
        let at = self.ranges.partition_point(|range| range.1 < value);
        self.ranges.get(at).map(|range| range.0.max(value))
    }

    /// The greatest member that is at most `value`.
    pub(crate) fn previous_from(&self, value: i64) -> Option<i64> {
        let after = self.ranges.partition_point(|range| range.0 <= value);
        after.checked_sub(1).map(|at| self.ranges[at].1.min(value))
    }
}

impl From<RangeInclusive<i64>> for IntSet {
    fn from(range: RangeInclusive<i64>) -> Self {
        Self::from_ranges([range])
    }
}

impl<const N: usize> From<[i64; N]> for IntSet {
    fn from(values: [i64; N]) -> Self {
        values.into_iter().collect()
    }
}

impl FromIterator<i64> for IntSet {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        Self::from_ranges(values.into_iter().map(|value| value..=value))
    }
}

impl fmt::Display for IntSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |&(low, high): &(i64, i64)| match high.abs_diff(low) {
            0 => low.to_string(),
            1 => format!("{low}, {high}"),
            _ => format!("{low}..{high}"),
        };
        match self.ranges[..] {
            [(low, high)] if high.abs_diff(low) > 1 => write!(f, "{low}..{high}"),
            _ => write!(f, "{{{}}}", self.ranges.iter().map(show).collect::<Vec<_>>().join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn set_algebra_agrees_with_bit_masks() {
        let set = |mask: u32| (0..6).filter(|bit| mask >> bit & 1 == 1).collect::<IntSet>();
        for (a, b) in (0..64).flat_map(|a| (0..64).map(move |b| (a, b))) {
            assert_eq!(set(a).union(&set(b)), set(a | b));
            assert_eq!(set(a).intersection(&set(b)), set(a & b));
            assert_eq!(set(a).difference(&set(b)), set(a & !b));
            assert_eq!(set(a).size(), u64::from(a.count_ones()));
        }
    }

    #[test]
    fn the_64_bit_limits_do_not_overflow() {
        let everything = IntSet::from(i64::MIN..=i64::MAX);
        assert_eq!(everything.size(), u64::MAX);
        let margin = everything.difference(&IntSet::unbounded());
        assert_eq!(margin, IntSet::from([i64::MIN, i64::MIN + 1, i64::MAX]));
    }
}
