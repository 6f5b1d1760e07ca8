//! Clauses: an arena, two watched literals each (as in Chaff), and unit propagation.

use super::queue::Waker;
use super::trail::Reason;
use super::{Context, Lit, Propagation};

/// In the arena a clause is its length, its [`Quality`] (two words), where the last search for a
/// watch ended, and its literals.
const HEADER: usize = 4;

/// What decides whether a clause is worth keeping.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quality {
    /// The levels that it spanned, at best; 0 for a clause that must be kept.
    pub lbd: u32,
    pub activity: f32,
}

impl Quality {
    pub const PERMANENT: Self = Self { lbd: 0, activity: 0.0 };
}

/// What waits for a literal to become true. Edges and propagators wait here too, which spares
/// each literal a second list.
#[derive(Clone, Copy, Debug)]
pub(super) enum Waiter {
    /// The clause is just the blocker and the literal's negation.
    Binary,
    Clause(u32),
    Edge(u32),
    Propagator(u32),
}

/// A [`Waiter`] in 32 bits, and a literal whose truth means that there is nothing to do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    pub blocker: Lit,
    packed: u32,
}

impl Watch {
    #[inline]
    pub fn new(blocker: Lit, waiter: Waiter) -> Self {
        let packed = match waiter {
            Waiter::Clause(at) => at << 2,
            Waiter::Binary => 1,
            Waiter::Edge(edge) => edge << 2 | 2,
            Waiter::Propagator(waker) => waker << 2 | 3,
        };
        Self { blocker, packed }
    }

    #[inline]
    pub fn waiter(self) -> Waiter {
        match self.packed & 3 {
            0 => Waiter::Clause(self.packed >> 2),
            1 => Waiter::Binary,
            2 => Waiter::Edge(self.packed >> 2),
            _ => Waiter::Propagator(self.packed >> 2),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Clauses {
    pub arena: Vec<Lit>,
    /// By literal: who to tell when it becomes true.
    pub watches: Vec<Vec<Watch>>,
    pub wakers: Vec<Waker>,
    /// The clauses that may be deleted.
    pub learned: Vec<u32>,
}

enum Visit {
    Keep(Lit),
    Moved,
    Unit(Lit),
}

impl Clauses {
    #[inline]
    pub fn lits(&self, clause: u32) -> &[Lit] {
        let at = clause as usize;
        &self.arena[at + HEADER..][..self.arena[at].index()]
    }

    /// Every clause in the arena.
    pub fn all(&self) -> impl Iterator<Item = u32> + '_ {
        let next = |&clause: &u32| Some(clause + (HEADER + self.lits(clause).len()) as u32);
        let within = |&clause: &u32| (clause as usize) < self.arena.len();
        std::iter::successors(Some(0).filter(within), move |clause| next(clause).filter(within))
    }

    #[inline]
    pub fn quality(&self, clause: u32) -> Quality {
        let at = clause as usize;
        Quality { lbd: self.arena[at + 1].0, activity: f32::from_bits(self.arena[at + 2].0) }
    }

    #[inline]
    pub fn set_quality(&mut self, clause: u32, quality: Quality) {
        let at = clause as usize;
        (self.arena[at + 1], self.arena[at + 2]) =
            (Lit(quality.lbd), Lit(quality.activity.to_bits()));
    }

    #[inline]
    pub fn watch(&mut self, lit: Lit, watch: Watch) {
        if self.watches.len() <= lit.index() {
            self.watches.resize_with((lit.pair() + 1) * 2, Vec::new);
        }
        self.watches[lit.index()].push(watch);
    }

    pub fn add_binary(&mut self, a: Lit, b: Lit) {
        self.watch(!a, Watch::new(b, Waiter::Binary));
        self.watch(!b, Watch::new(a, Waiter::Binary));
    }

    /// Adds a clause that watches its first two literals.
    pub fn add_long(&mut self, lits: &[Lit], quality: Quality) -> u32 {
        let clause = self.arena.len() as u32;
        assert!(clause < 1 << 30, "the clauses pass 4 GiB");
        self.arena.extend([Lit(lits.len() as u32), Lit(0), Lit(0), Lit(2)]);
        self.arena.extend_from_slice(lits);
        self.set_quality(clause, quality);
        self.watch(!lits[0], Watch::new(lits[1], Waiter::Clause(clause)));
        self.watch(!lits[1], Watch::new(lits[0], Waiter::Clause(clause)));
        if quality.lbd > 0 {
            self.learned.push(clause);
        }
        clause
    }

    /// Tells everything that waits for `lit` that it is true.
    #[inline]
    pub fn propagate(
        &mut self,
        lit: Lit,
        cx: &mut Context,
        mut on_edge: impl FnMut(u32, &mut Context) -> Propagation,
    ) -> Propagation {
        let Some(list) = self.watches.get_mut(lit.index()).filter(|list| !list.is_empty()) else {
            return Ok(());
        };
        let mut list = std::mem::take(list);
        cx.work += list.len() as u64;
        let (mut read, mut kept, mut outcome) = (0, 0, Ok(()));
        while read < list.len() {
            let mut watch = list[read];
            read += 1;
            if !cx.literals.is_true(watch.blocker) {
                outcome = match watch.waiter() {
                    Waiter::Clause(clause) => match self.visit(clause, !lit, cx) {
                        Visit::Moved => continue,
                        Visit::Keep(blocker) => {
                            watch.blocker = blocker;
                            Ok(())
                        }
                        Visit::Unit(first) => {
                            watch.blocker = first;
                            imply(first, Reason::Clause(clause), cx)
                        }
                    },
                    Waiter::Binary => imply(watch.blocker, Reason::Implied(lit), cx),
                    Waiter::Edge(edge) => on_edge(edge, cx),
                    Waiter::Propagator(waker) => {
                        cx.queue.wake(self.wakers[waker as usize]);
                        Ok(())
                    }
                };
            }
            list[kept] = watch;
            kept += 1;
            if outcome.is_err() {
                break;
            }
        }
        list.drain(kept..read);
        self.watches[lit.index()] = list;
        outcome
    }

    /// Looks for another literal to watch in place of one that is now false.
    #[inline]
    fn visit(&mut self, clause: u32, falsified: Lit, cx: &mut Context) -> Visit {
        let truth = cx.literals.truth();
        let (header, rest) = self.arena[clause as usize..].split_at_mut(HEADER);
        let lits = &mut rest[..header[0].index()];
        let first = Lit(lits[0].0 ^ lits[1].0 ^ falsified.0);
        cx.work += 3;
        if truth[first.index()] {
            return Visit::Keep(first);
        }
        // Resuming where the last search ended keeps a long clause from costing its length squared.
        let resume = header[3].index();
        let is_candidate = |lit: &Lit| !truth[(!*lit).index()];
        let found = (lits[resume..].iter().position(is_candidate).map(|at| at + resume))
            .or_else(|| lits[2..resume].iter().position(is_candidate).map(|at| at + 2));
        lits[0] = first;
        let Some(at) = found else {
            lits[1] = falsified;
            return Visit::Unit(first);
        };
        header[3] = Lit(at as u32);
        let replacement = lits[at];
        (lits[1], lits[at]) = (replacement, falsified);
        self.watch(!replacement, Watch::new(first, Waiter::Clause(clause)));
        Visit::Moved
    }
}

#[inline]
fn imply(lit: Lit, reason: Reason, cx: &mut Context) -> Propagation {
    if cx.literals.is_false(lit) {
        return Err(cx.conflict(cx.literals.atom(lit), reason));
    }
    cx.assign(lit, reason);
    Ok(())
}
