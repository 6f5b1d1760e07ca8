//! Decisions that follow the relaxation's optimum, chosen by pseudo-costs (Bénichou and others).

use super::Relaxation;
use crate::constraints::rows::Column;
use crate::kernel::{Atom, Domains};

/// How far a value is from a whole number.
pub(super) fn fractionality(value: f64) -> f64 {
    (value - value.round()).abs()
}

/// Pseudo-costs: how much the objective has risen, per unit, when a column was pushed down or up.
pub(super) struct PseudoCosts {
    by_column: Vec<[Mean; 2]>,
    overall: [Mean; 2],
    /// The last decision: its column, direction and distance, and the objective before it.
    pending: Option<(usize, bool, f64, f64)>,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl PseudoCosts {
    pub fn new(columns: usize) -> Self {
        let overall = [Mean { sum: 1.0, count: 1.0 }; 2];
        Self { by_column: vec![Default::default(); columns], overall, pending: None }
    }

    pub fn observe(&mut self, objective: f64) {
        if let Some((column, is_up, distance, before)) = self.pending.take() {
            let rate = (objective - before).max(0.0) / distance.max(0.05);
            for means in [&mut self.by_column[column], &mut self.overall] {
                let mean = &mut means[usize::from(is_up)];
                (mean.sum, mean.count) = (mean.sum + rate, mean.count + 1.0);
            }
        }
    }

    /// What pushing a column down, and up, should cost. The overall mean counts as one observation.
    fn costs(&self, column: usize, value: f64) -> [f64; 2] {
        let distances = [value - value.floor(), value.ceil() - value];
        [0, 1].map(|side| {
            let (own, overall) = (self.by_column[column][side], self.overall[side]);
            distances[side] * (own.sum + overall.sum / overall.count) / (own.count + 1.0)
        })
    }
}

impl Relaxation {
    /// A decision that excludes the optimum if it is a fraction, and else leads to it.
    pub fn decide(&mut self, domains: &Domains) -> Option<Atom> {
        let columns = &self.program.columns;
        let (mut best, mut fallback) = (None, None);
        for (at, column) in columns.iter().enumerate().skip(1).filter(|c| c.1.is_in_kernel()) {
            let ((min, max), value) = (self.bounds[at], self.lp.value(at));
            let is_open = || {
                let (min, max) = column.bounds(domains);
                min < max && (min as f64 - 1e-6..=max as f64 + 1e-6).contains(&value)
            };
            if min < max && fractionality(value) > 1e-4 && is_open() {
                let [down, up] = self.pseudo_costs.costs(at, value);
                let score = (down + 1e-6) * (up + 1e-6) * if max - min > 1 { 0.1 } else { 1.0 };
                if best.is_none_or(|(_, most)| score > most) {
                    best = Some((at, score));
                }
            } else if min < max && fallback.is_none_or(|(_, is_raised): (_, bool)| !is_raised) {
                let is_raised = value > min as f64 + 0.5 && max - min == 1;
                if (is_raised || fallback.is_none()) && is_open() {
                    fallback = Some((at, is_raised));
                }
            }
        }
        let Some((at, _)) = best else {
            let at = fallback?.0;
            let (column, value) = (columns[at], self.lp.value(at).round() as i64);
            let is_above = value > column.bounds(domains).0;
            return Some(if is_above {
                column.at_least(value)
            } else {
                !column.at_least(value + 1)
            });
        };
        let value = self.lp.value(at);
        let up = columns[at].at_least(value.ceil() as i64);
        let is_choice = matches!(columns[at], Column::Atom(_));
        let is_up = value - value.floor() > if is_choice { 0.3 } else { 0.5 };
        let distance = if is_up { value.ceil() - value } else { value - value.floor() };
        self.pseudo_costs.pending = Some((at, is_up, distance, self.objective()));
        Some(if is_up { up } else { !up })
    }
}
