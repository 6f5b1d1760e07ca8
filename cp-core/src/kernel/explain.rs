//! From a reason to the atoms that it stands for, and from an atom to the event behind it.

use super::trail::{Position, Reason};
use super::{Atom, Claim, Context, Kernel, Lit, Past};

/// The part of an event that something relied on. For a bound, `need` may be below the event's
/// value; for other events it is that value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cause {
    pub at: Position,
    pub need: i64,
}

impl Context {
    #[inline]
    pub(super) fn cause_of_literal(&self, lit: Lit) -> Cause {
        Cause { at: self.literals.cause(lit), need: self.literals.atom(lit).value }
    }

    /// Visits the events that make an atom true: one, or two for an equality with no literal.
    #[inline]
    pub fn causes_of(&self, atom: Atom, mut visit: impl FnMut(Cause)) {
        let mut bound =
            |signed, need| visit(Cause { at: self.trail.first_reaching(signed, need), need });
        let Atom { signed, claim, value } = atom;
        if claim == Claim::AtLeast {
            return bound(signed, value);
        }
        let (base, top) = self.declared_bounds(atom.var());
        if value < base || value > top {
            return;
        }
        match (self.literals.find_equality(atom.var(), value), claim) {
            (Some(lit), _) => visit(self.cause_of_literal(lit)),
            (None, Claim::Equal) => {
                bound(signed, value);
                bound(-signed, -value);
            }
            (None, _) if self.is_hole(atom.var(), value) => {} // Only the root makes bare holes.
            (None, _) if value < self.lower(signed) => bound(signed, value + 1),
            (None, _) => bound(-signed, 1 - value),
        }
    }

    /// The atom that a cause stands for.
    #[inline]
    pub fn atom_of(&self, cause: Cause) -> Atom {
        Atom { value: cause.need, ..self.trail[cause.at].atom() }
    }
}

impl Kernel {
    /// Adds atoms that were true before the event at `at` and that imply `goal`, which is the
    /// event's atom or a weaker bound that it first made true. A decision adds none.
    #[cfg(test)]
    pub fn explain_event(&self, at: Position, goal: Atom, because: &mut Vec<Atom>) {
        self.explain(self.cx.trail[at].reason, at, goal, because);
    }

    /// Adds atoms that are true now and cannot all hold, after a failed propagation.
    pub fn explain_failure(&self, because: &mut Vec<Atom>) {
        let wanted = self.least_wanted();
        self.explain(self.cx.failure.reason, self.cx.trail.end(), wanted, because);
        because.push(!wanted);
    }

    /// As much of the inference that failed as it takes to fail.
    pub fn least_wanted(&self) -> Atom {
        let (mut wanted, reason) = (self.cx.failure.wanted, self.cx.failure.reason);
        if wanted.claim == Claim::AtLeast && matches!(reason, Reason::Lazy { .. } | Reason::Edge(_))
        {
            wanted.value = self.cx.upper(wanted.signed) + 1; // Any more would be wasted.
        }
        wanted
    }

    #[inline]
    fn explain(&self, reason: Reason, at: Position, goal: Atom, because: &mut Vec<Atom>) {
        self.explain_from(&self.cx.root_lower, reason, at, goal, because);
    }

    /// Takes no bounds for granted but `roots`, which are by `Signed` and once held at the root.
    pub fn explain_from(
        &self,
        roots: &[i64],
        reason: Reason,
        at: Position,
        goal: Atom,
        because: &mut Vec<Atom>,
    ) {
        let (cx, literals) = (&self.cx, &self.cx.literals);
        match reason {
            Reason::Decision => {}
            Reason::Implied(lit) | Reason::Settled(lit) => because.push(literals.atom(lit)),
            Reason::Clause(clause) => {
                because
                    .extend(self.clauses.lits(clause)[1..].iter().map(|&lit| literals.atom(!lit)));
            }
            Reason::Edge(id) => {
                let edge = &self.edges.all[id as usize];
                because.extend([edge.needed(goal.value), literals.atom(edge.guard)]);
            }
            Reason::EdgeBroken(id) => {
                because.extend(self.edges.all[id as usize].obstacles(&Past {
                    cx,
                    at,
                    goal,
                    roots,
                }));
            }
            Reason::Lazy { propagator, cue } => {
                let slot = &self.slots[propagator as usize];
                slot.propagator.explain(cue, &Past { cx, at, goal, roots }, because);
                because.push(slot.guard);
            }
            Reason::Stored { start, end } => {
                because.extend_from_slice(&cx.trail.stored[start as usize..end as usize]);
            }
            Reason::Gap => {
                let old = cx.trail[at].old;
                because.push(Atom::at_least(goal.signed, old));
                literals.equalities_in(goal.signed, old, goal.value, |lit| {
                    because.push(literals.atom(!lit));
                });
            }
            Reason::Passed(signed) => {
                because.push(Atom::at_least(signed, signed.orient(goal.value) + 1));
            }
            Reason::BoundsMet => because.extend(
                [goal.signed, -goal.signed]
                    .map(|side| Atom::at_least(side, side.orient(goal.value))),
            ),
        }
    }

    /// Adds the causes of a cause, leaving out those at the root. `atoms` is scratch space.
    #[inline]
    pub(super) fn antecedents(&self, of: Cause, atoms: &mut Vec<Atom>, causes: &mut Vec<Cause>) {
        let cx = &self.cx;
        match cx.trail[of.at].reason {
            // Literals know their events, so clauses need not go through atoms.
            Reason::Clause(clause) => {
                let lits = self.clauses.lits(clause)[1..].iter();
                let all = lits.map(|&lit| cx.cause_of_literal(!lit));
                causes.extend(all.filter(|cause| self.is_above_root(cause.at)));
            }
            reason => {
                atoms.clear();
                self.explain(reason, of.at, cx.atom_of(of), atoms);
                self.locate(atoms, causes);
            }
        }
    }

    /// Adds the causes of true atoms, leaving out those at the root.
    #[inline]
    pub(super) fn locate(&self, atoms: &[Atom], causes: &mut Vec<Cause>) {
        for &atom in atoms {
            debug_assert!(self.cx.is_true(atom), "{atom:?} is given as a reason, and is not true");
            self.cx.causes_of(atom, |cause| {
                if self.is_above_root(cause.at) {
                    causes.push(cause);
                }
            });
        }
    }

    /// In a subproblem, its root level counts as the root.
    #[inline]
    pub(super) fn is_above_root(&self, at: Position) -> bool {
        self.cx.trail.marks.get(self.root_level()).is_some_and(|first| at.index() >= first.events)
    }
}
