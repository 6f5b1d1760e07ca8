//! How a domain changes, and changes back, with its literals and the trail kept in step.

use super::queue::Channel;
use super::trail::{Change, Event, Mark, Position, Reason};
use super::{Atom, Claim, Context, Lit, Mode, Propagation, Signed, VarId, View};
use crate::IntSet;

impl Context {
    pub(super) fn add_var(&mut self, domain: &IntSet) -> VarId {
        let var = self.domains.add(domain);
        let (min, max) = self.declared_bounds(var);
        self.literals.add_var(var, min, max);
        self.queue.add_var();
        self.trail.latest.extend([Position::ROOT; 2]);
        self.root_lower.extend([min, -max]);
        self.last_values.push(min);
        var
    }

    /// The literal of an atom. Above the root the atom must be open.
    pub fn literal(&mut self, atom: Atom) -> Lit {
        if self.is_true(atom) {
            return Lit::TRUE;
        }
        if self.is_false(atom) {
            return Lit::FALSE;
        }
        match atom.claim {
            Claim::AtLeast => self.literals.bound(atom.signed, atom.value, None),
            Claim::Equal => self.equality(atom.var(), atom.value),
            Claim::Unequal => !self.equality(atom.var(), atom.value),
        }
    }

    #[inline]
    fn equality(&mut self, var: VarId, value: i64) -> Lit {
        if let Some(flag) = self.literals.flag(var.plus()) {
            return if value == self.declared_bounds(var).1 { flag } else { !flag };
        }
        self.literals.find_equality(var, value).unwrap_or_else(|| {
            self.literals.make_equality(var, value, self.domains.declared_bounds(var))
        })
    }

    /// The literal of an open equality: made if reasons are kept, since they will need it.
    #[inline]
    fn equality_if_needed(&mut self, var: VarId, value: i64) -> Option<Lit> {
        if self.mode != Mode::Plain {
            Some(self.equality(var, value))
        } else {
            self.literals.find_equality(var, value)
        }
    }

    /// Makes an open literal true, which cannot fail.
    #[inline]
    pub(super) fn assign(&mut self, lit: Lit, reason: Reason) {
        let outcome = self.apply(self.literals.atom(lit), reason);
        debug_assert!(outcome.is_ok(), "an open literal has a value left to take");
    }

    /// `signed ≥ value`, which must not hold yet.
    pub(super) fn raise(&mut self, signed: Signed, value: i64, reason: Reason) -> Propagation {
        let (old, upper) = (self.lower(signed), self.upper(signed));
        if value > upper {
            return Err(self.conflict(Atom::at_least(signed, value), reason));
        }
        if let Some(flag) = self.literals.flag(signed) {
            self.raise_flag(signed, flag, reason);
            return Ok(());
        }
        self.move_bound(signed, value, reason);
        let new = self.skip_holes(signed, value);
        if new > value {
            self.move_bound(signed, new, Reason::Gap);
        }
        let var = signed.var();
        if self.literals.has_equalities(var) {
            self.falsify_equalities(signed, old, new, Reason::Passed(signed));
            if new == upper
                && let Some(lit) = self.equality_if_needed(var, signed.orient(new))
            {
                self.record(Change::Fixed, var, signed.orient(new), lit, Reason::BoundsMet);
            }
        }
        self.queue.notify_bound(signed);
        if new == upper {
            self.notify_fixed(var);
        }
        Ok(())
    }

    /// `var ≠ value`, which must not hold yet.
    pub(super) fn exclude(&mut self, var: VarId, value: i64, reason: Reason) -> Propagation {
        let (min, max) = (self.lower(var.plus()), self.upper(var.plus()));
        if min == max {
            return Err(self.conflict(View::from(var).differs_from(value), reason));
        }
        let side = if value == min { var.plus() } else { -var.plus() };
        if let Some(flag) = self.literals.flag(side) {
            self.raise_flag(side, flag, reason);
            return Ok(());
        }
        let lit = self.equality_if_needed(var, value).map_or(Lit::NONE, |lit| !lit);
        if value == min || value == max {
            if lit != Lit::NONE {
                self.record(Change::Outside, var, value, lit, reason);
            }
            return self.raise(side, side.orient(value) + 1, Reason::Gap);
        }
        self.domains.toggle_hole(var, value);
        self.record(Change::Hole, var, value, lit, reason);
        self.queue.notify(Channel::hole(var));
        Ok(())
    }

    /// `var = value`, which must not hold yet.
    pub(super) fn settle(&mut self, var: VarId, value: i64, reason: Reason) -> Propagation {
        if !self.contains(var.into(), value) {
            return Err(self.conflict(View::from(var).equals(value), reason));
        }
        let side = if value == self.upper(var.plus()) { var.plus() } else { -var.plus() };
        if let Some(flag) = self.literals.flag(side) {
            self.raise_flag(side, flag, reason);
            return Ok(());
        }
        let lit = self.equality_if_needed(var, value);
        if let Some(lit) = lit {
            self.record(Change::Fixed, var, value, lit, reason);
        }
        let reason = lit.map_or(reason, Reason::Settled);
        for side in [var.plus(), -var.plus()] {
            let (old, new) = (self.lower(side), side.orient(value));
            if new > old {
                self.move_bound(side, new, reason);
                self.falsify_equalities(side, old, new, reason);
                self.queue.notify_bound(side);
            }
        }
        self.notify_fixed(var);
        Ok(())
    }

