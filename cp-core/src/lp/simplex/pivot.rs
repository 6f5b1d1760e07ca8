//! One step of the method: choose who leaves and who enters, and update the inverse.

use super::{NEGLIGIBLE, NOWHERE, Simplex};

const FEASIBLE: f64 = 1e-7;
const SMALLEST_PIVOT: f64 = 1e-7;

impl Simplex {
    /// A variable beyond one of its bounds, and that bound.
    pub(super) fn most_violated(&mut self) -> Option<(usize, f64)> {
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

    pub(super) fn compute_slopes(&mut self, leaving: usize) {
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
    pub(super) fn choose_entering(&mut self, violation: f64) -> Option<usize> {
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

    pub(super) fn follow_moves(&mut self) {
        if !self.moves.is_empty() {
            let moves = std::mem::take(&mut self.moves);
            self.compute_effects(&moves);
            self.effects.entries().for_each(|(at, change)| self.values[at] += change);
        }
    }

    pub(super) fn pivot(&mut self, leaving: usize, target: f64, entering: usize) {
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
    pub(super) fn refresh(&mut self) {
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

#[inline]
fn add_multiple(into: &mut [f64], factor: f64, of: &[f64]) {
    into.iter_mut().zip(of).for_each(|(sum, value)| *sum += factor * value);
}
