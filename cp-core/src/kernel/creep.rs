//! Bounds that creep: propagators that push each other round a cycle, a little at a time, across a
//! domain so wide that they would never arrive.
//!
//! Often the constraint that would end it is only waiting its turn, behind cheaper ones that never
//! rest. So the queue is first served from its other end. If the creep goes on, the rest of the
//! propagation is put off until after the next decision. That is sound, since a variable that creeps
//! is not fixed, so the search cannot take the node for a solution.

use super::queue::Order;
use super::{Kernel, Propagation, Signed};

/// A fixpoint is looked into once it has taken this many runs, and so many for each propagator and
/// variable, which pays for the look.
const LEAST_RUNS: usize = if cfg!(feature = "audit") { 8 } else { 1024 };
const RUNS_PER_PART: usize = if cfg!(feature = "audit") { 0 } else { 16 };
/// A bound creeps if, at its pace, it needs this many more such stretches to cross its domain. A
/// shorter creep is better seen to its end, which is often a failure.
const HOPELESS: u64 = if cfg!(feature = "audit") { 1 } else { 1 << 14 };

impl Kernel {
    /// How many propagators run between two looks.
    #[inline]
    pub(super) fn stretch(&self) -> usize {
        LEAST_RUNS + RUNS_PER_PART * (self.slots.len() + self.cx.var_count())
    }

    /// Goes on with a propagation that has already taken a whole stretch.
    #[cold]
    pub(super) fn finish_long_fixpoint(&mut self) -> Propagation {
        let sides = (0..2 * self.cx.var_count().min(self.branched_vars) as u32).map(Signed);
        let mut order = Order::CheapestFirst;
        loop {
            let before: Vec<_> = sides.clone().map(|side| self.cx.lower(side)).collect();
            if self.run_stretch(order)? {
                return Ok(());
            }
            let creeps = sides.clone().zip(before).any(|(side, before)| {
                let (min, max) = (self.cx.lower(side), self.cx.upper(side));
                min > before && max.abs_diff(min) / min.abs_diff(before) >= HOPELESS
            });
            order = match (creeps, order) {
                (false, _) => Order::CheapestFirst,
                (true, Order::CheapestFirst) => Order::DearestFirst,
                (true, Order::DearestFirst) => break,
            };
        }
        while let Some(propagator) = self.cx.queue.next_propagator(order) {
            self.cx.queue.release(propagator);
            self.cx.queue.changes(propagator).clear();
            self.put_off.push((self.level(), propagator));
        }
        Ok(())
    }

    /// Wakes what was put off at this level or on the way to it. What was put off on the way stays
    /// listed, since a backtrack undoes the work done for it here.
    #[cold]
    pub(super) fn wake_put_off(&mut self) {
        let (level, mut put_off) = (self.level(), std::mem::take(&mut self.put_off));
        put_off.retain(|&(at, propagator)| {
            if at <= level {
                self.wake_afresh(propagator);
            }
            at < level
        });
        self.put_off = put_off;
    }
}
