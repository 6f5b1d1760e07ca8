//! Finding grids in a run of lines.
//!
//! Some rows make a grid if they are a square, and if the gaps around them show that no row was
//! borrowed from a neighbour: see [`Lines::stands_alone`].

use std::ops::Range;

use super::layout::{self, Layout, Row};
use super::line::Entry;
use super::symbols::{interpret, is_blank};
use super::{Puzzle, ReadError, diagnose, line};
use crate::Grid;

/// A longer run of lines is settled in parts, which bounds the memory.
const MAX_ENTRIES: usize = 2048;
/// The lines that wait for the next part: more than any grid has.
const KEPT_ENTRIES: usize = 256;

pub(super) enum Settled {
    Grid {
        puzzle: Puzzle,
        last_line: usize,
        /// It is called a solution.
        labelled: bool,
    },
    Fault(ReadError),
}

/// The lines since the last one that was a whole puzzle.
#[derive(Default)]
pub(super) struct Block {
    entries: Vec<Entry>,
    /// The last text before `entries` said "solution".
    labelled: bool,
    /// What is wrong with the first lines that were passed over, should there be nothing better.
    suspicion: Option<ReadError>,
}

impl Block {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && !self.labelled
    }

    /// Whether it has nothing but empty lines.
    pub fn is_blank(&self) -> bool {
        !self.labelled && self.entries.iter().all(|entry| matches!(entry, Entry::Empty))
    }

    pub fn is_long(&self) -> bool {
        self.entries.len() >= MAX_ENTRIES
    }

    pub fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    pub fn ends_with_solution_label(&self) -> bool {
        self.labelled
    }

    pub fn clear_label(&mut self) {
        self.labelled = false;
    }

    pub fn take_suspicion(&mut self) -> Option<ReadError> {
        self.suspicion.take()
    }

    /// The grids and faults so far.
    pub fn settle(&mut self, sizes: &[usize], is_last: bool) -> Vec<Settled> {
        let lines = Lines::new(&self.entries, is_last);
        let limit = if is_last { self.entries.len() } else { self.entries.len() - KEPT_ENTRIES };
        let (mut found, mut at, mut unread) = (Vec::new(), 0, 0);
        let mut pass_over = |range: Range<usize>, found: &mut Vec<_>| {
            for (fault, is_sure) in
                diagnose::faults(&lines.rows[range.clone()], &lines.gaps[range], sizes)
            {
                match is_sure {
                    true => found.push(Settled::Fault(fault)),
                    false => drop(self.suspicion.get_or_insert(fault)),
                }
            }
        };
        while at < lines.rows.len() && lines.entry[at] < limit {
            let Some((grid, length)) = lines.grid_at(at, sizes) else {
                at += 1;
                continue;
            };
            pass_over(unread..at, &mut found);
            let labelled = lines.gaps[unread..=at].iter().any(|gap| gap.says_solution);
            let puzzle = Puzzle { grid, line: lines.rows[at].piece.line };
            found.push(Settled::Grid {
                puzzle,
                last_line: lines.rows[at + length - 1].piece.line,
                labelled: labelled || lines.rows[at].says_solution,
            });
            at += length;
            unread = at;
        }
        // A fault that may reach into the next part waits for it.
        let done = if is_last || at - unread > KEPT_ENTRIES { at } else { unread };
        pass_over(unread..done, &mut found);
        self.labelled = is_last && lines.gaps[lines.rows.len()].says_solution;
        let used = done.checked_sub(1).map_or(0, |last| lines.entry[last] + 1);
        self.entries.drain(..if is_last { limit } else { used.max(KEPT_ENTRIES) });
        found
    }
}

/// What lies between two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Gap {
    /// 0, 1, or 2 for more.
    empty_lines: u8,
    has_rule: bool,
    pub has_text: bool,
    says_solution: bool,
}

impl Gap {
    pub fn is_none(self) -> bool {
        self == Self::default()
    }
}

/// The rows of a block. `gaps[i]` comes before `rows[i]`, which is entry number `entry[i]`.
struct Lines<'a> {
    rows: Vec<&'a Row>,
    gaps: Vec<Gap>,
    entry: Vec<usize>,
    /// No more rows will follow.
    is_closed: bool,
}

