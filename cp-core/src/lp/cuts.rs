//! Rows that every solution satisfies, and the relaxation's present optimum does not.

use super::certificate::to_integers;
use super::program::{Row, Sum, Tour};

/// A cut must lie at least this far from the optimum.
const LEAST_EFFICACY: f64 = 0.01;
/// Rounding keeps a cut's coefficients to about this many steps per unit.
const RESOLUTION: i128 = 600;

fn value_of(sum: &Sum, values: &[f64]) -> f64 {
    let terms = sum.terms.iter().map(|&(column, weight)| weight as f64 * values[column as usize]);
    sum.constant as f64 + terms.sum::<f64>()
}

/// How far the values lie beyond a row's upper bound.
pub(super) fn efficacy(row: &Row, values: &[f64]) -> f64 {
    let terms =
        || row.terms.iter().map(|&(column, weight)| (weight as f64, values[column as usize]));
    let excess = terms().map(|(w, x)| w * x).sum::<f64>() - row.high.map_or(f64::MAX, |h| h as f64);
    excess / terms().map(|(w, _)| w * w).sum::<f64>().sqrt()
}

/// A tour must leave each set of nodes, unless it skips all of the set or all of the rest. The sets
/// tried are those that form as the heaviest arcs are contracted one by one.
pub(super) fn subtours(Tour { nodes, arcs }: &Tour, values: &[f64], cuts: &mut Vec<Row>) {
    let mut used: Vec<_> =
        arcs.iter().map(|arc| (value_of(&arc.2, values), arc.0, arc.1)).collect();
    used.retain(|arc| arc.0 > 1e-6);
    used.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut skipped = vec![0.0; *nodes];
    used.iter().filter(|arc| arc.1 == arc.2).for_each(|arc| skipped[arc.1] = arc.0);
    let mut groups: Vec<_> = (0..*nodes).collect();
    for &(_, from, to) in &used {
        let (group, joined) = (groups[from], groups[to]);
        if group == joined {
            continue;
        }
        groups.iter_mut().filter(|own| **own == joined).for_each(|own| *own = group);
        let is_inside = |node: usize| groups[node] == group;
        let surest = |side| {
            let members = (0..*nodes).filter(|&node| is_inside(node) == side);
            members.min_by(|&a, &b| skipped[a].total_cmp(&skipped[b]))
        };
        let (Some(inner), Some(outer)) = (surest(true), surest(false)) else { return };
        let leaving = used.iter().filter(|arc| is_inside(arc.1) && !is_inside(arc.2));
        if leaving.map(|arc| arc.0).sum::<f64>() + skipped[inner] + skipped[outer] > 0.98 {
            continue;
        }
        // Counting the arcs within the smaller side says the same in fewer terms.
        let size = (0..*nodes).filter(|&node| is_inside(node)).count();
        let side = 2 * size <= *nodes;
        let mut excess = Sum::constant(1 - size.min(nodes - size) as i64);
        for (from, to, taken) in arcs {
            let is_within = is_inside(*from) == side && is_inside(*to) == side;
            let is_excuse = from == to && [inner, outer].contains(from);
            if is_within != is_excuse {
                excess = excess.plus(if is_within { 1 } else { -1 }, taken);
            }
        }
        cuts.extend(excess.into_row(false));
    }
}

/// What rounding needs to know of the program and its optimum.
pub(super) struct Rounding<'a> {
    pub rows: &'a [Row],
    pub root: &'a [(i64, i64)],
    pub values: &'a [f64],
    pub scratch: &'a mut [i64],
    pub work: usize,
}

/// A term over a whole number that is at least 0: a column's distance from a bound, or a row's slack.
struct Distance {
    weight: i128,
    value: f64,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    AboveMin(u32),
    BelowMax(u32),
    /// The row, and whether the slack is below its upper bound.
    Slack(usize, bool),
}

