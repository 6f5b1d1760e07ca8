//! Clause database reduction, by literal block distance (LBD; Audemard and Simon) and activity.
//! It also drops what the root has settled.

use super::clauses::{Clauses, Waiter};
use super::{Atom, Kernel, Lit};

/// Clauses that span this few levels outrank all others, whatever their activity.
const LASTING_LBD: u32 = 3;

impl Kernel {
    /// The learned clauses of three atoms or more.
    pub fn learned_clauses(&self) -> impl Iterator<Item = Vec<Atom>> {
        let atoms = |lits: &[Lit]| lits.iter().map(|&lit| self.cx.literals.atom(lit)).collect();
        self.clauses.learned.iter().map(move |&clause| atoms(self.clauses.lits(clause)))
    }

    /// Drops the less useful half of the learned clauses. Only at the root, at a fixpoint.
    pub fn reduce_clauses(&mut self) {
        let mut ranked = std::mem::take(&mut self.clauses.learned);
        ranked.sort_unstable_by_key(|&clause| {
            let quality = self.clauses.quality(clause);
            (quality.lbd <= LASTING_LBD, quality.activity.to_bits())
        });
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
        self.cx.work += old.arena.len() as u64;
        self.cx.literals.drop_unused_bounds(|lit| used[lit.pair()]);
    }
}
