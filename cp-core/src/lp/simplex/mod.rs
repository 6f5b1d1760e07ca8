//! The revised dual simplex method, with dual steepest-edge pricing (Forrest and Goldfarb) and the
//! bound-flipping ratio test, as Koberstein describes them.
//!
//! Each row has a slack variable that equals its sum. Every column has two bounds, so any basis
//! can be made dual feasible and there is no first phase. Nothing here needs to be exact, since
//! whatever is concluded from it is worked out again in integers.

mod iteration;
mod ratio_test;
#[cfg(test)]
mod tests;

use super::lu::{Entry, Lu};
use ratio_test::Breakpoint;

const PRIMAL_TOLERANCE: f64 = 1e-7;
/// Costs should be near 1, and their perturbation well above this.
const DUAL_TOLERANCE: f64 = 1e-9;
/// A reduced cost that is wrong by more than this flips its column; a smaller error is shifted away.
const LARGEST_SHIFT: f64 = 1e-7;
/// Rounding errors grow with each update of the factors.
const MOST_UPDATES: usize = 250;
const NON_BASIC: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Optimal,
    /// The multipliers combine the rows into a contradiction.
    Infeasible,
    /// The objective has passed the cutoff.
    CutOff,
    /// The budget is spent. The multipliers still give a bound, and the next solve goes on from here.
    Unfinished,
}

#[derive(Clone, Copy)]
struct Variable {
    low: f64,
    high: f64,
    value: f64,
    /// For a basic one: the squared norm of its row of the inverse, or an estimate of that.
    weight: f64,
    cost: f64,
    /// Its place in the basis.
    position: u32,
    is_candidate: bool,
}

/// Columns come first among the variables, then the slacks.
#[derive(Default)]
pub(super) struct Simplex {
    column_count: usize,
    /// By variable.
    columns: Vec<Vec<Entry>>,
    rows: Vec<Vec<Entry>>,
    variables: Vec<Variable>,
    /// By variable, apart from the rest since the ratio test reads little else: the reduced cost,
    /// and 1 if it may rise, −1 if it may fall, or 0 if it is basic or fixed.
    reduced: Vec<f64>,
    directions: Vec<i8>,
    basis: Vec<u32>,
    lu: Lu,
    is_factorized: bool,
    refactoring_work: u64,
    /// Every basic variable that is beyond a bound, and some that no longer are.
    candidates: Vec<u32>,
    /// By row: what moves of non-basic variables add, which the basic ones have yet to follow.
    pending: Vec<Entry>,
    /// The leaving variable's row of the inverse and of the tableau, and the sign of its excess.
    inverse_row: Vec<Entry>,
    pivot_row: Vec<Entry>,
    excess_sign: f64,
    /// The entering column of the tableau.
    pivot_column: Vec<Entry>,
    solution: Vec<Entry>,
    /// All zeros between uses.
    dense: Vec<f64>,
    touched: Vec<u32>,
    breakpoints: Vec<Breakpoint>,
    pub iterations: u64,
    work: u64,
}

impl Simplex {
    /// Minimises. Every column starts fixed at 0.
    pub fn new(costs: &[f64]) -> Self {
        let mut simplex = Self { column_count: costs.len(), ..Self::default() };
        costs.iter().for_each(|&cost| simplex.add_variable(Vec::new(), (0.0, 0.0), cost));
        simplex
    }

    fn add_variable(&mut self, column: Vec<Entry>, (low, high): (f64, f64), cost: f64) {
        let (position, is_candidate) = (NON_BASIC, false);
        let variable =
            Variable { low, high, value: 0.0, weight: 1.0, cost, position, is_candidate };
        self.variables.push(variable);
        self.columns.push(column);
        self.reduced.push(cost);
        self.directions.push(0);
    }

    /// Adds `low ≤ Σ terms ≤ high`, with each column once. Its slack is basic.
    pub fn add_row(&mut self, terms: Vec<Entry>, low: f64, high: f64) {
        let (row, slack) = (self.rows.len() as u32, self.variables.len());
        terms
            .iter()
            .for_each(|&(column, weight)| self.columns[column as usize].push((row, weight)));
        self.work += 20 + 4 * terms.len() as u64;
        self.rows.push(terms);
        self.add_variable(vec![(row, -1.0)], (low, high), 0.0);
        self.variables[slack].position = self.basis.len() as u32;
        self.basis.push(slack as u32);
        self.is_factorized = false;
    }

