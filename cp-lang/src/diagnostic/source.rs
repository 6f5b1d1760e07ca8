//! A named text, and places in it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::Diagnostic;

/// A named text that diagnostics can point into. Clones share their storage.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: String,
    text: String,
    /// Where it first failed to be UTF-8, if it was read as Windows-1252.
    legacy_at: Option<usize>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// A text under the name by which messages call it.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::of(name.into(), text.into(), None)
    }

    fn of(name: String, text: String, legacy_at: Option<usize>) -> Self {
        Self(Arc::new(Contents { name, text, legacy_at, line_starts: OnceLock::new() }))
    }

    /// Decodes a file's bytes: UTF-8, UTF-16, UTF-32 or Windows-1252.
    pub fn from_bytes(
        name: impl Into<String>,
        bytes: impl Into<Vec<u8>>,
    ) -> Result<Self, Diagnostic> {
        match cp_text::decode(&bytes.into()) {
            Some(decoded) => Ok(Self::of(name.into(), tidy(decoded.text), decoded.legacy_at)),
            None => Err(Diagnostic::error("this is not text, or its encoding is damaged")
                .at(&Self::new(name, ""), 0..0)
                .with_help("save the file as plain text in UTF-8")),
        }
    }

    /// A warning if it was read as Windows-1252: it may be in another code page, or be damaged UTF-8.
    pub(crate) fn encoding_warning(&self) -> Option<Diagnostic> {
        let at = self.0.legacy_at?;
        let warning =
            Diagnostic::warning("this is not UTF-8, so the file was read as Windows-1252");
        Some(warning.at(self, at..at).with_help("if its letters look wrong, save it as UTF-8"))
    }

    /// The name by which messages call it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text, without any byte-order mark. Spans count its bytes.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The line and the column, both from 1, of a byte of the text. Columns count characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let offset = self.boundary(offset);
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        (line, self.text()[starts[line - 1]..offset].chars().count() + 1)
    }

    /// The start of the character that holds the byte.
    pub(crate) fn boundary(&self, offset: usize) -> usize {
        let text = self.text();
        (0..=offset.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
    }

    fn line_starts(&self) -> &[usize] {
        self.0.line_starts.get_or_init(|| {
            let breaks = self.text().match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(breaks).collect()
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}

fn tidy(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    let old_macintosh = text.contains('\r') && !text.contains("\r\n");
    if old_macintosh { text.replace('\r', "\n") } else { text }
}
