//! Conflict analysis: from a failure to a clause that forbids its cause. This is the first-UIP
//! scheme of CDCL (Zhang et al.), in lazy clause generation (Ohrimenko, Stuckey and Codish).
//!
//! It works on events, not literals. For a bound it tracks how much of the move was needed, and
//! asks only for that to be explained. Literals are made at the end, for the clause alone.

use super::clauses::Quality;
use super::explain::Cause;
use super::trail::{Change, Position, Reason};
use super::{Atom, Kernel, Lit, VarId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Status {
    #[default]
    Unseen,
    /// Part of the nogood.
    Blamed,
    /// Follows from the nogood.
    Redundant,
    /// Does not follow from the nogood.
    Needed,
}

/// What a conflict taught.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Learned {
    /// The literal block distance: how many levels the clause spans.
    pub lbd: u32,
    /// Where the trail ended after the jump back, before the clause was asserted.
    pub kept: Position,
}

/// The scratch space of the analysis, and its last results.
#[derive(Debug, Default)]
pub(crate) struct Analysis {
    /// The last learned clause, its asserted literal first.
    pub clause: Vec<Lit>,
    /// The literals and variables that took part in the last conflict.
    pub involved_lits: Vec<Lit>,
    pub involved_vars: Vec<VarId>,
    /// By event.
    pub(super) statuses: Vec<Status>,
    pub(super) needs: Vec<i64>,
    pub(super) touched: Vec<Position>,
    /// The blamed events below the conflict's level.
    pub(super) nogood: Vec<Position>,
    /// By `Signed`: the latest blamed change to that bound.
    pub(super) strongest: Vec<Position>,
    /// By level: the last conflict in whose nogood it stood.
    pub(super) level_stamps: Vec<u64>,
    pub(super) stamp: u64,
    pub(super) atoms: Vec<Atom>,
    pub(super) causes: Vec<Cause>,
    /// What a use adds to a clause's activity. It grows, so that old uses fade.
    bump: f32,
    /// How many later changes this analysis has walked past to reach the events that it explained.
    walked: usize,
}

const CLAUSE_DECAY: f32 = 0.999;
/// Walks are not counted this near the end of the trail, and may add up to this much elsewhere.
const SHORT_WALK: usize = if cfg!(feature = "audit") { 0 } else { 1000 };
const MOST_WALKED: usize = if cfg!(feature = "audit") { 8 } else { 4_000_000 };

impl Analysis {
    /// Learns from the kernel's conflict, jumps back, and asserts the new clause.
    /// Gives `None` if the conflict depends on no decision above the root level.
    pub fn learn(&mut self, kernel: &mut Kernel) -> Option<Learned> {
        if kernel.level() <= kernel.root_level() {
            return None;
        }
        self.begin(kernel);
        kernel.explain_failure(&mut self.atoms);
        kernel.locate(&self.atoms, &mut self.causes);
        let Some(last) = self.causes.iter().map(|cause| cause.at).max() else {
            if kernel.root_level() == 0 {
                kernel.backtrack(0);
                kernel.add_clause(&[], None);
            }
            return None;
        };
        let uip = self.resolve_to_first_uip(kernel, last);
        self.minimize(kernel, uip);
        let learned = self.assert_clause(kernel, uip);
        self.finish();
        Some(learned)
    }

    /// The decisions that together make these true atoms true, by level, the latest first.
    pub fn decisions_behind(&mut self, kernel: &Kernel, atoms: &[Atom]) -> Vec<usize> {
        self.begin(kernel);
        kernel.locate(atoms, &mut self.causes);
        let mut levels = Vec::new();
        for at in (1..kernel.cx.trail.end().0).rev().map(Position) {
            while let Some(cause) = self.causes.pop() {
                self.blame(cause);
            }
            if self.statuses[at.index()] == Status::Blamed {
                let event = &kernel.cx.trail[at];
                if self.is_too_costly(kernel, at) {
                    let earlier = decisions_up_to(kernel, at).rev();
                    levels.extend(earlier.map(|at| kernel.cx.trail[at].level as usize));
                    break;
                }
                if event.reason == Reason::Decision {
                    levels.push(event.level as usize);
                }
                kernel.antecedents(self.cause(at), &mut self.atoms, &mut self.causes);
            }
        }
        self.finish();
        levels
    }

    fn begin(&mut self, kernel: &Kernel) {
        let events = kernel.cx.trail.events.len().max(self.statuses.len());
        self.statuses.resize(events, Status::Unseen);
        self.needs.resize(events, 0);
        self.strongest.resize(2 * kernel.cx.var_count(), Position::ROOT);
        self.level_stamps.resize(self.level_stamps.len().max(kernel.level() + 1), 0);
        self.walked = 0;
        self.atoms.clear();
        self.causes.clear();
        self.nogood.clear();
        self.involved_lits.clear();
        self.involved_vars.clear();
    }

    fn finish(&mut self) {
        for at in self.touched.drain(..) {
            self.statuses[at.index()] = Status::Unseen;
        }
    }

    #[inline]
    pub(super) fn cause(&self, at: Position) -> Cause {
        Cause { at, need: self.needs[at.index()] }
    }

    /// Returns whether the event is newly blamed.
    #[inline]
    fn blame(&mut self, Cause { at, need }: Cause) -> bool {
        let is_new = self.statuses[at.index()] == Status::Unseen;
        if is_new {
            self.statuses[at.index()] = Status::Blamed;
            self.touched.push(at);
        }
        let known = &mut self.needs[at.index()];
        *known = if is_new { need } else { need.max(*known) };
        is_new
    }

