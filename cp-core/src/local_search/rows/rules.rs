//! What the model says about one row alone: patterns on nearby cells, totals over the whole row,
//! and costs.

use super::Row;
use super::diagram::{Branch, Diagrams, Probe};
use crate::local_search::graph::{Global, Id, Op, gcd};

/// So many totals fit a vector register or two.
pub(super) const MOST_TOTALS: usize = 16;
/// A function that looks further along the row would need too many states.
const WIDEST_PATTERN: usize = 16;
/// A sum that reaches further is kept as a total, and not as a pattern.
const WIDEST_SUM: usize = 8;
/// Totals are counted in 16 bits, with room to spare.
const LARGEST_TOTAL: i64 = 8000;

/// What the value of a diagram is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Purpose {
    MustHold,
    Cost { weight: i64 },
    Total { which: usize, weight: i64 },
}

pub(super) struct Total {
    term: Id,
    /// What the model's sum is divided by.
    pub unit: i64,
    pub limits: (i64, i64),
    constant: i64,
    /// By position and value: what the terms on one cell add, before the division.
    pub by_cell: Vec<Vec<i64>>,
}

pub(super) struct Rules {
    pub diagrams: Diagrams,
    pub functions: Vec<(Branch, Purpose)>,
    pub totals: Vec<Total>,
    /// By position and value.
    pub costs: Vec<Vec<i64>>,
}

impl Rules {
    pub fn new(row: &Row) -> Self {
        let (diagrams, functions, totals) = Default::default();
        Self { diagrams, functions, totals, costs: row.zeros() }
    }

    fn width(row: &Row, cells: &[usize]) -> usize {
        cells.last().map_or(0, |&last| row.position(last) - row.position(cells[0]) + 1)
    }

    fn pattern(
        &mut self,
        function: Id,
        cells: &[usize],
        row: &Row,
        probe: &mut Probe,
    ) -> Option<Branch> {
        (Self::width(row, cells) <= WIDEST_PATTERN)
            .then(|| self.diagrams.of_function(function, cells, row, probe))?
    }

    /// Gives `None` if it cannot be taken in.
    pub fn add_constraint(
        &mut self,
        constraint: Id,
        cells: &[usize],
        row: &Row,
        probe: &mut Probe,
    ) -> Option<()> {
        let (term, set) = probe.graph.as_test(constraint);
        let root = match probe.graph.op(term) {
            Op::Global(Global::Regular(automaton), terms) if set.max() == Some(0) => {
                self.diagrams.of_automaton(&automaton.0, terms, row, probe)?
            }
            Op::Sum(..) if Self::width(row, cells) > WIDEST_SUM && set.ranges().len() == 1 => {
                let which = self
                    .totals
                    .iter()
                    .position(|total| total.term == term)
                    .or_else(|| self.add_total(term, row, probe))?;
                let Total { limits, unit, constant, .. } = &mut self.totals[which];
                let [least, most] =
                    [set.min()?, set.max()?].map(|end| end.saturating_sub(*constant));
                *limits = (
                    limits.0.max(-(least.saturating_neg()).div_euclid(*unit)),
                    limits.1.min(most.div_euclid(*unit)),
                );
                return Some(());
            }
            _ => self.pattern(constraint, cells, row, probe)?,
        };
        self.functions.push((root, Purpose::MustHold));
        Some(())
    }

    /// Likewise.
    pub fn add_cost(
        &mut self,
        (weight, term): (i64, Id),
        cells: &[usize],
        row: &Row,
        probe: &mut Probe,
    ) -> Option<()> {
        if let [cell] = *cells {
            let costs = self.costs[row.position(cell)].iter_mut().zip(probe.tabulate(term, cell));
            costs.for_each(|(cost, value)| {
                *cost = cost.saturating_add(weight.saturating_mul(value))
            });
        } else {
            let root = (Self::width(row, cells) <= WIDEST_SUM)
                .then(|| self.pattern(term, cells, row, probe))??;
            self.functions.push((root, Purpose::Cost { weight }));
        }
        Some(())
    }

    fn add_total(&mut self, term: Id, row: &Row, probe: &mut Probe) -> Option<usize> {
        let (which, linear) = (
            Some(self.totals.len()).filter(|&count| count < MOST_TOTALS)?,
            probe.graph.linear(term),
        );
        let (mut by_cell, mut functions, mut unit, mut reach) = (row.zeros(), Vec::new(), 0, 0_i64);
        for (weight, part) in linear.terms {
            let (cells, (low, high)) = (probe.graph.support(part), probe.graph.bounds(part));
            if let [cell] = cells[..] {
                for (sum, value) in
                    by_cell[row.position(cell)].iter_mut().zip(probe.tabulate(part, cell))
                {
                    *sum = sum.checked_add(weight.checked_mul(value)?)?;
                }
            } else {
                functions.push((
                    self.pattern(part, &cells, row, probe)?,
                    Purpose::Total { which, weight },
                ));
                unit = gcd(unit, weight);
                reach = reach.checked_add(
                    weight.checked_abs()?.checked_mul(high.max(low.checked_neg()?))?,
                )?;
            }
        }
        let unit = by_cell.iter().flatten().fold(unit, |unit, &amount| gcd(unit, amount)).max(1);
        let most = |amounts: &Vec<i64>| {
            amounts.iter().map(|amount| amount.saturating_abs()).max().unwrap_or(0)
        };
        (by_cell.iter().map(most).fold(reach, i64::saturating_add) / unit <= LARGEST_TOTAL)
            .then_some(())?;
        self.functions.append(&mut functions);
        self.totals.push(Total {
            term,
            unit,
            limits: (-LARGEST_TOTAL, LARGEST_TOTAL),
            constant: linear.constant,
            by_cell,
        });
        Some(which)
    }
}
