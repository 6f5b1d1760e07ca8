//! Rows for maxima, absolute values, products (McCormick's envelope) and convex powers.

use crate::constraints::rows::{Builder, LARGEST, Power, Sum};
use crate::kernel::{Atom, View};

impl Builder<'_> {
    pub fn maximum(&mut self, terms: &[View], result: View) {
        terms.iter().for_each(|&term| self.ordered(term, result, Atom::TRUE));
        // The result rises above its least value by no more than the terms do together.
        let least = terms.iter().map(|&term| self.domains.min(term)).max().unwrap_or(0);
        let mut excess = Sum::constant(-least).plus(1, &self.view(result));
        for &term in terms {
            excess = excess.plus(-1, &self.view(term));
            excess.constant += i128::from(self.domains.min(term));
        }
        self.at_most_zero(excess);
    }

    pub fn absolute(&mut self, a: View, result: View) {
        [a, -a].into_iter().for_each(|side| self.ordered(side, result, Atom::TRUE));
    }

    pub fn times(&mut self, a: View, b: View, result: View) {
        self.product(a, b, result);
        if a == b {
            self.convex(a, 2, result);
        } else if a == -b {
            self.convex(a, 2, -result);
        }
    }

    pub fn power(&mut self, base: View, exponent: View, result: View) {
        match self.domains.value(exponent) {
            Some(2) => self.times(base, base, result),
            Some(exponent @ 3..64) if exponent % 2 == 0 || self.domains.min(base) >= 0 => {
                self.convex(base, exponent as u32, result);
            }
            _ => {}
        }
    }

    /// Each factor's distance from either of its bounds is at least 0, and so is their product.
    fn product(&mut self, a: View, b: View, result: View) {
        for (a, b, result) in [(a, b, result), (-a, -b, result), (-a, b, -result), (a, -b, -result)]
        {
            let (least_a, least_b) = (self.domains.min(a), self.domains.min(b));
            let corner = Sum::constant(-i128::from(least_a) * i128::from(least_b));
            let plane = corner.plus(least_b, &self.view(a)).plus(least_a, &self.view(b));
            let excess = plane.plus(-1, &self.view(result));
            self.at_most_zero(excess);
        }
    }

    /// The tangents at both ends and in the middle. The relaxation adds others as it needs them.
    fn convex(&mut self, base: View, exponent: u32, result: View) {
        let range = (self.domains.min(base), self.domains.max(base));
        if self.is_thorough || range.0 == range.1 || range.0 < -LARGEST || range.1 > LARGEST {
            return;
        }
        let power = Power { base: self.view(base), range, exponent, result: self.view(result) };
        if self.is_bounded(&power.base) && self.is_bounded(&power.result) {
            let points = [range.0, range.0.midpoint(range.1), range.1];
            self.program.rows.extend(points.into_iter().filter_map(|at| power.tangent(at)));
            self.program.powers.push(power);
        }
    }
}
