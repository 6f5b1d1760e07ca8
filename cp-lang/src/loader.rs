//! The front door: from named texts to a [`Program`].

use crate::{Diagnostic, Diagnostics, Program};

/// Gathers a model and its data, and loads them. It reads no files: names are only for messages,
/// except that `.json` marks JSON.
#[derive(Clone, Debug)]
pub struct Loader {
    name: String,
}

impl Loader {
    /// The most bytes that a model, a data file or a table may have.
    pub const MAX_FILE_SIZE: usize = 32 << 20;
    /// The limit on a model's unrolled size, unless [`max_size`](Self::max_size) sets another.
    pub const DEFAULT_MAX_SIZE: u64 = 20_000_000;

    /// Starts with a model's text or bytes.
    pub fn new(name: &str, _model: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned() }
    }

    /// Adds a data file in RON or JSON. It overrides the model's `data` and earlier files.
    pub fn data(self, _name: &str, _contents: impl Into<Vec<u8>>) -> Self {
        self
    }

    /// Sets one parameter to a value in RON or JSON, as `-D` does. It overrides every data file.
    pub fn define(self, _parameter: &str, _value: &str) -> Self {
        self
    }

    /// Sets one parameter from a table, as `-D parameter=@name` does.
    pub fn table(self, _parameter: &str, _name: &str, _contents: impl Into<Vec<u8>>) -> Self {
        self
    }

    /// Sets the limit on the model's unrolled size.
    pub fn max_size(self, _max_size: u64) -> Self {
        self
    }

    /// Reads, checks and unrolls the model, or reports as many faults as it can find.
    pub fn load(self) -> Result<Program, Diagnostics> {
        Err(Diagnostic::error(format!("cannot load {} yet", self.name)).into())
    }
}
