//! Domains, the trail, clauses and the propagation loop.
//!
//! A [`Kernel`] is one thread's state for one model. A search drives it with four verbs:
//! `decide`, `propagate`, `backtrack` and, when learning, the analysis of a conflict.

mod analysis;
mod build;
mod changes;
mod clauses;
mod context;
mod creep;
mod domains;
mod edges;
mod explain;
mod helpers;
mod literals;
mod minimize;
mod origins;
mod past;
mod propagator;
mod queue;
mod reduce;
mod subproblem;
pub(crate) mod trail;

pub(crate) use analysis::Analysis;
pub(crate) use context::{Context, Mode, TrailedInt};
pub(crate) use domains::Domains;
pub(crate) use literals::Lit;
pub(crate) use past::Past;
pub(crate) use propagator::{Conflict, Priority, Propagation, Propagator, Rule, Subscriptions};

use crate::ConstraintId;
pub(crate) use crate::flat::{Atom, Claim, Signed, VarId, View};
use crate::stop::Stop;
use clauses::Clauses;
use edges::Edges;
use origins::Origins;
use queue::{Order, Waker};
use subproblem::Subproblem;
use trail::Reason;

/// Why propagation did not reach a fixpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Conflict,
    /// The deadline or an interrupt came.
    Stopped,
    /// Bounds creep so slowly that their reasons would fill the memory.
    TrailFull,
}

struct Slot {
    propagator: Box<dyn Propagator>,
    guard: Atom,
    is_idempotent: bool,
    /// The work of one run.
    cost: u32,
    scope: Box<[VarId]>,
    origin: Option<ConstraintId>,
}

pub(crate) struct Kernel {
    pub cx: Context,
    /// Whether the search will learn clauses, which changes what is worth posting.
    pub learns: bool,
    /// The search fixes this many variables, the first, before it takes a node for a solution.
    pub branched_vars: usize,
    pub helpers: helpers::Helpers,
    clauses: Clauses,
    edges: Edges,
    slots: Vec<Slot>,
    /// By propagator: every tag that it subscribed with.
    tags: Vec<Box<[u32]>>,
    origins: Origins,
    subproblem: Option<Subproblem>,
    /// Propagators whose work was put off because bounds crept, each with the level.
    put_off: Vec<(usize, u32)>,
    /// The root has failed: there is no solution.
    refuted: bool,
    /// The propagator that the last conflict came from, if it came from one.
    culprit: Option<u32>,
    pub propagations: u64,
}

/// Edges may move this many bounds in one fixpoint before a cycle is suspected.
const MOVES_BEFORE_CYCLE_CHECK: usize = 1024;

impl Kernel {
    pub fn new(mode: Mode, stop: Stop) -> Self {
        Self {
            cx: Context::new(mode, stop),
            learns: mode == Mode::Learning,
            subproblem: None,
            helpers: helpers::Helpers::default(),
            clauses: Clauses::default(),
            edges: Edges::default(),
            slots: Vec::new(),
            tags: Vec::new(),
            origins: Origins::default(),
            put_off: Vec::new(),
            branched_vars: usize::MAX,
            refuted: false,
            culprit: None,
            propagations: 0,
        }
    }

    #[inline]
    pub fn level(&self) -> usize {
        self.cx.trail.level()
    }

    /// Its variables, literals, propagators and edges, which is about its bytes over 150.
    pub fn size(&self) -> u64 {
        let parts = 2 * self.cx.var_count() + self.cx.literals.pair_count() + 2 * self.slots.len();
        (parts + self.edges.all.len() / 2 + self.clauses.arena.len() / 20) as u64
    }

    /// Only at the root.
    #[cfg(test)]
    pub fn set_mode(&mut self, mode: Mode) {
        self.cx.mode = mode;
        self.cx.refresh_mode();
    }

    /// Opens a level in which the atom holds. It must not be false, and the last propagation must
    /// have reached its fixpoint.
    #[inline]
    pub fn decide(&mut self, atom: Atom) {
        self.cx.open_level();
        let outcome = self.impose(atom);
        debug_assert!(outcome.is_ok(), "a decision is never false: {atom:?}");
    }

    /// Makes an atom true at the current level, with no reason.
    #[inline]
    pub fn impose(&mut self, atom: Atom) -> Result<(), Halt> {
        if self.refuted {
            return Err(Halt::Conflict);
        }
        if self.cx.is_true(atom) {
            return Ok(());
        }
        self.culprit = None;
        self.cx.apply(atom, Reason::Decision).map_err(|_| self.halted())
    }