    /// Has a new row leave the basis before the others, if it is violated.
    pub fn prefer(&mut self, row: usize) {
        self.variables[self.column_count + row].weight = 1e-20;
    }

    /// Keeps the rows that are marked, in their order. No other may be tight.
    pub fn retain_rows(&mut self, keep: &[bool]) {
        let first = self.column_count;
        let stays = |variable: usize| variable < first || keep[variable - first];
        retain_by_index(&mut self.rows, |row| keep[row]);
        retain_by_index(&mut self.variables, stays);
        retain_by_index(&mut self.reduced, stays);
        retain_by_index(&mut self.directions, stays);
        self.columns.truncate(self.variables.len());
        self.columns[..first].iter_mut().for_each(Vec::clear);
        for (row, terms) in (0..).zip(&self.rows) {
            terms.iter().for_each(|&(at, weight)| self.columns[at as usize].push((row, weight)));
            self.work += 10 + 2 * terms.len() as u64;
        }
        self.basis.clear();
        for (at, variable) in (0..).zip(&mut self.variables).filter(|v| v.1.position != NON_BASIC) {
            variable.position = self.basis.len() as u32;
            self.basis.push(at);
        }
        assert_eq!(self.basis.len(), self.rows.len(), "a tight row was dropped");
        self.is_factorized = false;
    }

    /// The columns keep their costs and bounds.
    pub fn remove_all_rows(&mut self) {
        let columns = &self.variables[..self.column_count];
        let mut fresh = Self::new(&columns.iter().map(|column| column.cost).collect::<Vec<_>>());
        columns.iter().enumerate().for_each(|(at, v)| fresh.set_bounds(at, v.low, v.high));
        (fresh.work, fresh.iterations) = (self.work(), self.iterations);
        *self = fresh;
    }

    pub fn set_bounds(&mut self, column: usize, low: f64, high: f64) {
        let variable = &mut self.variables[column];
        (variable.low, variable.high) = (low, high);
        if variable.position == NON_BASIC {
            let preference = f64::from(self.directions[column]) * DUAL_TOLERANCE;
            self.move_to_bound(column, self.reduced[column] + preference >= 0.0);
        } else {
            self.check_bounds(column as u32);
        }
    }

    /// Iterates until the rows hold, column 0 alone costs more than `cutoff`, or `budget` more
    /// work is done.
    pub fn solve(&mut self, cutoff: f64, budget: u64) -> Status {
        let until = self.work().saturating_add(budget);
        loop {
            let is_stale =
                self.lu.updates() >= MOST_UPDATES || self.lu.update_work > self.refactoring_work;
            if !self.is_factorized || is_stale {
                self.refactorize();
            }
            self.apply_moves();
            let Some(leaving) = self.choose_leaving() else { return Status::Optimal };
            if self.variables[0].cost * self.variables[0].value > cutoff {
                return Status::CutOff;
            }
            if self.work() >= until {
                return Status::Unfinished;
            }
            if !self.iterate(leaving) {
                return Status::Infeasible;
            }
        }
    }

    pub fn work(&self) -> u64 {
        self.work + self.lu.work
    }

    #[inline]
    pub fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    /// Whether its slack is non-basic.
    pub fn is_tight(&self, row: usize) -> bool {
        self.variables[self.column_count + row].position == NON_BASIC
    }

    /// By row: weights under which the rows' bounds prove the status of the last solve. A
    /// positive one goes with a row's lower bound.
    pub fn multipliers(&self, status: Status) -> Vec<(usize, f64)> {
        if status == Status::Infeasible {
            let ray = self.inverse_row.iter();
            return ray.map(|&(row, weight)| (row as usize, weight * self.excess_sign)).collect();
        }
        let duals = self.reduced[self.column_count..].iter().copied().enumerate();
        duals.filter(|entry| entry.1.abs() > 1e-12).collect()
    }

    /// After a solve: the weights under which the rows add up to a basic column plus non-basic ones.
    pub fn rows_behind(&mut self, column: usize) -> Vec<(usize, f64)> {
        let position = self.variables[column].position;
        if position == NON_BASIC || !self.is_factorized {
            return Vec::new();
        }
        self.lu.solve_transposed(&[(position, 1.0)], &mut self.solution);
        let weights = self.solution.iter().filter(|entry| entry.1.abs() > 1e-9);
        weights.map(|&(row, weight)| (row as usize, weight)).collect()
    }

