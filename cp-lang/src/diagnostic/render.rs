//! A diagnostic as text for a terminal.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::{Diagnostic, Severity};

/// How many characters of a long line are shown before the mark, under it, and after it.
const CONTEXT: usize = 60;
/// Messages quote the input, so they too can be of any length.
const LONGEST_MESSAGE: usize = 400;

const RED: &str = "1;31";
const YELLOW: &str = "1;33";
const BLUE: &str = "1;34";
const BOLD: &str = "1";

impl Diagnostic {
    /// The message, `file:line:column`, the source line with the place marked, and the notes and
    /// help. It ends with a line break. Long lines are cut, and control characters are replaced.
    pub fn render(&self, colour: bool) -> String {
        let paint = |style: &str, text: &str| match colour {
            true => format!("\x1b[{style}m{text}\x1b[0m"),
            false => text.to_owned(),
        };
        let (word, style) = match self.severity() {
            Severity::Error => ("error", RED),
            Severity::Warning => ("warning", YELLOW),
        };
        let message = paint(BOLD, &head(self.message(), LONGEST_MESSAGE));
        let mut lines = vec![format!("{}: {message}", paint(style, word))];
        let margin = " ".repeat(self.line().map_or(1, |line| line.to_string().len()));
        if let Some((source, span)) = &self.0.place {
            let (line, column) = source.line_and_column(span.start);
            let [before, marked, after] = excerpt(source.text(), span);
            let (arrow, bar) = (paint(BLUE, "-->"), paint(BLUE, "|"));
            let mark = paint(style, &"^".repeat(marked.width().max(1)));
            lines.extend([
                format!("{margin}{arrow} {}:{line}:{column}", printable(source.name())),
                format!("{margin} {bar}"),
                format!("{} {bar} {before}{marked}{after}", paint(BLUE, &line.to_string())),
                format!("{margin} {bar} {}{mark}", " ".repeat(before.width())),
            ]);
        }
        let notes = self.notes().iter().map(|note| ("note", note.as_str()));
        for (kind, text) in notes.chain(self.help().map(|help| ("help", help))) {
            let text = head(text, LONGEST_MESSAGE);
            lines.push(format!("{margin} {} {}: {text}", paint(BLUE, "="), paint(BOLD, kind)));
        }
        lines.join("\n") + "\n"
    }
}

/// The span's first line: what stands before the span, in it, and after it.
fn excerpt(text: &str, span: &Range<usize>) -> [String; 3] {
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let rest = text[span.start..].lines().next().unwrap_or("");
    let (marked, after) = rest.split_at(span.len().min(rest.len()));
    let after = if marked.chars().nth(CONTEXT).is_some() { "" } else { after };
    [tail(&text[start..span.start], CONTEXT), head(marked, CONTEXT), head(after, CONTEXT)]
}

fn head(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}

fn tail(text: &str, characters: usize) -> String {
    match text.char_indices().nth_back(characters) {
        Some((cut, _)) if cut > 0 => format!("…{}", printable(&text[cut..])),
        _ => printable(text),
    }
}

/// Keeps the input's control characters from acting on the terminal.
fn printable(text: &str) -> String {
    let harmless = |c: char| match c {
        '\n' | '\r' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.replace('\t', "    ").chars().map(harmless).collect()
}
