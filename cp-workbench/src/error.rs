//! Why a question got no answer.

use std::fmt;

use cp_lang::{Diagnostic, Diagnostics};

/// Why a question got no answer. A limit is not an error: the report says that it came.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The model, its data or the question is at fault.
    Input(Diagnostics),
    /// cpkit itself is at fault.
    Internal(String),
}

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }
}

impl From<Diagnostics> for Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::Input(diagnostics)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(diagnostic.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(diagnostics) => diagnostics.fmt(f),
            Self::Internal(fault) => write!(f, "error: {fault}"),
        }
    }
}

impl std::error::Error for Error {}
