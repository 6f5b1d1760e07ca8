//! XML cells that say where they are, as in `<cell row="1" col="3">5</cell>`.

use super::unwrap::Piece;

/// The cells so far of one grid. Blanks may be left out, and the order is free.
#[derive(Default)]
pub(super) struct Placed {
    first_line: usize,
    cells: Vec<(usize, usize, String)>,
}

impl Placed {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Starts a cell, if the attributes give a place.
    pub fn open<'a>(
        &mut self,
        line: usize,
        attributes: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    ) -> bool {
        let index = |keys: &[&str]| {
            let (_, text) = attributes.clone().find(|(key, _)| keys.contains(key))?;
            text.parse().ok().filter(|&index| index <= crate::MAX_SIZE)
        };
        let place = index(&["row", "r", "y"]).zip(index(&["column", "col", "c", "x"]));
        if self.cells.is_empty() {
            self.first_line = line;
        }
        self.cells.extend(place.map(|(row, column)| (row, column, String::new())));
        place.is_some()
    }

    pub fn last_value(&mut self) -> Option<&mut String> {
        self.cells.last_mut().map(|(.., value)| value)
    }

    /// The rows of the square that the places span, which shows whether they count from 0 or 1.
    pub fn take_rows(&mut self) -> Vec<Piece> {
        let indices = || self.cells.iter().flat_map(|&(row, column, _)| [row, column]);
        let Some((least, most)) = indices().min().zip(indices().max()) else { return Vec::new() };
        let origin = least.min(1);
        let mut rows = vec![vec![String::new(); most + 1 - origin]; most + 1 - origin];
        for (row, column, value) in self.cells.drain(..) {
            let cell = &mut rows[row - origin][column - origin];
            // A place that is named twice must not pass for either value.
            *cell = if cell.is_empty() { value } else { format!("{cell}~{value}") };
        }
        let text = |row: Vec<String>| {
            row.iter()
                .map(|cell| if cell.is_empty() { "." } else { cell })
                .collect::<Vec<_>>()
                .join(" ")
        };
        rows.into_iter().map(|row| Piece::new(self.first_line, 0, text(row))).collect()
    }
}
