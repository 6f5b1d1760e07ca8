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

use cells::Sheet;

use super::{Element, Grow, Wanted};
use crate::value::{Names, Value};
use crate::{Diagnostic, Source};

pub(super) fn value(
    source: &Source,
    wanted: &Wanted,
    grow: &mut Grow,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Value, Diagnostic> {
    let grid = csv::read(source, Some(wanted), warnings)?;
    Sheet { grid: &grid, wanted, warnings: warnings.into() }.values(grow)
}

pub(super) fn names(
    source: &Source,
    name: &str,
    grow: &mut Grow,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Names, Diagnostic> {
    let wanted =
        Wanted { name, element: Element::Int, axes: vec![None], domain: None, names: None };
    let grid = csv::read(source, None, warnings)?;
    Sheet { grid: &grid, wanted: &wanted, warnings: warnings.into() }.names(grow)
}
