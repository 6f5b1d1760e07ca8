//! What a propagator works through: the domains to read, and the ways to prune them.

use std::ops::Deref;

use super::literals::Literals;
use super::propagator::{Because, Why};
use super::queue::Queue;
use super::trail::{Position, Reason, Trail};
use super::{Atom, Claim, Conflict, Domains, Halt, Propagation, Rule, View};
use crate::stop::Stop;

/// What is kept of the reasons that propagators give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Nothing.
    #[default]
    Plain,
    /// Enough to explain any change above the root.
    Learning,
    /// The root's changes too, and the rule and constraint behind each.
    Teaching,
}

/// A trailed integer: a number that a propagator keeps, and that backtracking restores.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TrailedInt(pub(super) u32);

/// The inference that could not be made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failure {
    /// The false atom that the reason implies.
    pub wanted: Atom,
    pub reason: Reason,
}

/// In teaching mode: the propagator and rule behind the event, or failure, at a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub at: Position,
    pub propagator: u32,
    pub rule: &'static Rule,
}

/// The clock is read once in this many units of work, which is about a tenth of a millisecond.
const WORK_BETWEEN_CHECKS: u64 = 20_000;
/// A trail this long comes from bounds that creep, and would soon fill the memory.
const LONGEST_TRAIL: usize = 4_000_000;

/// The atoms of reasons that were given at once. One run over a large constraint can list billions.
const MOST_STORED_ATOMS: usize = 16_000_000;

#[derive(Debug)]
pub(crate) struct Context {
    pub(super) domains: Domains,
    pub literals: Literals,
    pub trail: Trail,
    pub(super) queue: Queue,
    pub(super) mode: Mode,
    /// Whether changes made now need reasons, and whether they need events.
    pub(super) explains: bool,
    pub(super) records: bool,
    pub notes: Vec<Note>,
    pub failure: Failure,
    /// The running propagator, and its guard.
    pub(super) running: u32,
    pub(super) guard: Atom,
    pub(super) trailed: Vec<u64>,
    pub(super) old_trailed: Vec<(TrailedInt, u64)>,
    /// By `Signed`: the bound as it stands at the root.
    pub(super) root_lower: Vec<i64>,
    /// By variable: the value that it was last fixed to.
    pub last_values: Vec<i64>,
    /// Roughly, the memory accesses so far: a clock that reads the same in every run.
    pub work: u64,
    next_check: u64,
    pub stop: Stop,
    pub(super) halt: Option<Halt>,
    pub(super) scratch: Vec<super::Lit>,
}

impl Deref for Context {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        &self.domains
    }
}

impl Context {
    pub(super) fn new(mode: Mode, stop: Stop) -> Self {
        let mut cx = Self {
            domains: Domains::default(),
            literals: Literals::default(),
            trail: Trail::default(),
            queue: Queue::default(),
            mode,
            explains: false,
            records: false,
            notes: Vec::new(),
            failure: Failure { wanted: Atom::FALSE, reason: Reason::Decision },
            running: 0,
            guard: Atom::TRUE,
            trailed: Vec::new(),
            old_trailed: Vec::new(),
            root_lower: Vec::new(),
            last_values: Vec::new(),
            work: 0,
            next_check: 0,
            stop,
            halt: None,
            scratch: Vec::new(),
        };
        cx.refresh_mode();
        cx
    }

    /// A bound as it stands at the root.
    #[inline]
    pub fn root_lower(&self, signed: super::Signed) -> i64 {
        self.root_lower[signed.index()]
    }

    #[inline]
    pub fn remove_below(
        &mut self,
        view: View,
        min: i64,
        because: Because<impl Why>,
    ) -> Propagation {
        if min <= self.min(view) {
            return Ok(());
        }
        let reason = self.reason(because);
        self.raise(view.signed, view.at_least(min).value, reason)
    }

    #[inline]
    pub fn remove_above(
        &mut self,
        view: View,
        max: i64,
        because: Because<impl Why>,
    ) -> Propagation {
        self.remove_below(-view, max.saturating_neg(), because)
    }

    #[inline]
    pub fn remove(&mut self, view: View, value: i64, because: Because<impl Why>) -> Propagation {
        if !self.contains(view, value) {
            return Ok(());
        }
        let reason = self.reason(because);
        self.exclude(view.var(), view.signed.orient(value - view.offset), reason)
    }

