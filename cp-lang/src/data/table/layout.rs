//! Tells a table's values from what stands around them: titles, notes, a header and labels.

use super::cells::{Sheet, is_heading_for};
use super::grid::{Block, Cell, Grid};
use crate::data::number;
use crate::{Axis, Loader};

/// How many rows of titles, or of notes, a table may have.
pub(super) const MOST_TITLES: usize = 30;
/// How many cells of a row or column are looked at to see what it holds.
const SAMPLE: usize = 200;

/// What runs down the rows and across the columns; `None` for any number of unnamed things.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub down: Option<&'a Axis>,
    pub across: Option<&'a Axis>,
}

impl Sides<'_> {
    pub fn swapped(self) -> Self {
        Self { down: self.across, across: self.down }
    }
}

impl Sheet<'_> {
    /// The row at which the notes start, and how many cells a row of values has.
    fn end_of_values(&self, grid: &Grid) -> (usize, usize) {
        let rows = (0..grid.height()).rev().take(SAMPLE).filter(|&row| !self.only_words(grid, row));
        let wide = rows.map(|row| grid.filled(row).count()).max().unwrap_or(0);
        let is_note =
            |&row: &usize| wide > 1 && self.is_aside(grid, row, wide) && self.only_words(grid, row);
        let notes = (1..grid.height()).rev().take(MOST_TITLES).take_while(is_note).count();
        (grid.height() - notes, wide)
    }

    /// Whether a row opens with words that label nothing, and is not as wide as the values.
    fn is_aside(&self, grid: &Grid, row: usize, wide: usize) -> bool {
        let opens = |cell| self.is_words(cell) && !self.is_label(cell);
        grid.filled(row).next().is_some_and(opens) && grid.filled(row).count() != wide
    }

    /// The grid without the titles above it and the notes below.
    pub fn block<'g>(&self, grid: &'g Grid) -> Block<'g> {
        let (end, wide) = self.end_of_values(grid);
        let filled = |row: usize| grid.filled(row).count();
        // A title may hold a number or a date, but only a row of words shows that it was a title.
        let above = (0..end.min(MOST_TITLES))
            .take_while(|&r| self.is_aside(grid, r, wide) || self.only_words(grid, r));
        let start = above.filter(|&row| self.only_words(grid, row)).last().map_or(0, |last| {
            let heads_columns = filled(last) == wide
                || filled(last) > wide && wide > 1
                || filled(last) + 1 == wide && (wide > 2 || grid.cell(last, 0).is_blank())
                || grid.filled(last).any(|cell| self.is_label(cell));
            last + usize::from(!heads_columns)
        });
        let mut block = Block::new(grid, start..end);
        block.header_shifted = block.height() > 1
            && block.width() > 2
            && block.cell(0, block.width() - 1).is_blank()
            && block.row(0).take(block.width() - 1).all(|cell| self.is_words(cell))
            && self.mostly_words(block.column(0).skip(1));
        if block.header_shifted { block } else { self.without_remarks(block) }
    }

    /// Under a header of words, the labels come first, wherever they stood, and other columns of
    /// words go.
    fn without_remarks<'g>(&self, block: Block<'g>) -> Block<'g> {
        let is_heading = |cell: Cell| cell.is_blank() || self.is_words(cell);
        let is_oversized = block.height().saturating_mul(block.width()) > Loader::MAX_FILE_SIZE;
        if block.height() < 2 || block.width() < 2 || is_oversized || !block.row(0).all(is_heading)
        {
            return block;
        }
        // With no declared length to miss it, a column goes only if it is clearly no gap in the values.
        let has_values = |column| !block.column(column).all(is_heading);
        let last = (0..block.width()).rfind(|&column| has_values(column)).unwrap_or(0);
        let may_be_gap = |column: usize| {
            let is_empty = || block.column(column).skip(1).all(Cell::is_blank);
            self.wanted.axes.last().is_some_and(Option::is_none)
                && if block.height() == 2 {
                    column > 0 || is_empty()
                } else {
                    column < last && is_empty()
                }
        };
        let holds_values = |&column: &usize| {
            let heading = block.cell(0, column);
            has_values(column)
                || may_be_gap(column)
                || self.is_label(heading)
                || is_heading_for(&self.text(heading), self.wanted.name)
        };
        let (values, words): (Vec<_>, Vec<_>) = (0..block.width()).partition(holds_values);
        let labels =
            |column| block.column(column).take(SAMPLE).filter(|&c| self.is_label(c)).count();
        let labels = words
            .into_iter()
            .rev()
            .max_by_key(|&column| labels(column))
            .filter(|&column| column == 0 || labels(column) > 0);
        // Labels that look like values stay in front, whatever words stand beside them.
        let numbered = values.len() > 1 && values[0] == 0 && self.is_label(block.cell(1, 0));
        match values.len() {
            0 => block,
            _ => block.select(labels.filter(|_| !numbered).into_iter().chain(values)),
        }
    }

    /// The column of a list, if a row of words heads one with its name, and before it any labels.
    pub fn headed_column<'g>(&self, grid: &'g Grid, axis: Option<&Axis>) -> Option<Block<'g>> {
        let end = self.end_of_values(grid).0;
        let heads_list = |cell| is_heading_for(&self.text(cell), self.wanted.name);
        let header = (0..end.saturating_sub(1).min(MOST_TITLES)).rfind(|&row| {
            grid.filled(row).count() > 1
                && self.only_words(grid, row)
                && grid.filled(row).any(heads_list)
        })?;
        let block = Block::new(grid, header..end);
        let mut headed = (0..block.width()).filter(|&column| heads_list(block.cell(0, column)));
        let column = headed.next().filter(|_| headed.next().is_none())?;
        if block.cell(0, block.width() - 1).is_blank()
            && self.mostly_words(block.column(column).skip(1))
        {
            return None;
        }
        let below = |column| block.column(column).skip(1).take(SAMPLE);
        let named =
            |column| below(column).filter(|&cell| self.position(cell, axis).is_some()).count();
        let others = (0..block.width()).rev().filter(|&other| other != column);
        let labels = others.max_by_key(|&other| named(other)).filter(|&other| {
            2 * named(other) > below(other).count() || other == 0 && self.mostly_words(below(other))
        });
        Some(block.select(labels.into_iter().chain([column])))
    }

    fn only_words(&self, grid: &Grid, row: usize) -> bool {
        let is_comment = grid.filled(row).next().is_some_and(|c| self.text(c).starts_with("# "));
        is_comment || grid.filled(row).take(SAMPLE).all(|cell| self.is_words(cell))
    }

    fn is_label(&self, cell: Cell) -> bool {
        self.wanted.axes.iter().any(|axis| self.position(cell, axis.as_ref()).is_some())
    }

    fn mostly_words(&self, cells: impl Iterator<Item = Cell> + Clone) -> bool {
        let cells = cells.take(SAMPLE).filter(|cell| !cell.is_blank());
        2 * cells.clone().filter(|&cell| self.is_words(cell)).count() > cells.count()
    }

    /// Whether the first row heads the columns. Ask of the transposed block about a label column.
    pub fn has_header(&self, block: &Block, sides: Sides) -> bool {
        let corner = block.cell(0, 0);
        if self.mostly_words(block.row(0).skip(usize::from(block.width() > 1))) {
            // Words beside a value, or beside a row's label, are more likely a slip in the values.
            let is_row = !corner.is_blank() && !self.is_words(corner)
                || block.width() == 2 && self.position(corner, sides.down).is_some();
            return !is_row
                || block.row(0).skip(1).any(|cell| self.position(cell, sides.across).is_some());
        }
        // A header that looks like values needs more to show for itself.
        let spare_row = sides.down.map(|axis| block.height() == axis.len() + 1);
        let named = sides.across.is_some_and(|axis| axis.names.is_some());
        let open_corner = corner.is_blank()
            || self.is_words(corner) && self.position(corner, sides.down).is_none();
        let after_corner = open_corner
            && spare_row.unwrap_or(named || corner.is_blank())
            && self.lists_indices(block.row(0).skip(1), sides.across);
        after_corner
            || named && spare_row == Some(true) && self.lists_indices(block.row(0), sides.across)
    }

    /// Whether the cells are the axis's labels in any order, or else count up from its start.
    fn lists_indices(
        &self,
        cells: impl Iterator<Item = Cell> + Clone,
        axis: Option<&Axis>,
    ) -> bool {
        if let Some(named) = axis.filter(|axis| axis.names.is_some()) {
            let positions: Option<Vec<_>> = cells.clone().map(|c| self.position(c, axis)).collect();
            return positions.is_some_and(|mut positions| {
                positions.sort_unstable();
                positions.into_iter().eq(0..named.len())
            });
        }
        let numbers = cells.map(|cell| number::cell(&self.text(cell)).ok());
        let counts_from = |first: i64| {
            numbers.clone().zip(0..).all(|(n, step)| n.is_some() && n == first.checked_add(step))
        };
        // A lone 0 or 1 is as likely a value.
        numbers.clone().nth(usize::from(axis.is_none())).is_some()
            && [0, 1].into_iter().chain(axis.map(Axis::first)).any(counts_from)
    }

    /// Whether the names show that rows and columns have changed places.
    pub fn is_sideways(&self, block: &Block, sides: Sides) -> bool {
        let matches = |sides: Sides| {
            let header = block.row(0).take(SAMPLE).map(|cell| (cell, sides.across));
            let labels = block.column(0).take(SAMPLE).map(|cell| (cell, sides.down));
            let named = |&(cell, axis): &(Cell, _)| {
                self.is_words(cell) && self.position(cell, axis).is_some()
            };
            header.skip(1).chain(labels.skip(1)).filter(named).count()
        };
        matches(sides.swapped()) > matches(sides)
    }
}
