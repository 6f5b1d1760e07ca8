//! Gaussian elimination with Markowitz's pivoting rule and a threshold, after Suhl and Suhl.
//!
//! Column singletons go first. They cost nothing, and in a basis they are nearly all there is.

use super::storage::Lists;
use super::{DROP_TOLERANCE, Entry};

/// A pivot is at least this part of the largest entry in its column: stability against fill-in.
const THRESHOLD: f64 = 0.1;
/// A column with no larger entry counts as dependent.
const SMALLEST_PIVOT: f64 = 1e-10;
/// The search settles for the best pivot in this many rows and columns (Zlatev).
const LINES_SEARCHED: usize = 4;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Pivot {
    pub row: u32,
    pub column: u32,
    pub value: f64,
}

#[derive(Default)]
pub(super) struct Elimination {
    pub pivots: Vec<Pivot>,
    /// By rank, with the matrix's own numbers for rows and for columns.
    pub l_columns: Lists,
    pub u_rows: Lists,
    /// How many pivots were column singletons.
    pub nucleus: usize,
    pub work: u64,
    matrix: [Lists; 2],
    is_row_done: Vec<bool>,
    is_column_done: Vec<bool>,
    /// What is left to eliminate: the values by column, and their pattern by row.
    columns: Vec<Vec<Entry>>,
    rows: Vec<Vec<u32>>,
    column_counts: Buckets,
    row_counts: Buckets,
    /// By row: its multiplier in this step, and the last column that was seen to have it.
    multipliers: Vec<(f64, u32)>,
}

