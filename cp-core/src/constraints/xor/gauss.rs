//! A system of equations modulo 2, by incremental Gauss-Jordan elimination (Han and Jiang, 2012).
//!
//! Each row has a *basic* column, which no other row has. While every row that has an open column
//! has an open basic one, all that the system implies shows in a single row. Adding one row to another
//! keeps the system's meaning, so nothing is undone on backtracking.

use fixedbitset::FixedBitSet;

use crate::constraints::common::backoff::Redundant;
use crate::kernel::{Atom, Conflict, Context, Rule, Subscriptions};

const PARITY: Rule = Rule::new("parity", "a sum of the equations modulo 2 has only this term left");

/// The number of its columns that hold is odd, or else even.
#[derive(Clone)]
pub(super) struct Row {
    pub columns: FixedBitSet,
    pub is_odd: bool,
    pub basic: usize,
}

/// Makes the column basic in one row, by adding that row to the others that have it. Gives their
/// number.
pub(super) fn pivot(rows: &mut [Row], at: usize, column: usize) -> usize {
    let (before, [row, after @ ..]) = rows.split_at_mut(at) else { return 0 };
    row.basic = column;
    let others = before.iter_mut().chain(after).filter(|other| other.columns[column]);
    others.fold(0, |count, other| {
        other.columns.symmetric_difference_with(&row.columns);
        other.is_odd ^= row.is_odd;
        count + 1
    })
}

pub(super) struct Gauss {
    atoms: Vec<Atom>,
    rows: Vec<Row>,
    open: FixedBitSet,
    holding: FixedBitSet,
}

impl Gauss {
    /// Each row already has its basic column.
    pub fn new(atoms: Vec<Atom>, rows: Vec<Row>) -> Self {
        let [open, holding] = [(); 2].map(|()| FixedBitSet::with_capacity(atoms.len()));
        Self { atoms, rows, open, holding }
    }
}

impl Redundant for Gauss {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.atoms.iter().flat_map(|&atom| [atom, !atom]).for_each(|atom| on.atom(atom));
    }

    fn prune(&mut self, cx: &mut Context) -> Result<bool, Conflict> {
        let Self { atoms, rows, open, holding } = self;
        for (column, &atom) in atoms.iter().enumerate() {
            holding.set(column, cx.is_true(atom));
            open.set(column, !holding[column] && !cx.is_false(atom));
        }
        let words = atoms.len().div_ceil(64);
        for at in 0..rows.len() {
            if !open[rows[at].basic]
                && let Some(column) = rows[at].columns.intersection(open).next()
            {
                let added = pivot(rows, at, column);
                cx.spend(rows.len() + added * words)?;
            }
        }
        let mut pruned = false;
        for row in rows.iter().filter(|row| row.columns.intersection_count(open) <= 1) {
            // Whether the basic column must differ from how it is counted in `holding`.
            let is_off = row.is_odd != (row.columns.intersection_count(holding) % 2 == 1);
            let as_it_is =
                |column: usize| if holding[column] { atoms[column] } else { !atoms[column] };
            let wanted = if is_off { !as_it_is(row.basic) } else { as_it_is(row.basic) };
            if !cx.is_true(wanted) {
                let others = row.columns.ones().filter(|&column| column != row.basic);
                cx.enforce(wanted, PARITY.because(others.map(as_it_is)))?;
                pruned = true;
            }
        }
        cx.spend(2 * rows.len() * words)?;
        Ok(pruned)
    }
}

#[test]
fn finds_all_that_the_equations_imply() {
    use super::systems::{Column, Equation};
    use crate::constraints::Poster;
    use crate::constraints::harness::{self, Consistency, Values};
    harness::check(|case| {
        let atoms: Vec<_> = if case.rng.chance(0.7) {
            case.claim(crate::Strength::Domain, Consistency::Domain);
            (0..7).map(|_| case.var(0..=1).at_least(1)).collect()
        } else {
            case.use_default_strength();
            (0..5).map(|_| case.atom()).collect()
        };
        let mut equation = |_| {
            let some: Vec<_> = atoms.iter().copied().filter(|_| case.rng.chance(0.5)).collect();
            (some, case.rng.chance(0.5))
        };
        let equations: Vec<_> = (0..4).map(&mut equation).collect();
        let posted = equations.clone();
        (
            move |post: &mut Poster| {
                let equation = |(atoms, is_odd): &(Vec<Atom>, bool)| Equation {
                    columns: atoms.iter().copied().map(Column::Atom).collect(),
                    is_odd: *is_odd,
                };
                post.parity_system(&posted.iter().map(equation).collect::<Vec<_>>());
            },
            move |v: &Values| {
                let count = |atoms: &[Atom]| atoms.iter().filter(|&&atom| v.holds(atom)).count();
                equations.iter().all(|(atoms, is_odd)| (count(atoms) % 2 == 1) == *is_odd)
            },
        )
    });
}
