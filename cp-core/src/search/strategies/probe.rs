//! Probing: try a literal both ways at the root, and keep whatever follows from either.

use crate::kernel::trail::{Change, Position};
use crate::kernel::{Atom, Lit};
use crate::search::board::Board;
use crate::search::learning::Searcher;
use crate::search::{Running, paced};

#[derive(Default)]
pub(super) struct Probe {
    /// The next pair of literals to try.
    next: usize,
    spent: u64,
    /// Rounds over all literals that are complete.
    rounds: u32,
    consequences: Vec<Atom>,
}

impl Probe {
    /// The searcher is at the root's fixpoint, before and after.
    pub fn run(&mut self, searcher: &mut Searcher, board: &Board) -> Running {
        let start = searcher.kernel.cx.work;
        // Each round finds less than the one before, and gets a smaller share of the work.
        let allowance = (start / 10) >> (2 * self.rounds).min(5);
        let work = allowance.saturating_sub(self.spent);
        if work < paced(200_000) {
            return Ok(());
        }
        let phases = searcher.kernel.cx.literals.phases().to_vec();
        while searcher.kernel.cx.work < start + work {
            let literals = &searcher.kernel.cx.literals;
            let open = (self.next..literals.pair_count()).map(Lit::of_pair);
            let Some(lit) = open.into_iter().find(|&lit| literals.is_open(lit)) else {
                (self.next, self.rounds) = (0, self.rounds + 1);
                break;
            };
            self.next = lit.pair() + 1;
            self.try_both_ways(literals.atom(lit), searcher, board)?;
        }
        searcher.kernel.cx.literals.restore_phases(&phases);
        self.spent += searcher.kernel.cx.work - start;
        Ok(())
    }

    fn try_both_ways(&mut self, atom: Atom, searcher: &mut Searcher, board: &Board) -> Running {
        self.consequences.clear();
        for side in [atom, !atom] {
            searcher.kernel.decide(side);
            if !searcher.propagate(board)? {
                searcher.learn(board);
                return searcher.restart(board, None);
            }
            let cx = &searcher.kernel.cx;
            if side == atom {
                let events = (cx.trail.start_of(1).0..cx.trail.end().0).map(Position);
                let changes = events.map(|at| &cx.trail[at]);
                let changes = changes.filter(|e| matches!(e.change, Change::Bound | Change::Hole));
                self.consequences.extend(changes.map(|event| event.atom()));
            } else {
                self.consequences.retain_mut(|atom| {
                    if atom.claim == crate::kernel::Claim::AtLeast {
                        atom.value = atom.value.min(cx.lower(atom.signed));
                        return atom.value > cx.root_lower(atom.signed);
                    }
                    cx.is_true(*atom)
                });
            }
            searcher.backtrack(0);
        }
        if self.consequences.is_empty() {
            return Ok(());
        }
        self.consequences.iter().for_each(|&atom| searcher.publish_fact(atom));
        searcher.restart(board, None)
    }
}
