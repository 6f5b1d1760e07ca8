//! Cuts a table's text into cells.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::{Diagnostic, Source};

/// In order of preference, where two fit equally well.
const DELIMITERS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];
/// How many bytes are looked at to choose among them.
const SAMPLE: usize = 1 << 16;

/// Bytes of the source, with any quotes but without the blanks around them.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    start: u32,
    end: u32,
}

impl Cell {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_blank(self) -> bool {
        self.start == self.end
    }

    pub fn text(self, source: &Source) -> Cow<'_, str> {
        let raw = &source.text()[self.span()];
        let quoted =
            raw.trim_start_matches('=').strip_prefix('"').and_then(|r| r.strip_suffix('"'));
        match quoted.map(str::trim) {
            Some(inside) if inside.contains('"') => inside.replace("\"\"", "\"").into(),
            inside => inside.unwrap_or(raw).into(),
        }
    }

    fn within(text: &str, span: Range<usize>) -> Self {
        let is_padding =
            |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\x1a');
        let rest = text[span.clone()].trim_start_matches(is_padding);
        let (start, raw) = (span.end - rest.len(), rest.trim_end_matches(is_padding));
        let length = if raw.trim_matches(['"', ' ']).is_empty() { 0 } else { raw.len() };
        Self { start: start as u32, end: (start + length) as u32 }
    }
}

/// The rows that hold something, each up to its last cell that does.
#[derive(Default)]
pub(super) struct Grid {
    cells: Vec<Cell>,
    row_ends: Vec<u32>,
}

impl Grid {
    /// Splits by the delimiter that gives the most cells that `makes_sense`.
    pub fn read(
        source: &Source,
        spaces_separate: bool,
        makes_sense: impl Fn(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        let text = source.text();
        let grid = match text.trim_start_matches('"').as_bytes() {
            [b's', b'e', b'p', b'=', delimiter @ ..0x80, ..] => {
                Self::split(text, text.find('\n').unwrap_or(text.len()), *delimiter)
            }
            _ => {
                let end = (0..=text.len().min(SAMPLE)).rfind(|&at| text.is_char_boundary(at));
                let score = |delimiter: &u8| {
                    let cells = Self::split(&text[..end.unwrap_or(0)], 0, *delimiter).cells;
                    cells.iter().filter(|c| !c.is_blank() && makes_sense(&c.text(source))).count()
                };
                let allowed = DELIMITERS.into_iter().filter(|&d| spaces_separate || d != b' ');
                Self::split(text, 0, allowed.rev().max_by_key(score).unwrap_or(b','))
            }
        };
        let is_open = |raw: &str| raw.starts_with('"') && raw.matches('"').count() % 2 == 1;
        match grid.cells.iter().find(|cell| is_open(&text[cell.span()])) {
            Some(cell) => {
                Err(Diagnostic::error("this quote is never closed").at(source, cell.span()))
            }
            None => Ok(grid),
        }
    }

    fn split(text: &str, from: usize, delimiter: u8) -> Self {
        let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
        let (mut grid, mut start, mut at, mut unused) = (Self::default(), from, from, [0; 256]);
        loop {
            let (result, taken, _) = reader.read_field(&text.as_bytes()[at..], &mut unused);
            at += taken;
            match result {
                ReadFieldResult::End => return grid,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end } => {
                    let cell = Cell::within(text, start..at - usize::from(!record_end));
                    grid.cells.extend((delimiter != b' ' || !cell.is_blank()).then_some(cell));
                    start = at;
                    if record_end {
                        grid.end_row(text);
                    }
                }
            }
        }
    }

    fn end_row(&mut self, text: &str) {
        let start = self.row_ends.last().map_or(0, |&end| end as usize);
        let is_ruling = |raw: &str| {
            raw.starts_with("```")
                || raw.len() >= 3 && raw.trim_matches(['-', '=', ':', '+']).is_empty()
        };
        let row = &self.cells[start..];
        let only_ruled = row.iter().all(|cell| cell.is_blank() || is_ruling(&text[cell.span()]));
        let last = row.iter().rposition(|cell| !cell.is_blank()).filter(|_| !only_ruled);
        self.cells.truncate(last.map_or(start, |last| start + last + 1));
        self.row_ends.extend(last.map(|_| self.cells.len() as u32));
    }

