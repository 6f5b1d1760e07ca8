//! The rows that the simplex method works on, scaled and perturbed, in the program's own terms.

use super::simplex::{Simplex, Status, retain_by_index};
use crate::constraints::rows::{Program, Row};
use crate::rng::Rng;

/// Each column gets a small cost of its own, which keeps the ratio test from tying. It is about
/// this part of a typical cost, or less if that could move the optimum by `LARGEST_DRIFT`.
const PERTURBATION: f64 = 1e-5;
const LARGEST_DRIFT: f64 = 0.02;
/// Any less would be lost in the simplex method's tolerance.
const LEAST_PERTURBATION: f64 = 5e-8;

struct ActiveRow {
    /// Its number in the program.
    index: u32,
    scale: f64,
    /// How many cleanings in a row have found it slack.
    idle: u32,
}

pub(super) struct ScaledLp {
    simplex: Simplex,
    /// The simplex method sees each column in units of its scale, and each row times its own.
    column_scales: Vec<f64>,
    active: Vec<ActiveRow>,
}

impl ScaledLp {
    /// Minimises `sign` times column 0, over no rows yet. A sign of 0 asks only for a feasible point.
    pub fn new(program: &Program, bounds: &[(i64, i64)], sign: i64) -> Self {
        let (column_scales, mut rng) = (geometric_scales(program), Rng::new(0));
        let drift = LARGEST_DRIFT / (column_scales[0] * bounds.len() as f64);
        let size = if sign == 0 { 0.1 } else { drift.clamp(LEAST_PERTURBATION, PERTURBATION) };
        let perturbation = |(&(min, max), scale): (&(i64, i64), &f64)| {
            (1.0 + rng.fraction()) * size * scale / (max - min).max(1) as f64
        };
        let mut costs: Vec<_> = bounds.iter().zip(&column_scales).map(perturbation).collect();
        costs[0] = sign as f64;
        let mut lp = Self { simplex: Simplex::new(&costs), column_scales, active: Vec::new() };
        // The goal's own bounds would hide what the rows imply for it.
        let (min, max) = bounds[0];
        lp.set_bounds(0, (2 * min - max - 1, 2 * max - min + 1));
        lp
    }

    pub fn activate(&mut self, index: usize, row: &Row) {
        let scaled = |&(at, weight): &(u32, i64)| weight as f64 * self.column_scales[at as usize];
        let scale = 1.0 / row.terms.iter().map(|term| scaled(term).abs()).fold(0.0, f64::max);
        let terms = row.terms.iter().map(|term| (term.0, scaled(term) * scale)).collect();
        let low = row.low.map_or(f64::NEG_INFINITY, |low| low as f64 * scale);
        let high = row.high.map_or(f64::INFINITY, |high| high as f64 * scale);
        self.simplex.add_row(terms, low, high);
        if row.terms[0].0 == 0 {
            // Until the goal is basic, the other columns have no costs to choose by.
            self.simplex.prefer(self.active.len());
        }
        self.active.push(ActiveRow { index: index as u32, scale, idle: 0 });
    }

    /// Drops the rows from `first` on, from the program too, that have been slack at this many
    /// cleanings in a row. All of them are active, and in order.
    pub fn drop_idle(&mut self, rows: &mut Vec<Row>, first: usize, patience: u32) {
        for (at, row) in self.active.iter_mut().enumerate() {
            row.idle = if self.simplex.is_tight(at) { 0 } else { row.idle + 1 };
        }
        let is_cut = |row: &ActiveRow| row.index as usize >= first;
        let keep: Vec<_> = self.active.iter().map(|r| !is_cut(r) || r.idle < patience).collect();
        if keep.iter().all(|&stays| stays) {
            return;
        }
        let cuts = self.active.iter().zip(&keep).filter(|entry| is_cut(entry.0));
        let kept_cuts: Vec<_> = cuts.map(|entry| *entry.1).collect();
        retain_by_index(rows, |row| row < first || kept_cuts[row - first]);
        retain_by_index(&mut self.active, |at| keep[at]);
        let cuts = self.active.iter_mut().filter(|row| is_cut(row));
        cuts.zip(first as u32..).for_each(|(row, index)| row.index = index);
        self.simplex.retain_rows(&keep);
    }

