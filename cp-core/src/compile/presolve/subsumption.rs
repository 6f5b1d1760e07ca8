//! Drops the clauses that a shorter one implies, and shortens those that it nearly implies.

use super::index::{Lists, Numbering};
use super::{Presolver, as_clause};
use crate::compile::Step;
use crate::flat::{Atom, Primitive};

/// Longer clauses seldom lie within another.
const LONGEST_SUBSUMER: usize = 8;
/// A clause is passed over if even its rarest atom is in more clauses than this.
const MOST_CANDIDATES: usize = 64;
const LONGEST_CANDIDATE: usize = 128;

enum Overlap {
    /// Each atom of the short clause is in the long one.
    Whole,
    /// So too, but that the long one has this atom where the short one has its negation.
    AllBut(Atom),
}

fn overlap(short: &[Atom], long: &[Atom]) -> Option<Overlap> {
    let mut missing = short.iter().filter(|atom| !long.contains(atom));
    let Some(&atom) = missing.next() else { return Some(Overlap::Whole) };
    (long.contains(&!atom) && missing.next().is_none()).then_some(Overlap::AllBut(!atom))
}

impl Presolver<'_> {
    pub(super) fn subsume_clauses(&mut self) -> Step {
        // By the number that an atom shares with its negation. Binary clauses are left out: the
        // search for duplicates and equivalences has seen to them.
        let (mut numbering, mut holders) = (Numbering::new(self.domains.len()), Lists::default());
        let mut pair = |atom: Atom| numbering.number(atom) as usize / 2;
        let mut has_candidates = false;
        for (at, posted) in self.constraints.iter().enumerate() {
            let atoms = as_clause(posted).unwrap_or_default();
            self.pace.spend(atoms.len())?;
            if (3..=LONGEST_CANDIDATE).contains(&atoms.len()) {
                atoms.iter().for_each(|&atom| holders.push(pair(atom), at));
                has_candidates = true;
            }
        }
        for at in (0..self.constraints.len()).filter(|_| has_candidates) {
            let short = as_clause(&self.constraints[at]).filter(|c| c.len() <= LONGEST_SUBSUMER);
            let pairs = short.unwrap_or_default().iter().map(|&atom| pair(atom));
            let Some(rarest) = pairs.min_by_key(|&pair| holders.len(pair)) else { continue };
            if holders.len(rarest) <= MOST_CANDIDATES {
                self.pace.spend(1 + 4 * holders.len(rarest))?;
                holders.get(rarest).filter(|&other| other != at).for_each(|o| self.subsume(at, o));
            }
        }
        self.revise_all()
    }

    fn subsume(&mut self, short: usize, long: usize) {
        let clauses = as_clause(&self.constraints[short]).zip(as_clause(&self.constraints[long]));
        match clauses.and_then(|(short, long)| overlap(short, long)) {
            Some(Overlap::Whole) => drop(self.remove(long)),
            Some(Overlap::AllBut(needless)) => {
                if let Primitive::Clause(atoms) = &mut self.constraints[long].primitive {
                    atoms.retain(|&atom| atom != needless);
                    self.mark_stale(long);
                }
            }
            None => {}
        }
    }
}
