//! When to give up: the deadline and the interrupt flags.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::clock::Stopwatch;

/// The default never stops, and never reads the clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop(Option<Arc<Conditions>>);

#[derive(Clone, Debug, Default)]
struct Conditions {
    deadline: Option<(Stopwatch, Duration)>,
    flags: Vec<Arc<AtomicBool>>,
}

impl Stop {
    /// Comes once the stopwatch shows this much, or the flag is set.
    pub fn new(deadline: Option<(Stopwatch, Duration)>, flag: Option<Arc<AtomicBool>>) -> Self {
        let is_set = deadline.is_some() || flag.is_some();
        Self(is_set.then(|| Arc::new(Conditions { deadline, flags: flag.into_iter().collect() })))
    }

    /// Also stops once this flag is set.
    pub fn or_when(&self, flag: Arc<AtomicBool>) -> Self {
        let mut conditions = self.0.as_deref().cloned().unwrap_or_default();
        conditions.flags.push(flag);
        Self(Some(Arc::new(conditions)))
    }

    /// Becomes a copy of the other, at no cost if it is one already.
    #[inline]
    pub fn follow(&mut self, other: &Self) {
        if self.0.as_ref().map(Arc::as_ptr) != other.0.as_ref().map(Arc::as_ptr) {
            self.clone_from(other);
        }
    }

    pub fn is_due(&self) -> bool {
        self.0.as_deref().is_some_and(|Conditions { deadline, flags }| {
            flags.iter().any(|flag| flag.load(Ordering::Relaxed))
                || deadline.as_ref().is_some_and(|(watch, limit)| watch.elapsed() >= *limit)
        })
    }
}
