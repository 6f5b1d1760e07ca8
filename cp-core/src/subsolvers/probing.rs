//! Failed-literal probing: try a literal both ways at the root, and keep whatever follows from either.

use super::Link;
use crate::engine::{Engine, Running};
use crate::kernel::trail::{Change, Position};
use crate::kernel::{Atom, Lit};

#[derive(Default)]
pub(super) struct Probing {
    /// The next pair of literals to try.
    next: usize,
    spent: u64,
    /// Rounds over all literals that are complete.
    rounds: u32,
    consequences: Vec<Atom>,
}

impl Probing {
    /// The engine is at the root's fixpoint, before and after.
    pub fn run(&mut self, engine: &mut Engine, link: &mut Link) -> Running {
        let start = engine.work();
        // Each round finds less than the one before, and gets a smaller share of the work.
        let allowance =
            ((start as f64 * engine.params.probing_share) as u64) >> (2 * self.rounds).min(5);
        let work = allowance.saturating_sub(self.spent);
        if work < engine.params.probing_min_work {
            return Ok(());
        }
        if self.spent == 0 && link.account.id != 0 {
            // The others begin elsewhere, and share what they find.
            self.next = engine.rng.below(engine.kernel.cx.literals.pair_count());
        }
        let phases = engine.kernel.cx.literals.phases().to_vec();
        while engine.work() < start + work {
            let literals = &engine.kernel.cx.literals;
            let open = (self.next..literals.pair_count()).map(Lit::of_pair);
            let Some(lit) = open.into_iter().find(|&lit| literals.is_open(lit)) else {
                (self.next, self.rounds) = (0, self.rounds + 1);
                break;
            };
            self.next = lit.pair() + 1;
            self.try_both_ways(literals.atom(lit), engine, link)?;
        }
        engine.kernel.cx.literals.restore_phases(&phases);
        self.spent += engine.work() - start;
        Ok(())
    }

    fn try_both_ways(&mut self, atom: Atom, engine: &mut Engine, link: &mut Link) -> Running {
        self.consequences.clear();
        for side in [atom, !atom] {
            engine.kernel.decide(side);
            if !engine.propagate(link.monitor)? {
                engine.learn(link.monitor);
                return link.restart(engine);
            }
            let cx = &engine.kernel.cx;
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
            engine.backtrack(0);
        }
        if self.consequences.is_empty() {
            return Ok(());
        }
        self.consequences.iter().for_each(|&atom| engine.publish(&[atom]));
        link.restart(engine)
    }
}
