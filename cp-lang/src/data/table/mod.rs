//! Tables as spreadsheets save them. Each gives the clean table's values, or a fault that says why not.

mod cells;
mod grid;
mod layout;

use cells::{Sheet, is_heading_for};
use grid::{Block, Cell, Grid};
use layout::{MOST_TITLES, Sides};

use super::{Element, Grow, Wanted};
use crate::diagnostic::words::{count, quote};
use crate::value::{Names, Value};
use crate::{Axis, Diagnostic, Source};

pub(super) fn value(
    source: &Source,
    wanted: &Wanted,
    grow: &mut Grow,
) -> Result<Value, Diagnostic> {
    let sheet = Sheet { source, wanted };
    let grid = Grid::read(source, true, |text| sheet.makes_sense(text))?;
    let block = sheet.block(&grid);
    if block.height() == 0 {
        return Err(sheet.fault(format!("the table for `{}` has no values", wanted.name)));
    }
    let one = Axis::from_one(1);
    let (lengths, items) = match (&wanted.axes[..], wanted.element) {
        ([], Element::Set) => (vec![], vec![wanted.set(&sheet.list(block, None, grow)?)]),
        ([], _) => (vec![], sheet.list(block, Some(&one), grow)?),
        ([axis], Element::Set) => with_length(sheet.sets(&grid, axis.as_ref(), grow)?),
        ([axis], _) => with_length(match sheet.headed_column(&grid, axis.as_ref()) {
            Some(block) => {
                let left = block.width() - 1;
                sheet.column(&Body { block, top: 1, left }, left, axis.as_ref(), grow)?
            }
            None => sheet.list(block, axis.as_ref(), grow)?,
        }),
        ([down, across], Element::Int | Element::Bool) => {
            sheet.matrix(block, Sides { down: down.as_ref(), across: across.as_ref() }, grow)?
        }
        _ => {
            let message = format!("a table has two dimensions, and `{}` needs more", wanted.name);
            return Err(sheet.fault(message).with_help("give it as nested lists, in RON or JSON"));
        }
    };
    if let ([None], Element::Int, Some(names)) = (&wanted.axes[..], wanted.element, &wanted.names) {
        sheet.check_heading(&grid, items.len(), names)?;
    }
    Ok(wanted.assemble(&lengths, items))
}

fn with_length(items: Vec<Value>) -> (Vec<usize>, Vec<Value>) {
    (vec![items.len()], items)
}

/// The labels under the heading of the set's name, or else in the table's only row or column.
pub(super) fn names(source: &Source, name: &str, grow: &mut Grow) -> Result<Names, Diagnostic> {
    let grid = Grid::read(source, false, |_| true)?;
    let heading = (0..grid.height().min(MOST_TITLES)).rev().find_map(|row| {
        Some((row, grid.row(row).iter().position(|cell| is_heading_for(&cell.text(source), name))?))
    });
    let block = Block::new(&grid, 0..grid.height());
    let cells: Vec<_> = match heading {
        Some((row, column)) if row + 1 == grid.height() => grid.row(row)[column + 1..].to_vec(),
        Some((row, column)) => (row + 1..grid.height()).map(|row| grid.cell(row, column)).collect(),
        None if block.height() == 1 => block.row(0).collect(),
        None if block.width() == 1 => block.column(0).collect(),
        None => {
            let fault = Diagnostic::error(format!("this table has no column headed `{name}`"));
            let help = "give the column of names that heading, or a file of its own";
            return Err(fault.at(source, 0..0).with_help(help));
        }
    };
    let mut names = Names::empty(name);
    for cell in cells.into_iter().filter(|cell| !cell.is_blank()) {
        grow(Names::SIZE_OF_LABEL)?;
        names
            .push(cell.text(source).into_owned())
            .map_err(|fault| fault.at(source, cell.span()))?;
    }
    Ok(names)
}

/// A block, and where its values start: 1 past a header or a label column, and else 0.
struct Body<'g> {
    block: Block<'g>,
    top: usize,
    left: usize,
}