    /// Replaces the last level's events by their causes, latest first, until one is left: the first
    /// unique implication point.
    fn resolve_to_first_uip(&mut self, kernel: &mut Kernel, last: Position) -> Position {
        let level_start = kernel.cx.trail.start_of(kernel.cx.trail[last].level as usize);
        let (mut open, mut at) = (0, Position(last.0 + 1));
        loop {
            kernel.cx.work += 4 * self.causes.len() as u64;
            while let Some(cause) = self.causes.pop() {
                debug_assert!(cause.at < at, "a reason comes before what it explains");
                if self.blame(cause) {
                    let event = &kernel.cx.trail[cause.at];
                    self.involved_vars.push(event.signed.var());
                    self.involved_lits.extend(event.lit.some());
                    if cause.at >= level_start { open += 1 } else { self.nogood.push(cause.at) }
                }
            }
            let latest = self.statuses[..at.index()].iter().rposition(|&s| s == Status::Blamed);
            at = Position(latest.expect("an open event remains") as u32);
            open -= 1;
            if open == 0 {
                return at;
            }
            if self.is_too_costly(kernel, at) {
                return self.blame_decisions(kernel, at);
            }
            self.statuses[at.index()] = Status::Unseen;
            if let Reason::Clause(clause) = kernel.cx.trail[at].reason {
                self.reward(kernel, clause);
            }
            kernel.antecedents(self.cause(at), &mut self.atoms, &mut self.causes);
        }
    }

    /// Explaining an event means walking back past every later change to its bound. Where bounds
    /// have crept, that would take time in the square of the trail's length.
    #[inline]
    fn is_too_costly(&mut self, kernel: &Kernel, at: Position) -> bool {
        let trail = &kernel.cx.trail;
        if trail.end().index() - at.index() > SHORT_WALK {
            self.walked += trail.changes_after(at);
        }
        self.walked > MOST_WALKED
    }

    /// Makes the nogood of all the decisions up to this event, and returns the last as its UIP.
    #[cold]
    fn blame_decisions(&mut self, kernel: &Kernel, at: Position) -> Position {
        self.finish();
        self.nogood.clear();
        for at in decisions_up_to(kernel, at) {
            self.blame(Cause { at, need: kernel.cx.trail[at].value });
            self.nogood.push(at);
        }
        self.nogood.pop().expect("the event's level has a decision")
    }

    fn reward(&mut self, kernel: &mut Kernel, clause: u32) {
        let Quality { mut lbd, activity } = kernel.clauses.quality(clause);
        if lbd > 2 {
            let cx = &kernel.cx;
            let lits = kernel.clauses.lits(clause).iter();
            lbd =
                lbd.min(self.stamp_levels(lits.map(|&lit| cx.trail[cx.literals.cause(lit)].level)));
        }
        if lbd > 0 {
            kernel.clauses.set_quality(clause, Quality { lbd, activity: activity + self.bump });
        }
    }

    /// Marks these levels, and counts the different ones.
    pub(super) fn stamp_levels(&mut self, levels: impl Iterator<Item = u32>) -> u32 {
        self.stamp += 1;
        let stamps = &mut self.level_stamps;
        let is_new =
            |&level: &u32| std::mem::replace(&mut stamps[level as usize], self.stamp) != self.stamp;
        levels.filter(is_new).count() as u32
    }

    fn assert_clause(&mut self, kernel: &mut Kernel, uip: Position) -> Learned {
        let mut nogood = std::mem::take(&mut self.nogood);
        nogood.push(uip);
        nogood.sort_unstable_by(|a, b| b.cmp(a));
        let cx = &mut kernel.cx;
        let lbd = self.stamp_levels(nogood.iter().map(|&at| cx.trail[at].level));
        self.clause.clear();
        for &at in &nogood {
            let event = &cx.trail[at];
            let lit = event.lit.some().unwrap_or_else(|| {
                debug_assert_eq!(event.change, Change::Bound);
                let lit = cx.literals.bound(event.signed, self.needs[at.index()], Some(at));
                self.involved_lits.push(lit);
                lit
            });
            self.clause.push(!lit);
        }
        let level = nogood.get(1).map_or(0, |&at| cx.trail[at].level);
        self.nogood = nogood;
        self.clause.extend(
            kernel.subproblem.as_ref().filter(|_| kernel.root_level() > 0).map(|s| !s.activation),
        );
        kernel.backtrack(kernel.root_level().max(level as usize));
        let kept = kernel.cx.trail.end();
        self.fade_activities(kernel);
        let reason = match self.clause[..] {
            [_] => Reason::Decision,
            [first, second] => {
                kernel.clauses.add_binary(first, second);
                Reason::Implied(!second)
            }
            _ => Reason::Clause(
                kernel.clauses.add_long(&self.clause, Quality { lbd, activity: self.bump }),
            ),
        };
        kernel.cx.assign(self.clause[0], reason);
        Learned { lbd, kept }
    }

    fn fade_activities(&mut self, kernel: &mut Kernel) {
        const LIMIT: f32 = 1e20;
        self.bump = self.bump.max(1.0) / CLAUSE_DECAY;
        if self.bump > LIMIT {
            self.bump /= LIMIT;
            for at in 0..kernel.clauses.learned.len() {
                let clause = kernel.clauses.learned[at];
                let Quality { lbd, activity } = kernel.clauses.quality(clause);
                kernel.clauses.set_quality(clause, Quality { lbd, activity: activity / LIMIT });
            }
        }
    }
}

fn decisions_up_to(kernel: &Kernel, last: Position) -> impl DoubleEndedIterator<Item = Position> {
    let events = (1..=last.0).map(Position);
    events.filter(|&at| kernel.is_above_root(at) && kernel.cx.trail[at].reason == Reason::Decision)
}
