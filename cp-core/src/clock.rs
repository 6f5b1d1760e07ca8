//! The time, as the caller tells it. Nothing else in this crate asks the system for it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// The one rate at which [work](crate::Stats::work) stands in for time, where it has to.
pub const WORK_PER_SECOND: u64 = 150_000_000;

/// Whether the target has neither a clock nor threads, as in a browser.
pub(crate) const IS_BARE_TARGET: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

/// The default is the system's clock. On a target without one, it stands still.
#[derive(Clone, Default)]
pub(crate) struct Clock(Option<Arc<dyn Fn() -> Duration + Send + Sync>>);

impl Clock {
    pub fn new(now: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(now)))
    }

    pub fn stands_still(&self) -> bool {
        self.0.is_none() && IS_BARE_TARGET
    }

    pub fn start(&self) -> Stopwatch {
        Stopwatch { clock: self.clone(), started: self.now() }
    }

    fn now(&self) -> Duration {
        self.0.as_ref().map_or_else(system_time, |now| now())
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "the caller's clock" } else { "the system's clock" })
    }
}

// A clock is only read, so a panic leaves nothing of ours half changed.
impl std::panic::UnwindSafe for Clock {}
impl std::panic::RefUnwindSafe for Clock {}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn system_time() -> Duration {
    static EPOCH: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    EPOCH.get_or_init(std::time::Instant::now).elapsed()
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn system_time() -> Duration {
    Duration::ZERO
}

#[derive(Clone, Debug)]
pub(crate) struct Stopwatch {
    clock: Clock,
    started: Duration,
}

impl Stopwatch {
    pub fn elapsed(&self) -> Duration {
        self.clock.now().saturating_sub(self.started)
    }
}
