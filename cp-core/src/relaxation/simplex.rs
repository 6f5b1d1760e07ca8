//! The dual simplex method, for programs whose columns all have two bounds.
//!
//! A row is a variable too: its value is its sum. As many rows are *tight*, held at a bound, as
//! columns are *basic*, free to follow them. Only the inverse of that square is kept, densely, so
//! rows that are slack cost next to nothing. Nothing here needs to be exact, since whatever is
//! concluded from it is worked out again in integers.

const FEASIBLE: f64 = 1e-7;
const SMALLEST_PIVOT: f64 = 1e-7;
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

#[inline]
fn add_multiple(into: &mut [f64], factor: f64, of: &[f64]) {
    into.iter_mut().zip(of).for_each(|(sum, value)| *sum += factor * value);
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

    /// A variable beyond one of its bounds, and that bound.
    fn most_violated(&mut self) -> Option<(usize, f64)> {
        self.work += (self.basic.len() + self.rows.len()) as u64 / 2;
        let (mut worst, mut chosen) = (0.0, None);
        let basic = self.basic.iter().map(|&column| column as usize);
        for at in basic.chain(self.columns.len()..self.values.len()) {
            let excess = (self.low[at] - self.values[at]).max(self.values[at] - self.high[at]);
            if excess > FEASIBLE && excess * excess > worst * self.weights[at] && !self.is_held(at)
            {
                worst = excess * excess / self.weights[at];
                chosen = Some((at, self.values[at].clamp(self.low[at], self.high[at])));
            }
        }
        chosen
    }

    fn compute_slopes(&mut self, leaving: usize) {
        let first_row = self.columns.len();
        self.slopes.reset(self.values.len());
        self.by_tight.clear();
        if leaving < first_row {
            self.by_tight.extend(&self.inverse[self.places[leaving] as usize]);
        } else {
            self.by_tight.resize(self.tight.len(), 0.0);
            for &(column, weight) in &self.rows[leaving - first_row] {
                self.slopes.add(column, weight);
                if let Some(follows) = self.inverse.get(self.places[column as usize] as usize) {
                    add_multiple(&mut self.by_tight, weight, follows);
                    self.work += follows.len() as u64 / 6;
                }
            }
        }
        for (&row, slope) in self.tight.iter().zip(&mut self.by_tight) {
            if slope.abs() < NEGLIGIBLE {
                *slope = 0.0;
                continue;
            }
            let terms = &self.rows[row as usize - first_row];
            self.slopes.add(row, *slope);
            terms.iter().for_each(|&(column, weight)| self.slopes.add(column, -*slope * weight));
            self.work += terms.len() as u64;
        }
    }

    /// The held variable that mends the violation most cheaply. Cheaper ones that cannot mend it
    /// all are moved to their other bound on the way.
    fn choose_entering(&mut self, violation: f64) -> Option<usize> {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        for (at, slope) in self.slopes.entries() {
            let (low, high, value) = (self.low[at], self.high[at], self.values[at]);
            let may_rise = value - low < high - value;
            if slope.abs() > SMALLEST_PIVOT
                && low < high
                && may_rise == (slope * violation > 0.0)
                && self.is_held(at)
            {
                let cost = if may_rise { self.reduced[at] } else { -self.reduced[at] };
                candidates.push((cost.max(0.0) / slope.abs(), at as u32));
            }
        }
        self.work += 2 * self.slopes.touched.len() as u64;
        let slope = |at: u32| self.slopes.values[at as usize].abs();
        let (mut left, mut passed, mut sorted) = (violation.abs(), 0, 0);
        let by_ratio = |a: &(f64, u32), b: &(f64, u32)| a.0.total_cmp(&b.0);
        let entering = loop {
            if passed == sorted && sorted < candidates.len() {
                let rest = &mut candidates[sorted..];
                let batch = (8 + 2 * sorted).min(rest.len());
                rest.select_nth_unstable_by(batch - 1, by_ratio);
                rest[..batch].sort_unstable_by(by_ratio);
                sorted += batch;
            }
            let Some(&(ratio, at)) = candidates.get(passed) else { break None };
            left -= slope(at) * (self.high[at as usize] - self.low[at as usize]);
            if left < FEASIBLE {
                // Of near ties, the steepest is the safest to divide by.
                let ties = candidates[passed..].iter().filter(|other| other.0 <= ratio + 1e-10);
                break ties.map(|tie| tie.1).max_by(|&a, &b| slope(a).total_cmp(&slope(b)));
            }
            passed += 1;
        };
        for at in candidates[..passed].iter().map(|c| c.1 as usize).filter(|_| entering.is_some()) {
            let (low, high, value) = (self.low[at], self.high[at], self.values[at]);
            self.hold(at, if value - low < high - value { high } else { low });
        }
        self.candidates = candidates;
        entering.map(|at| at as usize)
    }

    /// Fills `effects` with how far the variables that are not held follow these moves, and gives
    /// the same by place for the basic columns.
    fn compute_effects(&mut self, moves: &[(u32, f64)]) -> Vec<f64> {
        self.effects.reset(self.values.len());
        let mut pushes = vec![0.0; self.tight.len()];
        for &(moved, change) in moves {
            let Some(column) = self.columns.get(moved as usize) else {
                pushes[self.places[moved as usize] as usize] += change;
                continue;
            };
            for &(row, weight) in column {
                match pushes.get_mut(self.places[row as usize] as usize) {
                    Some(push) => *push -= weight * change,
                    None => self.effects.add(row, weight * change),
                }
            }
            self.work += column.len() as u64;
        }
        let pushes: Vec<_> = pushes.into_iter().enumerate().filter(|push| push.1 != 0.0).collect();
        self.work += (self.basic.len() * (2 + pushes.len()) / 2) as u64;
        let follow = |row: &Vec<f64>| pushes.iter().map(|&(at, push)| row[at] * push).sum();
        let followed: Vec<f64> = self.inverse.iter().map(follow).collect();
        for (&column, &change) in
            self.basic.iter().zip(&followed).filter(|e| e.1.abs() > NEGLIGIBLE)
        {
            self.effects.add(column, change);
            for &(row, weight) in &self.columns[column as usize] {
                if self.places[row as usize] == NOWHERE {
                    self.effects.add(row, weight * change);
                }
            }
            self.work += self.columns[column as usize].len() as u64;
        }
        followed
    }

    fn follow_moves(&mut self) {
        if !self.moves.is_empty() {
            let moves = std::mem::take(&mut self.moves);
            self.compute_effects(&moves);
            self.effects.entries().for_each(|(at, change)| self.values[at] += change);
        }
    }

    fn pivot(&mut self, leaving: usize, target: f64, entering: usize) {
        self.follow_moves();
        let (slope, first_row) = (self.slopes.values[entering], self.columns.len());
        let price = self.reduced[entering] / slope;
        self.slopes.entries().for_each(|(at, slope)| self.reduced[at] -= price * slope);
        self.basic.iter().for_each(|&column| self.reduced[column as usize] = 0.0);
        (self.reduced[entering], self.reduced[leaving]) = (0.0, price);

        let mut followed = self.compute_effects(&[(entering as u32, 1.0)]);
        let step = (target - self.values[leaving]) / slope;
        let weight = (self.weights[leaving] / (slope * slope)).min(1e8);
        for (at, effect) in self.effects.entries() {
            self.values[at] += step * effect;
            self.weights[at] = self.weights[at].max(effect * effect * weight);
        }
        (self.values[leaving], self.weights[entering]) = (target, weight.max(1.0));
        self.values[entering] += step;

        // The square first grows by whichever of the two joins it, then loses whichever leaves it.
        if entering < first_row {
            self.places[entering] = self.basic.len() as u32;
            self.basic.push(entering as u32);
            self.inverse.push(vec![0.0; self.tight.len()]);
            followed.push(1.0);
        }
        for (row, effect) in self.inverse.iter_mut().zip(followed) {
            let factor = if effect.abs() > NEGLIGIBLE { effect / slope } else { 0.0 };
            if factor != 0.0 {
                add_multiple(row, -factor, &self.by_tight);
                self.work += row.len() as u64 / 6;
            }
            row.extend((leaving >= first_row).then_some(factor));
        }
        if leaving >= first_row {
            self.places[leaving] = self.tight.len() as u32;
            self.tight.push(leaving as u32);
        } else {
            let place = remove(&mut self.basic, &mut self.places, leaving);
            self.inverse.swap_remove(place);
        }
        if entering >= first_row {
            let place = remove(&mut self.tight, &mut self.places, entering);
            self.inverse.iter_mut().for_each(|row| _ = row.swap_remove(place));
        }
        self.work += 50 + 2 * self.basic.len() as u64;
    }

    /// Sums the rows afresh. If rounding has pulled the tight ones off their bounds, the inverse
    /// is spoilt, and the method begins again from an empty square.
    fn refresh(&mut self) {
        let first_row = self.columns.len();
        let sum = |terms: &[(u32, f64)], values: &[f64]| -> f64 {
            terms.iter().map(|&(at, weight)| weight * values[at as usize]).sum()
        };
        let is_sound = |&row: &u32| {
            let error =
                sum(&self.rows[row as usize - first_row], &self.values) - self.values[row as usize];
            error.abs() < 1e-5
        };
        if !self.tight.iter().all(is_sound) {
            self.basic.clear();
            self.tight.clear();
            self.inverse.clear();
            self.places.fill(NOWHERE);
            self.reduced.fill(0.0);
            self.reduced[..first_row].copy_from_slice(&self.costs);
            (0..first_row).for_each(|at| self.set_bounds(at, self.low[at], self.high[at]));
            self.moves.clear();
        }
        for (row, terms) in (first_row..).zip(&self.rows) {
            if self.places[row] == NOWHERE {
                self.values[row] = sum(terms, &self.values);
            }
            self.work += terms.len() as u64 / 2;
        }
        self.weights.iter_mut().filter(|weight| **weight > 1e6).for_each(|weight| *weight = 1.0);
    }
}

