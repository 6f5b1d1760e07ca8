//! Mixed-integer rounding (Marchand and Wolsey) of a weighted sum of rows. With the rows behind a
//! basic column, this is Gomory's cut.

use super::Separation;
use crate::constraints::rows::Sum;
use crate::lp::certificate::to_integers;

/// Rounding keeps a cut's coefficients to about this many steps per unit.
const RESOLUTION: i128 = 600;

/// A term over a whole number that is at least 0: a column's distance from a bound, or a row's slack.
struct Distance {
    weight: i128,
    value: f64,
    source: Source,
}

/// Each is `limit − sign · (the column, or the row's sum)`.
#[derive(Clone, Copy)]
enum Source {
    Column { at: u32, sign: i64, limit: i64 },
    Row { at: usize, sign: i64, limit: i64 },
}

impl Separation<'_> {
    /// `scratch` is all zeros, before and after.
    pub(super) fn rounding_cut(&mut self, multipliers: &[(usize, f64)], scratch: &mut [i64]) {
        let (multipliers, factor) = to_integers(self.rows, multipliers, (1_u64 << 50) as f64);
        let (distances, limit) = self.as_distances(&multipliers, scratch);
        let inside = distances.iter().filter(|term| term.value > 0.01);
        let mut divisors: Vec<_> = inside.map(|term| term.weight.abs()).collect();
        divisors.retain(|&divisor| divisor as f64 > factor * 1e-3);
        divisors.sort_unstable();
        divisors.dedup();
        let divisors = divisors.iter().rev().take(6).flat_map(|&d| [d, d / 2, d / 4]);
        let mut best = (0.0, None);
        for round in divisors.filter(|&d| d > 1).filter_map(|divisor| rounder(limit, divisor)) {
            self.work += 12 * distances.len() as u64;
            let (mut excess, mut norm) = (-round(limit) as f64, 0.0);
            for term in &distances {
                let weight = round(term.weight) as f64;
                (excess, norm) = (excess + weight * term.value, norm + weight * weight);
            }
            if excess / norm.sqrt() > best.0 {
                best = (excess / norm.sqrt(), Some(round));
            }
        }
        if let Some(round) = best.1 {
            self.offer_rounded(&distances, limit, round);
        }
    }

    /// Half of a sum of rows, rounded down.
    pub(super) fn halve(&mut self, multipliers: &[(usize, i64)], scratch: &mut [i64]) {
        let (distances, limit) = self.as_distances(multipliers, scratch);
        self.offer_rounded(&distances, limit, |weight| weight.div_euclid(2));
    }

    fn offer_rounded(&mut self, distances: &[Distance], limit: i128, round: impl Fn(i128) -> i128) {
        let mut excess = Sum::constant(-round(limit));
        for term in distances.iter().filter(|term| round(term.weight) != 0) {
            let (terms, sign, limit) = match term.source {
                Source::Column { at, sign, limit } => (&[(at, 1)][..], sign, limit),
                Source::Row { at, sign, limit } => (&self.rows[at].terms[..], sign, limit),
            };
            let terms = terms.iter().map(|&(at, weight)| (at, (-sign * weight).into())).collect();
            excess = excess.plus(round(term.weight), &Sum { terms, constant: limit.into() });
        }
        self.work += 12 * excess.terms.len() as u64;
        self.offer(excess.into_row(false));
    }

    /// The sum of the rows as an equation over distances, each from the nearer bound.
    fn as_distances(
        &mut self,
        multipliers: &[(usize, i64)],
        scratch: &mut [i64],
    ) -> (Vec<Distance>, i128) {
        let (mut distances, mut total, mut columns) = (Vec::new(), 0, Vec::new());
        for &(at, multiplier) in multipliers {
            let (sign, limit, value) = self.nearer_side(at);
            let weight = i128::from(sign * multiplier);
            total += weight * i128::from(limit);
            if !self.rows[at].is_equation() {
                distances.push(Distance { weight, value, source: Source::Row { at, sign, limit } });
            }
            for &(column, weight) in &self.rows[at].terms {
                columns.push(column);
                scratch[column as usize] += multiplier * weight;
            }
        }
        self.work += 4 * columns.len() as u64;
        for at in columns {
            let weight = i128::from(std::mem::take(&mut scratch[at as usize]));
            let ((bound, value), (min, max)) =
                (self.nearer_bound(at as usize), self.bounds[at as usize]);
            total -= weight * i128::from(bound);
            if weight != 0 && min < max {
                let sign = if bound == max { 1 } else { -1 };
                let source = Source::Column { at, sign, limit: sign * bound };
                distances.push(Distance { weight: -i128::from(sign) * weight, value, source });
            }
        }
        (distances, total)
    }

    /// A column's bound, and its distance from it.
    pub(super) fn nearer_bound(&self, column: usize) -> (i64, f64) {
        let ((min, max), value) = (self.bounds[column], self.values[column]);
        let (rise, fall) = (value - min as f64, max as f64 - value);
        if rise <= fall { (min, rise) } else { (max, fall) }
    }

    /// The sign, limit and slack of a row's side.
    pub(super) fn nearer_side(&self, row: usize) -> (i64, i64, f64) {
        let activity = self.rows[row].activity(self.values);
        let with_slack = |(sign, limit)| (sign, limit, limit as f64 - sign as f64 * activity);
        let sides = self.rows[row].sides().map(with_slack);
        sides.min_by(|a, b| a.2.total_cmp(&b.2)).expect("a row has a bound")
    }
}

/// A function that never falls, is 0 at 0, and has `f(a) + f(b) ≤ f(a + b)`. Applied to the weights
/// and the limit of an inequality over whole numbers that are at least 0, it gives a true one.
///
/// It is the rounding function `⌊x/d⌋ + max(0, x mod d − r) / (d − r)`, with `r = limit mod d`,
/// scaled and rounded down, which keeps all three properties.
fn rounder(limit: i128, divisor: i128) -> Option<impl Fn(i128) -> i128 + Copy + use<>> {
    let rest = limit.rem_euclid(divisor);
    let (room, fraction) = (divisor - rest, rest as f64 / divisor as f64);
    let steps = room.min(RESOLUTION);
    (0.02..0.98).contains(&fraction).then_some(move |x: i128| {
        steps * x.div_euclid(divisor) + steps * (x.rem_euclid(divisor) - rest).max(0) / room
    })
}

#[test]
fn the_rounding_function_is_superadditive_and_never_falls() {
    let mut rng = crate::rng::Rng::new(0);
    for _ in 0..100_000 {
        let [limit, a, b] = [(); 3].map(|()| i128::from(rng.between(-9_000, 9_000)));
        if let Some(round) = rounder(limit, rng.between(2, 3_000).into()) {
            assert!(
                round(a) + round(b) <= round(a + b) && round(a) <= round(a + 1) && round(0) == 0
            );
        }
    }
}
