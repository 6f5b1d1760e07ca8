//! The dual simplex method, for programs whose columns all have two bounds.
//!
//! A row is a variable too: its value is its sum. As many rows are *tight*, held at a bound, as
//! columns are *basic*, free to follow them. Only the inverse of that square is kept, densely, so
//! rows that are slack cost next to nothing. Nothing here needs to be exact, since whatever is
//! concluded from it is worked out again in integers.

mod pivot;
#[cfg(test)]
mod tests;

const NEGLIGIBLE: f64 = 1e-12;
const PIVOTS_BETWEEN_CHECKS: u64 = 100;
/// A pivot costs the square of the number of tight rows.
const MOST_TIGHT_ROWS: usize = 1_500;
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Optimal,
    /// The multipliers combine the rows into a contradiction.
    Infeasible,
    /// It passed the cutoff or the limit. The multipliers still give a bound.
    Unfinished,
}

/// Columns come first among the variables, then rows.
#[derive(Default)]
pub(super) struct Simplex {
    columns: Vec<Vec<(u32, f64)>>,
    /// Indexed by variable, less the number of columns.
    rows: Vec<Vec<(u32, f64)>>,
    costs: Vec<f64>,
    low: Vec<f64>,
    high: Vec<f64>,
    pub values: Vec<f64>,
    /// What the objective gains as a variable that is held at a bound rises.
    reduced: Vec<f64>,
    /// Devex weights: about how long each variable's row of the tableau is, squared.
    weights: Vec<f64>,
    basic: Vec<u32>,
    tight: Vec<u32>,
    /// By variable: its index among the basic columns or the tight rows.
    places: Vec<u32>,
    /// How each basic column follows each tight row.
    inverse: Vec<Vec<f64>>,
    /// How the leaving variable follows each tight row, and each variable that is held.
    by_tight: Vec<f64>,
    slopes: Sparse,
    /// The moves of held variables that the others have yet to follow, and those of the others.
    moves: Vec<(u32, f64)>,
    effects: Sparse,
    candidates: Vec<(f64, u32)>,
    /// The leaving variable of the last pivot tried, and the direction that it had to go in.
    blocked: (u32, f64),
    pub pivots: u64,
    pub work: u64,
}

/// A vector that lists the entries that have been touched.
#[derive(Default)]
struct Sparse {
    values: Vec<f64>,
    touched: Vec<u32>,
}

impl Sparse {
    fn reset(&mut self, len: usize) {
        self.touched.drain(..).for_each(|at| self.values[at as usize] = 0.0);
        self.values.resize(len, 0.0);
    }

    #[inline]
    fn add(&mut self, at: u32, amount: f64) {
        let value = &mut self.values[at as usize];
        if *value == 0.0 {
            self.touched.push(at);
        }
        *value += amount;
        if *value == 0.0 {
            *value = 1e-100; // It stays marked as touched.
        }
    }

    fn entries(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.touched.iter().map(|&at| (at as usize, self.values[at as usize]))
    }
}

impl Simplex {
    /// Every column starts fixed at 0.
    pub fn new(costs: Vec<f64>) -> Self {
        let mut simplex = Self { columns: vec![Vec::new(); costs.len()], ..Self::default() };
        costs.iter().for_each(|&cost| simplex.add_variable(0.0, 0.0, 0.0, cost));
        Self { costs, ..simplex }
    }

    fn add_variable(&mut self, low: f64, high: f64, value: f64, reduced: f64) {
        self.low.push(low);
        self.high.push(high);
        self.values.push(value);
        self.reduced.push(reduced);
        self.weights.push(1.0);
        self.places.push(NOWHERE);
    }

    pub fn add_row(&mut self, terms: Vec<(u32, f64)>, low: f64, high: f64) {
        self.follow_moves();
        let row = self.values.len() as u32;
        terms
            .iter()
            .for_each(|&(column, weight)| self.columns[column as usize].push((row, weight)));
        let value =
            terms.iter().map(|&(column, weight)| weight * self.values[column as usize]).sum();
        self.rows.push(terms);
        self.add_variable(low, high, value, 0.0);
    }