    #[inline]
    pub fn fix(&mut self, view: View, value: i64, because: Because<impl Why>) -> Propagation {
        self.enforce(view.equals(value), because)
    }

    /// Makes any atom true.
    #[inline]
    pub fn enforce(&mut self, atom: Atom, because: Because<impl Why>) -> Propagation {
        if self.is_true(atom) {
            return Ok(());
        }
        let reason = self.reason(because);
        self.apply(atom, reason)
    }

    /// The constraint cannot hold. Use as `return Err(cx.fail(…))`.
    pub fn fail(&mut self, because: Because<impl Why>) -> Conflict {
        let reason = self.reason(because);
        self.conflict(Atom::FALSE, reason)
    }

    /// The tag of a change since the last run, perhaps more than once, and the propagator's own
    /// changes included. Its first run, and its first under a guard, sees every tag. Tags that a run
    /// leaves unread are dropped, unless it has woken itself.
    #[inline]
    pub fn next_change(&mut self) -> Option<usize> {
        self.queue.changes(self.running).pop().map(|tag| tag as usize)
    }

    /// Whether an inference made now may have to be explained.
    #[inline]
    pub fn keeps_reasons(&self) -> bool {
        self.explains
    }

    /// The constraint now holds whatever happens, so its propagator sleeps until a backtrack.
    #[inline]
    pub fn mark_entailed(&mut self) {
        self.queue.mark_entailed(self.running);
    }

    #[inline]
    pub fn get(&self, int: TrailedInt) -> u64 {
        self.trailed[int.0 as usize]
    }

    #[inline]
    pub fn set(&mut self, int: TrailedInt, value: u64) {
        let old = std::mem::replace(&mut self.trailed[int.0 as usize], value);
        if old != value && self.trail.level() > 0 {
            self.old_trailed.push((int, old));
        }
    }

    /// Counts steps beyond one pass over the subscriptions, and fails if it is time to stop.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Propagation {
        self.work += steps as u64;
        if self.work < self.next_check { Ok(()) } else { self.check_limits() }
    }

    #[cold]
    fn check_limits(&mut self) -> Propagation {
        self.next_check = self.work + WORK_BETWEEN_CHECKS;
        if self.stop.is_due() {
            self.halt = Some(Halt::Stopped);
        } else if self.explains && self.trail.events.len() > LONGEST_TRAIL + 4 * self.var_count() {
            self.halt = Some(Halt::TrailFull);
        }
        if self.halt.is_some() { Err(Conflict(())) } else { Ok(()) }
    }

    #[inline]
    fn reason(&mut self, Because { rule, why }: Because<impl Why>) -> Reason {
        if !self.explains {
            return Reason::Decision;
        }
        if self.mode == Mode::Teaching {
            self.notes.push(Note { at: self.trail.end(), propagator: self.running, rule });
        }
        if self.trail.stored.len() > MOST_STORED_ATOMS {
            // Propagation now ends in this halt whatever happens, so nobody asks for the reason.
            (self.halt, self.next_check) = (Some(Halt::TrailFull), 0);
            return Reason::Decision;
        }
        let start = self.trail.stored.len() as u32;
        if let Some(cue) = why.record(&self.domains, &mut self.trail.stored) {
            return Reason::Lazy { propagator: self.running, cue };
        }
        if self.guard != Atom::TRUE {
            self.trail.stored.push(self.guard);
        }
        Reason::Stored { start, end: self.trail.stored.len() as u32 }
    }

    #[inline]
    pub(super) fn apply(&mut self, atom: Atom, reason: Reason) -> Propagation {
        match atom.claim {
            Claim::AtLeast => self.raise(atom.signed, atom.value, reason),
            Claim::Equal => self.settle(atom.var(), atom.value, reason),
            Claim::Unequal => self.exclude(atom.var(), atom.value, reason),
        }
    }

    #[cold]
    pub(super) fn conflict(&mut self, wanted: Atom, reason: Reason) -> Conflict {
        self.failure = Failure { wanted, reason };
        Conflict(())
    }

    pub(super) fn refresh_mode(&mut self) {
        self.records = self.trail.level() > 0 || self.mode == Mode::Teaching;
        self.explains = self.records && self.mode != Mode::Plain;
    }
}
