//! How to solve.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::{Strength, Var};

/// The machinery that does the search. All give the same solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Chosen from the model's structure and the question asked.
    #[default]
    Auto,
    /// Many search states side by side in a vector, for allDifferent and ≠ over small domains.
    Bitset,
    /// Propagation and depth-first search.
    Plain,
    /// The same propagators, with clause learning.
    Learning,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Bitset => "bitset",
            Self::Plain => "plain",
            Self::Learning => "learning",
        })
    }
}

/// How far to follow the model's own [`Branch`](crate::Branch)es.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SearchMode {
    /// Take turns between them and the solver's own strategies.
    #[default]
    Auto,
    /// Follow them exactly, on the constraints as written.
    Model,
    /// Ignore them.
    Free,
}

/// Settings for a [`Solver`](crate::Solver). The default is one thread, seed 0 and no limits.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) engine: Engine,
    pub(crate) search: SearchMode,
    pub(crate) strength: Option<Strength>,
    extra_threads: usize,
    pub(crate) seed: u64,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) solution_limit: Option<u64>,
    pub(crate) failure_limit: Option<u64>,
    pub(crate) interrupt: Option<Arc<AtomicBool>>,
    pub(crate) start: Vec<(Var, i64)>,
}

impl Options {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Chooses how far to follow the model's branches.
    pub fn search(self, search: SearchMode) -> Self {
        Self { search, ..self }
    }

    /// Propagates every constraint at this strength, whatever the model says.
    pub fn strength(self, strength: Strength) -> Self {
        Self { strength: Some(strength), ..self }
    }

    /// Uses up to this many threads. One thread gives the same answers every time.
    pub fn threads(self, threads: usize) -> Self {
        Self { extra_threads: threads.saturating_sub(1), ..self }
    }

    /// Seeds every random choice.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stops each call after this long, keeping the best solution so far.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Stops each call after this many solutions.
    pub fn solution_limit(self, limit: u64) -> Self {
        Self { solution_limit: Some(limit), ..self }
    }

    /// Stops each call after about this many failures: a limit that no clock can disturb.
    pub fn failure_limit(self, limit: u64) -> Self {
        Self { failure_limit: Some(limit), ..self }
    }

    /// Stops, as at the time limit, once another thread or a signal handler sets the flag.
    pub fn interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: Some(flag), ..self }
    }

    /// Tries these values first. They may be partial, or wrong: they are only advice.
    pub fn start(self, values: impl IntoIterator<Item = (Var, i64)>) -> Self {
        Self { start: values.into_iter().collect(), ..self }
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.extra_threads + 1
    }
}