    pub fn height(&self) -> usize {
        self.row_ends.len()
    }

    pub fn row(&self, row: usize) -> &[Cell] {
        let start = row.checked_sub(1).map_or(0, |above| self.row_ends[above]);
        &self.cells[start as usize..self.row_ends[row] as usize]
    }

    /// The cells of a row that are not blank.
    pub fn filled(&self, row: usize) -> impl Iterator<Item = Cell> + Clone {
        self.row(row).iter().copied().filter(|cell| !cell.is_blank())
    }

    /// Past the end of its row, a cell is blank.
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        let cells = self.row(row);
        let end = cells.last().map_or(0, |last| last.end);
        cells.get(column).copied().unwrap_or(Cell { start: end, end })
    }
}

/// A rectangle of a grid, without its empty columns.
#[derive(Clone)]
pub(super) struct Block<'g> {
    grid: &'g Grid,
    rows: Range<usize>,
    columns: Vec<u32>,
    /// The first row starts one column early, having no cell above the labels.
    pub header_shifted: bool,
    transposed: bool,
}

impl<'g> Block<'g> {
    pub fn new(grid: &'g Grid, rows: Range<usize>) -> Self {
        let mut used = vec![false; rows.clone().map(|row| grid.row(row).len()).max().unwrap_or(0)];
        for row in rows.clone() {
            used.iter_mut().zip(grid.row(row)).for_each(|(used, cell)| *used |= !cell.is_blank());
        }
        let columns = (0..used.len() as u32).filter(|&column| used[column as usize]).collect();
        Self { grid, rows, columns, header_shifted: false, transposed: false }
    }

    /// Only these of its columns, in this order. It is neither transposed nor shifted yet.
    pub fn select(&self, columns: impl IntoIterator<Item = usize>) -> Self {
        Self { columns: columns.into_iter().map(|at| self.columns[at]).collect(), ..self.clone() }
    }

    pub fn transposed(&self) -> Self {
        Self { transposed: !self.transposed, ..self.clone() }
    }

    pub fn is_transposed(&self) -> bool {
        self.transposed
    }

    pub fn height(&self) -> usize {
        if self.transposed { self.columns.len() } else { self.rows.len() }
    }

    pub fn width(&self) -> usize {
        if self.transposed { self.rows.len() } else { self.columns.len() }
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell {
        let (row, mut column) = if self.transposed { (column, row) } else { (row, column) };
        if row == 0 && self.header_shifted {
            column = column.checked_sub(1).unwrap_or(self.columns.len() - 1);
        }
        self.grid.cell(self.rows.start + row, self.columns[column] as usize)
    }

    /// The first blank cell of the last row, in an empty column between two of its own.
    pub fn gap(&self) -> Option<Cell> {
        let pair = self.columns.windows(2).find(|pair| pair[0] + 1 < pair[1])?;
        Some(self.grid.cell(self.rows.end - 1, pair[0] as usize + 1)).filter(|cell| cell.is_blank())
    }

    /// The cell that stands alone in its first column, on the line just above it or just below.
    pub fn lone_neighbour(&self, is_above: bool, source: &Source) -> Option<Cell> {
        let (row, own) = match is_above {
            true => (self.rows.start.checked_sub(1)?, self.rows.start),
            false => {
                (Some(self.rows.end).filter(|&row| row < self.grid.height())?, self.rows.end - 1)
            }
        };
        let [cell, own] = [row, own].map(|row| self.grid.cell(row, self.columns[0] as usize));
        let between =
            &source.text()[cell.start.min(own.start) as usize..cell.start.max(own.start) as usize];
        let is_adjacent = ['\n', '\r'].iter().all(|&end| between.matches(end).count() <= 1);
        (is_adjacent && !cell.is_blank() && self.grid.filled(row).count() == 1).then_some(cell)
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = Cell> + Clone {
        (0..self.width()).map(move |column| self.cell(row, column))
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = Cell> + Clone {
        (0..self.height()).map(move |row| self.cell(row, column))
    }
}
