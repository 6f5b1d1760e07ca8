//! Runs a costly, redundant propagator less and less often while it finds nothing.

use crate::kernel::{
    Atom, Conflict, Context, Past, Priority, Propagation, Propagator, Subscriptions,
};

/// A propagator that no solution depends on.
pub(crate) trait Redundant: Send {
    fn subscribe(&self, on: &mut Subscriptions);

    /// Says whether it pruned anything.
    fn prune(&mut self, cx: &mut Context) -> Result<bool, Conflict>;

    fn explain(&self, _cue: u32, _then: &Past, _because: &mut Vec<Atom>) {
        unreachable!("this propagator gives its reasons at once");
    }
}

pub(crate) struct Backoff<P> {
    inner: P,
    /// The fruitless work that no success has yet made up for.
    debt: u64,
    runs_to_skip: u64,
    may_skip: bool,
}

/// Each time that the debt grows by this much, one more run in a row is skipped.
const DEBT_PER_SKIP: u64 = 200_000;
/// A failure makes up for this many runs, and a pruning for that many.
const FAILURE_WORTH: u64 = 16;
const PRUNING_WORTH: u64 = 3;

impl<P> Backoff<P> {
    pub fn new(inner: P) -> Self {
        Self { inner, debt: 0, runs_to_skip: 0, may_skip: true }
    }

    /// Runs it every time.
    pub fn never(inner: P) -> Self {
        Self { may_skip: false, ..Self::new(inner) }
    }
}

impl<P: Redundant> Propagator for Backoff<P> {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.inner.subscribe(on);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        if self.may_skip && self.runs_to_skip > 0 && cx.trail.level() > 0 {
            self.runs_to_skip -= 1;
            return Ok(());
        }
        let before = cx.work;
        let outcome = self.inner.prune(cx);
        let cost = cx.work - before;
        let worth = match outcome {
            Ok(false) => 0,
            Ok(true) => PRUNING_WORTH,
            Err(_) => FAILURE_WORTH,
        };
        let longest_pause = 64 + cost / 64;
        self.debt = (self.debt + cost).saturating_sub(worth * cost);
        self.debt = self.debt.min(longest_pause * DEBT_PER_SKIP);
        self.runs_to_skip = self.debt / DEBT_PER_SKIP;
        outcome.map(drop)
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        self.inner.explain(cue, then, because);
    }

    fn priority(&self) -> Priority {
        Priority::Last
    }
}
