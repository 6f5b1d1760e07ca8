//! How long an improver may go on.

use crate::stop::Stop;

pub(super) struct Budget<'a> {
    left: u64,
    stop: &'a Stop,
}

impl<'a> Budget<'a> {
    /// The clock is read each time that the work left passes a multiple of this.
    const WORK_BETWEEN_CHECKS: u64 = 1 << 17;

    pub fn new(work: u64, stop: &'a Stop) -> Self {
        Self { left: work, stop }
    }

    /// Says whether to go on.
    pub fn spend(&mut self, work: u64) -> bool {
        let period = self.left / Self::WORK_BETWEEN_CHECKS;
        self.left = self.left.saturating_sub(work.max(1));
        self.left > 0 && (self.left / Self::WORK_BETWEEN_CHECKS == period || !self.stop.is_due())
    }
}
