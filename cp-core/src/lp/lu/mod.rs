//! The sparse LU factorisation of a basis, with Forrest–Tomlin updates and hypersparse solves.
//!
//! Inside, rows and columns are both numbered by their *rank* in the pivot order, so the factors
//! are plainly triangular. An update retires one rank and appends a new last one. Nothing is ever
//! deleted: a retired rank has 0 for the inverse of its diagonal, which silences its entries.

mod markowitz;
mod storage;
#[cfg(test)]
mod tests;

use markowitz::Elimination;
use storage::{Lists, Workspace};

/// An index and a value of a sparse vector.
pub(super) type Entry = (u32, f64);

/// Smaller values are taken for the debris of a cancellation.
const DROP_TOLERANCE: f64 = 1e-13;

#[derive(Default)]
pub(super) struct Lu {
    size: usize,
    /// Below this rank `L` is the identity.
    nucleus: usize,
    rank_of_row: Vec<u32>,
    row_of_rank: Vec<u32>,
    rank_of_column: Vec<u32>,
    column_of_rank: Vec<u32>,
    /// Both factors both ways, without their diagonals. Updates add to `u_columns` only.
    l_columns: Lists,
    l_rows: Lists,
    u_columns: Lists,
    u_rows: Lists,
    inverse_diagonal: Vec<f64>,
    /// By update: the combination of rows that became the last row, the retired one first.
    row_etas: Lists,
    /// Half-way results of the solves that prepare an update.
    spike: Vec<Entry>,
    eta: Vec<Entry>,
    x: Workspace,
    elimination: Elimination,
    pub work: u64,
    /// The part of the work that the updates since the last factorisation have caused.
    pub update_work: u64,
}

