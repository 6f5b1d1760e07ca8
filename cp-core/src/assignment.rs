//! The assignment problem: give each row a column of its own, at the least total cost.
//!
//! Rows and columns carry prices that together never exceed the cost of an arc. Each solve starts
//! from the last one's prices, so a small change takes little work.

/// The cost of an arc that may not be used.
pub(crate) const BARRED: i64 = 1 << 60;
/// With other costs within ± this, and at most `MOST_ROWS` rows, no sum comes near `BARRED`.
pub(crate) const DEAREST: i64 = 1 << 42;
pub(crate) const MOST_ROWS: usize = 128;
const HIGHEST_PRICE: i64 = DEAREST << 9;
const NONE: usize = usize::MAX;

pub(crate) struct Assignment {
    pub row_prices: Vec<i64>,
    pub column_prices: Vec<i64>,
    /// By row.
    pub columns: Vec<usize>,
    /// By column.
    rows: Vec<usize>,
    pub work: usize,
}

impl Assignment {
    pub fn new(count: usize) -> Self {
        Self {
            row_prices: vec![0; count],
            column_prices: vec![0; count],
            columns: vec![NONE; count],
            rows: vec![NONE; count],
            work: 0,
        }
    }

    /// The least cost, which is also the sum of all prices. `None` if there is no assignment.
    pub fn solve(&mut self, costs: &[i64]) -> Option<i64> {
        let count = self.columns.len();
        if self.column_prices.iter().any(|price| price.abs() > HIGHEST_PRICE) {
            self.column_prices.fill(0);
        }
        for (row, costs) in costs.chunks_exact(count.max(1)).enumerate() {
            let net = |column: usize| costs[column] - self.column_prices[column];
            let price = (0..count).map(net).min().filter(|&price| price < BARRED / 2)?;
            self.row_prices[row] = price;
            if self.columns[row] != NONE && net(self.columns[row]) > price {
                self.rows[std::mem::replace(&mut self.columns[row], NONE)] = NONE;
            }
        }
        self.work += costs.len() / 2;
        for row in 0..count {
            if self.columns[row] == NONE {
                self.augment(row, costs)?;
            }
        }
        Some(
            self.row_prices.iter().zip(&self.column_prices).map(|(row, column)| row + column).sum(),
        )
    }

    /// Finds the cheapest chain of reassignments that gives the row a column, by Dijkstra's method.
    fn augment(&mut self, first: usize, costs: &[i64]) -> Option<()> {
        let count = self.columns.len();
        // Columns, each with its distance and the row that it is reached from. The first `done` are
        // final.
        let mut reached: Vec<_> = (0..count).map(|column| (column, i64::MAX, NONE)).collect();
        let (mut row, mut distance, mut done) = (first, 0, 0);
        while row != NONE {
            let (costs, base) = (&costs[row * count..][..count], distance - self.row_prices[row]);
            let mut nearest = done;
            for at in done..count {
                let column = reached[at].0;
                let through = base + costs[column] - self.column_prices[column];
                if through < reached[at].1 {
                    reached[at] = (column, through, row);
                }
                nearest = if reached[at].1 < reached[nearest].1 { at } else { nearest };
            }
            self.work += count - done + 4;
            reached.swap(done, nearest);
            distance = Some(reached[done].1).filter(|&distance| distance < BARRED / 2)?;
            row = self.rows[reached[done].0];
            done += 1;
        }
        self.row_prices[first] += distance;
        for &(column, nearer, _) in &reached[..done - 1] {
            self.column_prices[column] -= distance - nearer;
            self.row_prices[self.rows[column]] += distance - nearer;
        }
        let mut wanted = reached[done - 1].0;
        for &(column, _, row) in reached[..done].iter().rev() {
            if column == wanted {
                self.rows[column] = row;
                wanted = std::mem::replace(&mut self.columns[row], column);
            }
        }
        Some(())
    }
}
