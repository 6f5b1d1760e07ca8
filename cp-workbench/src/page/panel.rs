//! Arrays, cut into the lists and grids that a page draws.

use std::collections::{BTreeMap, BTreeSet};

use cp_core::Var;
use cp_lang::Axis;
use serde::Serialize;

use crate::Problem;

/// A list, or a two-dimensional slice of an array.
#[derive(Serialize)]
pub struct Panel<T> {
    name: String,
    rows: Vec<String>,
    columns: Option<Vec<String>>,
    block: Option<[usize; 2]>,
    cells: Vec<T>,
}

/// The panels of a page, as far as it has room.
#[derive(Serialize)]
pub struct Panels<T> {
    panels: Vec<Panel<T>>,
    undrawn: usize,
    #[serde(skip)]
    room: usize,
}

impl<T> Panels<T> {
    pub fn with_room(room: usize) -> Self {
        Self { panels: Vec::new(), undrawn: 0, room }
    }

    /// Adds an array, whose elements are given in row order and drawn only if there is room.
    pub fn add<E>(
        &mut self,
        problem: &Problem,
        name: &str,
        axes: &[Axis],
        elements: Vec<E>,
        draw: impl FnMut(E) -> T,
    ) {
        let drawn = elements.len().min(self.room);
        (self.room, self.undrawn) = (self.room - drawn, self.undrawn + elements.len() - drawn);
        let mut cells = elements.into_iter().take(drawn).map(draw);
        let labels =
            |axis: &Axis, most: usize| (0..axis.len().min(most)).map(|at| axis.label(at)).collect();
        match axes {
            _ if drawn == 0 => {}
            [] => cells.for_each(|cell| self.add_single(name, cell)),
            [axis] => self.add_list(name, labels(axis, drawn), cells.collect()),
            [outer @ .., rows, columns] => {
                let block = if outer.is_empty() { block_of(problem, name) } else { None };
                for slice in 0..drawn.div_ceil(rows.len() * columns.len()) {
                    let cells: Vec<_> = cells.by_ref().take(rows.len() * columns.len()).collect();
                    let rows = labels(rows, cells.len().div_ceil(columns.len()));
                    let (name, columns) = (slice_name(name, outer, slice), labels(columns, drawn));
                    self.panels.push(Panel { name, rows, columns: Some(columns), block, cells });
                }
            }
        }
    }

    fn add_list(&mut self, name: &str, rows: Vec<String>, cells: Vec<T>) {
        self.panels.push(Panel { name: name.into(), rows, columns: None, block: None, cells });
    }

    /// Single values in a row share a list with no name.
    fn add_single(&mut self, name: &str, cell: T) {
        match self.panels.last_mut().filter(|panel| panel.name.is_empty()) {
            Some(panel) => {
                panel.rows.push(name.into());
                panel.cells.push(cell);
            }
            None => self.add_list("", vec![name.into()], vec![cell]),
        }
    }
}

fn slice_name(name: &str, outer: &[Axis], mut slice: usize) -> String {
    let mut indices = String::new();
    for axis in outer.iter().rev() {
        indices = format!("{}, {indices}", axis.label(slice % axis.len()));
        slice /= axis.len();
    }
    if outer.is_empty() { name.into() } else { format!("{name}[{indices}.., ..]") }
}

/// The height and width of rectangles that tile a grid and each are the scope of a constraint.
fn block_of(problem: &Problem, name: &str) -> Option<[usize; 2]> {
    let program = problem.program()?;
    let grid = program.declarations().iter().find(|declaration| declaration.name() == name)?;
    let (first, [rows, columns]) = (grid.vars().next()?.index(), grid.axes()) else { return None };
    let size = rows.len() * columns.len();
    let place = |var: &Var| {
        let at = var.index().checked_sub(first).filter(|&at| at < size)?;
        Some([at / columns.len(), at % columns.len()])
    };
    let mut tilings = BTreeMap::<_, BTreeSet<_>>::new();
    for (_, constraint) in program.model().constraints() {
        let places: Option<Vec<_>> = constraint.vars().iter().map(place).collect();
        let Some(places @ &[[top, left], .., [bottom, right]]) = places.as_deref() else {
            continue;
        };
        let (height, width) = (bottom + 1 - top, (right + 1).saturating_sub(left));
        let is_full = places.len() == height * width
            && places.iter().all(|[_, column]| (left..=right).contains(column));
        if is_full && height > 1 && width > 1 && top % height == 0 && left % width == 0 {
            tilings.entry([height, width]).or_default().insert([top, left]);
        }
    }
    let tiles = |([height, width], corners): &([usize; 2], BTreeSet<_>)| {
        height * width * corners.len() == size
    };
    tilings.into_iter().find(tiles).map(|(block, _)| block)
}
