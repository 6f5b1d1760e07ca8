//! Posting XOR: an odd number of the atoms hold. Clauses enforce each one alone, and Gauss-Jordan
//! elimination sees what they imply together.

mod gauss;
mod systems;

use super::Poster;
use crate::kernel::Atom;

impl Poster<'_> {
    pub(super) fn xor(&mut self, mut atoms: &[Atom]) {
        let mut so_far = None;
        while let [a, b, rest @ ..] = atoms
            && rest.len() > 1
        {
            let parity = self.new_bool();
            let link: Vec<_> = so_far.into_iter().chain([*a, *b, !parity]).collect();
            self.always().xor_by_clauses(&link);
            (so_far, atoms) = (Some(parity), rest);
        }
        self.xor_by_clauses(&so_far.into_iter().chain(atoms.iter().copied()).collect::<Vec<_>>());
    }

    /// One clause against each even assignment.
    fn xor_by_clauses(&mut self, atoms: &[Atom]) {
        for even in (0..1_u32 << atoms.len()).filter(|bits| bits.count_ones() % 2 == 0) {
            self.clause(
                atoms.iter().enumerate().map(|(i, &a)| if even >> i & 1 == 1 { !a } else { a }),
            );
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let atoms: Vec<_> = (0..case.up_to(6)).map(|_| case.atom()).collect();
        let primitive = crate::flat::Primitive::Xor(atoms.clone());
        (primitive, move |v: &Values| atoms.iter().filter(|&&atom| v.holds(atom)).count() % 2 == 1)
    });
}
