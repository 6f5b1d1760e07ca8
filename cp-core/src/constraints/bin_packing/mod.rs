//! Posting bin packing: each load is the total size of the items in its bin.
//!
//! A pseudo-Boolean sum for each bin and the sum of the loads make the basic rules of Shaw's
//! constraint (2004). `knapsack` and `lower_bound` are the rest of it.

mod knapsack;
mod lower_bound;
mod rows;

use std::cmp::Reverse;

use self::knapsack::Knapsack;
use self::lower_bound::LowerBound;
use super::Poster;
use super::common::loads::Loads;
use super::common::values::MOST_PAIRS;
use crate::IntSet;
use crate::kernel::View;

/// The knapsack rules may visit every pair of an item and a bin in a run, which pays up to this many.
const MOST_KNAPSACK_PAIRS: usize = 100_000;

impl Poster<'_> {
    pub(super) fn bin_packing(&mut self, items: &[(View, i64)], loads: &[View]) {
        let (terms, bins) =
            (items.iter().map(|item| item.0), IntSet::from(0..=loads.len() as i64 - 1));
        terms.clone().for_each(|term| self.restrict(term, &bins));
        let total: i128 = items.iter().map(|item| i128::from(item.1)).sum();
        let has_plain_sizes = items.iter().all(|item| item.1 >= 0) && total < 1 << 60;
        if self.has_room_for(self.pair_count(terms.clone(), &bins), MOST_PAIRS) {
            let takers = self.takers(terms, &bins.iter().collect::<Vec<_>>());
            for ((bin, &load), takers) in (0..).zip(loads).zip(takers) {
                if self.is_stopped() {
                    return;
                }
                self.pseudo_boolean(
                    takers.iter().map(|&i| (items[i].1, items[i].0.equals(bin))),
                    load,
                );
            }
        } else if has_plain_sizes {
            let loads =
                Loads::new(self, items, &(0..).zip(loads.iter().copied()).collect::<Vec<_>>());
            self.propagator(loads);
        } else {
            self.check_loads(items, loads);
        }
        // Implied: every item is in some bin.
        if let Ok(total) = total.try_into() {
            self.sum_equals(loads.iter().map(|&load| (1, load)), total);
        }
        let mut items: Vec<_> = items.iter().copied().filter(|item| item.1 > 0).collect();
        items.sort_by_key(|item| Reverse(item.1));
        if has_plain_sizes && items.len() > 1 && loads.len() > 1 {
            if items.len() * loads.len() <= MOST_KNAPSACK_PAIRS {
                self.strengthen(|_| Knapsack::new(&items, loads));
            }
            self.strengthen(|_| LowerBound::new(&items, loads));
        }
    }

    fn check_loads(&mut self, items: &[(View, i64)], loads: &[View]) {
        let (mut terms, sizes): (Vec<_>, Vec<_>) = items.iter().copied().unzip();
        terms.extend(loads);
        self.check_only(&terms, move |values| {
            let (bins, loads) = values.split_at(sizes.len());
            let mut left: Vec<_> = loads.iter().map(|&load| i128::from(load)).collect();
            bins.iter()
                .zip(&sizes)
                .for_each(|(&bin, &size)| left[bin as usize] -= i128::from(size));
            left.iter().all(|&left| left == 0)
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::MAX_VALUE;
    use crate::constraints::harness::{self, Case, Values};
    use crate::flat::Primitive;
    use crate::kernel::View;

    fn packing(items: Vec<(View, i64)>, loads: Vec<View>) -> (Primitive, impl Fn(&Values) -> bool) {
        (Primitive::BinPacking { items: items.clone(), loads: loads.clone() }, move |v: &Values| {
            let within = |bin| items.iter().filter(move |item| v.of(item.0) == bin);
            let size = |bin| within(bin).map(|item| i128::from(item.1)).sum::<i128>();
            items.iter().all(|item| (0..loads.len() as i128).contains(&v.of(item.0)))
                && (0..).zip(&loads).all(|(bin, &load)| v.of(load) == size(bin))
        })
    }

    /// Checks packings with little room to spare, whose loads are helpers so that they can be wide.
    pub(super) fn check_tight_packings(sizes: std::ops::RangeInclusive<i64>) {
        harness::check(|case| {
            case.has_memory = true;
            case.use_default_strength();
            let bins = case.between(2, 3);
            let items: Vec<_> = (0..3 + case.up_to(3))
                .map(|_| (case.var(0..=bins - 1), case.between(*sizes.start(), *sizes.end())))
                .collect();
            let mean = items.iter().map(|item| item.1).sum::<i64>() / bins;
            let limits: Vec<_> =
                (0..bins).map(|_| mean - case.between(0, 6)..=mean + case.between(0, 4)).collect();
            let posted = (items.clone(), limits.clone());
            (
                move |post: &mut crate::constraints::Poster| {
                    let loads: Vec<_> =
                        posted.1.iter().map(|l| post.helper_within(l.clone())).collect();
                    post.bin_packing(&posted.0, &loads);
                },
                move |v: &Values| {
                    let within = |bin| items.iter().filter(move |item| v.of(item.0) == bin);
                    let size = |bin| within(bin).map(|item| item.1).sum::<i64>();
                    (0..).zip(&limits).all(|(bin, limits)| limits.contains(&size(bin)))
                },
            )
        });
    }

    #[test]
    fn agrees_with_its_meaning() {
        harness::check(|case| {
            let load = |c: &mut Case| if c.rng.chance(0.2) { c.wild_view() } else { c.var(-1..=4) };
            let loads: Vec<_> = (0..case.up_to(3)).map(|_| load(case)).collect();
            let size = |case: &mut Case| match case.up_to(20) {
                0 => MAX_VALUE,
                1 => -MAX_VALUE,
                _ => case.between(-1, 3),
            };
            packing((0..case.up_to(4)).map(|_| (case.small_view(), size(case))).collect(), loads)
        });
    }
}
