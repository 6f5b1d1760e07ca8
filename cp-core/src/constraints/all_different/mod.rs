//! Posting allDifferent: forward checking always, and more as the strength and the shape suggest.

mod bounds;
mod domain;
mod lookahead;
mod matching;
mod rows;
mod value;

use self::bounds::AllDifferentBounds;
use self::domain::AllDifferentDomain;
use self::lookahead::AllDifferentLookahead;
use self::value::AllDifferentValue;
use crate::constraints::Poster;
use crate::kernel::View;
use crate::{IntSet, Strength};

/// Beyond this many pairs of a term and a value, naming each costs too much memory.
pub(super) const MOST_LITERALS: u64 = 250_000;
/// A list up to this long always keeps its propagator, whose steps have names in a trace.
const SHORT: u64 = 9;
const MOST_PAIRS: u64 = 30_000;
/// Forward checking removes up to half this many values on the way to a solution, each an event
/// on the trail. The checking build allows few, so that tiny models meet the compact form.
const MOST_REMOVALS: u64 = if cfg!(feature = "audit") { 20 } else { 20_000_000 };

impl Poster<'_> {
    pub fn all_different(&mut self, terms: &[View], except: &IntSet) {
        if terms.len() < 2 {
            return;
        }
        let values = self.union(terms);
        let except = except.intersection(&values);
        if self.is_too_large_to_forward_check(terms) {
            if except.is_empty() && values.size() < terms.len() as u64 {
                self.clause([]);
            }
            let propagator = AllDifferentLookahead::new(self, terms, &except);
            return self.propagator(propagator);
        }
        let is_small = self.total_size(terms) <= MOST_LITERALS;
        if is_small {
            terms.iter().for_each(|&term| self.name_values(term));
        }
        self.forward_checking(terms, &values, &except);

        // A term that can take an exempt value never needs any other.
        let is_strict = |term: &View| self.members(*term).intersection(&except).is_empty();
        let terms: Vec<_> = terms.iter().copied().filter(is_strict).collect();
        let values = self.union(&terms);
        let is_permutation = values.size() == terms.len() as u64;
        if self.learns() && is_permutation && is_small {
            for value in values.iter() {
                self.clause(terms.iter().map(|term| term.equals(value)));
            }
        }
        match self.strength {
            Some(Strength::Value) => {}
            _ if terms.len() < 3 => {}
            Some(Strength::Domain) => self.propagator(AllDifferentDomain::new(self, &terms)),
            None if values.size() < terms.len() as u64 => self.clause([]),
            None if is_permutation && is_small && self.learns() => {}
            _ => self.propagator(AllDifferentBounds::new(&terms)),
        }
    }

    pub(super) fn is_too_large_to_forward_check(&self, terms: &[View]) -> bool {
        self.pair_count(terms.iter().copied(), &(1..=terms.len() as i64).into()) > MOST_REMOVALS
    }

    /// Long permutations with few candidates for each value learn faster from binary clauses.
    fn forward_checking(&mut self, terms: &[View], values: &IntSet, except: &IntSet) {
        let count = terms.len() as u64;
        let is_long_permutation = count > SHORT && values.size() == count && except.is_empty();
        if self.learns() && is_long_permutation && count * self.total_size(terms) <= MOST_PAIRS {
            for value in values.iter() {
                self.pairwise_exclusive(&terms.iter().map(|x| x.equals(value)).collect::<Vec<_>>());
            }
        } else {
            let propagator = AllDifferentValue::new(self, terms, except);
            self.propagator(propagator);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::constraints::harness::{self, Case, Consistency, Values};
    use crate::flat::Primitive;
    use crate::kernel::View;
    use crate::{IntSet, MAX_VALUE, Strength};

    pub(super) fn all_different(
        terms: Vec<View>,
        except: IntSet,
    ) -> (Primitive, impl Fn(&Values) -> bool) {
        (
            Primitive::AllDifferent { terms: terms.clone(), except: except.clone() },
            move |v: &Values| {
                let values = terms.iter().map(|&term| v.of(term) as i64);
                let values: Vec<_> = values.filter(|&value| !except.contains(value)).collect();
                values.iter().copied().collect::<IntSet>().size() == values.len() as u64
            },
        )
    }

    fn crowd(
        case: &mut Case,
        term: fn(&mut Case, std::ops::RangeInclusive<i64>) -> View,
    ) -> Vec<View> {
        let count = case.up_to(6) as i64;
        let first = [0, -2, 0, MAX_VALUE - 6, -MAX_VALUE][case.up_to(4)];
        let last = first + case.between(count - 1, count).max(0);
        (0..count).map(|_| term(case, first..=last)).collect()
    }

    pub(super) fn check_consistency(strength: Strength, consistency: Consistency) {
        harness::check(|case| {
            case.claim(strength, consistency);
            all_different(crowd(case, Case::fresh), IntSet::default())
        });
    }

    /// Checks one propagator, or a few that `post` adds, against the whole constraint.
    pub(super) fn check_propagator(post: fn(&mut crate::constraints::Poster, &[View])) {
        harness::check(|case| {
            let terms = crowd(case, Case::view_in);
            let meaning = all_different(terms.clone(), IntSet::default()).1;
            (move |poster: &mut crate::constraints::Poster| post(poster, &terms), meaning)
        });
    }

    #[test]
    fn agrees_with_its_meaning() {
        harness::check(|case| {
            let mut terms = crowd(case, Case::view_in);
            terms.extend((0..case.up_to(2)).map(|_| case.wild_view()));
            let except = (0..case.up_to(3) / 2).map(|_| case.between(-1, 2)).collect();
            all_different(terms, except)
        });
    }

    #[test]
    fn a_long_permutation_agrees_with_its_meaning() {
        harness::check(|case| {
            let mut terms: Vec<_> = (4..10).map(View::constant).collect();
            terms.extend((0..4).map(|_| case.view_in(0..=3)));
            all_different(terms, IntSet::default())
        });
    }
}
