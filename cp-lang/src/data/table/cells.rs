//! What a single cell means.

use std::borrow::Cow;

use super::grid::Cell;
use crate::data::{Element, Wanted, number};
use crate::diagnostic::words::{closest, quote};
use crate::value::{Names, Value};
use crate::{Axis, Diagnostic, Source};

/// What spreadsheets and scripts put where a value is missing.
const PLACEHOLDERS: [&str; 9] = ["n/a", "na", "nan", "null", "none", "inf", "-", "?", "."];

/// How many labels a cell is compared with, when it is not exactly one of them.
const MOST_COMPARED: usize = 1000;

/// A table's text, and the declaration that it is read for.
pub(super) struct Sheet<'a> {
    pub source: &'a Source,
    pub wanted: &'a Wanted<'a>,
}

fn truth(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" => Some(true),
        "false" | "no" | "n" => Some(false),
        digits => number::cell(digits).ok().filter(|n| (0..=1).contains(n)).map(|n| n == 1),
    }
}

/// Whether it has the letters of `true` or `false` in another order.
fn is_misspelt_truth(text: &str) -> bool {
    let mut letters = text.to_ascii_lowercase().into_bytes();
    letters.sort_unstable();
    letters == b"ertu" || letters == b"aefls"
}

/// The number of the label, or of the only one that differs from the text in case alone.
fn find(names: &Names, text: &str) -> Option<i64> {
    names.positions.get(text).copied().or_else(|| {
        let text = (names.labels.len() <= MOST_COMPARED).then(|| text.to_lowercase())?;
        let mut alike = (1..).zip(&names.labels).filter(|(_, label)| label.to_lowercase() == text);
        alike.next().filter(|_| alike.next().is_none()).map(|(number, _)| number)
    })
}

/// Whether a heading is this name, give or take case, spacing and a plural. A single letter must be
/// exact, since it could well be a label.
pub(super) fn is_heading_for(heading: &str, name: &str) -> bool {
    let plain = |text: &str| {
        let text = text.to_lowercase().replace([' ', '_', '-'], "");
        text.strip_suffix('s').unwrap_or(&text).to_owned()
    };
    heading == name || name.len() > 1 && plain(heading) == plain(name)
}

impl<'a> Sheet<'a> {
    pub fn text(&self, cell: Cell) -> Cow<'a, str> {
        cell.text(self.source)
    }

    pub fn error(&self, cell: Cell, message: String) -> Diagnostic {
        Diagnostic::error(message).at(self.source, cell.span())
    }

    /// Whether the text is a sound value or label.
    pub fn makes_sense(&self, text: &str) -> bool {
        let axes = self.wanted.axes.iter().flatten().filter_map(|axis| axis.names.as_ref());
        number::cell(text) != Err(number::NotAnInteger::Text)
            || truth(text).is_some()
            || axes.chain(&self.wanted.names).any(|names| names.positions.contains_key(text))
    }

    /// Whether the cell holds words: neither a value nor a slip for one, which must not be skipped.
    pub fn is_words(&self, cell: Cell) -> bool {
        let text = self.text(cell);
        let is_formula_error = text.starts_with('#') && text.ends_with(['!', '?', 'A']);
        let is_placeholder = PLACEHOLDERS.iter().any(|known| text.eq_ignore_ascii_case(known));
        let is_value = match (&self.wanted.names, self.wanted.element) {
            (Some(names), _) if names.positions.contains_key(&*text) => true,
            _ if is_heading_for(&text, self.wanted.name) => false,
            _ if self.wanted.axes.iter().any(|axis| self.is_foreign_label(&text, axis)) => false,
            (Some(names), _) => {
                closest(&text, names.labels.iter().take(MOST_COMPARED).map(String::as_str))
                    .is_some()
            }
            (None, Element::Bool) if truth(&text).is_some() || is_misspelt_truth(&text) => true,
            (None, _) => {
                let unsigned = text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '#');
                let has_words = text.contains(' ') && text.contains(char::is_alphabetic);
                is_placeholder || unsigned.starts_with(|c: char| c.is_ascii_digit()) && !has_words
            }
        };
        !(cell.is_blank() || is_value || is_formula_error)
    }

    /// Whether the text is a label of the axis that could not be a number.
    fn is_foreign_label(&self, text: &str, axis: &Option<Axis>) -> bool {
        axis.as_ref().is_some_and(|axis| axis.position_of(text).is_some())
            && number::cell(text).is_err()
    }

    /// The position along the axis that the cell names.
    pub fn position(&self, cell: Cell, axis: Option<&Axis>) -> Option<usize> {
        axis?.position(find(axis?.names.as_ref()?, &self.text(cell))?)
    }

    /// An integer, a name or a truth value; for a set, one member.
    pub fn value(&self, cell: Cell) -> Result<Value, Diagnostic> {
        let (wanted, text) = (self.wanted, self.text(cell));
        let fault =
            |what| Diagnostic::error(format!("{} in `{}` {what}", quote(&text), wanted.name));
        let value = match (&wanted.names, wanted.element) {
            _ if cell.is_blank() => Err(Diagnostic::error(format!(
                "`{}` needs a value in this empty cell",
                wanted.name
            ))
            .with_help("fill every cell of the table, with 0 if that is what a blank means")),
            (_, Element::Bool) => {
                truth(&text).map(Value::Bool).ok_or_else(|| fault("is neither true nor false"))
            }
            (Some(names), _) => {
                find(names, &text).map_or_else(|| wanted.label(&text), |n| wanted.integer(n))
            }
            (None, _) => match number::cell(&text).map_err(number::NotAnInteger::explain) {
                Ok(number) => wanted.integer(number),
                Err((what, help)) => Err(fault(what).with_any_help(help)),
            },
        };
        value.map_err(|fault| fault.at(self.source, cell.span()))
    }
}
