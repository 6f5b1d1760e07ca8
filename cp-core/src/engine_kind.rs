//! The kinds of engine, by the names that options, statistics and errors give them.

use std::fmt;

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
