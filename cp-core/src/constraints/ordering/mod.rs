//! Posting the constraints that break symmetries: lexicographic order and value precedence.

mod lex_leader;
mod precedence;

use self::precedence::Precedence;
use crate::constraints::Poster;
use crate::kernel::{Atom, View};

/// Value precedence gets a Boolean for each pair of a value and a term, up to this many.
const MOST_PREFIXES: u64 = 500_000;

impl Poster<'_> {
    /// Where the lists are tied so far, the next pair either decides the order or ties again.
    pub(super) fn lex(&mut self, a: &[View], b: &[View], strict: bool) {
        let may_tie = a.len() + usize::from(strict) <= b.len();
        let mut tied = self.guard;
        for (i, (&x, &y)) in a.iter().zip(b).enumerate() {
            let is_last = i + 1 == a.len().min(b.len());
            let ends_here = is_last || self.max(x) < self.min(y);
            let mut post = self.with_guard(tied);
            post.sum_at_most([(1, x), (-1, y)], -i64::from(is_last && !may_tie));
            if ends_here {
                return;
            }
            tied = post.tie(x, y);
        }
        if !may_tie {
            self.clause([]);
        }
    }

    /// An atom for "the guard holds and `x = y`", given that the guard implies `x ≤ y`.
    fn tie(&mut self, x: View, y: View) -> Atom {
        let (guard, tie) = (self.guard, self.new_bool());
        self.always().clause([!tie, guard]);
        self.with_guard(tie).sum_at_most([(1, y), (-1, x)], 0);
        let low = self.min(x).min(self.min(y));
        if self.max(x).max(self.max(y)) <= low + 1 {
            self.clause([tie, x.at_most(low)]);
            self.clause([tie, y.at_least(low + 1)]);
        } else {
            self.when(!tie).sum_at_most([(1, x), (-1, y)], -1);
        }
        tie
    }

    /// A value can have been seen by one term only if the value before it was seen earlier.
    pub(super) fn value_precedence(&mut self, chain: &[i64], terms: &[View]) {
        if !self.has_room_for((chain.len() * terms.len()) as u64, MOST_PREFIXES) {
            let propagator = Precedence::new(self, chain, terms);
            return self.propagator(propagator);
        }
        let mut earlier: Option<Vec<Atom>> = None;
        for &value in chain {
            if self.is_stopped() {
                return;
            }
            let mut seen = vec![Atom::FALSE];
            for (i, term) in terms.iter().enumerate() {
                let is_allowed = earlier.as_ref().map_or(Atom::TRUE, |earlier| earlier[i]);
                self.clause([term.differs_from(value), is_allowed]);
                seen.push(self.disjunction(&[seen[i], term.equals(value)]));
                self.clause([!seen[i + 1], is_allowed]);
            }
            earlier = Some(seen);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::constraints::harness::{self, Case, Values};
    use crate::flat::Primitive;
    use crate::kernel::View;

    fn list(case: &mut Case, most: usize) -> Vec<View> {
        let top = case.between(1, 3);
        let term =
            |c: &mut Case| if c.rng.chance(0.15) { c.wild_view() } else { c.view_in(0..=top) };
        (0..case.up_to(most)).map(|_| term(case)).collect()
    }

    #[test]
    fn lex_agrees_with_its_meaning() {
        harness::check(|case| {
            let (a, b, strict) = (list(case, 4), list(case, 4), case.rng.chance(0.5));
            (Primitive::Lex { a: a.clone(), b: b.clone(), strict }, move |v: &Values| {
                let order = a.iter().map(|&x| v.of(x)).cmp(b.iter().map(|&x| v.of(x)));
                if strict { order.is_lt() } else { order.is_le() }
            })
        });
    }

    #[test]
    fn value_precedence_agrees_with_its_meaning() {
        harness::check(|case| {
            let (chain, terms, meaning) = precedence(case);
            (Primitive::ValuePrecedence { chain, terms }, meaning)
        });
    }

    pub(super) fn precedence(
        case: &mut Case,
    ) -> (Vec<i64>, Vec<View>, impl Fn(&Values) -> bool + use<>) {
        let terms = list(case, 6);
        let chain: Vec<_> = (0..case.up_to(3)).map(|_| case.between(0, 3)).collect();
        (chain.clone(), terms.clone(), move |v: &Values| {
            let first = |value: i64| terms.iter().position(|&x| v.of(x) == value.into());
            chain.windows(2).all(|pair| {
                first(pair[1]).is_none_or(|late| first(pair[0]).is_some_and(|early| early < late))
            })
        })
    }
}
