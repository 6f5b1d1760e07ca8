//! Tables as spreadsheets save them. `csv` cuts a text into a `Grid`, and the rest reads a grid.
//!
//! Every cell is a value, a heading, a label, a remark under its heading, or a title or note. Any
//! other is an error, and a doubtful reading is a warning.

mod cells;
mod csv;
mod grid;
mod layout;
mod names;
mod totals;
mod values;

use cells::{Sheet, makes_sense};
use csv::Clues;

use super::{Element, Grow, Wanted, number};
use crate::value::{Names, Value};
use crate::{Axis, Diagnostic, Source};

pub(super) fn value(
    source: &Source,
    wanted: &Wanted,
    grow: &mut Grow,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Value, Diagnostic> {
    let is_numbered = |axis: &Axis| axis.names.is_some() && number::is_number(&axis.label(0));
    let is_list = wanted.axes.len() + usize::from(wanted.element == Element::Set) == 1
        && !wanted.axes.iter().flatten().any(is_numbered);
    let clues =
        Clues { makes_sense: &|text| makes_sense(wanted, text), spaces_separate: true, is_list };
    read(source, wanted, &clues, warnings, |sheet| sheet.values(grow))
}

pub(super) fn names(
    source: &Source,
    name: &str,
    grow: &mut Grow,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Names, Diagnostic> {
    let wanted =
        Wanted { name, element: Element::Int, axes: vec![None], domain: None, names: None };
    let clues = Clues { makes_sense: &number::is_number, spaces_separate: false, is_list: false };
    read(source, &wanted, &clues, warnings, |sheet| sheet.names(grow))
}

fn read<T>(
    source: &Source,
    wanted: &Wanted,
    clues: &Clues,
    warnings: &mut Vec<Diagnostic>,
    take: impl FnOnce(&Sheet) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let grid = csv::read(source, clues, warnings)?;
    let sheet = Sheet { grid: &grid, wanted, warnings: Default::default() };
    take(&sheet).inspect(|_| warnings.extend(sheet.warnings.take()))
}
