//! Posting clauses and small Boolean circuits.

mod at_most_one;
mod rows;

use smallvec::SmallVec;

use self::at_most_one::AtMostOne;
use crate::constraints::Poster;
use crate::kernel::Atom;

/// Up to this many atoms, a binary clause for each pair beats a propagator.
const FEW: usize = 8;

impl Poster<'_> {
    pub fn clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        let atoms: SmallVec<[Atom; 8]> = atoms.into_iter().chain([!self.guard]).collect();
        self.kernel.add_clause(&atoms, self.origin);
    }

    /// An atom that holds exactly when all of these do.
    pub fn conjunction(&mut self, atoms: &[Atom]) -> Atom {
        if atoms.iter().any(|&atom| self.is_false(atom)) {
            return Atom::FALSE;
        }
        let open: SmallVec<[Atom; 4]> =
            atoms.iter().copied().filter(|&a| !self.is_true(a)).collect();
        if open.len() < 2 {
            return open.first().copied().unwrap_or(Atom::TRUE);
        }
        let all = self.new_bool();
        self.kernel.name_conjunction(all.var(), &open);
        for &atom in &open {
            self.always().clause([!all, atom]);
        }
        self.always().clause(open.iter().map(|&atom| !atom).chain([all]));
        all
    }

    /// An atom that holds exactly when one of these does.
    pub fn disjunction(&mut self, atoms: &[Atom]) -> Atom {
        !self.conjunction(&atoms.iter().map(|&atom| !atom).collect::<SmallVec<[Atom; 4]>>())
    }

    pub fn at_most_one(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        let atoms: Vec<_> = atoms.into_iter().filter(|&atom| !self.is_false(atom)).collect();
        if atoms.len() > FEW {
            return self.propagator(AtMostOne { atoms: atoms.into() });
        }
        self.pairwise_exclusive(&atoms);
    }

    /// At most one, by a binary clause for each pair.
    pub(super) fn pairwise_exclusive(&mut self, atoms: &[Atom]) {
        let atoms: Vec<_> = atoms.iter().copied().filter(|&atom| !self.is_false(atom)).collect();
        for (i, &first) in atoms.iter().enumerate() {
            for &second in &atoms[..i] {
                self.clause([!first, !second]);
            }
        }
    }
}
