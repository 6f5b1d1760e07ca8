//! What a single cell means.

use std::borrow::Cow;
use std::cell::RefCell;

use super::grid::{Cell, Grid};
use crate::data::{Element, Wanted, number};
use crate::diagnostic::words::{closest, quote};
use crate::value::{Names, Value};
use crate::{Axis, Diagnostic};

/// What spreadsheets and scripts put where a value is missing.
const PLACEHOLDERS: [&str; 9] = ["n/a", "na", "nan", "null", "none", "inf", "-", "?", "."];
/// How many labels a cell is compared with, when it is not exactly one of them.
const MOST_COMPARED: usize = 1000;
/// How many cells of a row or column are looked at to see what it holds.
pub(super) const SAMPLE: usize = 200;

/// A grid, and the declaration that it is read for.
pub(super) struct Sheet<'a> {
    pub grid: &'a Grid<'a>,
    pub wanted: &'a Wanted<'a>,
    pub warnings: RefCell<&'a mut Vec<Diagnostic>>,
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

/// Whether the text is a sound value or label.
pub(super) fn makes_sense(wanted: &Wanted, text: &str) -> bool {
    let axes = wanted.axes.iter().flatten().filter_map(|axis| axis.names.as_ref());
    number::is_number(text)
        || wanted.element == Element::Bool && truth(text).is_some()
        || axes.chain(&wanted.names).any(|names| names.positions.contains_key(text))
}

impl<'a> Sheet<'a> {
    pub fn text(&self, cell: Cell) -> Cow<'a, str> {
        self.grid.text(cell)
    }

    /// An error whose message opens with the cell's text.
    pub fn error(&self, cell: Cell, what: &str, help: &str) -> Diagnostic {
        self.grid.remark(Diagnostic::error, cell, what, help)
    }

    /// The same as a warning, unless the cell has one already.
    pub fn warn(&self, cell: Cell, what: &str, help: &str) {
        let warning = self.grid.remark(Diagnostic::warning, cell, what, help);
        if self.warnings.borrow().iter().all(|known| known.span() != warning.span()) {
            self.warnings.borrow_mut().push(warning);
        }
    }

    /// Whether the cell is the parameter's name, perhaps with a unit: `Weight (kg)`.
    pub fn is_name(&self, cell: Cell) -> bool {
        let text = self.text(cell);
        is_heading_for(text.split(['(', '[']).next().unwrap_or_default().trim(), self.wanted.name)
    }

    /// Whether the cell holds words: neither a value nor a slip for one, which must not be skipped.
    pub fn is_words(&self, cell: Cell) -> bool {
        let text = self.text(cell);
        let is_formula_error = text.starts_with('#') && text.ends_with(['!', '?', 'A']);
        let labels =
            |axis: &Axis| axis.position_of(&text).is_some() && number::cell(&text).is_err();
        let is_value = match (&self.wanted.names, self.wanted.element) {
            (Some(names), _) if names.positions.contains_key(&*text) => true,
            _ if self.wanted.axes.iter().flatten().any(labels) || self.is_name(cell) => false,
            (Some(names), _) => {
                closest(&text, names.labels.iter().take(MOST_COMPARED).map(String::as_str))
                    .is_some()
            }
            (None, Element::Bool) if truth(&text).is_some() || is_misspelt_truth(&text) => true,
            (None, _) => {
                let unsigned = text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '#');
                let has_words = text.contains(' ') && text.contains(char::is_alphabetic);
                PLACEHOLDERS.iter().any(|known| text.eq_ignore_ascii_case(known))
                    || unsigned.starts_with(|c: char| c.is_ascii_digit()) && !has_words
            }
        };
        !(cell.is_blank() || is_value || is_formula_error)
    }

    pub fn mostly_words(&self, cells: impl Iterator<Item = Cell> + Clone) -> bool {
        let cells = cells.take(SAMPLE).filter(|cell| !cell.is_blank());
        2 * cells.clone().filter(|&cell| self.is_words(cell)).count() > cells.count()
    }

    /// Whether the cell reads like a note, and not like a name.
    pub fn is_sentence(&self, cell: Cell) -> bool {
        let text = self.text(cell);
        let words = text.split_whitespace().count();
        words > 4
            || text.contains(':')
            || text.starts_with(['#', '*', '('])
            || words > 2 && text.ends_with(['.', '!'])
    }

    /// The position along the axis that the cell names.
    pub fn position(&self, cell: Cell, axis: Option<&Axis>) -> Option<usize> {
        axis?.position(find(axis?.names.as_ref()?, &self.text(cell))?)
    }

    pub fn is_label(&self, cell: Cell) -> bool {
        self.wanted.axes.iter().any(|axis| self.position(cell, axis.as_ref()).is_some())
    }

    pub fn number(&self, cell: Cell) -> Option<i64> {
        number::cell(&self.text(cell)).ok()
    }

    /// An integer, a name or a truth value; for a set, one member.
    pub fn value(&self, cell: Cell) -> Result<Value, Diagnostic> {
        let (wanted, name, text) = (self.wanted, self.wanted.name, self.text(cell));
        let fault = |what| Diagnostic::error(format!("{} in `{name}` {what}", quote(&text)));
        let value = match (&wanted.names, wanted.element) {
            _ if text.is_empty() => {
                Err(Diagnostic::error(format!("`{name}` needs a value in this empty cell"))
                    .with_help(
                        "fill every cell of the table, with 0 if that is what a blank means",
                    ))
            }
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
        value.map_err(|fault| self.grid.place(fault, cell))
    }
}
