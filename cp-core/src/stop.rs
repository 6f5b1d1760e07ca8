//! When to give up: the deadline and the interrupt flags.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The default never stops, and never reads the clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop {
    deadline: Option<Instant>,
    flags: Vec<Arc<AtomicBool>>,
}

impl Stop {
    /// Counts the time limit from now.
    pub fn new(time_limit: Option<Duration>, interrupt: Option<Arc<AtomicBool>>) -> Self {
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { deadline, flags: interrupt.into_iter().collect() }
    }

    /// Also stops once this flag is set.
    pub fn or_when(&self, flag: Arc<AtomicBool>) -> Self {
        let mut stop = self.clone();
        stop.flags.push(flag);
        stop
    }

    pub fn is_due(&self) -> bool {
        self.flags.iter().any(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
