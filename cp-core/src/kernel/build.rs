//! Adding variables and constraints to a kernel. All of it happens at the root.

use super::clauses::{Quality, Waiter, Watch};
use super::propagator::Trigger;
use super::queue::{Channel, Waker};
use super::{Atom, Kernel, Lit, Mode, Propagator, Signed, Slot, Subscriptions, TrailedInt, VarId};
use crate::{ConstraintId, IntSet};

impl Kernel {
    pub fn add_var(&mut self, domain: &IntSet) -> VarId {
        self.cx.add_var(domain)
    }

    pub fn add_trailed(&mut self, value: u64) -> TrailedInt {
        self.cx.trailed.push(value);
        TrailedInt(self.cx.trailed.len() as u32 - 1)
    }

    /// Adds a clause for good.
    pub fn add_clause(&mut self, atoms: &[Atom], origin: Option<ConstraintId>) {
        self.add_clause_of(atoms, Quality::PERMANENT, origin);
    }

    /// Adds a clause that the constraints imply, and that may be deleted again.
    pub fn add_lemma(&mut self, atoms: &[Atom]) {
        self.add_clause_of(atoms, Quality { lbd: atoms.len() as u32, activity: 0.0 }, None);
    }

    fn add_clause_of(&mut self, atoms: &[Atom], quality: Quality, origin: Option<ConstraintId>) {
        if self.refuted || atoms.iter().any(|&atom| self.cx.is_true(atom)) {
            return;
        }
        let mut lits = std::mem::take(&mut self.cx.scratch);
        lits.extend(
            atoms.iter().map(|&atom| self.cx.literal(atom)).filter(|&lit| lit != Lit::FALSE),
        );
        lits.sort_unstable();
        lits.dedup();
        let origin = origin.filter(|_| self.cx.mode == Mode::Teaching);
        let unit =
            (lits.len() < 2).then(|| self.cx.literals.atom(*lits.first().unwrap_or(&Lit::FALSE)));
        if unit.is_none() && lits.windows(2).all(|pair| pair[0] != !pair[1]) {
            self.store_clause(&lits, quality, origin);
        }
        lits.clear();
        self.cx.scratch = lits;
        if let Some(atom) = unit {
            self.origins.units.extend(origin.map(|id| (self.cx.trail.end().0, id)));
            _ = self.impose(atom); // A failure at the root is remembered.
        }
    }

    /// Adds a clause of two or more open literals.
    pub(super) fn store_clause(
        &mut self,
        lits: &[Lit],
        quality: Quality,
        origin: Option<ConstraintId>,
    ) {
        if let [a, b] = *lits {
            self.clauses.add_binary(a, b);
            if let Some(id) = origin {
                for (cause, effect) in [(!a, b), (!b, a)] {
                    let key = (cause, self.cx.literals.atom(effect));
                    self.origins.binaries.entry(key).or_insert(id);
                }
            }
        } else {
            let clause = self.clauses.add_long(lits, quality);
            self.origins.clauses.extend(origin.map(|id| (clause, id)));
        }
    }

    /// Adds `guard → from + gap ≤ to`, for two different variables.
    pub fn add_edge(
        &mut self,
        from: Signed,
        gap: i64,
        to: Signed,
        guard: Atom,
        origin: Option<ConstraintId>,
    ) {
        let guard = self.cx.literal(guard);
        if guard == Lit::FALSE {
            return;
        }
        let first = self.edges.add(from, gap, to, guard, &mut self.cx);
        if guard != Lit::TRUE {
            self.clauses.watch(guard, Watch::new(Lit::FALSE, Waiter::Edge(first)));
        }
        if self.cx.mode == Mode::Teaching {
            self.origins.edges.extend(origin.map(|id| (first, id)));
        }
    }

    /// Adds a propagator that runs while the guard is true, and gives its number.
    pub fn add_propagator(
        &mut self,
        propagator: Box<dyn Propagator>,
        guard: Atom,
        origin: Option<ConstraintId>,
    ) -> u32 {
        let id = self.slots.len() as u32;
        let mut on = Subscriptions::default();
        propagator.subscribe(&mut on);
        self.cx.queue.add_propagator(propagator.priority());
        let (mut tags, mut scope) = (Vec::new(), Vec::new());
        for (trigger, tag) in on.triggers {
            let waker = Waker { propagator: id, tag: tag.unwrap_or(Waker::UNTAGGED) };
            tags.extend(tag);
            scope.push(self.subscribe(trigger, waker));
        }
        tags.sort_unstable();
        tags.dedup();
        for &tag in tags.iter().chain(&[Waker::UNTAGGED]) {
            self.subscribe(Trigger::Atom(guard), Waker { propagator: id, tag });
        }
        scope.dedup();
        let (is_idempotent, cost) = (propagator.is_idempotent(), scope.len() as u32 + 4);
        self.slots.push(Slot {
            propagator,
            guard,
            is_idempotent,
            cost,
            scope: scope.into(),
            origin,
        });
        self.tags.push(tags.into());
        self.wake_afresh(id);
        id
    }

    fn subscribe(&mut self, trigger: Trigger, waker: Waker) -> VarId {
        let cx = &mut self.cx;
        match trigger {
            Trigger::Min(view) | Trigger::Fix(view) | Trigger::Hole(view) if cx.is_fixed(view) => {}
            Trigger::Min(view) => cx.queue.subscribe(Channel::bound(view.signed), waker),
            Trigger::Fix(view) if cx.literals.flag(view.signed).is_some() => {
                cx.queue.subscribe(Channel::bound(view.signed), waker);
                cx.queue.subscribe(Channel::bound(-view.signed), waker);
            }
            Trigger::Fix(view) => cx.queue.subscribe(Channel::fix(view.var()), waker),
            Trigger::Hole(view) => cx.queue.subscribe(Channel::hole(view.var()), waker),
            Trigger::Atom(atom) => {
                let lit = cx.literal(atom);
                if cx.literals.is_open(lit) {
                    let waiter = Waiter::Propagator(self.clauses.wakers.len() as u32);
                    self.clauses.wakers.push(waker);
                    self.clauses.watch(lit, Watch::new(Lit::FALSE, waiter));
                }
            }
        }
        match trigger {
            Trigger::Min(view) | Trigger::Fix(view) | Trigger::Hole(view) => view.var(),
            Trigger::Atom(atom) => atom.var(),
        }
    }
}
