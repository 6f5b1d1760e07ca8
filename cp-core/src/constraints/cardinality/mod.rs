//! Posting the global cardinality constraint: each listed value is taken by `count` of the terms.

mod flow;
mod rows;

use self::flow::Flow;
use super::Poster;
use super::common::loads::Loads;
use super::common::values::MOST_PAIRS;
use crate::IntSet;
use crate::kernel::View;

/// The flow visits every pair of a term and a value in each run, which pays up to this many.
const MOST_FLOW_PAIRS: u64 = 50_000;

impl Poster<'_> {
    pub(super) fn cardinality(&mut self, terms: &[View], counts: &[(i64, View)]) {
        let counts = self.one_count_for_each_value(counts.to_vec());
        let counted: IntSet = counts.iter().map(|count| count.0).collect();
        if self.has_room_for(self.pair_count(terms.iter().copied(), &counted), MOST_PAIRS) {
            let values: Vec<_> = counted.iter().collect();
            for (&(value, count), takers) in
                counts.iter().zip(self.takers(terms.iter().copied(), &values))
            {
                if self.is_stopped() {
                    return;
                }
                self.pseudo_boolean(takers.iter().map(|&i| (1, terms[i].equals(value))), count);
            }
        } else {
            let items: Vec<_> = terms.iter().map(|&term| (term, 1)).collect();
            let loads = Loads::new(self, &items, &counts);
            self.propagator(loads);
        }
        // Implied: the counts share the terms between them.
        let is_covered = |&&term: &&View| self.members(term).difference(&counted).is_empty();
        let covered = terms.iter().filter(is_covered).count() as i64;
        self.sum_at_most(counts.iter().map(|count| (1, count.1)), terms.len() as i64);
        self.sum_at_most(counts.iter().map(|count| (-1, count.1)), -covered);
        if counts.iter().map(|count| i128::from(self.min(count.1))).sum::<i128>()
            >= terms.len() as i128
        {
            terms.iter().for_each(|&term| self.restrict(term, &counted));
        }
        if terms.len() > 1 && counts.len() > 1 && self.total_size(terms) <= MOST_FLOW_PAIRS {
            self.strengthen(|post| Flow::new(post, terms, &counts));
        }
    }

    /// Sorts them by value. The counts of a value that is listed again must be equal.
    fn one_count_for_each_value(&mut self, mut counts: Vec<(i64, View)>) -> Vec<(i64, View)> {
        counts.sort_unstable();
        counts.dedup_by(|next, kept| {
            if next.0 == kept.0 {
                self.sum_equals([(1, next.1), (-1, kept.1)], 0);
            }
            next.0 == kept.0
        });
        counts
    }
}

#[cfg(test)]
mod tests {
    use crate::MAX_VALUE;
    use crate::constraints::harness::{self, Case, Values};
    use crate::flat::Primitive;

    #[test]
    fn agrees_with_its_meaning() {
        harness::check(|case| {
            let value = |case: &mut Case| [case.between(-1, 2), MAX_VALUE][case.up_to(8) / 8];
            let counts: Vec<_> =
                (0..case.up_to(3)).map(|_| (value(case), case.small_view())).collect();
            let terms: Vec<_> = (0..case.up_to(4)).map(|_| case.small_view()).collect();
            (
                Primitive::Cardinality { terms: terms.clone(), counts: counts.clone() },
                move |v: &Values| {
                    let uses =
                        |value: i64| terms.iter().filter(|&&x| v.of(x) == value.into()).count();
                    counts.iter().all(|&(value, count)| v.of(count) == uses(value) as i128)
                },
            )
        });
    }
}
