//! The kernel's domains, as a library user's code sees them: by the positions of its terms.

use crate::custom::{self, Brancher, CurrentTerms, Fact, Terms};
use crate::flat::Image;
use crate::kernel::{Atom, Domains, Past};
use crate::model::Relation;

/// The decision that a user's brancher asks for.
pub(crate) fn decide(brancher: &dyn Brancher, terms: &[Image], domains: &Domains) -> Option<Atom> {
    Some(atom(brancher.decide(&custom::Domains(&Now { terms, domains }))?, terms))
}

pub(super) fn atom(fact: Fact, terms: &[Image]) -> Atom {
    match fact {
        Fact::AtLeast(term, value) => terms[term].atom(Relation::AtLeast, value),
        Fact::AtMost(term, value) => terms[term].atom(Relation::AtMost, value),
        Fact::Equals(term, value) => terms[term].atom(Relation::Equal, value),
        Fact::DiffersFrom(term, value) => terms[term].atom(Relation::Unequal, value),
    }
}

pub(super) struct Shown<'a, D> {
    pub terms: &'a [Image],
    pub domains: &'a D,
}

pub(super) type Now<'a> = Shown<'a, Domains>;
pub(super) type Then<'a> = Shown<'a, Past<'a>>;

macro_rules! show_terms {
    ($($shown:ident),*) => {$(
        impl Terms for $shown<'_> {
            fn count(&self) -> usize {
                self.terms.len()
            }

            fn min(&self, term: usize) -> i64 {
                match self.terms[term] {
                    Image::View(view) => self.domains.min(view),
                    Image::Truth(atom) => self.domains.is_true(atom).into(),
                }
            }

            fn max(&self, term: usize) -> i64 {
                match self.terms[term] {
                    Image::View(view) => self.domains.max(view),
                    Image::Truth(atom) => (!self.domains.is_true(!atom)).into(),
                }
            }

            fn contains(&self, term: usize, value: i64) -> bool {
                !self.domains.is_true(atom(Fact::DiffersFrom(term, value), self.terms))
            }
        }
    )*};
}

show_terms!(Now, Then);

impl CurrentTerms for Now<'_> {
    fn size(&self, term: usize) -> u64 {
        match self.terms[term] {
            Image::View(view) => self.domains.size(view),
            Image::Truth(_) => 1 + self.max(term).abs_diff(self.min(term)),
        }
    }
}