impl Body<'_> {
    /// "3 rows and 2 columns", as they stand in the file.
    fn shape(&self) -> String {
        let sides = [self.block.height() - self.top, self.block.width() - self.left];
        let turned = usize::from(self.block.is_transposed());
        format!("{} and {}", count(sides[turned], "row"), count(sides[1 - turned], "column"))
    }
}

impl Sheet<'_> {
    fn fault(&self, message: String) -> Diagnostic {
        Diagnostic::error(message).at(self.source, 0..0)
    }

    /// Over a column of names of any length, one unknown word may as well be a wrong name.
    fn check_heading(&self, grid: &Grid, length: usize, names: &Names) -> Result<(), Diagnostic> {
        let is_column = (0..grid.height()).all(|row| grid.filled(row).count() == 1);
        let above = grid.height().checked_sub(length + 1).filter(|_| is_column);
        let Some(cell) = above.and_then(|row| grid.filled(row).next()) else { return Ok(()) };
        let (text, name) = (self.text(cell), self.wanted.name);
        if text.contains(' ') || is_heading_for(&text, name) || is_heading_for(&text, &names.name) {
            return Ok(());
        }
        let fault = self.wanted.stranger(&text, names).at(self.source, cell.span());
        Err(fault.with_note(format!("if it is a heading, write `{name}` there")))
    }

    /// Where no length is declared, nothing else would show that a row's values are missing.
    fn check_for_gaps(&self, body: &Body) -> Result<(), Diagnostic> {
        let (block, name) = (&body.block, self.wanted.name);
        if block.is_transposed() {
            let is_list = block.width() == body.left + 1 && self.wanted.element != Element::Set;
            return block.gap().filter(|_| is_list).map_or(Ok(()), |gap| self.value(gap).map(drop));
        }
        let is_like_label = |&cell: &Cell| {
            let text = self.text(cell);
            body.left == 1 && !text.contains([' ', ':', '#']) && !is_heading_for(&text, name)
        };
        let sides = [false, true].into_iter().take(2 - body.top);
        let mut beside = sides.filter_map(|is_above| block.lone_neighbour(is_above, self.source));
        let Some(cell) = beside.find(is_like_label) else { return Ok(()) };
        let message =
            format!("{} has no values: is it a row of `{name}`?", quote(&self.text(cell)));
        let help = "fill the row or index by a `Names` set; if it is a title or a note, \
                    put an empty row between it and the values";
        Err(self.error(cell, message).with_help(help))
    }

    fn body<'g>(&self, block: Block<'g>, sides: Sides) -> Body<'g> {
        let top = self.has_header(&block, sides).into();
        let left = self.has_header(&block.transposed(), sides.swapped()).into();
        Body { block, top, left }
    }

    fn wrong_shape(&self, body: &Body, at: Cell) -> Diagnostic {
        let (name, found) = (self.wanted.name, body.shape());
        self.error(
            at,
            format!("the table for `{name}` has the wrong shape: its values fill {found}"),
        )
        .with_note(self.wanted.shape())
    }

    fn matrix(
        &self,
        block: Block,
        sides: Sides,
        grow: &mut Grow,
    ) -> Result<(Vec<usize>, Vec<Value>), Diagnostic> {
        let block = if self.is_sideways(&block, sides) { block.transposed() } else { block };
        let body = self.body(block, sides);
        let turned = Body { block: body.block.transposed(), top: body.left, left: body.top };
        let (rows, columns) = (self.order(&body, sides.down)?, self.order(&turned, sides.across)?);
        let mut items = Vec::new();
        for &row in &rows {
            grow(columns.len() as u64)?;
            for &column in &columns {
                items.push(self.value(body.block.cell(row, column))?);
            }
        }
        Ok((vec![rows.len(), columns.len()], items))
    }

    /// The values in one column or row: the only one, or the one headed by the parameter's name.
    fn list(
        &self,
        block: Block,
        axis: Option<&Axis>,
        grow: &mut Grow,
    ) -> Result<Vec<Value>, Diagnostic> {
        let one = Axis::from_one(1);
        let sides = Sides { down: axis, across: Some(&one) };
        let mut ways = [self.body(block.clone(), sides), self.body(block.transposed(), sides)];
        let heads_list = |cell| is_heading_for(&self.text(cell), self.wanted.name);
        let headed = ways.iter().enumerate().find_map(|(way, body)| {
            let columns = body.block.row(0).enumerate().skip(body.left);
            let mut headed =
                columns.filter(|&(_, cell)| heads_list(cell)).map(|(column, _)| column);
            headed.next().filter(|_| headed.next().is_none()).map(|column| (way, column))
        });
        let only = ways.iter().position(|body| body.block.width() == body.left + 1);
        let Some((way, column)) = only.map(|way| (way, ways[way].left)).or(headed) else {
            let help = format!("give one row or one column, or head one `{}`", self.wanted.name);
            return Err(self.wrong_shape(&ways[0], block.cell(0, 0)).with_help(help));
        };
        let body = &mut ways[way];
        body.top |= usize::from(headed == Some((way, column)));
        self.column(body, column, axis, grow)
    }

    fn column(
        &self,
        body: &Body,
        column: usize,
        axis: Option<&Axis>,
        grow: &mut Grow,
    ) -> Result<Vec<Value>, Diagnostic> {
        let rows = self.order(body, axis)?;
        grow(rows.len() as u64)?;
        rows.into_iter().map(|row| self.value(body.block.cell(row, column))).collect()
    }

    /// One set for each row, which may start with its label.
    fn sets(
        &self,
        grid: &Grid,
        axis: Option<&Axis>,
        grow: &mut Grow,
    ) -> Result<Vec<Value>, Diagnostic> {
        let is_title = |&row: &usize| {
            grid.filled(row).all(|cell| self.is_words(cell) && self.position(cell, axis).is_none())
        };
        let top = (0..grid.height() - 1).take_while(is_title).count();
        let block = Block::new(grid, top..grid.height());
        let left = self.has_header(&block.transposed(), Sides { down: None, across: axis }).into();
        let body = Body { block, top: 0, left };
        let label = |row: usize| (left == 1).then(|| body.block.cell(row, 0).span());
        let sets = self.order(&body, axis)?.into_iter().map(|row| {
            let cells = grid.filled(top + row).filter(|cell| Some(cell.span()) != label(row));
            grow(2 + cells.clone().count() as u64)?;
            Ok(self.wanted.set(&cells.map(|cell| self.value(cell)).collect::<Result<Vec<_>, _>>()?))
        });
        sets.collect()
    }

    /// The row of the block for each index of the axis: by its label if it has one, else in turn.
    fn order(&self, body: &Body, axis: Option<&Axis>) -> Result<Vec<usize>, Diagnostic> {
        let (rows, name) = (body.top..body.block.height(), self.wanted.name);
        let label = |row| body.block.cell(row, 0);
        let Some(axis) = axis.filter(|axis| body.left == 1 && axis.names.is_some()) else {
            let last = label(body.block.height() - 1);
            if body.left == 1
                && ["total", "sum"].iter().any(|t| is_heading_for(&self.text(last), t))
            {
                let message = format!("this looks like a total, and not like a part of `{name}`");
                return Err(self
                    .error(last, message)
                    .with_help("remove it, or label it otherwise"));
            }
            if axis.is_none() {
                self.check_for_gaps(body)?;
            }
            return match axis.filter(|axis| axis.len() != rows.len()) {
                Some(axis) => {
                    Err(self.wrong_shape(body, rows.clone().nth(axis.len()).map_or(last, label)))
                }
                None => Ok(rows.collect()),
            };
        };
        let mut order = vec![None; axis.len()];
        for row in rows {
            let (cell, text) = (label(row), self.text(label(row)));
            let stranger = || axis.stranger(&text, name).at(self.source, cell.span());
            if order[self.position(cell, Some(axis)).ok_or_else(stranger)?].replace(row).is_some() {
                return Err(
                    self.error(cell, format!("{} is given twice for `{name}`", quote(&text)))
                );
            }
        }
        let missing =
            |at| format!("the table for `{name}` has nothing for {}", quote(&axis.label(at)));
        let found = |(at, row): (usize, Option<usize>)| {
            row.ok_or_else(|| self.error(label(0), missing(at)))
        };
        order.into_iter().enumerate().map(found).collect()
    }
}
