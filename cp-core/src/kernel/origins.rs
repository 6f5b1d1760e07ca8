//! In teaching mode: which of the model's constraints made each change.

use rustc_hash::FxHashMap;

use super::context::Note;
use super::trail::{Position, Reason};
use super::{Atom, Kernel, Lit, Mode, VarId};
use crate::ConstraintId;

#[derive(Default)]
pub(super) struct Origins {
    /// By position on the trail.
    pub units: FxHashMap<u32, ConstraintId>,
    /// By the true literal and the atom that it implies.
    pub binaries: FxHashMap<(Lit, Atom), ConstraintId>,
    pub clauses: FxHashMap<u32, ConstraintId>,
    pub edges: FxHashMap<u32, ConstraintId>,
}

impl Kernel {
    /// Lets a trace speak of the atoms in place of the Boolean that stands for them all.
    pub fn name_conjunction(&mut self, all: VarId, atoms: &[Atom]) {
        if self.cx.mode == Mode::Teaching {
            self.helpers.conjunctions.insert(all, atoms.to_vec());
        }
    }

    /// The constraint behind the reason of the event at `at`, or of the failure if that is the
    /// trail's end. A constraint that states an atom outright has the reason `Decision`.
    pub fn origin(&self, reason: Reason, at: Position) -> Option<ConstraintId> {
        let origins = &self.origins;
        match reason {
            Reason::Decision => origins.units.get(&at.0).copied(),
            Reason::Implied(lit) => {
                let event = self.cx.trail.events.get(at.index());
                let effect = event.map_or(self.cx.failure.wanted, |event| event.atom());
                origins.binaries.get(&(lit, effect)).copied()
            }
            Reason::Clause(clause) => origins.clauses.get(&clause).copied(),
            Reason::Edge(edge) | Reason::EdgeBroken(edge) => {
                origins.edges.get(&(edge & !1)).copied()
            }
            Reason::Lazy { .. } | Reason::Stored { .. } => {
                self.slots[self.note(at)?.propagator as usize].origin
            }
            _ => None,
        }
    }

    /// The propagator and rule behind the event at `at`, or behind the failure if that is the
    /// trail's end.
    pub fn note(&self, at: Position) -> Option<&Note> {
        let notes = &self.cx.notes;
        notes.get(notes.partition_point(|note| note.at < at)).filter(|note| note.at == at)
    }
}
