//! The restricted master problem, in its dual form: Kelley's cutting planes over the prices of the
//! linking rows, within a trust region (Marsten's boxstep; Linderoth and Wright).
//!
//! Its columns are the prices and a value for each subproblem. Each pattern is a row, which holds
//! its subproblem's value to the pattern's cost. So new patterns are what the dual simplex method
//! is good at.

use super::Pattern;
use crate::constraints::rows::Row;
use crate::lp::simplex::{Simplex, Status, retain_by_index};
use crate::rng::Rng;

/// The first radius of the trust region, in typical costs.
const FIRST_RADIUS: f64 = 0.1;
/// A subproblem's value is taken to lie within this many typical costs of 0.
const LARGEST_VALUE: f64 = 1e7;
/// A pattern that has been slack in this many iterations in a row is dropped.
const MOST_IDLE: u32 = 6;
/// Numerical trouble could keep it from converging.
const MOST_ITERATIONS: u32 = 2_000;

pub(super) enum Proposal {
    Ready,
    Unfinished,
    Failed,
}

/// The price of one side of a linking row, or of an equation.
struct Price {
    row: usize,
    /// The row's largest weight. The price is kept times this, in typical costs.
    scale: f64,
    /// The row's bound over the scale, and the signs that the price may have.
    limit: f64,
    range: (f64, f64),
    centre: f64,
    value: f64,
}

pub(super) struct Master {
    simplex: Simplex,
    prices: Vec<Price>,
    /// By column of the program: its cost, and its weights under the prices.
    costs: Vec<f64>,
    entries: Vec<Vec<(u32, f64)>>,
    /// A typical cost.
    unit: f64,
    /// By subproblem.
    copies: Vec<f64>,
    /// By row of the simplex method: for how long it has been slack.
    idle: Vec<u32>,
    radius: f64,
    /// The bound at the centre, and the master's own value there, which differ by a constant.
    centre: Option<(f64, f64)>,
    null_steps: u32,
    iterations: u32,
}

impl Master {
    /// Each linking row comes with its first price.
    pub fn new(
        linking: &[(Row, f64)],
        costs: Vec<f64>,
        copies: impl Iterator<Item = usize>,
    ) -> Self {
        let sizes = || costs.iter().map(|cost| cost.abs()).filter(|&size| size > 1e-6);
        let unit = (sizes().sum::<f64>() / sizes().count().max(1) as f64).max(1e-3);
        let (mut prices, mut entries) = (Vec::new(), vec![Vec::new(); costs.len()]);
        for (at, (row, first)) in linking.iter().enumerate() {
            let scale = row.largest_weight() as f64;
            for (sign, limit) in row.sides().take(if row.is_equation() { 1 } else { 2 }) {
                let range = match sign {
                    _ if row.is_equation() => (f64::MIN, f64::MAX),
                    1 => (0.0, f64::MAX),
                    _ => (f64::MIN, 0.0),
                };
                for &(column, weight) in &row.terms {
                    entries[column as usize].push((prices.len() as u32, weight as f64 / scale));
                }
                let (limit, centre) =
                    ((sign * limit) as f64 / scale, (first * scale / unit).clamp(range.0, range.1));
                prices.push(Price { row: at, scale, limit, range, centre, value: centre });
            }
        }
        let (copies, mut rng): (Vec<_>, _) =
            (copies.map(|count| count as f64).collect(), Rng::new(0));
        let perturbed = prices.iter().map(|price| price.limit + 1e-6 * (rng.fraction() - 0.5));
        let objective: Vec<_> = perturbed.chain(copies.iter().map(|count| -count)).collect();
        let mut simplex = Simplex::new(&objective);
        (prices.len()..objective.len())
            .for_each(|at| simplex.set_bounds(at, -LARGEST_VALUE, LARGEST_VALUE));
        Self {
            simplex,
            prices,
            costs,
            entries,
            unit,
            copies,
            idle: Vec::new(),
            radius: FIRST_RADIUS,
            centre: None,
            null_steps: 0,
            iterations: 0,
        }
    }

    pub fn column_count(&self) -> usize {
        self.costs.len()
    }

    /// Sets the multipliers of the linking rows to those that should be tried next.
    pub fn propose(&mut self, multipliers: &mut [f64], budget: u64, work: &mut u64) -> Proposal {
        if self.centre.is_some() {
            let before = self.simplex.work();
            let status = self.simplex.solve(f64::MAX, budget);
            *work += self.simplex.work() - before;
            match status {
                Status::Unfinished => return Proposal::Unfinished,
                Status::Optimal if self.iterations < MOST_ITERATIONS => {}
                _ => return Proposal::Failed,
            }
        }
        self.prices.iter().for_each(|price| multipliers[price.row] = 0.0);
        for (at, price) in self.prices.iter_mut().enumerate() {
            let value = if self.centre.is_some() { self.simplex.value(at) } else { price.centre };
            price.value = value.clamp(price.range.0, price.range.1);
            multipliers[price.row] += price.value * self.unit / price.scale;
        }
        Proposal::Ready
    }