    #[inline]
    fn raise_flag(&mut self, signed: Signed, flag: Lit, reason: Reason) {
        let value = self.upper(signed);
        let at = self.record_bound(signed, value, flag, reason);
        self.literals.set(flag, at);
        self.last_values[signed.var().index()] = signed.orient(value);
        self.queue.notify_bound(signed); // Those who wait for it to be fixed wait on its bounds.
    }

    #[inline(always)]
    fn move_bound(&mut self, signed: Signed, value: i64, reason: Reason) {
        let at = self.record_bound(signed, value, Lit::NONE, reason);
        self.literals.climb(signed, value, at);
    }

    #[inline]
    fn notify_fixed(&mut self, var: VarId) {
        self.last_values[var.index()] = self.lower(var.plus());
        self.queue.notify(Channel::fix(var));
    }

    #[inline]
    fn falsify_equalities(&mut self, signed: Signed, from: i64, to: i64, reason: Reason) {
        if !self.literals.has_equalities(signed.var()) {
            return;
        }
        let mut passed = std::mem::take(&mut self.scratch);
        self.literals.equalities_in(signed, from, to, |lit| {
            if !self.literals.is_false(lit) {
                passed.push(lit);
            }
        });
        for lit in passed.drain(..) {
            self.record(Change::Outside, signed.var(), self.literals.atom(lit).value, !lit, reason);
        }
        self.scratch = passed;
    }

    #[inline(always)]
    fn record_bound(&mut self, signed: Signed, value: i64, lit: Lit, reason: Reason) -> Position {
        let old = self.lower(signed);
        self.domains.set_lower(signed, value);
        self.work += 4;
        if self.trail.level() == 0 {
            self.root_lower[signed.index()] = value;
            if !self.records {
                return Position::ROOT;
            }
        }
        let (previous, level) = (self.trail.latest[signed.index()], self.trail.level() as u32);
        if !self.explains && self.trail[previous].level == level {
            return previous; // One record a level is enough to undo it.
        }
        let at = self.trail.end();
        self.trail.latest[signed.index()] = at;
        let change = Change::Bound;
        self.trail.events.push(Event { change, signed, value, old, previous, lit, level, reason });
        at
    }

    #[inline]
    fn record(&mut self, change: Change, var: VarId, value: i64, lit: Lit, reason: Reason) {
        let mut at = Position::ROOT;
        self.work += 2;
        if self.records {
            let (signed, level) = (var.plus(), self.trail.level() as u32);
            let event =
                Event { change, signed, value, old: value, previous: at, lit, level, reason };
            at = self.trail.end();
            self.trail.events.push(event);
        }
        if lit != Lit::NONE {
            self.literals.set(lit, at);
        }
    }

    /// The level at which a literal that is not open was settled.
    #[inline]
    pub fn level_of(&self, lit: Lit) -> usize {
        self.trail[self.literals.cause(lit)].level as usize
    }

    /// The level at which a variable's bounds last moved.
    #[inline]
    pub fn level_of_bounds(&self, var: VarId) -> usize {
        let [min, max] = [var.plus(), -var.plus()].map(|side| self.trail.latest[side.index()]);
        self.trail[min.max(max)].level as usize
    }

    pub(super) fn open_level(&mut self) {
        self.trail.marks.push(Mark {
            events: self.trail.events.len(),
            stored: self.trail.stored.len(),
            trailed: self.old_trailed.len(),
            entailed: self.queue.entailed.len(),
        });
        self.refresh_mode();
    }

    /// Undoes every level above `level`.
    pub(super) fn backtrack(&mut self, level: usize) {
        let Some(&mark) = self.trail.marks.get(level) else { return };
        for event in self.trail.events.drain(mark.events..).rev() {
            if event.lit != Lit::NONE {
                self.literals.unset(event.lit);
            }
            match event.change {
                Change::Bound => {
                    self.domains.set_lower(event.signed, event.old);
                    self.trail.latest[event.signed.index()] = event.previous;
                    if event.lit == Lit::NONE {
                        self.literals.descend(event.signed, event.old);
                    }
                }
                Change::Hole => self.domains.toggle_hole(event.signed.var(), event.value),
                Change::Outside | Change::Fixed => {}
            }
        }
        for (int, old) in self.old_trailed.drain(mark.trailed..).rev() {
            self.trailed[int.0 as usize] = old;
        }
        self.notes.truncate(self.notes.partition_point(|note| note.at.index() < mark.events));
        self.trail.stored.truncate(mark.stored);
        self.trail.marks.truncate(level);
        self.queue.reset(mark.entailed);
        self.literals.forget_fresh();
        self.refresh_mode();
    }
}
