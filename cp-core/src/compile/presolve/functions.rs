//! Constraints of the form `result = f(arguments)`: bounds, and the cases that are linear.

use super::Presolver;
use super::revise::Revised;
use crate::IntSet;
use crate::compile::formula::Formula;
use crate::compile::operation::{Operation, reachable};
use crate::compile::sum::Sum;
use crate::compile::{Halt, Step};
use crate::flat::{Atom, Primitive, View};

/// The function and its result, if it is one of those that presolve understands.
pub(super) fn as_function(primitive: &Primitive) -> Option<(Operation, View)> {
    Some(match *primitive {
        Primitive::Times { a, b, result } => (Operation::Times(a, b), result),
        Primitive::Div { a, b, result } => (Operation::Div(a, b), result),
        Primitive::Mod { a, b, result } => (Operation::Mod(a, b), result),
        Primitive::Pow { a, b, result } => (Operation::Pow(a, b), result),
        Primitive::Abs { a, result } => (Operation::Abs(a), result),
        Primitive::Max { ref terms, result } => (Operation::Max(terms.clone()), result),
        Primitive::Element { index, ref array, result } => {
            (Operation::Element(index, array.clone()), result)
        }
        _ => return None,
    })
}

/// `guard → Σ weight · view ≤ 0`, or `= 0`.
type Comparison<'a> = (Atom, &'a [(i128, View)], bool);

const AT_MOST_ZERO: bool = false;
const ZERO: bool = true;

