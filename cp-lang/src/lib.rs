//! Turns text into a [`cp_core::Model`]. A [`Loader`] reads the RON language and its data.

mod diagnostic;
mod loader;
mod program;
mod value;

pub use diagnostic::{Diagnostic, Diagnostics, Severity, Source};
pub use loader::Loader;
pub use program::{Axis, Declaration, Given, Output, Outputs, Program};