    /// Takes the bound that the last proposal gave, and each subproblem's patterns. Gives a
    /// number that no prices can beat, if it knows one.
    pub fn learn(
        &mut self,
        bound: f64,
        patterns: impl Iterator<Item = Vec<Pattern>>,
        work: &mut u64,
    ) -> Option<f64> {
        self.iterations += 1;
        let first_value = self.prices.len();
        let promised: Vec<_> =
            (0..self.copies.len()).map(|at| self.simplex.value(first_value + at)).collect();
        self.drop_idle_patterns();
        let (mut found, mut sums, before) =
            (Vec::new(), vec![0.0; first_value], self.simplex.work());
        for (subproblem, patterns) in patterns.enumerate() {
            let mut least = f64::MAX;
            for pattern in patterns {
                let (mut terms, cost) = self.row_of(&pattern, &mut sums);
                let priced =
                    cost - terms.iter().map(|t| t.1 * self.prices[t.0 as usize].value).sum::<f64>();
                least = least.min(priced);
                *work += 10 * (pattern.len() + terms.len()) as u64;
                if self.centre.is_none() || priced < promised[subproblem] - 1e-6 {
                    terms.push(((first_value + subproblem) as u32, 1.0));
                    self.simplex.add_row(terms, f64::NEG_INFINITY, cost);
                    self.idle.push(0);
                }
            }
            found.push(least);
        }
        *work += self.simplex.work() - before;
        let (predicted, value) = (self.value(&promised), self.value(&found));
        let is_at_edge = |price: &Price| (price.value - price.centre).abs() > 0.999 * self.radius;
        let is_at_edge = self.prices.iter().any(is_at_edge);
        let ceiling = self.centre.map(|(centre_bound, centre_value)| {
            let gain = (predicted - centre_value).max(0.0);
            // The master is concave, so a region ten times as wide holds at most ten times the gain.
            centre_bound + self.unit * gain * if is_at_edge { 10.0 } else { 1.0 }
        });
        self.move_region(bound, value, predicted, is_at_edge);
        ceiling
    }

    /// The terms of a pattern's row but for its subproblem's value, and its upper bound.
    fn row_of(&self, pattern: &Pattern, sums: &mut [f64]) -> (Vec<(u32, f64)>, f64) {
        let (mut touched, mut cost) = (Vec::new(), 0.0);
        for &(column, value) in pattern {
            cost += self.costs[column as usize] * value as f64 / self.unit;
            for &(price, weight) in &self.entries[column as usize] {
                sums[price as usize] -= weight * value as f64;
                touched.push(price);
            }
        }
        let terms = touched.into_iter().map(|at| (at, std::mem::take(&mut sums[at as usize])));
        (terms.filter(|term| term.1.abs() > 1e-12).collect(), cost)
    }

    /// The objective at the last proposal, for these values of the subproblems.
    fn value(&self, values: &[f64]) -> f64 {
        let paid: f64 = self.prices.iter().map(|price| price.limit * price.value).sum();
        values.iter().zip(&self.copies).map(|(value, copies)| value * copies).sum::<f64>() - paid
    }

    /// A step that gains moves the centre, and widens the region if it gained much of what was
    /// promised. Steps that keep losing narrow it.
    fn move_region(&mut self, bound: f64, value: f64, predicted: f64, is_at_edge: bool) {
        let ratio = self.centre.map_or(0.1, |(_, old)| (value - old) / (predicted - old).max(1e-9));
        if ratio > 1e-4 {
            self.prices.iter_mut().for_each(|price| price.centre = price.value);
            (self.centre, self.null_steps) = (Some((bound, value)), 0);
            if ratio > 0.5 && is_at_edge {
                self.radius *= 2.0;
            }
        } else if ratio < -1.0 {
            self.null_steps += 1;
            if self.null_steps >= 3 {
                (self.radius, self.null_steps) = (self.radius / 2.0, 0);
            }
        }
        for (at, Price { centre, range, .. }) in self.prices.iter().enumerate() {
            self.simplex.set_bounds(
                at,
                range.0.max(centre - self.radius),
                range.1.min(centre + self.radius),
            );
        }
    }

    fn drop_idle_patterns(&mut self) {
        for (row, idle) in self.idle.iter_mut().enumerate() {
            *idle = if self.simplex.is_tight(row) { 0 } else { *idle + 1 };
        }
        // With few rows, those that come back would cost more iterations than all of them do.
        if self.idle.len() > 2 * (self.prices.len() + self.copies.len()) {
            let keep: Vec<_> = self.idle.iter().map(|&idle| idle < MOST_IDLE).collect();
            retain_by_index(&mut self.idle, |row| keep[row]);
            self.simplex.retain_rows(&keep);
        }
    }

    /// Begins again from the centre, after the subproblems have lost some of their patterns.
    pub fn restart(&mut self) {
        self.simplex.remove_all_rows();
        self.idle.clear();
        (self.centre, self.radius) = (None, FIRST_RADIUS / 4.0);
    }
}
