//! The functions that define helper variables, and the values that they can give.

use super::Step;
use super::domains::{Bounds, Domains, clip, narrow};
use super::sum::{Sum, exact};
use crate::IntSet;
use crate::flat::{Atom, Matrix, View};
use crate::model::eval::power;

/// A scaled variable with up to this many values keeps the holes between them.
const MOST_LISTED_VALUES: u64 = 1024;

/// The flattener sees to it that each has a value in every solution.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Sum(Box<Sum>),
    Truth(Atom),
    Times(View, View),
    Div(View, View),
    Mod(View, View),
    Pow(View, View),
    Abs(View),
    Min(Vec<View>),
    Max(Vec<View>),
    DistinctValues(Vec<View>),
    Element(View, Vec<View>),
    MatrixEntry([View; 2], Matrix),
    /// The first sum if the atom holds, else the second.
    Choice(Atom, Box<[Sum; 2]>),
}

fn hull(values: impl IntoIterator<Item = i128>) -> Bounds {
    let widen = |(low, high): Bounds, value: i128| (low.min(value), high.max(value));
    values.into_iter().map(|value| (value, value)).reduce(|a, b| widen(a, b.0)).unwrap_or((0, 0))
}

fn magnitude((low, high): Bounds) -> i128 {
    high.max(-low)
}

fn power_bounds(base: Bounds, exponent: Bounds) -> Bounds {
    let raise = |base, exponent| power(base, exponent).unwrap_or(i128::MAX);
    if base.0 == base.1
        && exponent.0 == exponent.1
        && let Ok(value) = power(base.0, exponent.0)
    {
        return (value, value);
    }
    let most = raise(magnitude(base).max(1), exponent.1.max(0));
    match base.0 {
        ..0 => (-most, most),
        0 => (0, most),
        least => (raise(least, exponent.0).min(i128::from(exponent.0 >= 0) * most), most),
    }
}

/// The entries that the index can reach.
pub(super) fn reachable<'a>(
    index: View,
    array: &'a [View],
    domains: &'a Domains,
) -> impl Iterator<Item = (i64, View)> + 'a {
    let last = array.len() as i64 - 1;
    let positions = domains.ranges(index).flat_map(move |r| 0.max(*r.start())..=last.min(*r.end()));
    positions.map(|at| (at, array[at as usize]))
}

impl Operation {
    /// Bounds on its value wherever it has one.
    pub fn bounds(&self, domains: &Domains) -> Step<Bounds> {
        let of = |view: &View| domains.bounds(*view);
        let both = |(low, high): Bounds| [low, high];
        Ok(match self {
            Self::Sum(sum) => sum.bounds(domains)?,
            Self::Truth(_) => (0, 1),
            Self::Times(a, b) if a == b => {
                let (low, high) = Self::Abs(*a).bounds(domains)?;
                (low * low, high * high)
            }
            Self::Times(a, b) => {
                hull(both(of(a)).into_iter().flat_map(|a| both(of(b)).map(|b| a * b)))
            }
            Self::Div(a, b) => {
                let (low, high) = of(b);
                let divisors = [low, -1, 1, high].into_iter();
                let divisors = divisors.filter(|&d| d != 0 && (low..=high).contains(&d));
                hull(divisors.flat_map(|divisor| both(of(a)).map(|a| a / divisor)))
            }
            Self::Mod(a, b) => match (domains.fixed(*a), domains.fixed(*b)) {
                (Some(a), Some(b)) => hull(a.checked_rem(b).map(i128::from)),
                _ => {
                    let most = (magnitude(of(b)) - 1).max(0);
                    (of(a).0.clamp(-most, 0), of(a).1.clamp(0, most))
                }
            },
            Self::Pow(a, b) => power_bounds(of(a), of(b)),
            Self::Abs(a) => (of(a).0.max(-of(a).1).max(0), magnitude(of(a))),
            Self::Min(terms) => {
                exact(terms.iter().map(of).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))))?
            }
            Self::Max(terms) => {
                exact(terms.iter().map(of).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))))?
            }
            Self::DistinctValues(terms) => {
                let (low, high) = hull(terms.iter().flat_map(|term| both(of(term))));
                (i128::from(!terms.is_empty()), (terms.len() as i128).min(high - low + 1))
            }
            Self::Element(index, array) => {
                hull(reachable(*index, array, domains).flat_map(|(_, entry)| both(of(&entry))))
            }
            Self::MatrixEntry(_, matrix) => hull(
                [matrix.values.min(), matrix.values.max()].into_iter().flatten().map(i128::from),
            ),
            Self::Choice(_, sums) => {
                let (a, b) = (sums[0].bounds(domains)?, sums[1].bounds(domains)?);
                (a.0.min(b.0), a.1.max(b.1))
            }
        })
    }

    /// A domain for its result, with the holes that are cheap to see.
    pub fn values(&self, domains: &Domains) -> Step<IntSet> {
        let bounds = self.bounds(domains)?;
        exact(narrow(bounds.0).and(narrow(bounds.1)))?;
        let values = match self {
            Self::Element(index, array) => IntSet::from_ranges(
                reachable(*index, array, domains).flat_map(|(_, entry)| domains.ranges(entry)),
            ),
            Self::Choice(_, sums) => sums[0].values(domains)?.union(&sums[1].values(domains)?),
            Self::Sum(sum) => sum.values(domains)?,
            _ => IntSet::default(),
        };
        Ok(if values.is_empty() { clip(bounds).into() } else { values })
    }
}

impl Sum {
    /// A superset of those of its values that a variable could take.
    pub(super) fn values(&self, domains: &Domains) -> Step<IntSet> {
        let bounds = self.bounds(domains)?;
        Ok(match (self.as_view(domains), &self.terms[..]) {
            (Some(view), _) => domains.values(view),
            (_, &[(weight, var)]) if domains[var].size() <= MOST_LISTED_VALUES => {
                let value = |x: i64| narrow(weight * i128::from(x) + self.constant);
                domains[var].iter().filter_map(value).collect()
            }
            _ => clip(bounds).into(),
        })
    }
}
