//! Looking for a model's faults without solving it.

use crate::compile::{Settings, compile};
use crate::{Error, Model};

impl Model {
    /// Compiles the model as a solve would, and fails if it is malformed or could overflow.
    ///
    /// ```
    /// # use cp_core::{Constraint, Model, Table};
    /// let mut model = Model::new();
    /// let x = model.int(1..=9);
    /// assert!(model.validate().is_ok());
    /// model.post(Constraint::allowed([x], &Table::new([[1, 2]])));
    /// assert!(model.validate().is_err(), "the rows are wider than the list");
    /// ```
    pub fn validate(&self) -> Result<(), Error> {
        compile(self, &Settings { presolve: true, ..Settings::default() }).map(drop)
    }
}