impl<'a> Lines<'a> {
    fn new(entries: &'a [Entry], is_closed: bool) -> Self {
        let mut lines = Self { rows: Vec::new(), gaps: Vec::new(), entry: Vec::new(), is_closed };
        let mut gap = Gap::default();
        for (index, entry) in entries.iter().enumerate() {
            match entry {
                Entry::Row(row) if !row.is_hollow() || is_row_of_blanks(row, entries, index) => {
                    lines.rows.push(row);
                    lines.gaps.push(std::mem::take(&mut gap));
                    lines.entry.push(index);
                }
                Entry::Row(row) if !row.piece.text.trim().is_empty() => gap.has_rule = true,
                Entry::Row(_) | Entry::Empty => gap.empty_lines = (gap.empty_lines + 1).min(2),
                &Entry::Text { says_solution } => {
                    gap = Gap { has_text: true, says_solution, ..gap }
                }
            }
        }
        lines.gaps.push(gap);
        lines
    }

    /// The grid that starts at this row, and the number of rows that it takes.
    fn grid_at(&self, at: usize, sizes: &[usize]) -> Option<(Grid, usize)> {
        let square = sizes.iter().find_map(|&size| {
            let grid = layout::square(self.rows.get(at..at + size)?)?.ok()?;
            // With a column missing, the row numbers would make up the square.
            let heading = self.rows[..at].last();
            let is_narrow = heading
                .is_some_and(|row| row.too_few_headings(&self.rows[at..at + size]).is_some());
            (!is_narrow
                && !is_stack_of_small_puzzles(&grid, sizes)
                && self.stands_alone(at..at + size))
            .then_some((grid, size))
        });
        square.or_else(|| sizes.iter().find_map(|&size| self.unfolded_at(at, size, sizes)))
    }

    /// A grid on one line, or on a paragraph of lines that are not its rows.
    fn unfolded_at(&self, at: usize, size: usize, sizes: &[usize]) -> Option<(Grid, usize)> {
        if size * size <= crate::MAX_SIZE {
            return (sizes.len() == 1 || self.are_small_puzzles_around(at))
                .then(|| Some((small_puzzle(self.rows[at], size)?, 1)))?;
        }
        if let Some(grid) = layout::unfolded(&self.rows[at..=at], size) {
            return Some((grid, 1));
        }
        if at > 0 && self.gaps[at].is_none() {
            return None;
        }
        let end = (at + 1..self.rows.len()).find(|&end| !self.gaps[end].is_none());
        let rows = &self.rows[at..end.unwrap_or(self.rows.len())];
        // Four rows of nine are a damaged 9×9 grid, not a wrapped 6×6 one.
        let is_wrapped = size >= 9 && !sizes.iter().any(|&width| rows[0].has_width(width));
        is_wrapped.then(|| Some((layout::unfolded(rows, size)?, rows.len())))?
    }

    /// Whether lines of 16 cells here are 4×4 puzzles, and not the rows of a damaged 16×16 grid.
    fn are_small_puzzles_around(&self, at: usize) -> bool {
        let near = &self.rows[at.saturating_sub(16)..self.rows.len().min(at + 16)];
        let wide = near.iter().filter(|row| row.has_width(16) || small_puzzle(row, 4).is_some());
        let small: Vec<Grid> = wide.clone().filter_map(|row| small_puzzle(row, 4)).collect();
        2 * small.len() >= wide.count()
            && (small.len() < 12 || small.iter().any(|grid| repeats(&grid.cells)))
    }

