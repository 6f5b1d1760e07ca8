//! From a compiled model to linear rows that all of its solutions satisfy.
//!
//! This folder has the program and its builder. Each family has its own rows in its `rows.rs`.

mod builder;
mod functions;
mod program;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use builder::MOST_VALUES;
pub(super) use builder::{Builder, FEW_VALUES};
pub(crate) use program::{Arc, Column, LARGEST, Power, Program, Resource, Row, Sum, Tour, Transit};

use crate::flat::{Flat, Posted, Primitive};
use crate::kernel::{Atom, Domains, VarId};

/// Past this many coefficients, the remaining constraints are left out. Each takes some 50 bytes.
const MOST_ENTRIES: usize = 1_000_000;

/// With a goal the rows are for a relaxation, and column 0 is the goal's variable. Without one they
/// are for a local search: they include those that would not strengthen a relaxation, and every
/// column is in the kernel.
pub(crate) fn linearize(flat: &Flat, domains: &Domains, goal: Option<VarId>) -> Program {
    let mut rows = Builder::new(flat, domains, goal);
    // The strongest go first, and allDifferent last, since it follows the choices of the others.
    let rank = |posted: &&Posted| match posted.primitive {
        Primitive::AllDifferent { .. } => 4,
        Primitive::Table { .. } | Primitive::Regular { .. } => 3,
        _ if posted.guard != Atom::TRUE => 2,
        Primitive::Clause(_) => 1,
        _ => 0,
    };
    let mut constraints: Vec<_> = flat.constraints.iter().collect();
    constraints.sort_by_key(rank);
    for posted in constraints {
        if rows.entries < MOST_ENTRIES && !domains.is_false(posted.guard) {
            rows.constraint(posted, flat);
        }
    }
    rows.finish()
}

impl Builder<'_> {
    fn constraint(&mut self, Posted { primitive, guard, .. }: &Posted, flat: &Flat) {
        match primitive {
            Primitive::Clause(atoms) if self.is_absorbed(atoms) => {}
            Primitive::Clause(atoms) => self.clause(atoms.iter().copied().chain([!*guard])),
            Primitive::LinearLe(linear) => self.linear(linear, *guard, false),
            Primitive::LinearEq(linear) => self.linear(linear, *guard, true),
            Primitive::LinearNe(linear) => self.disequation(linear, *guard),
            // Under a guard, a global's rows would say next to nothing.
            _ if !self.domains.is_true(*guard) => {}
            Primitive::Max { terms, result } => self.maximum(terms, *result),
            &Primitive::Abs { a, result } => self.absolute(a, result),
            &Primitive::Times { a, b, result } => self.times(a, b, result),
            &Primitive::Pow { a, b, result } => self.power(a, b, result),
            Primitive::Element { index, array, result } => self.element(*index, array, *result),
            Primitive::AllDifferent { terms, except } => self.all_different(terms, except),
            Primitive::Circuit { next, partial } => self.circuit(next, *partial, flat),
            Primitive::Cardinality { terms, counts } => self.cardinality(terms, counts),
            Primitive::BinPacking { items, loads } => self.bin_packing(items, loads),
            Primitive::Inverse { f, g } => self.inverse(f, g),
            Primitive::Table { terms, table, allowed } => self.table(terms, table, *allowed),
            Primitive::Regular { terms, automaton } => self.regular(terms, automaton),
            _ => {}
        }
    }
}
