//! Which rows the simplex method works on: lazy rows and cuts are added, and slack cuts dropped.

use super::Relaxation;
use super::cuts::{self, Separation};
use super::scaled::ScaledLp;
use crate::constraints::rows::Row;

/// A program with up to this many rows has no lazy ones.
const MOST_EAGER_ROWS: usize = 300;
/// A round adds this many cuts, or one for each `ROWS_PER_CUT` active rows if that is more.
const CUTS_PER_ROUND: usize = 40;
const ROWS_PER_CUT: usize = 20;
/// Below the root, no more cuts are added to this many.
const MOST_CUTS: usize = 400;
/// Of two cuts with a larger cosine, the second adds little.
const MOST_PARALLEL: f64 = 0.95;

pub(super) struct Pool {
    /// The rows before this one are the model's, and the rest are cuts.
    pub first_cut: usize,
    /// The model's rows that are not yet active.
    lazy: Vec<u32>,
    /// Below the root, they are next looked at when the relaxation has done this much work.
    next_scan: u64,
}

impl Pool {
    pub fn new(rows: &[Row], lp: &mut ScaledLp, is_lazy: bool) -> Self {
        let mut lazy = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let is_needed = row.is_equation() || row.terms[0].0 == 0;
            if is_needed || !is_lazy || rows.len() <= MOST_EAGER_ROWS {
                lp.activate(index, row);
            } else {
                lazy.push(index as u32);
            }
        }
        Self { first_cut: rows.len(), lazy, next_scan: 0 }
    }
}

impl Relaxation {
    /// At an optimum: adds rows that the model states and the optimum violates, if there are any.
    /// At the root, those that come as cuts wait for a round of cuts.
    pub(super) fn add_violated_rows(&mut self, is_root: bool) -> bool {
        let scans = !self.pool.lazy.is_empty() && (is_root || self.work() >= self.pool.next_scan);
        let is_implicit = !self.program.tours.is_empty() || !self.program.powers.is_empty();
        let separates = is_implicit && !is_root && self.cut_count() < MOST_CUTS;
        if !scans && !separates {
            return false;
        }
        let values = self.lp.values();
        self.work += values.len() as u64;
        if scans && self.activate_lazy_rows(&values) {
            return true;
        }
        let mut separation = Separation::new(&self.program.rows, &self.root_bounds, &values);
        if separates {
            separation.implicit_rows(&self.program, self.params, false);
        }
        let Separation { found, work, .. } = separation;
        self.work += work;
        self.add_best(found, &values)
    }

    fn activate_lazy_rows(&mut self, values: &[f64]) -> bool {
        let (rows, mut violated, mut work) = (&self.program.rows, Vec::new(), 0);
        self.pool.lazy.retain(|&index| {
            let row = &rows[index as usize];
            let activity = row.activity(values);
            let is_violated =
                row.sides().any(|(sign, limit)| sign as f64 * activity > limit as f64 + 1e-5);
            violated.extend(is_violated.then(|| (cuts::efficacy(row, values), index)));
            work += 5 + row.terms.len() as u64;
            !is_violated
        });
        // Most of a flood of violated rows would be satisfied by the first few.
        let most = MOST_EAGER_ROWS + self.lp.row_count() / 2;
        violated.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.pool.lazy.extend(violated.drain(most.min(violated.len())..).map(|entry| entry.1));
        for &(_, index) in &violated {
            self.lp.activate(index as usize, &rows[index as usize]);
        }
        self.work += work;
        self.pool.next_scan = self.work() + if violated.is_empty() { 3 * work } else { 0 };
        !violated.is_empty()
    }

    fn cut_count(&self) -> usize {
        self.program.rows.len() - self.pool.first_cut
    }

    /// At the root's optimum: drops idle cuts and looks for new ones, among the general families
    /// too if `is_general`. Gives whether it found any.
    pub(super) fn cut_round(&mut self, is_general: bool) -> bool {
        let values = self.lp.values();
        let mut separation = Separation::new(&self.program.rows, &self.root_bounds, &values);
        separation.implicit_rows(&self.program, self.params, true);
        // General cuts would be spent on an optimum that is about to go anyway.
        if is_general && separation.found.is_empty() {
            separation.general_cuts(&mut self.lp, self.pool.first_cut, self.params);
        }
        let Separation { found, work, .. } = separation;
        self.work += work + 4 * (values.len() + self.lp.row_count()) as u64;
        let patience = if found.is_empty() { 1 } else { 3 };
        self.lp.drop_idle(&mut self.program.rows, self.pool.first_cut, patience);
        self.add_best(found, &values)
    }

    /// Adds the most efficacious cuts, except those nearly parallel to one before.
    fn add_best(&mut self, cuts: Vec<Row>, values: &[f64]) -> bool {
        let mut ranked: Vec<_> =
            cuts.into_iter().map(|row| (cuts::efficacy(&row, values), row)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (first, most) = (self.program.rows.len(), self.lp.row_count() / ROWS_PER_CUT);
        for (_, row) in ranked {
            let added = &self.program.rows[first..];
            if added.len() >= most.max(CUTS_PER_ROUND) {
                break;
            }
            row.terms.iter().for_each(|&(at, weight)| self.scratch[at as usize] = weight);
            let norm = cuts::norm(&row);
            let is_new = added.iter().all(|other| {
                let products =
                    other.terms.iter().map(|t| t.1 as f64 * self.scratch[t.0 as usize] as f64);
                let product: f64 = products.sum();
                self.work += other.terms.len() as u64;
                product <= 0.0 || product <= MOST_PARALLEL * norm * cuts::norm(other)
            });
            row.terms.iter().for_each(|term| self.scratch[term.0 as usize] = 0);
            if is_new {
                self.lp.activate(self.program.rows.len(), &row);
                self.program.rows.push(row);
            }
        }
        self.program.rows.len() > first
    }
}