    /// Whether the rows in `window` can be told from their neighbours. Gaps of a kind that also
    /// lies inside the window do not part grids, so the stretch of rows that they join must be a
    /// whole number of grids. Otherwise a missing row would be made up from the next grid.
    fn stands_alone(&self, window: Range<usize>) -> bool {
        let (size, inside) = (window.len(), &self.gaps[window.start + 1..window.end]);
        let titles = inside.iter().filter(|gap| gap.has_text).count();
        if titles != 0 && titles != inside.len() {
            return false;
        }
        // With an empty row at one end and another past the other end, either may be padding.
        let is_hollow = |at: Option<usize>| {
            at.and_then(|at| self.rows.get(at)).is_some_and(|row| row.is_hollow())
        };
        let joins = |at: usize| self.gaps[at].is_none() || inside.contains(&self.gaps[at]);
        let can_slide =
            (is_hollow(Some(window.start)) && is_hollow(Some(window.end)) && joins(window.end))
                || (is_hollow(Some(window.end - 1))
                    && is_hollow(window.start.checked_sub(1))
                    && joins(window.start));
        let is_aside = |row: &Row| {
            row.is_doubtful() && (row.is_heading() || row.is_hollow() || !row.has_width(size))
        };
        [false, true].into_iter().any(|skips_asides| {
            let counts = |at: usize| !(skips_asides && is_aside(self.rows[at]));
            let before =
                (0..window.start).rev().take_while(|&at| joins(at + 1) && counts(at)).count();
            let after =
                (window.end..self.rows.len()).take_while(|&at| joins(at) && counts(at)).count();
            let runs_on = !self.is_closed && window.end + after == self.rows.len();
            let is_regular =
                inside.iter().zip(inside.iter().rev()).all(|(a, b)| a.is_none() == b.is_none());
            !(skips_asides && can_slide)
                && before % size == 0
                && (after % size == 0 || runs_on)
                && (before + after == 0 || is_regular)
        })
    }
}

/// Whether a line without digits or letters is a row, and not part of the frame: it is if the
/// rows near it are written with the same signs.
fn is_row_of_blanks(row: &Row, entries: &[Entry], index: usize) -> bool {
    let is_row = |entry: &&Entry| !matches!(entry, Entry::Text { .. });
    let before = entries[..index].iter().rev().take(40).take_while(is_row);
    let after = entries[index + 1..].iter().take(40).take_while(is_row);
    let solid = before.chain(after).filter_map(|entry| match entry {
        Entry::Row(row) if !row.is_hollow() && !row.is_heading() => Some(row),
        _ => None,
    });
    let text = &row.piece.text;
    let (blanks, is_dotted) =
        (row.cut(Layout::Characters), text.contains('.') && !text.contains(['-', '+', '=']));
    if solid.clone().next().is_none() {
        let is_spaced = row.cut(Layout::Words).len() == blanks.len() && text.contains(is_blank);
        return is_dotted
            || (!text.contains(['+', '=']) && (is_spaced || text.contains([',', ';', '\t', '_'])));
    }
    let is_used = |c: char| solid.clone().any(|row| row.piece.text.contains(c));
    let same_signs = text.chars().all(|c| c == ' ' || is_used(c));
    if blanks.is_empty() {
        let is_like = |other: &Row| {
            !other.has_blanks() && other.piece.text.contains('|') == text.contains('|')
        };
        return same_signs
            && solid.clone().all(|other| is_like(other))
            && solid.clone().any(|other| {
                let fields = row.cut(Layout::Fields).len();
                other.cut(Layout::Fields).len() == fields
                    && (fields > 0 || other.piece.text.len() == text.len())
            });
    }
    (is_dotted && (same_signs || row.piece.in_list || blanks.len() > 32))
        || same_signs
            && solid.clone().any(|other| {
                other.cut(Layout::Characters).len() == blanks.len()
                    || other.cut(Layout::Words).len() == row.cut(Layout::Words).len()
                        && row.cut(Layout::Words).len() >= 4
            })
}

/// A puzzle on one line that is no longer than a large grid's row, perhaps beside a rating.
fn small_puzzle(row: &Row, size: usize) -> Option<Grid> {
    layout::unfolded(&[row], size).or_else(|| {
        let word =
            row.piece.text.split(layout::is_separator).find(|word| word.len() == size * size)?;
        let tokens = line::word_tokens(word, row.piece.line, 1);
        (tokens.len() == size * size).then(|| interpret(&tokens, size).ok())?
    })
}

fn repeats(values: &[u8]) -> bool {
    (1..values.len()).any(|at| values[at] != 0 && values[..at].contains(&values[at]))
}

/// Sixteen 4×4 puzzles, one a line, also make a square.
fn is_stack_of_small_puzzles(grid: &Grid, sizes: &[usize]) -> bool {
    let small = grid.size.isqrt();
    small * small == grid.size
        && sizes.contains(&small)
        && grid
            .rows()
            .filter(|row| row.iter().all(|&value| usize::from(value) <= small) && repeats(row))
            .count()
            * 2
            > grid.size
}
