//! The hook through which a trace watches the real search.

use crate::Solution;
use crate::flat::Flat;
use crate::kernel::trail::Position;
use crate::kernel::{Kernel, Lit};

/// Sees every step of a one-thread search, whose kernel is then in teaching mode.
pub(crate) trait Observer: Send {
    /// The kernel is as the step left it. Prunings are the events on its trail.
    fn see(&mut self, step: Step<'_>, kernel: &Kernel);

    /// Whether the search is to stop, as at a limit.
    fn has_seen_enough(&self) -> bool;
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step<'a> {
    /// A new kernel, before its first propagation. Each goal of the model gets its own.
    Start(&'a Flat),
    /// Shown just before a decision opens a level.
    Decision,
    /// Shown just before the opposite of a failed decision is imposed.
    Refutation,
    /// Shown just before an assumption, or the demand for a better solution, is imposed.
    Demand,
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