    /// Undoes every level above `level`.
    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        self.cx.backtrack(level);
    }

    /// Runs everything that has work to do until nothing has: clauses first, as the cheapest, then
    /// edges, then propagators by priority.
    pub fn propagate(&mut self) -> Result<(), Halt> {
        self.culprit = None;
        if self.refuted {
            return Err(Halt::Conflict);
        }
        self.fixpoint().map_err(|_| self.halted())
    }

    fn fixpoint(&mut self) -> Propagation {
        if !self.put_off.is_empty() {
            self.wake_put_off();
        }
        if self.run_stretch(Order::CheapestFirst)? { Ok(()) } else { self.finish_long_fixpoint() }
    }

    /// Gives `false` if the fixpoint is still to come after a whole stretch of propagators.
    #[inline(always)]
    fn run_stretch(&mut self, order: Order) -> Result<bool, Conflict> {
        let last_run = self.propagations + self.stretch() as u64;
        let (mut moves, mut next_cycle_check) = (0, MOVES_BEFORE_CYCLE_CHECK);
        loop {
            while let Some(lit) = self.cx.literals.next_fresh() {
                self.clauses
                    .propagate(lit, &mut self.cx, |edge, cx| self.edges.activate(edge, cx))?;
            }
            if let Some(signed) = self.cx.queue.next_raised() {
                moves += 1;
                if moves == next_cycle_check {
                    next_cycle_check += next_cycle_check / 4 + 1;
                    self.edges.refute_cycle(signed, &mut self.cx)?;
                }
                self.edges.propagate(signed, &mut self.cx)?;
            } else if self.propagations == last_run {
                return Ok(false);
            } else if let Some(propagator) = self.cx.queue.next_propagator(order) {
                self.run(propagator)?;
            } else {
                return self.cx.spend(4).map(|()| true);
            }
        }
    }

    #[inline]
    fn run(&mut self, id: u32) -> Propagation {
        let (slot, cx) = (&mut self.slots[id as usize], &mut self.cx);
        let has_tags = !self.tags[id as usize].is_empty();
        if cx.queue.is_entailed(id) || !cx.is_true(slot.guard) {
            cx.queue.release(id);
            cx.queue.changes(id).clear();
            return Ok(());
        }
        if !slot.is_idempotent {
            cx.queue.release(id);
        }
        (cx.running, cx.guard) = (id, slot.guard);
        self.propagations += 1;
        let outcome = slot.propagator.propagate(cx).and_then(|()| cx.spend(slot.cost as usize));
        if slot.is_idempotent {
            cx.queue.release(id);
        }
        if has_tags && (outcome.is_err() || !cx.queue.is_queued(id)) {
            cx.queue.changes(id).clear();
        }
        if outcome.is_err() {
            self.culprit = Some(id);
        }
        outcome
    }

    #[cold]
    fn halted(&mut self) -> Halt {
        let halt = self.cx.halt.take().unwrap_or(Halt::Conflict);
        if self.level() == 0 {
            self.refuted |= halt == Halt::Conflict;
            if let Some(interrupted) = self.culprit {
                self.wake_afresh(interrupted); // No backtrack will undo its half-done work.
            }
        }
        halt
    }

    #[cfg(test)]
    pub fn wake_all(&mut self) {
        (0..self.slots.len() as u32).for_each(|propagator| self.wake_afresh(propagator));
    }

    /// Has a propagator run again, as if everything had changed.
    pub fn wake_afresh(&mut self, propagator: u32) {
        for &tag in self.tags[propagator as usize].iter().chain(&[Waker::UNTAGGED]) {
            self.cx.queue.wake(Waker { propagator, tag });
        }
    }

    /// Visits the variables of the constraint that caused the last conflict.
    pub fn blame(&self, mut visit: impl FnMut(VarId)) {
        if let Some(propagator) = self.culprit {
            return self.slots[propagator as usize].scope.iter().copied().for_each(visit);
        }
        visit(self.cx.failure.wanted.var());
        let var_of = |&lit: &Lit| self.cx.literals.atom(lit).var();
        match self.cx.failure.reason {
            Reason::Implied(lit) => visit(var_of(&lit)),
            Reason::Clause(clause) => {
                self.clauses.lits(clause)[1..].iter().map(var_of).for_each(visit)
            }
            Reason::Edge(edge) => visit(self.edges.all[edge as usize].from.var()),
            _ => {}
        }
    }
}
