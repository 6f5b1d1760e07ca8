//! A RON model as a puzzle. It is loaded as `cpkit solve` loads it, so its wording does not matter:
//! what counts is which cells it fixes, and which pairs of cells it keeps different.

use cp_core::ConstraintId;
use cp_lang::{Loader, Program};
use fixedbitset::FixedBitSet;

use super::node::Text;
use crate::group::Group;
use crate::read::names::quoted;
use crate::read::{Found, Nested, Puzzle};
use crate::{Grid, Rules, Variant, model};

pub(super) fn read(text: &Text, source: &str, nested: &Nested) -> Found {
    let program = Loader::new("", source).load().map_err(|faults| {
        let fault = faults.iter().find(|fault| fault.severity() == cp_lang::Severity::Error);
        let message = fault.map_or("", |fault| fault.message()).replace(char::is_control, " ");
        let (line, column) = fault.and_then(|f| f.line().zip(f.column())).unwrap_or((1, 1));
        text.error_within(source, line, column, format!("the model cannot be loaded: {message}"))
    })?;
    let at = |offset: Option<usize>, cause: String| {
        let (line, column) = program.source().line_and_column(offset.unwrap_or(0));
        text.error_within(source, line, column, format!("{cause}; use `cpkit solve`"))
    };
    let refuse = |id: ConstraintId| {
        let name = quoted(&program.constraint_name(id));
        let cause =
            format!("the model has the rule {name}, which the Sudoku commands cannot honour");
        at(program.constraint_span(id).map(|span| span.start), cause)
    };

    let size = grid_size(&program).map_err(|(offset, cause)| at(offset, cause))?;
    nested.check_size(size).map_err(|cause| text.error(source, cause))?;
    let (mut cells, mut groups) = (vec![0; size * size], Vec::new());
    for (id, constraint) in program.model().constraints() {
        for part in constraint.conjuncts() {
            if let Some(vars) = part.as_all_different() {
                let group: Vec<usize> = vars.iter().map(|var| var.index()).collect();
                match group.iter().all(|&cell| cell < cells.len()) {
                    true => groups.push((id, group)),
                    false => return Err(refuse(id)),
                }
                continue;
            }
            let (var, value) = part.as_assignment().ok_or_else(|| refuse(id))?;
            match cells.get_mut(var.index()) {
                Some(cell)
                    if (1..=size as i64).contains(&value)
                        && [0, value].contains(&i64::from(*cell)) =>
                {
                    *cell = value as u8;
                }
                _ => return Err(refuse(id)),
            }
        }
    }
    if let Some(other) = program.declarations().iter().filter(|d| !d.is_let()).nth(1) {
        let cause = format!("the model has the variable {} beside its grid", quoted(other.name()));
        return Err(at(Some(other.span().start), cause));
    }
    if !program.model().goals().is_empty() {
        return Err(at(
            None,
            "the model has an objective, which the Sudoku commands cannot honour".into(),
        ));
    }

    let stated = Pairs::of(size, groups.iter().map(|(_, group)| group));
    let rules = widest_rules(size, &stated).map_err(|missing| {
        at(None, format!("the model does not keep the values of {} different", missing.name))
    })?;
    let honoured = Pairs::of(size, model::groups(rules).iter().map(|group| &group.cells));
    if let Some(&(id, _)) = groups.iter().find(|(_, group)| !honoured.has(group)) {
        return Err(refuse(id));
    }
    let grid = Grid::new(cells).map_err(|error| text.error(source, error.to_string()))?;
    Ok(Puzzle { grid: grid.under(rules), line: text.line(source) })
}

/// The size of the first variable, which must be a square of n×n cells with the values 1 to n.
fn grid_size(program: &Program) -> Result<usize, (Option<usize>, String)> {
    let grid = program.declarations().iter().find(|declaration| !declaration.is_let());
    let grid = grid.ok_or((None, "the model has no grid".to_owned()))?;
    let size = grid.vars().count().isqrt();
    let is_cell = |(index, var): (usize, cp_core::Var)| {
        var.index() == index && program.model().domain(var).iter().eq(1..=size as i64)
    };
    let is_square = matches!(grid.axes(), [rows, columns] if rows.len() == columns.len())
        || matches!(grid.axes(), [cells] if cells.len() == size * size);
    if is_square && grid.vars().enumerate().all(is_cell) {
        return Ok(size);
    }
    let name = quoted(grid.name());
    Err((
        Some(grid.span().start),
        format!("{name} is not a grid of n×n cells with the values 1 to n"),
    ))
}

/// The most rules that the stated pairs enforce, or else a row or column that they leave open.
fn widest_rules(size: usize, stated: &Pairs) -> Result<Rules, Group> {
    let missing = |rules| model::groups(rules).into_iter().find(|group| !stated.has(&group.cells));
    let mut shapes = Rules::all_of_size(size);
    let latin_square = shapes.next().expect("the size has been checked");
    missing(latin_square).map_or(Ok(()), Err)?;
    let boxes = shapes.find(|&rules| missing(rules).is_none()).unwrap_or(latin_square);
    // A variant that follows from the others is left out.
    Ok(Variant::ALL.into_iter().fold(boxes, |rules, variant| {
        let so_far = Pairs::of(size, model::groups(rules).iter().map(|group| &group.cells));
        let wider = rules.with(variant);
        let adds_pairs = model::groups(wider).iter().any(|group| !so_far.has(&group.cells));
        if adds_pairs && missing(wider).is_none() { wider } else { rules }
    }))
}

/// The pairs of different cells that share a group.
struct Pairs {
    cells: usize,
    bits: FixedBitSet,
}

impl Pairs {
    fn of<'a>(size: usize, groups: impl Iterator<Item = &'a Vec<usize>>) -> Self {
        let cells = size * size;
        let mut bits = FixedBitSet::with_capacity(cells * cells);
        // A larger group cannot be all different, and is refused as a rule of its own.
        for (a, b) in groups.filter(|group| group.len() <= size).flat_map(|group| within(group)) {
            bits.extend([a * cells + b, b * cells + a]);
        }
        Self { cells, bits }
    }

    fn has(&self, group: &[usize]) -> bool {
        within(group).all(|(a, b)| self.bits[a * self.cells + b])
    }
}

fn within(group: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    (0..group.len()).flat_map(move |at| group[..at].iter().map(move |&other| (other, group[at])))
}
