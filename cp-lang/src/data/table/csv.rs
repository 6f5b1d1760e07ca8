//! Cuts a text into a grid, by one separator for the whole file.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::grid::{Cell, Grid};
use crate::data::number;
use crate::diagnostic::words::quote;
use crate::{Diagnostic, Source};

/// In order of preference, where two fit equally well.
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];
/// A byte that UTF-8 never holds: the separator of a single column.
const NO_SEPARATOR: u8 = 0xFF;
/// How many bytes are looked at to choose among them.
const SAMPLE: usize = 1 << 16;

/// What helps to choose the separator.
pub(super) struct Clues<'a> {
    /// Whether a text is a sound value or label.
    pub makes_sense: &'a dyn Fn(&str) -> bool,
    pub spaces_separate: bool,
    /// One column of numbers would do, so `3,0` or `1 200` can be a whole row.
    pub is_list: bool,
}

pub(super) fn read<'s>(
    source: &'s Source,
    clues: &Clues,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Grid<'s>, Diagnostic> {
    let text = source.text();
    let mut grid = match text.trim_start_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', separator @ ..0x80, ..] => {
            split(source, text.find('\n').unwrap_or(text.len()), text.len(), *separator)
        }
        _ => {
            let rest = text
                .as_bytes()
                .get(..SAMPLE)
                .and_then(|start| start.iter().rposition(|&b| b == b'\n'));
            let end = source.boundary(rest.unwrap_or(SAMPLE));
            let (best, lines) =
                (separator(source, end, clues), split(source, 0, end, NO_SEPARATOR));
            let is_column = clues.is_list && is_one_column(&lines, best.into(), warnings);
            split(source, 0, text.len(), if is_column { NO_SEPARATOR } else { best })
        }
    };
    // In a double-spaced file, as Python writes on Windows, an empty line means nothing.
    if grid.height() > 2 && (1..grid.height()).all(|row| grid.gap_above(row).is_some()) {
        grid.gaps.retain(|gap| !gap.1.is_blank());
    }
    let is_open = |raw: &str| raw.starts_with('"') && raw.matches('"').count() % 2 == 1;
    match grid.cells.iter().find(|cell| is_open(&text[cell.start as usize..cell.end as usize])) {
        Some(&cell) => Err(grid.place(Diagnostic::error("this quote is never closed"), cell)),
        None => Ok(grid),
    }
}

/// The separator that makes sense of the most rows, or else splits most of them, or else a comma.
fn separator(source: &Source, end: usize, clues: &Clues) -> u8 {
    let score = |&separator: &u8| {
        let (grid, mut some, mut all, mut parted) = (split(source, 0, end, separator), 0, 0, 0);
        for row in (0..grid.height()).filter(|&row| grid.row(row).len() > 1) {
            let sound = grid.filled(row).filter(|&c| (clues.makes_sense)(&grid.text(c))).count();
            some += usize::from(sound > 0);
            all += usize::from(sound == grid.filled(row).count());
            parted += 1;
        }
        let parted = if 2 * parted > grid.height() { parted } else { 0 };
        match separator {
            // Titles and names are full of spaces, so only values speak for them.
            b' ' => (clues.spaces_separate && (all > 0 || some.min(parted) > 0))
                .then_some((some, all, 0, false)),
            _ => Some((some, all, parted, separator == b',' && some + parted == 0)),
        }
    };
    SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(b',')
}

/// Whether the lines are one column, with the separator inside its numbers: `3,0` or `1 200`.
fn is_one_column(lines: &Grid, separator: char, warnings: &mut Vec<Diagnostic>) -> bool {
    let line = |row: usize| lines.text(lines.first(row));
    let is_number = |&row: &usize| {
        number::is_number(&line(row)) && (separator == ' ' || line(row).split(',').count() < 3)
    };
    let numbers: Vec<_> = (0..lines.height()).filter(is_number).collect();
    let is_parted =
        |row: usize| line(row).contains(separator) && !lines.is_quoted(lines.first(row));
    let Some(&parted) = numbers.iter().find(|&&row| is_parted(row)) else { return false };
    let rows = numbers[0].saturating_sub(1)..=numbers[numbers.len() - 1];
    let (has_whole_line, is_single) = (!rows.clone().all(is_parted), numbers.len() == 1);
    if has_whole_line && !is_single {
        return rows.filter(|&row| is_parted(row)).all(|row| is_number(&row));
    }
    if has_whole_line || separator == ' ' {
        let message = format!("{} was read as separate cells", quote(&line(parted)));
        let warning =
            Diagnostic::warning(message).with_help("if it is one number, put it in quotes");
        warnings.push(lines.place(warning, lines.first(parted)));
    }
    false
}

fn split(source: &Source, from: usize, to: usize, separator: u8) -> Grid<'_> {
    let text = &source.text()[..to];
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut grid = Grid { source, cells: Vec::new(), row_ends: Vec::new(), gaps: Vec::new() };
    let (mut row_start, mut start, mut at, mut unused) = (from, from, from, [0; 256]);
    loop {
        let (result, taken, _) = reader.read_field(&text.as_bytes()[at..], &mut unused);
        at += taken;
        match result {
            ReadFieldResult::End => return grid,
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            ReadFieldResult::Field { record_end } => {
                let is_ended = !record_end || text[start..at].ends_with(['\r', '\n']);
                let cell = trimmed(text, start, at - usize::from(is_ended));
                grid.cells.extend((separator != b' ' || !cell.is_blank()).then_some(cell));
                start = at;
                if record_end {
                    end_row(&mut grid, std::mem::replace(&mut row_start, at), at);
                }
            }
        }
    }
}

fn trimmed(text: &str, start: usize, end: usize) -> Cell {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\x1a');
    let rest = text[start..end].trim_start_matches(is_padding);
    let (start, raw) = (end - rest.len(), rest.trim_end_matches(is_padding));
    let length = if raw.trim_matches(['"', ' ']).is_empty() { 0 } else { raw.len() };
    Cell { start: start as u32, end: (start + length) as u32 }
}

/// Keeps the row in these bytes unless it is empty or a ruled line. They open with any empty lines.
fn end_row(grid: &mut Grid, from: usize, to: usize) {
    let (text, first) = (grid.source.text(), grid.row_ends.last().map_or(0, |&end| end as usize));
    let is_ruling = |raw: &str| {
        raw.starts_with("```")
            || raw.len() >= 3 && raw.trim_matches(['-', '=', ':', '+']).is_empty()
    };
    let line = text[from..to].trim_start_matches(['\r', '\n']);
    let skipped = text[from..to - line.len()].matches('\n').count();
    let ends_last_line = usize::from(text[..from].ends_with('\r'));
    let cells = &grid.cells[first..];
    let is_empty = cells.iter().all(|cell| cell.is_blank());
    let is_kept = cells.iter().any(|&cell| !cell.is_blank() && !is_ruling(&grid.text(cell)));
    if (is_empty || skipped > ends_last_line) && grid.gap_above(grid.height()).is_none() {
        let start = if is_empty { to - line.len() } else { from + ends_last_line } as u32;
        let end = start + if line.trim_end() == "\"\"" { 2 } else { 0 };
        grid.gaps.push((grid.height(), Cell { start, end }));
    }
    match is_kept {
        true => grid.row_ends.push(grid.cells.len() as u32),
        false => grid.cells.truncate(first),
    }
}