impl Lu {
    /// Factorises a square matrix. If it is singular, dependent columns are replaced by negated
    /// unit columns, and each such column is given with the row of its unit.
    pub fn factorize<'a>(
        &mut self,
        size: usize,
        column: impl Fn(usize) -> &'a [Entry],
    ) -> Vec<(u32, u32)> {
        let elimination = &mut self.elimination;
        let replaced = elimination.run(size, column);
        (self.size, self.nucleus) = (size, elimination.nucleus);
        self.row_of_rank = elimination.pivots.iter().map(|pivot| pivot.row).collect();
        self.column_of_rank = elimination.pivots.iter().map(|pivot| pivot.column).collect();
        self.inverse_diagonal = elimination.pivots.iter().map(|pivot| 1.0 / pivot.value).collect();
        self.rank_of_row = inverse(&self.row_of_rank);
        self.rank_of_column = inverse(&self.column_of_rank);

        std::mem::swap(&mut self.l_columns, &mut elimination.l_columns);
        std::mem::swap(&mut self.u_rows, &mut elimination.u_rows);
        self.l_columns.rename(&self.rank_of_row);
        self.u_rows.rename(&self.rank_of_column);
        self.u_rows.zero_from(size - replaced.len());
        self.l_rows.transpose(&self.l_columns, size);
        self.u_columns.transpose(&self.u_rows, size);
        self.row_etas.clear();
        self.x.resize(size);
        let entries = self.l_rows.entry_count() + self.u_rows.entry_count();
        self.work += elimination.work + (12 * size + 4 * entries) as u64;
        self.update_work = 0;
        replaced
    }

    pub fn updates(&self) -> usize {
        self.row_etas.len()
    }

    /// FTRAN: solves `B x = rhs`. An index may occur in `rhs` more than once.
    pub fn solve(&mut self, rhs: &[Entry], solution: &mut Vec<Entry>) {
        self.solve_lower(rhs);
        self.solve_upper(solution);
    }

    /// The same, for a column that is about to enter.
    pub fn solve_entering(&mut self, column: &[Entry], solution: &mut Vec<Entry>) {
        self.solve_lower(column);
        self.x.copy_to(&mut self.spike);
        self.solve_upper(solution);
    }

    /// BTRAN: solves `Bᵀ y = rhs`.
    pub fn solve_transposed(&mut self, rhs: &[Entry], solution: &mut Vec<Entry>) {
        self.solve_upper_transposed(rhs);
        self.solve_lower_transposed(solution);
    }

    /// The row of the inverse for a column that is about to leave.
    pub fn solve_leaving(&mut self, column: usize, solution: &mut Vec<Entry>) {
        self.solve_upper_transposed(&[(column as u32, 1.0)]);
        self.x.copy_to(&mut self.eta);
        self.solve_lower_transposed(solution);
    }

    /// Replaces the column of the last `solve_leaving` by that of the last `solve_entering`.
    /// `pivot` is the entry of the latter's solution at this column.
    pub fn update(&mut self, column: usize, pivot: f64) {
        let (old, new) = (self.rank_of_column[column], self.column_of_rank.len());
        let diagonal = 1.0 / std::mem::take(&mut self.inverse_diagonal[old as usize]);
        let others = self.eta.iter().filter(|entry| entry.0 != old);
        let multipliers = others.map(|&(rank, value)| (rank, value * diagonal));
        self.row_etas.push([(old, 1.0)].into_iter().chain(multipliers));
        self.u_columns.push(self.spike.iter().copied().filter(|entry| entry.0 != old));
        self.inverse_diagonal.push(1.0 / (pivot * diagonal));
        self.rank_of_column[column] = new as u32;
        self.column_of_rank.push(column as u32);
        self.x.resize(new + 1);
        self.work += 2 * (self.eta.len() + self.spike.len()) as u64;
    }

    fn solve_lower(&mut self, rhs: &[Entry]) {
        let x = &mut self.x;
        rhs.iter().for_each(|&(row, value)| x.add(self.rank_of_row[row as usize], value));
        let mut work = rhs.len();
        x.ascend(self.nucleus..self.size, |x, rank, value| {
            work += x.add_multiple(-value, self.l_columns.get(rank));
        });
        for update in 0..self.row_etas.len() {
            let eta = self.row_etas.get(update);
            let value = x.dot(eta);
            x.take(eta[0].0 as usize);
            if value.abs() > DROP_TOLERANCE {
                x.add((self.size + update) as u32, value);
            }
        }
        self.count(work, self.row_etas.entry_count() / 2 + 2 * self.updates());
    }

    fn solve_upper(&mut self, solution: &mut Vec<Entry>) {
        solution.clear();
        let mut work = [0; 2];
        self.x.drain_descending(|x, rank, value| {
            let value = value * self.inverse_diagonal[rank];
            if value.abs() > DROP_TOLERANCE {
                let steps = x.add_multiple(-value, self.u_columns.get(rank));
                work[usize::from(rank >= self.size)] += steps;
                solution.push((self.column_of_rank[rank], value));
            }
        });
        self.count(work[0], work[1]);
    }

    fn solve_upper_transposed(&mut self, rhs: &[Entry]) {
        let x = &mut self.x;
        rhs.iter().for_each(|&(column, value)| x.add(self.rank_of_column[column as usize], value));
        let (mut work, mut update_work) = (rhs.len(), 0);
        x.ascend(0..self.size, |x, rank, _| {
            let value = x.scale(rank, self.inverse_diagonal[rank]);
            if value != 0.0 {
                work += x.add_multiple(-value, self.u_rows.get(rank));
            }
        });
        for rank in self.size..self.inverse_diagonal.len() {
            let column = self.u_columns.get(rank);
            let value = (x.take(rank) - x.dot(column)) * self.inverse_diagonal[rank];
            if value.abs() > DROP_TOLERANCE {
                x.add(rank as u32, value);
            }
            update_work += 2 + column.len() / 2;
        }
        self.count(work, update_work);
    }

    fn solve_lower_transposed(&mut self, solution: &mut Vec<Entry>) {
        let (mut work, mut update_work) = (0, 0);
        for update in (0..self.row_etas.len()).rev() {
            let value = self.x.take(self.size + update);
            if value.abs() > DROP_TOLERANCE {
                update_work += self.x.add_multiple(value, self.row_etas.get(update));
            }
        }
        solution.clear();
        self.x.drain_descending(|x, rank, value| {
            work += x.add_multiple(-value, self.l_rows.get(rank));
            solution.push((self.row_of_rank[rank], value));
        });
        self.count(work, update_work);
    }

    fn count(&mut self, work: usize, update_work: usize) {
        self.work += (work + update_work + self.size / 64) as u64;
        self.update_work += update_work as u64;
    }
}

fn inverse(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    (0..).zip(permutation).for_each(|(from, &to)| inverse[to as usize] = from);
    inverse
}