impl Elimination {
    /// Gives each dependent column with the row whose negated unit column takes its place.
    pub fn run<'a>(
        &mut self,
        size: usize,
        column: impl Fn(usize) -> &'a [Entry],
    ) -> Vec<(u32, u32)> {
        self.pivots.clear();
        self.l_columns.clear();
        self.u_rows.clear();
        (self.is_row_done, self.is_column_done) = (vec![false; size], vec![false; size]);
        let [by_column, by_row] = &mut self.matrix;
        by_column.clear();
        (0..size).for_each(|at| by_column.push(column(at).iter().copied()));
        by_row.transpose(by_column, size);
        self.work = 5 * by_row.entry_count() as u64;

        self.take_singletons(size);
        self.nucleus = self.pivots.len();
        self.load_nucleus(size);
        while let Some(pivot) = self.choose_pivot(size - self.pivots.len()) {
            self.eliminate(pivot);
        }

        let left = |done: &[bool]| (0..size as u32).filter(|&at| !done[at as usize]).collect();
        let [columns, rows]: [Vec<_>; 2] = [left(&self.is_column_done), left(&self.is_row_done)];
        let replaced: Vec<_> = columns.into_iter().zip(rows).collect();
        for &(column, row) in &replaced {
            self.pivots.push(Pivot { row, column, value: -1.0 });
            self.l_columns.push([]);
            self.u_rows.push([]);
        }
        replaced
    }

    fn take_singletons(&mut self, size: usize) {
        let [by_column, by_row] = &self.matrix;
        let mut counts: Vec<_> = (0..size).map(|at| by_column.get(at).len()).collect();
        let mut singletons: Vec<_> =
            (0..size as u32).filter(|&at| counts[at as usize] == 1).collect();
        let mut next = 0;
        while let Some(&column) = singletons.get(next) {
            next += 1;
            let entries = by_column.get(column as usize).iter();
            let mut open = entries.filter(|entry| !self.is_row_done[entry.0 as usize]);
            let Some(&(row, value)) = open.find(|entry| entry.1.abs() > SMALLEST_PIVOT) else {
                continue;
            };
            (self.is_row_done[row as usize], self.is_column_done[column as usize]) = (true, true);
            let others = by_row.get(row as usize).iter().copied().filter(|entry| entry.0 != column);
            for (other, _) in others.clone() {
                counts[other as usize] -= 1;
                if counts[other as usize] == 1 {
                    singletons.push(other);
                }
            }
            self.pivots.push(Pivot { row, column, value });
            self.l_columns.push([]);
            self.u_rows.push(others);
        }
    }

    fn load_nucleus(&mut self, size: usize) {
        self.columns.resize(size, Vec::new());
        self.rows.resize(size, Vec::new());
        self.multipliers.resize(size, (0.0, NONE));
        self.column_counts.reset(size);
        self.row_counts.reset(size);
        let [by_column, by_row] = &self.matrix;
        for at in (0..size).filter(|&at| !self.is_column_done[at]) {
            let open = by_column.get(at).iter().filter(|e| !self.is_row_done[e.0 as usize]);
            self.columns[at].clear();
            self.columns[at].extend(open);
            self.column_counts.insert(at as u32, self.columns[at].len());
        }
        // A singleton has no entry in a row that is left.
        for at in (0..size).filter(|&at| !self.is_row_done[at]) {
            self.rows[at].clear();
            self.rows[at].extend(by_row.get(at).iter().map(|entry| entry.0));
            self.row_counts.insert(at as u32, self.rows[at].len());
        }
    }

    /// The stable entry with the least product of the other entries in its row and in its column.
    fn choose_pivot(&mut self, left: usize) -> Option<Pivot> {
        let (mut best, mut least, mut searched) = (None, usize::MAX, 0);
        for count in 1..=left {
            let columns = self.column_counts.members(count).map(|column| (Some(column), None));
            let rows = self.row_counts.members(count).map(|row| (None, Some(row)));
            for (only_column, only_row) in columns.chain(rows) {
                let in_row = only_row.map_or(&[][..], |row| &self.rows[row as usize]);
                for &column in only_column.iter().chain(in_row) {
                    let entries = &self.columns[column as usize];
                    let largest = entries.iter().fold(0.0, |most, e| e.1.abs().max(most));
                    let smallest = (THRESHOLD * largest).max(SMALLEST_PIVOT);
                    self.work += 2 * entries.len() as u64;
                    for &(row, value) in entries {
                        if only_row.is_none_or(|only| only == row) && value.abs() >= smallest {
                            let fill = (entries.len() - 1) * (self.rows[row as usize].len() - 1);
                            if fill < least {
                                (best, least) = (Some(Pivot { row, column, value }), fill);
                            }
                        }
                    }
                }
                searched += 1;
                if least <= (count - 1) * (count - 1)
                    || best.is_some() && searched >= LINES_SEARCHED
                {
                    return best;
                }
            }
        }
        best
    }

    fn eliminate(&mut self, pivot: Pivot) {
        let (row, column) = (pivot.row as usize, pivot.column as usize);
        (self.is_row_done[row], self.is_column_done[column]) = (true, true);
        self.row_counts.remove(pivot.row);
        self.column_counts.remove(pivot.column);
        let below = self.columns[column].iter().filter(|entry| entry.0 != pivot.row);
        self.l_columns.push(below.map(|&(other, value)| (other, value / pivot.value)));
        let lower = self.l_columns.get(self.pivots.len());
        self.pivots.push(pivot);
        for &(other, multiplier) in lower {
            self.multipliers[other as usize] = (multiplier, NONE);
            unlist(&mut self.rows[other as usize], pivot.column);
        }

        let mut upper = Vec::with_capacity(self.rows[row].len());
        for other in std::mem::take(&mut self.rows[row]).into_iter().filter(|&c| c != pivot.column)
        {
            let entries = &mut self.columns[other as usize];
            let at = entries.iter().position(|entry| entry.0 == pivot.row);
            let factor = entries.swap_remove(at.expect("the pattern follows the values")).1;
            upper.push((other, factor));
            entries.retain_mut(|(row, value)| {
                let (multiplier, seen) = &mut self.multipliers[*row as usize];
                (*value, *seen) = (*value - factor * *multiplier, other);
                let stays = value.abs() > DROP_TOLERANCE;
                if !stays {
                    unlist(&mut self.rows[*row as usize], other);
                }
                stays
            });
            for &(row, multiplier) in lower {
                if self.multipliers[row as usize].1 != other {
                    entries.push((row, -factor * multiplier));
                    self.rows[row as usize].push(other);
                }
            }
            self.column_counts.remove(other);
            self.column_counts.insert(other, entries.len());
            self.work += (10 + 2 * entries.len() + lower.len()) as u64;
        }
        self.u_rows.push(upper);
        for &(other, _) in lower {
            let count = self.rows[other as usize].len();
            self.multipliers[other as usize].0 = 0.0;
            self.row_counts.remove(other);
            self.row_counts.insert(other, count);
            self.work += 10 + count as u64 / 4;
        }
    }
}

fn unlist(list: &mut Vec<u32>, item: u32) {
    let at = list.iter().position(|&other| other == item);
    list.swap_remove(at.expect("the pattern follows the values"));
}

/// Items by their count, as doubly linked rings. The heads of the rings follow the items.
#[derive(Default)]
struct Buckets {
    items: usize,
    /// The one before, and the one after.
    links: Vec<(u32, u32)>,
}

impl Buckets {
    fn reset(&mut self, items: usize) {
        self.items = items;
        self.links.clear();
        self.links.extend((0..=2 * items as u32).map(|at| (at, at)));
    }

    fn insert(&mut self, item: u32, count: usize) {
        let head = self.items + count;
        let first = std::mem::replace(&mut self.links[head].1, item);
        self.links[first as usize].0 = item;
        self.links[item as usize] = (head as u32, first);
    }

    fn remove(&mut self, item: u32) {
        let (before, after) = self.links[item as usize];
        self.links[before as usize].1 = after;
        self.links[after as usize].0 = before;
    }

    fn members(&self, count: usize) -> impl Iterator<Item = u32> + '_ {
        let next = |at: usize| Some(self.links[at].1).filter(|&next| (next as usize) < self.items);
        std::iter::successors(next(self.items + count), move |&at| next(at as usize))
    }
}