impl Presolver<'_> {
    pub(super) fn revise_function(&mut self, mut primitive: Primitive) -> Revised {
        if let Primitive::Element { index, array, result } = &primitive {
            return Ok((!self.revise_element(*index, array, *result)?).then_some(primitive));
        }
        let Some((operation, result)) = as_function(&primitive) else { return Ok(Some(primitive)) };
        self.confine(result, operation.bounds(&self.domains)?)?;
        let is_replaced = match &mut primitive {
            Primitive::Times { a, b, .. } => {
                self.linearise_times(*a, *b, result) || self.linearise_times(*b, *a, result)
            }
            Primitive::Div { a, b, .. } => self.linearise_div(*a, *b, result),
            Primitive::Mod { a, b, .. } => self.revise_mod(*a, *b, result)?,
            Primitive::Abs { a, .. } => self.revise_abs(*a, result)?,
            Primitive::Max { terms, .. } => self.revise_max(terms, result)?,
            _ => false,
        };
        Ok((!is_replaced).then_some(primitive))
    }

    /// Adds all of the comparisons, or none if one is too large, and says which.
    fn add_all(&mut self, comparisons: &[Comparison<'_>]) -> bool {
        let formula = |&(guard, terms, is_equation): &Comparison<'_>| {
            let mut sum = Sum::default();
            terms.iter().try_for_each(|&(weight, view)| sum.add(weight, &view.into()))?;
            let is_modest = sum.terms.iter().all(|term| term.0.unsigned_abs() < 1 << 56);
            let compare = if is_equation { Formula::zero } else { Formula::at_most_zero };
            Ok((guard, compare(is_modest.then_some(sum).ok_or(Halt::Overflow)?, &self.domains)?))
        };
        let Ok(formulas) = comparisons.iter().map(formula).collect::<Step<Vec<_>>>() else {
            return false;
        };
        formulas.into_iter().for_each(|(guard, formula)| self.add_comparison(guard, formula));
        true
    }

    fn add_equality(&mut self, a: View, b: View) -> bool {
        self.add_all(&[(Atom::TRUE, &[(1, a), (-1, b)], ZERO)])
    }

    /// Adds `a ≤ b`, which is never too large.
    pub(super) fn add_order(&mut self, a: View, b: View) {
        self.add_all(&[(Atom::TRUE, &[(1, a), (-1, b)], AT_MOST_ZERO)]);
    }

    fn linearise_times(&mut self, a: View, b: View, result: View) -> bool {
        let (on, gap) = (a.at_least(1), [(1, result), (-1, b)]);
        match self.domains.ends(a) {
            (low, high) if low == high => {
                self.add_all(&[(Atom::TRUE, &[(low.into(), b), (-1, result)], ZERO)])
            }
            (0, 1) if self.domains.min(b) >= 0 => self.add_all(&[
                (Atom::TRUE, &gap, AT_MOST_ZERO),
                (on, &[(-1, result), (1, b)], AT_MOST_ZERO),
                (!on, &[(1, result)], AT_MOST_ZERO),
                (Atom::TRUE, &[(-1, result)], AT_MOST_ZERO),
            ]),
            (0, 1) => self.add_all(&[(on, &gap, ZERO), (!on, &[(1, result)], ZERO)]),
            _ => false,
        }
    }

    /// `b · result ≤ a < b · (result + 1)`, when nothing is negative and `b` is known.
    fn linearise_div(&mut self, a: View, b: View, result: View) -> bool {
        let (0.., Some(b @ 1..)) = (self.domains.min(a), self.domains.fixed(b)) else {
            return false;
        };
        let (spare, b) = (View::constant(b - 1), i128::from(b));
        self.add_all(&[
            (Atom::TRUE, &[(b, result), (-1, a)], AT_MOST_ZERO),
            (Atom::TRUE, &[(1, a), (-b, result), (-1, spare)], AT_MOST_ZERO),
        ])
    }

    fn revise_mod(&mut self, a: View, b: View, result: View) -> Step<bool> {
        self.assert(b.differs_from(0))?;
        let (low, high) = self.domains.ends(a);
        Ok(low >= 0 && high < self.domains.min(b) && self.add_equality(a, result))
    }

    fn revise_abs(&mut self, a: View, result: View) -> Step<bool> {
        let sizes = self.domains.values(result);
        self.restrict(a, &sizes.union(&self.domains.values(-result)))?;
        Ok(match self.domains.ends(a) {
            (0.., _) => self.add_equality(a, result),
            (_, ..=0) => self.add_equality(-a, result),
            _ => {
                a.var() != result.var() && self.domains.fixed(result).is_some() && sizes.size() == 1
            }
        })
    }

    fn revise_max(&mut self, terms: &mut Vec<View>, result: View) -> Step<bool> {
        let (floor, ceiling) = self.domains.ends(result);
        for &term in terms.iter() {
            self.confine(term, (i128::MIN, ceiling.into()))?;
        }
        terms.sort_unstable();
        terms.dedup();
        terms.retain(|&term| self.domains.max(term) >= floor);
        if let [only] = terms[..] {
            return Ok(self.add_equality(only, result));
        }
        if terms.is_empty() {
            return Err(Halt::Infeasible);
        }
        if floor + 1 < ceiling {
            return Ok(false);
        }
        // With at most two values it is logic: some term reaches each value that the result does.
        for value in floor..=ceiling {
            let reaching = terms.iter().map(|term| term.at_least(value));
            self.add_clause(reaching.chain([!result.at_least(value)]).collect::<Vec<_>>());
        }
        for term in terms {
            self.add_clause([!term.at_least(ceiling), result.at_least(ceiling)]);
        }
        Ok(true)
    }

    fn revise_element(&mut self, index: View, array: &[View], result: View) -> Step<bool> {
        let (wanted, domains) = (self.domains.values(result), &self.domains);
        let may_match = |&(_, entry): &(i64, View)| {
            let (low, high) = domains.ends(entry);
            wanted.next_from(low).is_some_and(|value| value <= high)
        };
        let open: Vec<(i64, View)> = reachable(index, array, domains).filter(may_match).collect();
        let values = IntSet::from_ranges(open.iter().flat_map(|entry| domains.ranges(entry.1)));
        self.restrict(index, &open.iter().map(|entry| entry.0).collect())?;
        self.restrict(result, &values)?;
        let is_uniform = open.iter().all(|entry| entry.1 == open[0].1);
        Ok(is_uniform && self.add_equality(open[0].1, result))
    }
}
