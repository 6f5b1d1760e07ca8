//! allDifferent as the rows of an assignment problem.

use std::collections::BTreeMap;

use crate::IntSet;
use crate::constraints::rows::{Builder, Sum};
use crate::kernel::{Atom, View};

impl Builder<'_> {
    /// A relaxation gains from these only where other rows speak of the same values.
    pub fn all_different(&mut self, terms: &[View], except: &IntSet) {
        let is_linked = self.is_thorough || terms.iter().any(|term| self.has_atoms(term.var()));
        if is_linked && self.are_small(terms) {
            self.distinct(terms, |value| !except.contains(value));
        }
    }

    /// Each value that counts is taken once at most.
    pub fn distinct(&mut self, terms: &[View], counts: impl Fn(i64) -> bool) {
        let mut takers = BTreeMap::<i64, Vec<Atom>>::new();
        for &term in terms {
            for value in self.domains.values(term) {
                takers.entry(value).or_default().push(term.equals(value));
            }
        }
        let is_permutation = takers.len() == terms.len() && takers.keys().all(|&v| counts(v));
        for (_, atoms) in takers.into_iter().filter(|&(value, _)| counts(value)) {
            let sum = atoms.iter().fold(Sum::constant(-1), |sum, &a| sum.plus(1, &self.atom(a)));
            self.add(sum, is_permutation);
        }
    }
}
