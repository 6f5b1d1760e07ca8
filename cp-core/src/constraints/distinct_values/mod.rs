//! Posting `nvalues`: the number of different values that the terms take.

mod taken;

use self::taken::Taken;
use super::Poster;
use super::all_different::MOST_LITERALS;
use crate::IntSet;
use crate::kernel::{Atom, View};

/// An equality between two terms costs about as much as this many literals.
const EQUALITY_SIZE: u64 = 8;

impl Poster<'_> {
    /// Counts the values that some term takes or, if they are too many, the terms that differ from
    /// all before them. If those pairs are too many as well, it only follows the fixed terms.
    pub(super) fn distinct_values(&mut self, terms: &[View], result: View) {
        let (count, pairs) = (terms.len() as u64, self.total_size(terms));
        let mut most = count;
        if pairs <= count * count.max(64) && self.has_room_for(pairs, 4 * MOST_LITERALS) {
            let used = self.used_values(terms);
            self.pseudo_boolean(used.into_iter().map(|atom| (1, atom)), result);
        } else if self.has_room_for(EQUALITY_SIZE * count * count / 2, 4 * MOST_LITERALS) {
            let firsts = self.first_uses(terms);
            self.pseudo_boolean(firsts.into_iter().map(|atom| (1, atom)), result);
        } else {
            most = most.min(self.union(terms).size());
            let propagator = Taken::new(self, terms, result);
            self.propagator(propagator);
        }
        self.restrict(result, &(count.min(1) as i64..=most as i64).into());
        if self.max(result) >= count as i64 {
            self.when(result.at_least(count as i64)).all_different(terms, &IntSet::default());
        }
    }

    /// For each value, an atom that holds if some term takes it.
    fn used_values(&mut self, terms: &[View]) -> Vec<Atom> {
        let uses = |&term: &View| self.values(term).map(move |value| (value, term.equals(value)));
        let mut uses: Vec<_> = terms.iter().flat_map(uses).collect();
        uses.sort_unstable();
        let used = uses.chunk_by(|a, b| a.0 == b.0).map_while(|users| {
            let users: Vec<_> = users.iter().map(|user| user.1).collect();
            (!self.is_stopped()).then(|| self.disjunction(&users))
        });
        used.collect()
    }

    /// For each term, an atom that holds if it differs from all before it.
    fn first_uses(&mut self, terms: &[View]) -> Vec<Atom> {
        let firsts = terms.iter().enumerate().map_while(|(i, &term)| {
            let repeats: Vec<_> =
                terms[..i].iter().map(|&other| self.equality(term, other)).collect();
            (!self.is_stopped()).then(|| !self.disjunction(&repeats))
        });
        firsts.collect()
    }

    fn equality(&mut self, a: View, b: View) -> Atom {
        let equal = self.new_bool();
        self.with_guard(equal).sum_equals([(1, a), (-1, b)], 0);
        self.with_guard(!equal).sum_differs([(1, a), (-1, b)], 0);
        equal
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    use crate::flat::Primitive;
    harness::check(|case| {
        let result = case.view_in(-1..=4);
        let terms: Vec<_> = match case.up_to(20) {
            0 => vec![case.var(-60..=70), case.small_view()],
            _ => (0..case.up_to(4)).map(|_| case.small_view()).collect(),
        };
        (Primitive::DistinctValues { terms: terms.clone(), result }, move |v: &Values| {
            terms.iter().map(|&x| v.of(x) as i64).collect::<IntSet>().size() as i128 == v.of(result)
        })
    });
}
