//! Lets the caller end a long load. The clock, if there is one, is the caller's.

use std::cell::Cell;

use crate::Diagnostic;

/// About a millisecond of work, so that asking costs nothing and the answer is heeded at once.
const STEPS_BETWEEN_POLLS: u64 = 4096;

pub(crate) struct Stop<'a> {
    should_stop: &'a dyn Fn() -> bool,
    steps_left: Cell<u64>,
    stopped: Cell<bool>,
}

impl<'a> Stop<'a> {
    pub fn when(should_stop: &'a dyn Fn() -> bool) -> Self {
        Self { should_stop, steps_left: Cell::new(0), stopped: Cell::new(false) }
    }

    pub fn never() -> Self {
        Self::when(&|| false)
    }

    /// Whether some [`tick`](Self::tick) has failed. All later ones fail too.
    pub fn has_stopped(&self) -> bool {
        self.stopped.get()
    }

    /// Counts steps of work. Its error only unwinds the load, and is never reported.
    #[inline]
    pub fn tick(&self, steps: u64) -> Result<(), Diagnostic> {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
        if self.steps_left.get() == 0 { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&self) -> Result<(), Diagnostic> {
        if self.has_stopped() || (self.should_stop)() {
            self.stopped.set(true);
            return Err(Diagnostic::error("loading was stopped"));
        }
        self.steps_left.set(STEPS_BETWEEN_POLLS);
        Ok(())
    }
}