/// Takes a variable out of a list, and gives the place that it had.
fn remove(list: &mut Vec<u32>, places: &mut [u32], variable: usize) -> usize {
    let place = std::mem::replace(&mut places[variable], NOWHERE);
    list.swap_remove(place as usize);
    if let Some(&moved) = list.get(place as usize) {
        places[moved as usize] = place;
    }
    place as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    /// Duality is the oracle: an optimum is feasible, and its multipliers prove that nothing beats it.
    #[test]
    fn every_verdict_comes_with_its_proof() {
        let mut verdicts = [0; 2];
        for seed in 0..500 {
            let mut rng = Rng::new(seed);
            let count = 2 + rng.below(12);
            let costs: Vec<_> = (0..count).map(|_| rng.between(-9, 9) as f64).collect();
            let mut simplex = Simplex::new(costs.clone());
            for _ in 0..10 {
                let terms = (0..count as u32).map(|column| (column, rng.between(-3, 3) as f64));
                let (terms, low) = (terms.collect(), rng.between(-12, 2) as f64);
                simplex.add_row(terms, low, low + [0.0, 9.0, f64::INFINITY][rng.below(3)]);
                for column in 0..count {
                    let low = rng.between(-4, 0) as f64;
                    simplex.set_bounds(column, low, low + rng.below(7) as f64);
                }
                let verdict = simplex.solve((f64::MIN, f64::MAX), u64::MAX);
                let is_optimal = verdict == Verdict::Optimal;
                verdicts[usize::from(is_optimal)] += 1;
                let mut rest = if is_optimal { costs.clone() } else { vec![0.0; count] };
                let mut bound = 0.0;
                for (row, weight) in
                    simplex.multipliers(verdict).into_iter().filter(|m| m.1.abs() > 1e-7)
                {
                    bound += weight
                        * if weight > 0.0 { &simplex.low } else { &simplex.high }[count + row];
                    simplex.rows[row].iter().for_each(|&(at, a)| rest[at as usize] -= weight * a);
                }
                let least =
                    |at: usize| (rest[at] * simplex.low[at]).min(rest[at] * simplex.high[at]);
                bound += (0..count).map(least).sum::<f64>();
                if !is_optimal {
                    assert!(bound > 1e-8, "seed {seed}: no contradiction");
                    continue;
                }
                let values = &simplex.values;
                let cost: f64 = costs.iter().zip(values).map(|(cost, value)| cost * value).sum();
                assert!((cost - bound).abs() < 1e-5, "seed {seed}: {cost} against {bound}");
                let sums = simplex
                    .rows
                    .iter()
                    .map(|row| row.iter().map(|t| t.1 * values[t.0 as usize]).sum());
                for (at, value) in values[..count].iter().copied().chain(sums).enumerate() {
                    assert!((simplex.low[at] - 1e-5..=simplex.high[at] + 1e-5).contains(&value));
                }
                simplex.drop_slack_rows(0, |row| row % 3 > 0);
            }
        }
        assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
    }
}
