//! What can go wrong, apart from reading.

use std::fmt;

use crate::Rules;

/// A question that could not be answered. Having no solution is an answer, not an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The size, the boxes or the values do not make a Sudoku, for the reason given.
    Shape(String),
    /// No full grid obeys these rules, so they have no puzzles.
    NoGrid(Rules),
    /// The generator failed this many times in a row to make a puzzle of the kind asked for.
    GaveUp(u64),
    /// The generator was told to stop.
    Interrupted,
    /// The engine failed.
    Engine(cp_core::Error),
}

impl From<cp_core::Error> for Error {
    fn from(error: cp_core::Error) -> Self {
        Self::Engine(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shape(reason) => f.write_str(reason),
            Self::NoGrid(rules) => {
                write!(f, "no {rules} grid exists: the rules contradict each other")
            }
            Self::GaveUp(attempts) => {
                write!(f, "{attempts} attempts in a row gave no new puzzle of this kind")
            }
            Self::Interrupted => f.write_str("the limit came first"),
            Self::Engine(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
