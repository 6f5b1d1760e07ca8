//! A clause as a row: its atoms add up to at least 1.

use crate::constraints::rows::{Builder, Sum};
use crate::kernel::Atom;

impl Builder<'_> {
    pub fn clause(&mut self, atoms: impl Iterator<Item = Atom> + Clone) {
        if !atoms.clone().any(|atom| self.domains.is_true(atom)) {
            let missing = atoms.fold(Sum::constant(1), |sum, atom| sum.plus(-1, &self.atom(atom)));
            self.at_most_zero(missing);
        }
    }
}
