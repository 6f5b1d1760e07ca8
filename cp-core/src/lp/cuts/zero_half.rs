//! Zero-half cuts (Caprara and Fischetti), found by Gaussian elimination modulo 2 (Koster, Zymolka
//! and Kutschka).
//!
//! If nearly tight rows add up to even weights and an odd limit, half of their sum rounds down.

use super::{Separation, WORK_PER_FAMILY};

/// The cut is violated by half of what its slack lacks of 1.
const MOST_SLACK: f64 = 0.9;
const MOST_CUTS: usize = 200;

/// A sum of rows, modulo 2.
#[derive(Default)]
struct Combination {
    /// Sorted: the columns with odd weights that lie between their bounds, and the rows with
    /// their signs.
    columns: Vec<u32>,
    rows: Vec<(usize, i64)>,
    is_odd: bool,
    slack: f64,
}

impl Separation<'_> {
    pub(super) fn zero_half_cuts(&mut self, scratch: &mut [i64]) {
        let distances: Vec<_> = (0..self.values.len()).map(|at| self.nearer_bound(at).1).collect();
        let mut sums = self.nearly_tight_rows(&distances);
        let mut by_column = vec![Vec::new(); distances.len()];
        for (at, sum) in sums.iter().enumerate() {
            sum.columns.iter().for_each(|&column| by_column[column as usize].push(at));
        }
        // A column that stays odd adds its distance to the slack, so the farthest are eliminated first.
        let mut order: Vec<_> =
            (0..distances.len()).filter(|&at| !by_column[at].is_empty()).collect();
        order.sort_by(|&a, &b| distances[b].total_cmp(&distances[a]));
        let (until, most) = (self.work + WORK_PER_FAMILY, self.found.len() + MOST_CUTS);
        for column in order {
            let mut members = std::mem::take(&mut by_column[column]);
            members.sort_unstable();
            members.dedup();
            members.retain(|&at| sums[at].columns.binary_search(&(column as u32)).is_ok());
            let cost = |&at: &usize| sums[at].slack + 1e-4 * sums[at].columns.len() as f64;
            let Some(best) = members.iter().copied().min_by(|a, b| cost(a).total_cmp(&cost(b)))
            else {
                continue;
            };
            let pivot = std::mem::take(&mut sums[best]);
            for at in members.into_iter().filter(|&at| at != best) {
                let sum = &mut sums[at];
                *sum = sum.plus(&pivot);
                self.work += 20 + 3 * (sum.columns.len() + sum.rows.len()) as u64;
                let odd: f64 = sum.columns.iter().map(|&other| distances[other as usize]).sum();
                if sum.is_odd && sum.slack + odd < MOST_SLACK {
                    self.halve(&std::mem::take(sum).rows, scratch);
                } else if sum.slack >= MOST_SLACK {
                    *sum = Combination::default();
                } else {
                    pivot.columns.iter().for_each(|&other| by_column[other as usize].push(at));
                }
                if self.work > until || self.found.len() >= most {
                    return;
                }
            }
        }
    }

    fn nearly_tight_rows(&mut self, distances: &[f64]) -> Vec<Combination> {
        let mut sums = Vec::new();
        for (at, row) in self.rows.iter().enumerate().filter(|entry| entry.1.terms[0].0 != 0) {
            self.work += 10 + 2 * row.terms.len() as u64;
            let (sign, limit, slack) = self.nearer_side(at);
            if slack < MOST_SLACK {
                let odd = || row.terms.iter().filter(|term| term.1 % 2 != 0).map(|term| term.0);
                let shift: i64 = odd().map(|column| self.nearer_bound(column as usize).0 % 2).sum();
                let columns = odd().filter(|&column| distances[column as usize] > 1e-6).collect();
                let (rows, is_odd) = (vec![(at, sign)], (limit + shift) % 2 != 0);
                sums.push(Combination { columns, rows, is_odd, slack: slack.max(0.0) });
            }
        }
        sums
    }
}

impl Combination {
    fn plus(&self, other: &Self) -> Self {
        Self {
            columns: symmetric_difference(&self.columns, &other.columns),
            rows: symmetric_difference(&self.rows, &other.rows),
            is_odd: self.is_odd != other.is_odd,
            slack: self.slack + other.slack,
        }
    }
}

fn symmetric_difference<T: Ord + Copy>(mut a: &[T], mut b: &[T]) -> Vec<T> {
    let mut either = Vec::with_capacity(a.len() + b.len());
    while let (Some(&x), Some(&y)) = (a.first(), b.first()) {
        either.extend((x != y).then_some(x.min(y)));
        (a, b) = (&a[usize::from(x <= y)..], &b[usize::from(y <= x)..]);
    }
    either.extend(a.iter().chain(b));
    either
}
