//! What the scheduling propagators share: a task, its time window, and ways to sort and sum them.
//!
//! Times and sums of durations lie within ±2⁶¹, so their sums and differences fit 64 bits.

#[cfg(test)]
pub(crate) mod cases;
mod order;
mod profile;
mod theta_tree;

pub(crate) use order::Order;
pub(crate) use profile::{Profile, Step};
pub(crate) use theta_tree::ThetaTree;

use crate::kernel::{Atom, Domains, Subscriptions, View};

/// Runs from `start` until just before `end`. Posting sees to `start + duration = end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub start: View,
    pub end: View,
    pub duration: View,
    pub demand: View,
    pub present: Atom,
}

impl Task {
    /// The task with time running backwards: a rule that delays starts then advances ends.
    pub fn mirrored(&self) -> Self {
        Self { start: -self.end, end: -self.start, ..*self }
    }

    pub fn subscribe(&self, on: &mut Subscriptions) {
        on.bounds_change(self.start);
        if self.end.signed != self.start.signed {
            on.bounds_change(self.end);
            on.min_change(self.duration);
        }
        on.min_change(self.demand);
        on.atom(self.present);
    }

    #[inline]
    pub fn window(&self, cx: &Domains) -> Window {
        Window {
            earliest_start: cx.min(self.start),
            latest_start: cx.max(self.start),
            earliest_end: cx.min(self.end),
            latest_end: cx.max(self.end),
            duration: cx.min(self.duration),
            demand: cx.min(self.demand),
            is_present: cx.is_true(self.present),
        }
    }

    /// Says that it is present, and lasts at least this long.
    #[inline]
    pub fn explain_length(&self, length: i64, because: &mut Vec<Atom>) {
        push_unless_constant(self.present, because);
        push_unless_constant(self.duration.at_least(length), because);
    }
}

/// Most presences, durations and demands are constants, which no explanation needs.
#[inline]
pub(crate) fn push_unless_constant(atom: Atom, because: &mut Vec<Atom>) {
    if atom.var() != Atom::TRUE.var() {
        because.push(atom);
    }
}

/// The tasks, and their mirror images.
pub(crate) fn both_ways(tasks: &[Task]) -> [Box<[Task]>; 2] {
    [tasks.into(), tasks.iter().map(Task::mirrored).collect()]
}

/// A task's bounds at one moment. The duration and demand are its least.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub earliest_start: i64,
    pub latest_start: i64,
    pub earliest_end: i64,
    pub latest_end: i64,
    pub duration: i64,
    pub demand: i64,
    pub is_present: bool,
}

impl Window {
    /// Whether it surely uses the resource from its latest start to its earliest end.
    #[inline]
    pub fn has_compulsory_part(&self) -> bool {
        self.latest_start < self.earliest_end && self.is_present && self.demand > 0
    }

    /// The least time that it can spend in `from..to`, if present.
    #[inline]
    pub fn least_overlap(&self, from: i64, to: i64) -> i64 {
        let shifted = (self.earliest_end - from).min(to - self.latest_start);
        shifted.min(self.duration).min(to - from).max(0)
    }
}

pub(crate) fn read_windows(tasks: &[Task], cx: &Domains, windows: &mut Vec<Window>) {
    windows.clear();
    windows.extend(tasks.iter().map(|task| task.window(cx)));
}