    /// Drops the slack rows from `first` on that `keep` does not want. Gives the numbers of those
    /// that remain, in their new order.
    pub fn drop_slack_rows(&mut self, first: usize, keep: impl Fn(usize) -> bool) -> Vec<usize> {
        self.follow_moves();
        let start = self.columns.len() + first;
        let stays = |&at: &usize| self.places[start + at - first] != NOWHERE || keep(at);
        let kept: Vec<_> = (first..self.rows.len()).filter(stays).collect();
        let rows = self.rows.split_off(first);
        self.columns
            .iter_mut()
            .for_each(|column| column.retain(|entry| (entry.0 as usize) < start));
        let [low, high, reduced, ..] =
            [&mut self.low, &mut self.high, &mut self.reduced, &mut self.values, &mut self.weights]
                .map(|list| list.split_off(start));
        let places = self.places.split_off(start);
        for at in kept.iter().map(|at| at - first) {
            let row = self.values.len();
            self.add_row(rows[at].clone(), low[at], high[at]);
            (self.places[row], self.reduced[row]) = (places[at], reduced[at]);
            if let Some(tight) = self.tight.get_mut(places[at] as usize) {
                *tight = row as u32;
            }
        }
        self.slopes.reset(0);
        self.effects.reset(0);
        kept
    }

    #[inline]
    pub fn set_bounds(&mut self, column: usize, low: f64, high: f64) {
        (self.low[column], self.high[column]) = (low, high);
        if self.places[column] == NOWHERE {
            self.hold(column, if self.reduced[column] >= 0.0 { low } else { high });
        }
    }

    #[inline]
    fn hold(&mut self, variable: usize, value: f64) {
        let change = value - std::mem::replace(&mut self.values[variable], value);
        if change != 0.0 {
            self.moves.push((variable as u32, change));
        }
    }

    /// Pivots until the rows hold, column 0 leaves `cutoff`, or the work reaches `until_work`.
    pub fn solve(&mut self, cutoff: (f64, f64), until_work: u64) -> Verdict {
        loop {
            self.follow_moves();
            let Some((leaving, target)) = self.most_violated() else { return Verdict::Optimal };
            let is_cut_off = !(cutoff.0..=cutoff.1).contains(&self.values[0]);
            if is_cut_off || self.work >= until_work || self.tight.len() >= MOST_TIGHT_ROWS {
                return Verdict::Unfinished;
            }
            self.blocked = (leaving as u32, (target - self.values[leaving]).signum());
            self.compute_slopes(leaving);
            let Some(entering) = self.choose_entering(target - self.values[leaving]) else {
                return Verdict::Infeasible;
            };
            self.pivot(leaving, target, entering);
            self.pivots += 1;
            if self.pivots.is_multiple_of(PIVOTS_BETWEEN_CHECKS) {
                self.refresh();
            }
        }
    }

    /// By row number: weights under which the rows' bounds prove the verdict. A positive one goes
    /// with a row's lower bound.
    pub fn multipliers(&self, verdict: Verdict) -> Vec<(usize, f64)> {
        let (leaving, direction) = self.blocked;
        let weight = |(place, &row): (usize, &u32)| match verdict {
            Verdict::Infeasible => (row, -direction * self.by_tight[place]),
            _ => (row, self.reduced[row as usize]),
        };
        let own = (verdict == Verdict::Infeasible).then_some((leaving, direction));
        let all = self.tight.iter().enumerate().map(weight).chain(own);
        let rows =
            all.filter_map(|(at, w)| Some(((at as usize).checked_sub(self.columns.len())?, w)));
        rows.filter(|entry| entry.1.abs() > NEGLIGIBLE).collect()
    }

    /// By row number: the weights under which the tight rows add up to a basic column plus held ones.
    pub fn rows_behind(&self, column: usize) -> Vec<(usize, f64)> {
        let weights = self.inverse.get(self.places[column] as usize).into_iter().flatten();
        let rows = self.tight.iter().map(|&row| row as usize - self.columns.len());
        rows.zip(weights.copied()).filter(|entry| entry.1.abs() > 1e-9).collect()
    }

    pub fn tight_rows(&self) -> impl Iterator<Item = usize> + '_ {
        self.tight.iter().map(|&row| row as usize - self.columns.len())
    }

    fn is_held(&self, variable: usize) -> bool {
        (variable < self.columns.len()) == (self.places[variable] == NOWHERE)
    }
}
