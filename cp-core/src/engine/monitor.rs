//! What a search tells whoever runs it: its effort, and each event if a trace is watching.

use super::{Interruption, Running};
use crate::Solution;
use crate::flat::Flat;
use crate::kernel::trail::Position;
use crate::kernel::{Halt, Kernel, Lit};
use crate::stop::Stop;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub nodes: u64,
    pub failures: u64,
    pub propagations: u64,
    pub restarts: u64,
    /// Solutions that were counted and not handed over.
    pub solutions: u64,
}

/// The limits and the counters of the searches that one worker runs.
pub(crate) struct Monitor<'a> {
    pub stop: &'a Stop,
    pub effort: Effort,
    /// The search stops once `effort` has more failures than this.
    pub max_failures: u64,
    pub observer: Option<&'a mut dyn Observer>,
}

impl<'a> Monitor<'a> {
    pub fn new(stop: &'a Stop) -> Self {
        Self { stop, effort: Effort::default(), max_failures: u64::MAX, observer: None }
    }

    #[inline]
    pub fn show(&mut self, event: Event<'_>, kernel: &Kernel) {
        if let Some(observer) = &mut self.observer {
            observer.see(event, kernel);
        }
    }

    /// Fails if the search is not to visit another node. The kernel looks after `stop`.
    #[inline]
    pub fn check(&self) -> Running {
        let has_seen_enough = self.observer.as_ref().is_some_and(|o| o.has_seen_enough());
        let is_over = has_seen_enough || self.effort.failures > self.max_failures;
        if is_over { Err(Interruption::Stopped) } else { Ok(()) }
    }

    /// For long work outside the kernel.
    pub fn check_time(&self) -> Running {
        if self.stop.is_due() { Err(Interruption::Stopped) } else { Ok(()) }
    }

    /// Gives `true` at a fixpoint, and `false` at a conflict. It counts no failure.
    #[inline]
    pub fn propagate_quietly(&mut self, kernel: &mut Kernel) -> Running<bool> {
        kernel.cx.stop.follow(self.stop);
        let outcome = kernel.propagate();
        self.effort.propagations += std::mem::take(&mut kernel.propagations);
        match outcome {
            Ok(()) => Ok(true),
            Err(Halt::Conflict) => Ok(false),
            Err(Halt::Stopped) => Err(Interruption::Stopped),
            Err(Halt::TrailFull) => Err(Interruption::TrailFull),
        }
    }

    /// Counts and shows the outcome of a node.
    #[inline]
    pub(super) fn note(&mut self, is_consistent: bool, kernel: &Kernel) -> bool {
        self.effort.failures += u64::from(!is_consistent);
        self.show(if is_consistent { Event::Fixpoint } else { Event::Failure }, kernel);
        is_consistent
    }
}

/// Sees every event of a one-thread search, whose kernel is then in teaching mode.
pub(crate) trait Observer: Send {
    /// The kernel is as the event left it. Prunings are on its trail.
    fn see(&mut self, event: Event<'_>, kernel: &Kernel);

    /// Whether the search is to stop, as at a limit.
    fn has_seen_enough(&self) -> bool;
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event<'a> {
    /// A new kernel, before its first propagation. Each goal of the model gets its own.
    Start(&'a Flat),
    /// Shown just before a decision opens a level.
    Decision,
    /// Shown just before the opposite of a failed decision is imposed.
    Refutation,
    /// Shown just before an assumption, or a bound on the objective, is imposed.
    Fact,
    Fixpoint,
    /// The kernel can explain it.
    Failure,
    /// A clause was learned. The search jumped back to where the trail ended at `kept`, and made
    /// the first literal true.
    Learned {
        clause: &'a [Lit],
        kept: Position,
    },
    /// The kernel is at an earlier level.
    Backtrack,
    Solution(&'a Solution),
}