    pub fn set_bounds(&mut self, column: usize, (min, max): (i64, i64)) {
        let scale = self.column_scales[column];
        self.simplex.set_bounds(column, min as f64 / scale, max as f64 / scale);
    }

    /// Stops once the objective is above `cutoff`.
    pub fn solve(&mut self, cutoff: f64, budget: u64) -> Status {
        self.simplex.solve(cutoff / self.column_scales[0], budget)
    }

    pub fn value(&self, column: usize) -> f64 {
        self.simplex.value(column) * self.column_scales[column]
    }

    pub fn values(&self) -> Vec<f64> {
        (0..self.column_scales.len()).map(|column| self.value(column)).collect()
    }

    /// Weights under which the rows prove the status. A positive one goes with a row's upper bound.
    pub fn multipliers(&self, status: Status) -> Vec<(usize, f64)> {
        self.unscale(self.simplex.multipliers(status), -self.column_scales[0])
    }

    /// The weights under which the rows add up to a basic column plus non-basic ones.
    pub fn rows_behind(&mut self, column: usize) -> Vec<(usize, f64)> {
        let weights = self.simplex.rows_behind(column);
        self.unscale(weights, self.column_scales[column])
    }

    fn unscale(&self, mut weights: Vec<(usize, f64)>, factor: f64) -> Vec<(usize, f64)> {
        for (row, weight) in &mut weights {
            let active = &self.active[*row];
            (*row, *weight) = (active.index as usize, *weight * active.scale * factor);
        }
        weights
    }

    pub fn tight_rows(&self) -> impl Iterator<Item = usize> + '_ {
        let tight = (0..self.active.len()).filter(|&at| self.simplex.is_tight(at));
        tight.map(|at| self.active[at].index as usize)
    }

    pub fn row_count(&self) -> usize {
        self.active.len()
    }

    pub fn iterations(&self) -> u64 {
        self.simplex.iterations
    }

    pub fn work(&self) -> u64 {
        self.simplex.work()
    }
}

/// Column scales that bring the coefficients near 1, by geometric means. The rows that hold the
/// goal stay out of it, since costs say nothing about units; the goal's scale is a typical cost.
fn geometric_scales(program: &Program) -> Vec<f64> {
    let mut scales = vec![1.0_f64; program.columns.len()];
    let size =
        |&(at, weight): &(u32, i64), scales: &[f64]| weight.abs() as f64 * scales[at as usize];
    let widen = |(least, most): (f64, f64), size: f64| (least.min(size), most.max(size));
    let (with_goal, others): (Vec<_>, Vec<_>) =
        program.rows.iter().partition(|r| r.terms[0].0 == 0);
    for _ in 0..3 {
        let mut extremes = vec![(f64::MAX, 0.0); scales.len()];
        for row in &others {
            let sizes = row.terms.iter().map(|term| size(term, &scales));
            let (least, most) = sizes.fold((f64::MAX, 0.0), widen);
            let mean = (least * most).sqrt();
            for term in &row.terms {
                let own = &mut extremes[term.0 as usize];
                *own = widen(*own, size(term, &scales) / mean);
            }
        }
        for (scale, (least, most)) in scales.iter_mut().zip(extremes).filter(|e| e.1.1 > 0.0) {
            *scale /= (least * most).sqrt();
        }
    }
    let (mut logarithms, mut count) = (0.0, 1e-9);
    for row in with_goal {
        let goal = row.terms[0].1.abs() as f64;
        logarithms += row.terms[1..].iter().map(|t| (size(t, &scales) / goal).ln()).sum::<f64>();
        count += (row.terms.len() - 1) as f64;
    }
    scales[0] = (logarithms / count).exp();
    scales
}
