//! What can go wrong, apart from reading.

use std::fmt;

/// A question that could not be answered. Having no solution is an answer, not an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The size, the boxes or the values do not make a Sudoku, for the reason given.
    Shape(String),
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
            Self::Engine(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
