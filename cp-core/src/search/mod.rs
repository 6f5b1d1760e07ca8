//! Search: the loops that drive a kernel, and the ways in which they are combined.
//!
//! - [`plain`] is depth-first search, and [`learning`] is its conflict-driven sibling.
//! - [`optimize`] and [`enumerate`] choose and combine them for a question.
//! - A [`Ledger`] checks and keeps the answers of one call. A [`board`] holds what the searches
//!   for one goal tell each other.

mod activity;
mod audit;
mod board;
mod branching;
mod enumerate;
mod learning;
mod ledger;
mod member;
mod objective;
mod observer;
mod optimize;
mod plain;
mod portfolio;
mod problem;
mod session;
mod split;
mod strategies;
mod structure;

pub(crate) use enumerate::enumerate;
pub(crate) use ledger::{Ledger, Listeners, Report, Visit};
pub(crate) use observer::{Observer, Step};
pub(crate) use optimize::optimize;
pub(crate) use session::Session;

use crate::kernel::Halt;

/// A limit, an error or another thread's success ends the search. The ledger knows which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Interruption {
    Stopped,
    /// Learning cannot hold this model's reasons in memory.
    TrailFull,
}

type Running<T = ()> = Result<T, Interruption>;

/// An amount of work or conflicts before something happens. The checking build shrinks it, so that
/// even a tiny model meets restarts, threads and every strategy.
const fn paced(amount: u64) -> u64 {
    if cfg!(feature = "audit") { 1 + amount.isqrt() / 4 } else { amount }
}

/// Tells a fixpoint (`true`) from a conflict, and passes other halts on.
#[inline]
fn is_consistent(outcome: Result<(), Halt>) -> Running<bool> {
    match outcome {
        Ok(()) => Ok(true),
        Err(Halt::Conflict) => Ok(false),
        Err(Halt::Stopped) => Err(Interruption::Stopped),
        Err(Halt::TrailFull) => Err(Interruption::TrailFull),
    }
}
