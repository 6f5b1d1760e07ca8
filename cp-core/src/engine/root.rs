//! What can be done to an engine at its root: add, assume, and reduce the clause database.

use super::{Basis, Engine, Event, Fact, Monitor, Problem};
use crate::kernel::{Atom, Claim, Signed};

impl Engine {
    /// Returns to the root, and drops the assumptions.
    pub fn restart(&mut self, monitor: &mut Monitor) {
        if self.kernel.level() > 0 {
            monitor.effort.restarts += 1;
            self.backtrack(0);
            monitor.show(Event::Backtrack, &self.kernel);
        }
        self.assume([]);
    }

    /// Has these atoms decided before any other, until the next restart.
    pub fn assume(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        debug_assert_eq!(self.kernel.level(), 0);
        self.assumptions.clear();
        self.assumptions.extend(atoms);
        self.kernel.cx.set(self.next_assumption, 0);
        self.first_decision = None;
    }

    /// Has these atoms tried next, as far as they can hold.
    pub fn hint(&mut self, atoms: Vec<Atom>) {
        self.brancher.hint(atoms, &mut self.kernel.cx);
    }

    /// Breaks the ties of the default branching in a random order.
    pub fn shuffle(&mut self) {
        self.brancher.shuffle(&mut self.kernel.cx);
    }

    /// A failure at the root is remembered, and the next propagation reports it.
    pub fn add_fact(&mut self, fact: Fact, monitor: &mut Monitor) {
        if fact.basis != Basis::Learned {
            self.rely_on(fact);
        }
        if !self.kernel.cx.is_true(fact.atom) {
            monitor.show(Event::Fact, &self.kernel);
            _ = self.kernel.impose(fact.atom);
        }
    }

    /// Notes that what it is told from now on may rest on this fact.
    pub fn rely_on(&mut self, fact: Fact) {
        let Atom { signed, claim, value } = fact.atom;
        self.witness.excuse(&[fact.atom]);
        let is_like = |old: &&mut Fact| {
            claim == Claim::AtLeast && (old.atom.signed, old.atom.claim) == (signed, claim)
        };
        match self.premises.iter_mut().rev().find(is_like) {
            Some(old) if old.atom.value >= value => {}
            Some(old) => *old = fact,
            None if fact.atom == Atom::TRUE => {}
            None => self.premises.push(fact),
        }
    }

    /// Adds a clause that follows from the constraints and the premises. It may be deleted again.
    pub fn add_learned(&mut self, clause: &[Atom]) {
        self.witness.test(clause.iter().copied());
        self.kernel.add_lemma(clause);
    }

    /// Adds, for good, a clause that cuts off solutions which are no longer wanted.
    pub fn add_blocking(&mut self, clause: &[Atom]) {
        self.witness.excuse(clause);
        self.kernel.add_clause(clause, None);
    }

    /// Once the search has proved hard enough, it seeks only the first of each set of symmetric
    /// solutions. Every engine means the same one by that, so they can still share clauses.
    pub fn break_symmetries_if_due(&mut self, problem: &Problem, monitor: &Monitor) {
        if self.awaits_symmetry && self.conflicts >= self.params.symmetry_conflicts {
            self.awaits_symmetry = false;
            problem.break_symmetries(&mut self.kernel, monitor.stop);
        }
    }

    /// Adds a clause that it has shown to hold, and passes it on whatever its length.
    pub fn publish(&mut self, clause: &[Atom]) {
        match *clause {
            [atom] => _ = self.kernel.impose(atom), // This way makes no literal for it.
            _ => self.add_learned(clause),
        }
        if self.export_limits.is_some() && clause.iter().all(|&atom| self.is_shared(atom)) {
            self.exports.push(clause.into());
        }
    }

    /// The count of conflicts after which it should next reduce its clause database.
    pub fn next_reduction(&self) -> u64 {
        self.next_reduction
    }

    /// At the root's fixpoint. An engine whose clauses are of lasting use keeps ever more of them.
    pub fn reduce_if_due(&mut self, keeps_more: bool) {
        if self.conflicts >= self.next_reduction {
            self.kernel.reduce_clauses();
            self.reductions += u64::from(keeps_more);
            let Self { params, conflicts, reductions, .. } = self;
            let interval = params.reduce_interval + params.reduce_increment * *reductions;
            self.next_reduction = *conflicts + interval.max(1);
        }
    }

    /// What it has learned about the shared variables, as clauses that the constraints alone imply:
    /// each has the negations of the premises added. It need not be at the root.
    pub fn lessons(&self) -> Vec<Vec<Atom>> {
        let cx = &self.kernel.cx;
        let bounds = (0..2 * self.shared_vars as u32).map(Signed).filter_map(|side| {
            let (min, max) = cx.declared_bounds(side.var());
            let declared = side.orient(if side.is_negated() { max } else { min });
            (cx.root_lower(side) > declared)
                .then(|| vec![Atom::at_least(side, cx.root_lower(side))])
        });
        let clauses = self.kernel.learned_clauses().chain(bounds);
        let shared = clauses.filter(|clause| clause.iter().all(|&atom| self.is_shared(atom)));
        let unless = || self.premises.iter().map(|fact| !fact.atom);
        shared.map(|clause| clause.into_iter().chain(unless()).collect()).collect()
    }
}
