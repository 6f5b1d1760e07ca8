//! Says why some rows are not a grid.

use super::ReadError;
use super::block::Gap;
use super::layout::{self, LAYOUTS, Layout, Row};
use super::symbols::{Mark, interpret};

/// The faults in rows that were passed over. One that is not sure may only be a title.
pub(super) fn faults(rows: &[&Row], gaps: &[Gap], sizes: &[usize]) -> Vec<(ReadError, bool)> {
    let is_long = |row: &Row| {
        row.cut(Layout::Characters).len() > crate::MAX_SIZE + 2
            && !sizes.iter().any(|&size| row.has_width(size))
    };
    let (mut faults, mut start) = (Vec::new(), 0);
    while start < rows.len() {
        // One fault takes about a grid's worth of rows, or one long line.
        let (_, width) = commonest_width(&rows[start..rows.len().min(start + 9)], sizes);
        let ends_here = |&end: &usize| {
            let is_band = end - start < width - 1 || gaps[end].is_none();
            let is_title = gaps[end].has_text
                && (end - start == 1 || gaps[end - 1].is_none())
                && rows[start].is_doubtful();
            is_long(rows[start]) || is_long(rows[end]) && end - start < 2 || !is_band || is_title
        };
        let end = (start + 1..rows.len()).find(ends_here).unwrap_or(rows.len());
        let part = &rows[start..end];
        let solid = part.iter().filter(|row| !row.is_hollow());
        let cells: usize = solid.clone().map(|row| row.cut(Layout::Characters).len()).sum();
        let is_sure = part.iter().any(|row| !row.is_doubtful())
            || (solid.count() >= 3
                && cells >= 10
                && !gaps[start + 1..end].iter().any(|gap| gap.has_text));
        faults.push((fault(part, sizes), is_sure));
        start = end;
    }
    faults
}

/// The layout and the width that most rows agree on, with a bonus for the known sizes.
fn commonest_width(rows: &[&Row], sizes: &[usize]) -> (Layout, usize) {
    let widths = LAYOUTS
        .into_iter()
        .rev()
        .flat_map(|layout| rows.iter().take(40).map(move |row| (layout, row.cut(layout).len())));
    let score = |&(layout, width): &(Layout, usize)| {
        let agree = rows.iter().take(40).filter(|row| row.cut(layout).len() == width).count();
        agree * if sizes.contains(&width) { 3 } else { 2 }
    };
    widths.filter(|&(_, width)| width >= 4).max_by_key(score).unwrap_or((Layout::Characters, 4))
}

fn fault(mut rows: &[&Row], sizes: &[usize]) -> ReadError {
    let (layout, width) = commonest_width(rows, sizes);
    if let Some(columns) = rows[0].too_few_headings(&rows[1..]) {
        let cause =
            format!("the headings name {columns} columns, but there are {} rows", rows.len() - 1);
        return ReadError::new(rows[0].piece.line, 1, cause);
    }
    let first = rows[0];
    // Titles and headings around the grid are not its fault.
    let is_aside =
        |row: &Row| row.is_doubtful() && (row.is_heading() || row.cut(layout).len() != width);
    while rows.len() > width && is_aside(rows[0]) {
        rows = &rows[1..];
    }
    let at = |row: &Row, cause: String| ReadError::new(row.piece.line, row.piece.offset + 1, cause);
    if let [row] = rows {
        return line_fault(row, sizes);
    }
    if sizes.contains(&rows.len())
        && let Some(Err(fault)) = layout::square(rows)
    {
        return fault;
    }
    let odd: Vec<&&Row> = rows.iter().filter(|row| row.cut(layout).len() != width).collect();
    if 2 * odd.len() >= rows.len() && !rows.iter().any(|row| row.has_blanks()) {
        let cause = "the rows differ in length and mark no blanks, so the places of the values are \
                     ambiguous; write `.` or `0` in each empty cell";
        return at(first, cause.into());
    }
    if let Some(row) = odd.first() {
        let (cells, others) = (row.cut(layout).len(), rows.len() - odd.len());
        let plural = if cells == 1 { "" } else { "s" };
        return at(
            row,
            format!(
                "this row has {cells} cell{plural}, but {others} of the grid's {} rows have {width}",
                rows.len()
            ),
        );
    }
    let count = rows.len();
    let cause = if count == width && !sizes.contains(&width) {
        format!("the grid is {width}×{width}; {}", other_sizes(sizes))
    } else if count == width {
        "these rows cannot be told from those around them; put an empty line between grids".into()
    } else if sizes.contains(&width) && !sizes.contains(&count) {
        format!("the grid has {count} rows of {width} cells; it needs {width} rows")
    } else {
        format!(
            "the grid has {count} rows of {width} cells; it needs as many rows as cells in a row"
        )
    };
    at(rows[0], cause)
}

fn line_fault(row: &Row, sizes: &[usize]) -> ReadError {
    for (layout, &size) in
        LAYOUTS.into_iter().flat_map(|layout| sizes.iter().map(move |size| (layout, size)))
    {
        if row.cut(layout).len() == size * size {
            let uneven = "the line's groups of cells differ in length";
            let fault = interpret(row.cut(layout), size).err();
            return fault
                .unwrap_or_else(|| ReadError::new(row.piece.line, row.piece.offset + 1, uneven));
        }
    }
    let words = row.cut(Layout::Words);
    let is_in_words =
        words.len() > 30 && words.iter().all(|word| !matches!(word.mark, Mark::Stray(_)));
    let cells = if is_in_words { words } else { row.cut(Layout::Characters) };
    ReadError::new(row.piece.line, row.piece.offset + 1, wrong_count(cells.len(), sizes))
}

/// For a line that should have been a whole puzzle.
pub(super) fn wrong_count(cells: usize, sizes: &[usize]) -> String {
    if cells < 12 {
        return "the line is too short for a puzzle, and makes no grid with the lines around it"
            .into();
    }
    // Nine is by far the likeliest size.
    let distance = |size: &&usize| cells.abs_diff(*size * *size) / if **size == 9 { 3 } else { 1 };
    let size = *sizes.iter().min_by_key(distance).unwrap_or(&9);
    let cause =
        format!("the line has {cells} cells, but a {size}×{size} puzzle has {}", size * size);
    let is_square = cells.isqrt().pow(2) == cells && cells >= 16;
    if is_square { format!("{cause}; {}", other_sizes(sizes)) } else { cause }
}

fn other_sizes(sizes: &[usize]) -> String {
    match sizes {
        [size] => format!("only {size}×{size} was asked for"),
        _ => "for a size other than 4, 6, 9, 12, 16 or 25, give the shape of the boxes (--box RxC)"
            .into(),
    }
}
