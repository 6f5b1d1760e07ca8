//! From multipliers in floating point to an exact inequality, which is all that ever prunes.

use crate::constraints::rows::{Column, Row};
use crate::kernel::{Atom, Context, Past, Propagation, Rule, TrailedInt};

const RELAXATION: Rule = Rule::new("relaxation", "a weighted sum of the constraints says so");

/// `Σ weight · column ≤ limit`. Weights are below 2⁶⁰, so with columns below 2³⁶ sums fit 128 bits.
pub(super) struct Inequality {
    pub terms: Vec<(u32, i64)>,
    pub limit: i128,
}

/// Whole numbers in nearly the multipliers' ratios, small enough to keep weights below `most`.
/// Also gives the factor.
pub(super) fn to_integers(
    rows: &[Row],
    multipliers: &[(usize, f64)],
    most: f64,
) -> (Vec<(usize, i64)>, f64) {
    let largest = |row: &Row| row.largest_weight() as f64;
    let size: f64 =
        multipliers.iter().map(|&(row, weight)| weight.abs() * largest(&rows[row])).sum();
    // Rounding at most doubles a multiplier.
    let factor = (most / 4.0 / size).log2().floor().exp2();
    if !size.is_finite() || !factor.is_finite() {
        return (Vec::new(), 1.0);
    }
    let rounded = multipliers.iter().map(|&(row, weight)| (row, (weight * factor).round() as i64));
    (rounded.filter(|entry| entry.1 != 0).collect(), factor)
}

impl Inequality {
    /// The sum of rows, each at its upper bound if its multiplier is positive and else at its
    /// lower. A row without that bound is left out. `scratch` is all zeros, before and after.
    pub fn combine(rows: &[Row], multipliers: &[(usize, i64)], scratch: &mut [i64]) -> Self {
        let (mut touched, mut limit) = (Vec::new(), 0);
        for &(row, multiplier) in multipliers {
            let Row { terms, low, high } = &rows[row];
            let side = if multiplier > 0 { high } else { low };
            let Some(bound) = side else { continue };
            limit += i128::from(multiplier) * i128::from(*bound);
            for &(column, weight) in terms {
                if scratch[column as usize] == 0 {
                    touched.push(column);
                }
                scratch[column as usize] += multiplier * weight;
            }
        }
        let terms = touched.into_iter().map(|at| (at, std::mem::take(&mut scratch[at as usize])));
        Self { terms: terms.filter(|term| term.1 != 0).collect(), limit }
    }
}

/// How far a term's least value has risen since the root, and the atom that says so.
struct Rise {
    amount: i128,
    column: u32,
    atom: Atom,
}

struct Inference {
    /// The range of rises that led to it, the smallest first.
    rises: (u32, u32),
    column: u32,
    /// How much of the rises it can do without.
    spare: i128,
    /// For a bound on a variable: the term's weight, and the bound.
    strength: Option<(i64, Atom)>,
}

/// The reasons of the inferences in force, kept until someone asks.
pub(super) struct Proofs {
    rises: Vec<Rise>,
    inferences: Vec<Inference>,
    count: TrailedInt,
}

impl Proofs {
    pub fn new(count: TrailedInt) -> Self {
        Self { rises: Vec::new(), inferences: Vec::new(), count }
    }

    /// Caps each term by the slack. `bounds` are the columns' now, and `root` theirs at the root.
    pub fn enforce(
        &mut self,
        Inequality { terms, limit }: &Inequality,
        columns: &[Column],
        [bounds, root]: [&[(i64, i64)]; 2],
        cx: &mut Context,
    ) -> Propagation {
        self.inferences.truncate(cx.get(self.count) as usize);
        self.rises.truncate(self.inferences.last().map_or(0, |last| last.rises.1 as usize));
        let start = self.rises.len();
        let mut slack = *limit;
        for &(column, weight) in terms {
            let ((min, max), (root_min, root_max)) =
                (bounds[column as usize], root[column as usize]);
            let (least, first) = if weight > 0 { (min, root_min) } else { (max, root_max) };
            slack -= i128::from(weight) * i128::from(least);
            if least != first {
                let own = columns[column as usize];
                let atom = if weight > 0 { own.at_least(min) } else { !own.at_least(max + 1) };
                let amount = i128::from(weight) * i128::from(least - first);
                self.rises.push(Rise { amount, column, atom });
            }
        }
        let rises = (start as u32, self.rises.len() as u32);
        let mut infer = |atom: Atom, column, spare, strength, cx: &mut Context| {
            if cx.is_true(atom) {
                return Ok(());
            }
            if self.inferences.last().is_none_or(|last| last.rises != rises) {
                self.rises[start..].sort_unstable_by_key(|rise| rise.amount);
            }
            self.inferences.push(Inference { rises, column, spare, strength });
            let cue = self.inferences.len() - 1;
            cx.set(self.count, if cx.trail.level() > 0 { cue as u64 + 1 } else { 0 });
            cx.enforce(atom, RELAXATION.lazily(cue))
        };
        if slack < 0 {
            return infer(Atom::FALSE, u32::MAX, -1 - slack, None, cx);
        }
        for &(column, weight) in terms {
            let ((min, max), size) = (bounds[column as usize], i128::from(weight.abs()));
            if size * i128::from(max - min) > slack && columns[column as usize].is_in_kernel() {
                let (own, room) = (columns[column as usize], (slack / size) as i64);
                let atom = if weight > 0 {
                    !own.at_least(min + room + 1)
                } else {
                    own.at_least(max - room)
                };
                let strength = matches!(own, Column::Var(_)).then_some((weight.abs(), atom));
                infer(atom, column, size * i128::from(room + 1) - slack - 1, strength, cx)?;
            }
        }
        Ok(())
    }

    pub fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let Inference { rises, column, mut spare, strength } = self.inferences[cue as usize];
        if let Some((weight, bound)) = strength {
            let needed = then.needed_min(bound.signed.into());
            spare += i128::from(weight) * i128::from(bound.value - needed);
        }
        for rise in &self.rises[rises.0 as usize..rises.1 as usize] {
            match rise.amount <= spare {
                _ if rise.column == column => {}
                true => spare -= rise.amount,
                false => because.push(rise.atom),
            }
        }
    }
}
