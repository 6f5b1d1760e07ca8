//! Posting products, quotients, remainders, powers, absolute values and maxima.

mod divide;
mod maximum;
mod power;
mod rows;
mod times;

use self::divide::Divide;
use self::maximum::Maximum;
use self::power::Power;
use self::times::Times;
use crate::Strength;
use crate::constraints::Poster;
use crate::kernel::View;

/// A function with up to this many arguments can be listed in full.
const FEW_ARGUMENTS: u64 = 256;

impl Poster<'_> {
    pub(super) fn times(&mut self, a: View, b: View, result: View) {
        let by_constant = [(a, b), (b, a)].into_iter().find_map(|(c, x)| Some((self.value(c)?, x)));
        match by_constant {
            // A larger weight could overflow the sum.
            Some((weight, x)) if weight.abs() < 1 << 31 => {
                self.sum_equals([(weight, x), (-1, result)], 0)
            }
            _ if a == b => self.power(a, View::constant(2), result),
            _ => self.propagator(Times { a, b, result }),
        }
    }

    pub(super) fn divide(&mut self, a: View, b: View, result: View) {
        self.clause([b.differs_from(0)]);
        if let Some(divisor) = self.value(b).filter(|&b| b != 0 && self.wants_values(a)) {
            self.function(a, result, |a| a / divisor);
        }
        for (b, result) in [(b, result), (-b, -result)] {
            self.when(b.at_least(1)).propagator(Divide { a, b, result });
        }
    }

    /// `a = b · quotient + result`, where the result has the sign of `a` and is smaller than `b`.
    pub(super) fn remainder(&mut self, a: View, b: View, result: View) {
        if let Some(divisor) = self.value(b).filter(|&b| b != 0 && self.size(a) <= FEW_ARGUMENTS) {
            return self.function(a, result, |a| a % divisor);
        }
        let (min, max) = (self.min(a), self.max(a));
        let quotient = match self.min(b) {
            least @ 1.. => self.helper(min / least, max / least),
            _ => self.helper(min.min(-max), max.max(-min)),
        };
        self.divide(a, b, quotient);
        if let Some(divisor) = self.value(b).filter(|b| b.abs() < 1 << 31) {
            self.sum_equals([(divisor, quotient), (1, result), (-1, a)], 0);
        } else {
            let multiple = self.helper(min, max);
            self.times(b, quotient, multiple);
            self.sum_equals([(1, multiple), (1, result), (-1, a)], 0);
        }
        for (a, result) in [(a, result), (-a, -result)] {
            self.clause([a.at_most(-1), result.at_least(0)]);
            for b in [b, -b] {
                self.when(b.at_least(1)).sum_at_most([(1, result), (-1, b)], -1);
            }
        }
    }

    pub(super) fn power(&mut self, mut base: View, exponent: View, result: View) {
        self.clause([base.differs_from(0), exponent.at_least(0)]);
        if self.value(exponent).is_some_and(|k| k % 2 == 0) && self.min(base) < 0 {
            let size = self.helper(0, self.max(base).max(-self.min(base)));
            self.absolute(base, size);
            base = size;
        }
        self.propagator(Power { base, exponent, result });
    }

    pub(super) fn absolute(&mut self, a: View, result: View) {
        self.clause([result.at_least(0)]);
        if self.wants_values(a) {
            self.function(a, result, i64::abs);
        }
        self.maximum(&[a, -a], result);
    }

    pub(super) fn maximum(&mut self, terms: &[View], result: View) {
        let floor = terms.iter().map(|&term| self.min(term)).fold(self.min(result), i64::max);
        let mut contenders: Vec<_> =
            terms.iter().copied().filter(|&x| self.max(x) >= floor).collect();
        contenders.sort_unstable();
        contenders.dedup();
        if let [only] = contenders[..] {
            return self.sum_equals([(1, only), (-1, result)], 0);
        }
        for &term in &contenders {
            self.sum_at_most([(1, term), (-1, result)], 0);
        }
        let ceiling = self.max(result);
        if contenders.is_empty() || ceiling <= floor + 1 {
            for level in floor.min(ceiling)..=ceiling {
                let reached = contenders.iter().map(|term| term.at_least(level));
                self.clause(reached.chain([result.at_most(level - 1)]));
            }
        } else {
            self.propagator(Maximum::new(contenders, result));
        }
    }

    fn wants_values(&self, argument: View) -> bool {
        self.strength == Some(Strength::Domain) && self.size(argument) <= FEW_ARGUMENTS
    }

    fn function(&mut self, argument: View, result: View, function: impl Fn(i64) -> i64) {
        let graph: Vec<_> = self.values(argument).map(|x| (x, function(x))).collect();
        self.pairs(argument, result, graph);
    }
}

#[cfg(test)]
mod tests {
    use crate::constraints::harness::{self, Values};
    use crate::flat::Primitive;
    use crate::kernel::View;

    pub(super) fn check(
        primitive: fn(View, View, View) -> Primitive,
        meaning: fn(i128, i128) -> Option<i128>,
    ) {
        harness::check(|case| {
            let (a, b) = (case.wild_view(), case.wild_view());
            let result = if case.rng.chance(0.5) { case.wild_view() } else { case.var(-9..=16) };
            (primitive(a, b, result), move |v: &Values| {
                meaning(v.of(a), v.of(b)) == Some(v.of(result))
            })
        });
    }

    #[test]
    fn remainder_agrees_with_its_meaning() {
        check(|a, b, result| Primitive::Mod { a, b, result }, i128::checked_rem);
    }

    #[test]
    fn absolute_value_agrees_with_its_meaning() {
        check(|a, _, result| Primitive::Abs { a, result }, |a, _| a.checked_abs());
    }
}
