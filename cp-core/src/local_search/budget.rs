//! How far the search, and the reading of a model, may go.

/// The work that is left of a step. A unit is a few nanoseconds: about one pass of an inner loop.
pub(super) struct Budget {
    allowed: u64,
    pub spent: u64,
}

impl Budget {
    pub fn new(allowed: u64) -> Self {
        Self { allowed, spent: 0 }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    #[inline]
    pub fn remains(&self) -> bool {
        self.spent < self.allowed
    }
}

/// Reading a model cannot be resumed, so it gives up when the solve is stopped or the model is huge.
pub(super) struct Limit<'a> {
    is_stopped: &'a dyn Fn() -> bool,
    calls: u32,
    /// The work done so far.
    pub work: u64,
}

impl<'a> Limit<'a> {
    /// The most nodes and operands that one graph may have: some hundreds of megabytes.
    const LARGEST_GRAPH: u64 = 10_000_000;
    const CALLS_BETWEEN_CHECKS: u32 = 64;

    pub fn new(is_stopped: &'a dyn Fn() -> bool) -> Self {
        Self { is_stopped, calls: 0, work: 0 }
    }

    /// Allows one more step in building a graph of this size.
    pub fn allows(&mut self, size: u64) -> Option<()> {
        (size <= Self::LARGEST_GRAPH).then_some(())?;
        self.spend(60)
    }

    pub fn spend(&mut self, work: u64) -> Option<()> {
        (self.work, self.calls) = (self.work + work, self.calls.wrapping_add(1));
        let is_due = self.calls.is_multiple_of(Self::CALLS_BETWEEN_CHECKS) || work > 10_000;
        (!(is_due && (self.is_stopped)())).then_some(())
    }
}
