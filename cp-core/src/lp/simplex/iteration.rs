//! One iteration: choose who leaves and who enters, and update everything.

use super::{NON_BASIC, PRIMAL_TOLERANCE, Simplex};

/// The pivot is computed twice, by row and by column. If the two differ by more than this part,
/// the factors have decayed.
const PIVOT_DISAGREEMENT: f64 = 1e-7;
/// Rounding can take an updated weight to 0 or below.
const LEAST_WEIGHT: f64 = 1e-4;

impl Simplex {
    /// Dual steepest edge: the basic variable with the most violation for the norm of its row.
    pub(super) fn choose_leaving(&mut self) -> Option<usize> {
        let (mut best, mut chosen) = (0.0, None);
        self.work += 2 * self.candidates.len() as u64;
        self.candidates.retain(|&at| {
            let variable = &mut self.variables[at as usize];
            let violation = variable.violation();
            variable.is_candidate = violation > PRIMAL_TOLERANCE;
            if variable.is_candidate && violation * violation > best * variable.weight {
                (best, chosen) = (violation * violation / variable.weight, Some(at as usize));
            }
            variable.is_candidate
        });
        chosen
    }

    /// Gives `false` if nothing can bring the leaving variable within its bounds.
    pub(super) fn iterate(&mut self, leaving: usize) -> bool {
        let variable = self.variables[leaving];
        let (position, is_low) = (variable.position as usize, variable.value < variable.low);
        self.excess_sign = if is_low { -1.0 } else { 1.0 };
        self.lu.solve_leaving(position, &mut self.inverse_row);
        self.compute_pivot_row();
        let Some((entering, by_row)) = self.ratio_test(variable.violation()) else { return false };

        self.lu.solve_entering(&self.columns[entering], &mut self.pivot_column);
        let entry = self.pivot_column.iter().find(|entry| entry.0 == variable.position);
        let pivot = entry.map_or(0.0, |entry| entry.1);
        let is_doubtful = (pivot - by_row).abs() > PIVOT_DISAGREEMENT * by_row.abs();
        if is_doubtful && self.lu.updates() > 0 {
            self.is_factorized = false;
            return true;
        }
        self.apply_moves();
        self.update_reduced_costs(entering, leaving, by_row);
        self.update_values_and_weights(entering, leaving, is_low, by_row);

        self.basis[position] = entering as u32;
        self.variables[entering].position = position as u32;
        self.directions[entering] = 0;
        self.check_bounds(entering as u32);
        self.variables[leaving].position = NON_BASIC;
        self.move_to_bound(leaving, is_low);
        self.lu.update(position, by_row);
        self.is_factorized &= !is_doubtful;
        self.iterations += 1;
        self.work += 100;
        true
    }

    fn compute_pivot_row(&mut self) {
        self.pivot_row.clear();
        let rows = self.inverse_row.iter().map(|entry| self.rows[entry.0 as usize].len());
        let entries: usize = rows.sum();
        // With this many entries, one pass over all columns is cheaper than listing those touched.
        let is_dense = 2 * entries > self.column_count;
        let dense = &mut self.dense[..self.column_count];
        for &(row, factor) in &self.inverse_row {
            let terms = &self.rows[row as usize];
            terms.iter().for_each(|&(column, weight)| dense[column as usize] += factor * weight);
            if !is_dense {
                self.touched.extend(terms.iter().map(|term| term.0));
            }
            self.pivot_row.push((self.column_count as u32 + row, -factor));
        }
        let mut gather = |column: u32| {
            let value = std::mem::take(&mut dense[column as usize]);
            if value.abs() > 1e-13 {
                self.pivot_row.push((column, value));
            }
        };
        if is_dense {
            (0..self.column_count as u32).for_each(gather);
        } else {
            self.touched.drain(..).for_each(&mut gather);
        }
        self.work += (entries + entries.min(self.column_count) + 4 * self.inverse_row.len()) as u64;
    }

    fn update_reduced_costs(&mut self, entering: usize, leaving: usize, pivot: f64) {
        if self.reduced[entering] * f64::from(self.directions[entering]) < 0.0 {
            self.shift_cost(entering);
        }
        let step = self.reduced[entering] / pivot;
        self.pivot_row.iter().for_each(|&(at, value)| self.reduced[at as usize] -= step * value);
        (self.reduced[entering], self.reduced[leaving]) = (0.0, -step);
        self.work += self.pivot_row.len() as u64;
    }

    fn update_values_and_weights(
        &mut self,
        entering: usize,
        leaving: usize,
        is_low: bool,
        pivot: f64,
    ) {
        let variable = self.variables[leaving];
        let bound = if is_low { variable.low } else { variable.high };
        let step = (variable.value - bound) / pivot;
        let norm: f64 = self.inverse_row.iter().map(|entry| entry.1 * entry.1).sum();
        let (weight, cross) = (norm / (pivot * pivot), -2.0 / pivot);
        // The products of the leaving row of the inverse with each of the others.
        self.lu.solve(&self.inverse_row, &mut self.solution);
        self.solution.iter().for_each(|&(position, value)| self.dense[position as usize] = value);
        for &(position, entry) in &self.pivot_column {
            let at = self.basis[position as usize];
            let basic = &mut self.variables[at as usize];
            basic.value -= step * entry;
            basic.weight += entry * (entry * weight + cross * self.dense[position as usize]);
            if basic.weight < LEAST_WEIGHT {
                basic.weight = LEAST_WEIGHT;
            }
            if !basic.is_candidate && basic.violation() > PRIMAL_TOLERANCE {
                basic.is_candidate = true;
                self.candidates.push(at);
            }
        }
        self.solution.iter().for_each(|entry| self.dense[entry.0 as usize] = 0.0);
        self.variables[leaving].value = bound;
        self.variables[entering].value += step;
        self.variables[entering].weight = weight.max(LEAST_WEIGHT);
        self.work += (4 * self.pivot_column.len() + self.solution.len()) as u64;
    }
}
