//! Holds rows to the solutions that brute force finds.

use super::{Column, Program, Row, linearize};
use crate::IntSet;
use crate::flat::{Flat, Posted, Primitive};
use crate::kernel::{Atom, Kernel, Mode, VarId};
use crate::stop::Stop;

fn holds(row: &Row, values: &[i64]) -> bool {
    let terms = row.terms.iter().map(|&(at, w)| i128::from(w) * i128::from(values[at as usize]));
    let sum: i128 = terms.sum();
    row.sides().all(|(sign, limit)| i128::from(sign) * sum <= limit.into())
}

/// The columns' values for a solution, given by `VarId`, if it has any that satisfy every row.
pub(crate) fn column_values(program: &Program, solution: &[i64]) -> Option<Vec<i64>> {
    let value = |column: &Column| match *column {
        Column::Var(var) => solution[var.index()],
        Column::Atom(atom) => atom.admits(solution[atom.var().index()]).into(),
        Column::Edge { .. } => 0,
    };
    let mut values: Vec<_> = program.columns.iter().map(value).collect();
    choose_edges(program, 0, &mut values).then_some(values)
}

/// Tries each edge of each layer, from `next` on.
fn choose_edges(program: &Program, next: u32, values: &mut [i64]) -> bool {
    let layer_of = |at: usize| match program.columns[at] {
        Column::Edge { layer, .. } => Some(layer),
        _ => None,
    };
    let is_settled = |row: &&Row| row.terms.iter().all(|t| layer_of(t.0 as usize) < Some(next));
    if !program.rows.iter().filter(is_settled).all(|row| holds(row, values)) {
        return false;
    }
    let edges: Vec<_> = (0..values.len()).filter(|&at| layer_of(at) == Some(next)).collect();
    edges.is_empty()
        || edges.into_iter().any(|edge| {
            values[edge] = 1;
            values[edge] = choose_edges(program, next + 1, values).into();
            values[edge] == 1
        })
}

/// Whether every solution satisfies the rows, in both of their forms, and the tangents.
pub(crate) fn admits_all<'a>(
    domains: &[IntSet],
    guard: Atom,
    primitive: &Primitive,
    mut solutions: impl Iterator<Item = &'a [i64]>,
) -> bool {
    let posted = Posted { primitive: primitive.clone(), guard, strength: None, origin: None };
    let flat = &Flat { domains: domains.to_vec(), constraints: vec![posted], ..Flat::default() };
    let mut kernel = Kernel::new(Mode::Plain, Stop::default());
    domains.iter().for_each(|domain| _ = kernel.add_var(domain));
    let programs = [None, Some(VarId::ZERO)].map(|goal| {
        let mut program = linearize(flat, &kernel.cx, goal);
        for power in &program.powers {
            let points = (power.range.0..=power.range.1).take(10);
            program.rows.extend(points.filter_map(|at| power.tangent(at)));
        }
        program
    });
    solutions.all(|values| programs.iter().all(|program| column_values(program, values).is_some()))
}