impl Rounding<'_> {
    /// The mixed-integer rounding of a weighted sum of rows. With the rows behind a basic column,
    /// this is Gomory's cut.
    pub fn cut(&mut self, multipliers: &[(usize, f64)]) -> Option<Row> {
        let (multipliers, factor) = to_integers(self.rows, multipliers, (1_u64 << 50) as f64);
        let (distances, limit) = self.as_distances(&multipliers);
        let is_inside = |term: &&Distance| term.value > 0.01;
        let mut divisors: Vec<_> =
            distances.iter().filter(is_inside).map(|t| t.weight.abs()).collect();
        divisors.retain(|&divisor| divisor as f64 > factor * 1e-3);
        divisors.sort_unstable();
        divisors.dedup();
        let divisors =
            divisors.iter().rev().take(6).flat_map(|&d| [d, d / 2, d / 4]).filter(|&d| d > 1);
        let mut best = (0.0, None);
        for round in divisors.filter_map(|divisor| rounder(limit, divisor)) {
            self.work += 4 * distances.len();
            let terms = || distances.iter().map(|term| (round(term.weight) as f64, term.value));
            let excess = terms().map(|(w, x)| w * x).sum::<f64>() - round(limit) as f64;
            let efficacy = excess / terms().map(|(w, _)| w * w).sum::<f64>().sqrt();
            if efficacy > best.0 {
                best = (efficacy, Some(round));
            }
        }
        let round = best.1?;
        let mut excess = Sum::constant(-round(limit));
        for term in distances.iter().filter(|term| round(term.weight) != 0) {
            excess = excess.plus(round(term.weight), &self.as_sum(term.source));
        }
        self.work += 8 * excess.terms.len();
        let row = excess.into_row(false)?;
        let is_tame = row.terms.iter().all(|term| term.1.abs() < 1 << 22);
        (is_tame && efficacy(&row, self.values) > LEAST_EFFICACY).then_some(row)
    }

    /// The sum of the rows as an equation over distances, each from the nearer bound.
    fn as_distances(&mut self, multipliers: &[(usize, i64)]) -> (Vec<Distance>, i128) {
        let (mut distances, mut limit, mut columns) = (Vec::new(), 0, Vec::new());
        for &(at, multiplier) in multipliers {
            let Row { terms, low, high } = &self.rows[at];
            let bound = high.or(*low).unwrap_or(0);
            limit += i128::from(multiplier) * i128::from(bound);
            if low != high {
                let source = Source::Slack(at, high.is_some());
                let weight = i128::from(if high.is_some() { multiplier } else { -multiplier });
                distances.push(Distance { weight, value: 0.0, source });
            }
            for &(column, weight) in terms {
                columns.push(column);
                self.scratch[column as usize] += multiplier * weight;
            }
        }
        self.work += 2 * columns.len();
        for column in columns {
            let weight = i128::from(std::mem::take(&mut self.scratch[column as usize]));
            let ((min, max), value) = (self.root[column as usize], self.values[column as usize]);
            let (rise, fall) = (value - min as f64, max as f64 - value);
            limit -= weight * i128::from(if rise <= fall { min } else { max });
            distances.extend((weight != 0 && min < max).then(|| match rise <= fall {
                true => Distance { weight, value: rise, source: Source::AboveMin(column) },
                false => {
                    Distance { weight: -weight, value: fall, source: Source::BelowMax(column) }
                }
            }));
        }
        (distances, limit)
    }

    fn as_sum(&self, source: Source) -> Sum {
        match source {
            Source::AboveMin(at) => {
                Sum::constant(-self.root[at as usize].0).plus(1, &Sum::column(at))
            }
            Source::BelowMax(at) => {
                Sum::constant(self.root[at as usize].1).plus(-1, &Sum::column(at))
            }
            Source::Slack(at, is_below_high) => {
                let Row { terms, low, high } = &self.rows[at];
                let terms = terms.iter().map(|&(column, weight)| (column, weight.into())).collect();
                let excess = Sum { terms, constant: -i128::from(high.or(*low).unwrap_or(0)) };
                Sum::default().plus(if is_below_high { -1 } else { 1 }, &excess)
            }
        }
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
