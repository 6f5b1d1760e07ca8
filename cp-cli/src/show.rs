//! Users' text, for the programs' own messages.

use std::path::Path;

pub use cp_workbench::text::printable;

/// A file's name, fit for the terminal.
pub fn path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
