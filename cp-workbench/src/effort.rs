//! How much a question may cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use cp_core::Options;

/// The solver's options, and the limits on a whole question, which may take several searches.
///
/// Plain [`Options`] convert into it. Their limits then apply to each search by itself.
#[derive(Clone, Default)]
pub struct Effort {
    options: Options,
    time_left: Option<Arc<dyn Fn() -> Duration + Send + Sync>>,
    interrupt: Option<Arc<AtomicBool>>,
}

impl From<Options> for Effort {
    fn from(options: Options) -> Self {
        Self { options, ..Self::default() }
    }
}

impl Effort {
    /// Sets a deadline on the caller's clock: before each search, `time_left` gives its time limit.
    pub fn time_left(self, time_left: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self { time_left: Some(Arc::new(time_left)), ..self }
    }

    /// Stops, as at a deadline, once another thread or a signal handler sets the flag.
    pub fn interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { options: self.options.interrupt(Arc::clone(&flag)), interrupt: Some(flag), ..self }
    }

    /// The options for a search that starts now.
    pub(crate) fn options(&self) -> Options {
        self.share(1)
    }

    /// The same, with one of so many equal shares of the time that is left.
    pub(crate) fn share(&self, shares: u32) -> Options {
        match &self.time_left {
            Some(time_left) => self.options.clone().time_limit(time_left() / shares),
            None => self.options.clone(),
        }
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// The start of a sentence about a search that was cut short.
    pub(crate) fn cause_of_stop(&self) -> &'static str {
        match self.time_left {
            _ if self.is_interrupted() => "The run was interrupted",
            Some(_) => "The time ran out",
            None => "The search reached a limit",
        }
    }
}
