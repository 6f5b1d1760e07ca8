//! One model under several settings, or against a reference model.

mod against;
mod comparison;
mod settings;
mod side;
mod space;

pub use comparison::{Comparison, Verdict};
pub use settings::{Experiment, Run};
pub use space::Spaces;
