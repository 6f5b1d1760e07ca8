//! Linear forms with fractions in them, scaled up to integers.

use cp_core::{Cond, Expr, IntSet, MAX_VALUE, MIN_VALUE};

use super::number::{Decimal, NOISE, Ratio, lcm};

/// A computed bound this near to a possible value, in steps between two such, is that value.
const LEAST_SLACK: f64 = 1e-6;

/// An integer expression over a positive denominator.
#[derive(Clone, Debug)]
pub struct Scaled {
    pub numerator: Expr,
    pub denominator: i64,
}

/// What stands where a float is expected.
#[derive(Clone)]
pub enum Term {
    Constant(Decimal),
    Scaled(Scaled),
    /// A variable, by its position, that has no definition yet.
    Unknown(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    AtMost,
    Less,
}

/// A sum of weighted terms. Its methods give `None` where 64 bits are not enough.
pub struct Linear {
    terms: Vec<(Ratio, Expr)>,
    constant: Ratio,
    /// The constant may hold noise.
    computed: bool,
}

impl Linear {
    /// Leaves out unknown terms.
    pub fn new(terms: impl IntoIterator<Item = (Ratio, Term)>) -> Option<Self> {
        let mut sum = Self { terms: Vec::new(), constant: 0.into(), computed: false };
        for (weight, term) in terms {
            match term {
                Term::Constant(number) => {
                    sum.constant = sum.constant.plus(weight.times(number.exact?)?)?;
                    sum.computed |= number.computed;
                }
                Term::Scaled(Scaled { numerator, denominator }) => {
                    sum.terms.push((weight.times(Ratio::from(denominator).inverse()?)?, numerator));
                }
                Term::Unknown(_) => {}
            }
        }
        Some(sum)
    }

    /// The sum without its constant.
    fn variable_part(self) -> Option<Scaled> {
        let common =
            self.terms.iter().try_fold(1, |common, term| lcm(common, term.0.denominator))?;
        let denominator = i64::try_from(common).ok()?;
        let whole = |(weight, term): (Ratio, Expr)| {
            Some((i64::try_from(weight.times(denominator.into())?.numerator).ok()?, term))
        };
        let mut terms = self.terms.into_iter().map(whole).collect::<Option<Vec<_>>>()?;
        let numerator = match terms[..] {
            [(1, _)] => terms.remove(0).1,
            _ => Expr::weighted_sum(terms),
        };
        Some(Scaled { numerator, denominator })
    }

    pub fn value(mut self) -> Option<Scaled> {
        if self.terms.is_empty() {
            let numerator = i64::try_from(self.constant.numerator).ok()?.into();
            return Some(Scaled {
                numerator,
                denominator: self.constant.denominator.try_into().ok()?,
            });
        }
        self.terms.extend((self.constant.numerator != 0).then(|| (self.constant, 1.into())));
        self.variable_part()
    }

    /// How the sum compares with zero.
    pub fn compared(self, relation: Relation) -> Option<Cond> {
        let (constant, computed) = (self.constant, self.computed && !self.terms.is_empty());
        let Scaled { numerator: sum, denominator } = self.variable_part()?;
        let mut bound = constant.negated().times(denominator.into())?;
        let nearest = bound.plus(Ratio::new(1, 2)?)?.floor();
        if computed && bound.plus(Ratio::new(-nearest, 1)?)?.to_f64().abs() < LEAST_SLACK {
            bound = Ratio::new(nearest, 1)?;
        }
        let (floor, ceil) = (i64::try_from(bound.floor()).ok()?, i64::try_from(bound.ceil()).ok()?);
        Some(match relation {
            Relation::AtMost => sum.at_most(floor),
            Relation::Less => sum.less_than(ceil),
            _ if floor != ceil => (relation == Relation::Unequal).into(),
            Relation::Equal => sum.equals(floor),
            Relation::Unequal => sum.differs_from(floor),
        })
    }
}

/// The terms' numerators over one denominator.
pub fn over_one_denominator(terms: &[Term]) -> Option<(Vec<Expr>, i64)> {
    let scaled = terms.iter().map(|term| Linear::new([(1.into(), term.clone())])?.value());
    let scaled = scaled.collect::<Option<Vec<_>>>()?;
    let common = scaled.iter().try_fold(1, |common, term| lcm(common, term.denominator.into()))?;
    let common = i64::try_from(common).ok()?;
    let widen =
        |Scaled { numerator, denominator }| match (common / denominator, numerator.as_const()) {
            (1, _) => Some(numerator),
            (factor, Some(number)) => number.checked_mul(factor).map(Expr::from),
            (factor, None) => Some(Expr::weighted_sum([(factor, numerator)])),
        };
    Some((scaled.into_iter().map(widen).collect::<Option<_>>()?, common))
}

/// The numerators, over this denominator, of the numbers in some ranges.
pub fn numerators(ranges: &[[Decimal; 2]], denominator: i64) -> IntSet {
    // MiniZinc works out bounds in floating point, and one a hair too tight would lose solutions.
    let upper = |bound: Decimal, sign: i64| {
        let exact = bound.exact.and_then(|exact| exact.times((sign * denominator).into()));
        let scaled = bound.float * (sign * denominator) as f64;
        let most = match exact {
            Some(exact) if !bound.computed => exact.floor(),
            _ => (scaled + (scaled.abs() * NOISE).max(LEAST_SLACK)).floor() as i128,
        };
        most.clamp((MIN_VALUE - 1).into(), MAX_VALUE.into()) as i64
    };
    IntSet::from_ranges(ranges.iter().map(|&[low, high]| -upper(low, -1)..=upper(high, 1)))
}
