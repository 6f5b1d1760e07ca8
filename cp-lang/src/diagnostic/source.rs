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
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// A text under the name by which messages call it.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let contents =
            Contents { name: name.into(), text: text.into(), line_starts: OnceLock::new() };
        Self(Arc::new(contents))
    }

    /// Decodes a file's bytes: UTF-8 or UTF-16, with or without a byte-order mark.
    pub fn from_bytes(
        name: impl Into<String>,
        bytes: impl Into<Vec<u8>>,
    ) -> Result<Self, Diagnostic> {
        let bytes = bytes.into();
        let decoded = match utf16_order(&bytes) {
            Some(unit) => decode_utf16(&bytes, unit),
            None => String::from_utf8(bytes).map_err(|error| {
                let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
                (text, error.utf8_error().valid_up_to())
            }),
        };
        match decoded {
            Ok(text) => Ok(Self::new(name, tidy(text))),
            Err((text, at)) => Err(Diagnostic::error("this is not UTF-8 or UTF-16 text")
                .at(&Self::new(name, text), at..at)
                .with_help("save the file as plain text in UTF-8")),
        }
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
    pub(super) fn boundary(&self, offset: usize) -> usize {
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

type Unit = fn([u8; 2]) -> u16;

/// How to read the bytes as UTF-16, if a mark or the zero half of the first character says so.
fn utf16_order(bytes: &[u8]) -> Option<Unit> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// The text, or as much of it as is sound and that part's length.
fn decode_utf16(bytes: &[u8], unit: Unit) -> Result<String, (String, usize)> {
    let (pairs, rest) = bytes.as_chunks();
    let text: String =
        char::decode_utf16(pairs.iter().copied().map(unit)).map_while(Result::ok).collect();
    let length = text.len();
    if rest.is_empty() && text.encode_utf16().count() == pairs.len() {
        Ok(text)
    } else {
        Err((text, length))
    }
}

fn tidy(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    let old_macintosh = text.contains('\r') && !text.contains("\r\n");
    if old_macintosh { text.replace('\r', "\n") } else { text }
}
