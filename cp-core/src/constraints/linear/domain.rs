//! `w₁·x₁ + w₂·x₂ + w₃·x₃ = total`, keeping only the values that are part of a solution.

use super::disequation::exact_quotient;
use crate::flat::Linear;
use crate::kernel::{
    Atom, Context, Domains, Past, Priority, Propagation, Propagator, Rule, Subscriptions, View,
};

pub(crate) struct LinearDomain {
    /// Narrowest first. An equation of two terms gets a constant for its third.
    terms: [(i64, View); 3],
    total: i128,
    /// For each term: its least value at the root, and which values from there have support.
    supported: [(i64, Vec<bool>); 3],
}

const UNSUPPORTED: Rule = Rule::new("linear-support", "no values of the others complete the sum");

/// Beyond these, the search for supports would cost more than it saves.
const WIDEST: u64 = 1 << 14;
const MOST_PAIRS: u64 = 1 << 16;

impl LinearDomain {
    /// `None` if the equation has too many terms or values.
    pub fn new(domains: &Domains, linear: &Linear) -> Option<Self> {
        let mut terms = [(1, View::constant(0)); 3];
        for (slot, &(weight, x)) in
            terms.get_mut(..linear.terms.len())?.iter_mut().zip(&linear.terms)
        {
            *slot = (weight, x.into());
        }
        let width = |view| domains.max(view).abs_diff(domains.min(view)) + 1;
        terms.sort_by_key(|term| width(term.1));
        if width(terms[2].1) > WIDEST
            || domains.size(terms[0].1) * domains.size(terms[1].1) > MOST_PAIRS
        {
            return None;
        }
        let supported = terms.map(|(_, x)| (domains.min(x), vec![false; width(x) as usize]));
        Some(Self { terms, total: linear.constant, supported })
    }

    /// The value of term `last` that completes the sum, given the other two as `(term, value)`.
    #[inline]
    fn completion(&self, known: [(usize, i64); 2], last: usize) -> Option<i64> {
        let part = |(term, value): (usize, i64)| i128::from(self.terms[term].0) * i128::from(value);
        exact_quotient(self.total - part(known[0]) - part(known[1]), self.terms[last].0)
    }
}

impl Propagator for LinearDomain {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.terms.iter().for_each(|term| on.any_change(term.1));
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let [x, y, z] = self.terms.map(|term| term.1);
        self.supported.iter_mut().for_each(|(_, marks)| marks.fill(false));
        cx.spend((cx.size(x) * cx.size(y)) as usize)?;
        for (a, b) in cx.values(x).flat_map(|a| cx.values(y).map(move |b| (a, b))) {
            if let Some(c) = self.completion([(0, a), (1, b)], 2).filter(|&c| cx.contains(z, c)) {
                for ((first, marks), value) in self.supported.iter_mut().zip([a, b, c]) {
                    marks[(value - *first) as usize] = true;
                }
            }
        }
        for (term, (first, marks)) in self.supported.iter().enumerate().rev() {
            let view = self.terms[term].1;
            let mut next = Some(cx.min(view));
            while let Some(value) = next {
                if !marks[(value - first) as usize] {
                    cx.remove(view, value, UNSUPPORTED.lazily(term))?;
                }
                next = cx.next_from(view, value + 1);
            }
        }
        Ok(())
    }

    /// Every pair that would complete the sum had lost one of its values.
    fn explain(&self, term: u32, then: &Past, because: &mut Vec<Atom>) {
        let term = term as usize;
        let removed = then.removed_value(self.terms[term].1);
        let [narrow, wide] = [[1, 2], [0, 2], [0, 1]][term];
        let (x, y) = (self.terms[narrow].1, self.terms[wide].1);
        let (min, max) = (then.min(x), then.max(x));
        for a in then.root_min(x)..=-then.root_min(-x) {
            let partner = self.completion([(term, removed), (narrow, a)], wide);
            let Some(b) = partner.filter(|b| (then.root_min(y)..=-then.root_min(-y)).contains(b))
            else {
                continue;
            };
            let lost_here = a < min || a > max || !then.contains(x, a);
            because.push(if lost_here { x.differs_from(a) } else { y.differs_from(b) });
        }
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn is_idempotent(&self) -> bool {
        true
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Consistency, Values};
    harness::check(|case| {
        case.claim(crate::Strength::Domain, Consistency::Domain);
        let terms: Vec<_> = (0..3).map(|_| (case.between(1, 3), case.fresh(-4..=4))).collect();
        let linear = crate::flat::Linear::of_views(terms, case.between(-6, 6));
        (crate::flat::Primitive::LinearEq(linear.clone()), move |v: &Values| {
            v.sum(&linear) == linear.constant
        })
    });
}
