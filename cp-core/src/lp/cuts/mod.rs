//! Cuts: rows that every solution satisfies, and the relaxation's present optimum does not.
//!
//! Floating point only chooses among them. Each is derived in integers, from the root's bounds.

mod capacity;
mod clique;
mod cover;
mod rounding;
mod subtour;
mod zero_half;

use super::LpParams;
use super::branching::fractionality;
use super::scaled::ScaledLp;
use crate::constraints::rows::{Program, Row, Sum};

/// A general cut must lie at least this far from the optimum.
const LEAST_EFFICACY: f64 = 0.01;
/// One family stops looking after this much work in a round.
const WORK_PER_FAMILY: u64 = 3_000_000;
const GOMORY_CUTS_PER_ROUND: usize = 40;

pub(super) struct Separation<'a> {
    rows: &'a [Row],
    /// By column.
    bounds: &'a [(i64, i64)],
    values: &'a [f64],
    pub found: Vec<Row>,
    pub work: u64,
}

impl<'a> Separation<'a> {
    pub fn new(rows: &'a [Row], bounds: &'a [(i64, i64)], values: &'a [f64]) -> Self {
        Self { rows, bounds, values, found: Vec::new(), work: 0 }
    }

    /// Rows of the constraints that have too many to list.
    pub fn implicit_rows(&mut self, program: &Program, params: LpParams, is_root: bool) {
        for power in program.powers.iter().filter(|_| params.tangent_cuts) {
            let tangent = power.tangent(power.base.value(self.values).floor() as i64);
            self.found.extend(tangent.filter(|row| efficacy(row, self.values) > 1e-6));
            self.work += 50;
        }
        for tour in program.tours.iter().filter(|_| params.tour_cuts) {
            self.subtour_cuts(tour);
            for resource in tour.resources.iter().filter(|_| is_root) {
                self.capacity_cuts(tour, resource);
            }
        }
    }

    /// Cuts that follow from the rows and from integrality. The first `model_rows` are no cuts.
    pub fn general_cuts(&mut self, lp: &mut ScaledLp, model_rows: usize, params: LpParams) {
        if self.values.iter().all(|&value| fractionality(value) < 1e-4) {
            return;
        }
        let tight: Vec<_> = lp.tight_rows().collect();
        let mut scratch = vec![0; self.values.len()];
        for &at in tight.iter().filter(|&&at| at < model_rows) {
            let is_knapsack = self.rows[at].largest_weight() > 1 && self.rows[at].terms[0].0 != 0;
            if is_knapsack && params.cover_cuts {
                self.cover_cuts(at);
            }
            if is_knapsack && params.rounding_cuts {
                [1.0, -1.0]
                    .into_iter()
                    .for_each(|sign| self.rounding_cut(&[(at, sign)], &mut scratch));
            }
        }
        if params.clique_cuts {
            self.clique_cuts(model_rows);
        }
        if params.zero_half_cuts {
            self.zero_half_cuts(&mut scratch);
        }
        if params.rounding_cuts {
            self.gomory_cuts(lp, &mut scratch);
        }
    }

    fn gomory_cuts(&mut self, lp: &mut ScaledLp, scratch: &mut [i64]) {
        let fractionality = |column: usize| fractionality(self.values[column]);
        let mut columns: Vec<_> =
            (1..self.values.len()).filter(|&at| fractionality(at) > 0.05).collect();
        columns.sort_by(|&a, &b| fractionality(b).total_cmp(&fractionality(a)));
        let until = self.work + WORK_PER_FAMILY;
        for column in columns.into_iter().take(GOMORY_CUTS_PER_ROUND) {
            if self.work < until {
                self.rounding_cut(&lp.rows_behind(column), scratch);
            }
        }
    }

    /// Keeps a general cut if it is deep enough, and neither so long nor so steep as to slow the
    /// simplex method.
    fn offer(&mut self, cut: Option<Row>) {
        let is_sparse = |row: &Row| row.terms.len() <= 100 + self.values.len() / 10;
        let is_tame = |row: &Row| is_sparse(row) && row.largest_weight() < 1 << 22;
        let is_good = |row: &Row| is_tame(row) && efficacy(row, self.values) > LEAST_EFFICACY;
        self.found.extend(cut.filter(is_good));
    }

    /// One side of a row, as positive weights on the literals of its columns that have two values,
    /// and a capacity. The other columns count with their least contribution.
    fn knapsack(&self, row: &Row, (sign, limit): (i64, i64)) -> (Vec<(i128, Literal)>, i128) {
        let (mut items, mut capacity) = (Vec::new(), i128::from(limit));
        for &(column, weight) in &row.terms {
            let (weight, (min, max)) = (i128::from(sign * weight), self.bounds[column as usize]);
            capacity -= weight * i128::from(if weight > 0 { min } else { max });
            if min + 1 == max {
                items.push((weight.abs(), Literal(2 * column + u32::from(weight < 0))));
            }
        }
        (items, capacity)
    }

    fn value_of(&self, literal: Literal) -> f64 {
        let (value, (min, max)) = (self.values[literal.column()], self.bounds[literal.column()]);
        if literal.is_negated() { max as f64 - value } else { value - min as f64 }
    }

    /// Offers `Σ weight · literal ≤ limit`.
    fn offer_literals(&mut self, terms: impl Iterator<Item = (i128, Literal)>, limit: i128) {
        let mut excess = Sum::constant(-limit);
        for (weight, literal) in terms {
            let (min, max) = self.bounds[literal.column()];
            let (weight, bound) = if literal.is_negated() { (-weight, max) } else { (weight, min) };
            excess.terms.push((literal.column() as u32, weight));
            excess.constant -= weight * i128::from(bound);
        }
        self.offer(excess.into_row(false));
    }
}

/// That a column with two values takes the larger one, or else the smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Literal(u32);

impl Literal {
    fn column(self) -> usize {
        self.0 as usize / 2
    }

    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

pub(super) fn norm(row: &Row) -> f64 {
    row.terms.iter().map(|term| term.1 as f64 * term.1 as f64).sum::<f64>().sqrt()
}

/// How far the values lie beyond a row.
pub(super) fn efficacy(row: &Row, values: &[f64]) -> f64 {
    let activity = row.activity(values);
    let excesses = row.sides().map(|(sign, limit)| sign as f64 * activity - limit as f64);
    excesses.fold(f64::MIN, f64::max) / norm(row)
}