    /// Factorises the basis, and computes the reduced costs and the values afresh.
    fn refactorize(&mut self) {
        let before = self.work();
        let column = |position: usize| &self.columns[self.basis[position] as usize][..];
        for (position, row) in self.lu.factorize(self.rows.len(), column) {
            let slack = self.column_count + row as usize;
            let dependent = std::mem::replace(&mut self.basis[position as usize], slack as u32);
            self.variables[dependent as usize].position = NON_BASIC;
            self.move_to_bound(
                dependent as usize,
                self.variables[dependent as usize].low.is_finite(),
            );
            (self.variables[slack].position, self.variables[slack].weight) = (position, 1.0);
            self.directions[slack] = 0;
        }
        self.dense.resize(self.variables.len(), 0.0);
        self.compute_reduced_costs();
        self.compute_values();
        self.is_factorized = true;
        self.work += 6 * self.variables.len() as u64;
        self.refactoring_work = self.work() - before;
    }

    fn compute_reduced_costs(&mut self) {
        let costs = (0..).zip(&self.basis).map(|(at, &v)| (at, self.variables[v as usize].cost));
        self.lu.solve_transposed(&costs.collect::<Vec<_>>(), &mut self.solution);
        self.reduced.iter_mut().zip(&self.variables).for_each(|(reduced, v)| *reduced = v.cost);
        for &(row, dual) in &self.solution {
            let terms = &self.rows[row as usize];
            terms.iter().for_each(|&(at, weight)| self.reduced[at as usize] -= dual * weight);
            self.reduced[self.column_count + row as usize] += dual;
            self.work += terms.len() as u64;
        }
        self.basis.iter().for_each(|&basic| self.reduced[basic as usize] = 0.0);
        for at in 0..self.variables.len() {
            let error = -self.reduced[at] * f64::from(self.directions[at]);
            if error > LARGEST_SHIFT && self.range(at).is_finite() {
                self.flip(at);
            } else if error > DUAL_TOLERANCE {
                self.shift_cost(at);
            }
        }
    }

    fn compute_values(&mut self) {
        self.pending.clear();
        self.candidates.clear();
        for (variable, column) in self.variables.iter_mut().zip(&self.columns) {
            variable.is_candidate = false;
            if variable.position != NON_BASIC {
                variable.value = 0.0;
            } else if variable.value != 0.0 {
                self.pending.extend(column.iter().map(|&(row, a)| (row, a * variable.value)));
            }
        }
        self.apply_moves();
        (0..self.basis.len()).for_each(|position| self.check_bounds(self.basis[position]));
    }

    #[inline]
    fn range(&self, variable: usize) -> f64 {
        self.variables[variable].high - self.variables[variable].low
    }

    /// Changes a non-basic variable's cost so that its reduced cost is 0.
    fn shift_cost(&mut self, variable: usize) {
        self.variables[variable].cost -= std::mem::take(&mut self.reduced[variable]);
    }

    fn flip(&mut self, variable: usize) {
        self.move_to_bound(variable, self.directions[variable] < 0);
    }

    fn move_to_bound(&mut self, at: usize, is_low: bool) {
        let Variable { low, high, value, .. } = &mut self.variables[at];
        let (bound, direction) = if is_low { (*low, 1) } else { (*high, -1) };
        self.directions[at] = if low < high { direction } else { 0 };
        let change = bound - std::mem::replace(value, bound);
        if change != 0.0 && self.is_factorized {
            self.pending.extend(self.columns[at].iter().map(|&(row, a)| (row, a * change)));
        }
    }

    fn apply_moves(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        self.lu.solve(&self.pending, &mut self.solution);
        self.work += (self.pending.len() + 3 * self.solution.len()) as u64;
        self.pending.clear();
        for at in 0..self.solution.len() {
            let (position, change) = self.solution[at];
            let basic = self.basis[position as usize];
            self.variables[basic as usize].value -= change;
            self.check_bounds(basic);
        }
    }

    #[inline]
    fn check_bounds(&mut self, basic: u32) {
        let variable = &mut self.variables[basic as usize];
        if !variable.is_candidate && variable.violation() > PRIMAL_TOLERANCE {
            variable.is_candidate = true;
            self.candidates.push(basic);
        }
    }
}

impl Variable {
    #[inline]
    fn violation(&self) -> f64 {
        let (below, above) = (self.low - self.value, self.value - self.high);
        if below > above { below } else { above }
    }
}

pub(super) fn retain_by_index<T>(items: &mut Vec<T>, keep: impl Fn(usize) -> bool) {
    let mut indices = 0..;
    items.retain(|_| indices.next().is_some_and(&keep));
}
