//! Forgetting: the learned clauses that have not earned their keep, and what the root has settled.

use super::clauses::{Clauses, Quality, Waiter};
use super::{Atom, Kernel, Lit};

/// Clauses that span this few levels are kept whatever their activity.
const LASTING_GLUE: u32 = 3;

impl Quality {
    fn rank(self) -> (bool, u32) {
        (self.glue <= knob!("GLUE", LASTING_GLUE) as u32, self.activity.to_bits())
    }
}

impl Kernel {
    /// How many learned clauses could be forgotten.
    pub fn learned_count(&self) -> usize {
        self.clauses.learned.len()
    }

    /// The size of all clauses, in literals.
    pub fn clause_volume(&self) -> usize {
        self.clauses.arena.len()
    }

    /// The clauses learned since the last forgetting, the most useful first. Forgetting moves them.
    pub fn recent_clauses(&self) -> Vec<u32> {
        let mut recent = self.clauses.learned[self.clauses.survivors..].to_vec();
        recent.sort_by_key(|&clause| std::cmp::Reverse(self.clauses.quality(clause).rank()));
        recent
    }

    pub fn atoms_of(&self, clause: u32) -> Vec<Atom> {
        self.clauses.lits(clause).iter().map(|&lit| self.cx.literals.atom(lit)).collect()
    }

    /// At the root: a shorter clause takes a learned one's standing, and leaves it to be forgotten.
    pub fn replace_clause(&mut self, clause: u32, atoms: &[Atom]) {
        let Quality { glue, activity } = self.clauses.quality(clause);
        self.clauses.set_quality(clause, Quality { glue: u32::MAX, activity: 0.0 });
        self.add_clause_of(atoms, Quality { glue: glue.min(atoms.len() as u32), activity }, None);
    }

    /// Drops the less useful half of the learned clauses. Only at the root, at a fixpoint.
    pub fn forget(&mut self) {
        let mut ranked = std::mem::take(&mut self.clauses.learned);
        ranked.sort_unstable_by_key(|&clause| self.clauses.quality(clause).rank());
        ranked.truncate(ranked.len() / 2);
        ranked.sort_unstable();

        let old = Clauses { arena: std::mem::take(&mut self.clauses.arena), ..Clauses::default() };
        let literals = &self.cx.literals;
        let mut used = vec![false; literals.pair_count()];
        for (index, watches) in self.clauses.watches.iter_mut().enumerate() {
            let is_open = literals.is_open(Lit(index as u32));
            watches.retain(|watch| {
                is_open
                    && !matches!(watch.waiter(), Waiter::Clause(_))
                    && !literals.is_true(watch.blocker)
            });
            used[index / 2] |= !watches.is_empty();
        }
        let (mut doomed, mut lits) = (ranked.into_iter().peekable(), Vec::new());
        let origins = std::mem::take(&mut self.origins.clauses);
        for clause in old.all() {
            let literals = &self.cx.literals;
            if doomed.next_if_eq(&clause).is_some()
                || old.lits(clause).iter().any(|&lit| literals.is_true(lit))
            {
                continue;
            }
            lits.clear();
            lits.extend(old.lits(clause).iter().filter(|&&lit| !literals.is_false(lit)));
            lits.iter().for_each(|lit: &Lit| used[lit.pair()] = true);
            self.store_clause(&lits, old.quality(clause), origins.get(&clause).copied());
        }
        for edge in &self.edges.all {
            used[edge.guard.pair()] = true;
        }
        self.clauses.survivors = self.clauses.learned.len();
        self.cx.work += old.arena.len() as u64;
        self.cx.literals.drop_unused_bounds(|lit| used[lit.pair()]);
    }
}
