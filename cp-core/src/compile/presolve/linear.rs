//! Linear constraints: bounds, smaller weights, and the ones that are really clauses or aliases.

use super::Presolver;
use super::revise::Revised;
use crate::compile::Step;
use crate::compile::domains::{Domains, narrow};
use crate::compile::formula::Formula;
use crate::flat::{Atom, Linear, Primitive, Signed, View};

/// At most one of this many Booleans is quicker as a clause for each pair.
const MOST_PAIRED_BOOLEANS: usize = 4;
/// An equation of two variables passes their holes along if they have no more values than this.
const MOST_MATCHED_VALUES: u64 = 1024;

impl Presolver<'_> {
    pub(super) fn revise_at_most(&mut self, guard: Atom, mut linear: Linear) -> Revised {
        if guard == Atom::TRUE {
            self.bound_terms(&linear, false)?;
        }
        self.tighten_weights(&mut linear);
        let linear = match Formula::at_most(linear, &self.domains) {
            Formula::Le(linear) => linear,
            decided => return self.replace_by(guard, decided),
        };
        let (low, high) = linear.bounds(&self.domains);
        let (slack, excess) = (linear.constant - low, high - linear.constant);
        let is_replaced = self.as_bounds(guard, &linear, slack)
            || self.as_disjunction(guard, &linear, excess)
            || self.by_cases(guard, &linear, Formula::at_most)
            || self.as_exclusions(guard, &linear, slack);
        Ok((!is_replaced).then_some(Primitive::LinearLe(linear)))
    }

    /// No term can rise by more than the slack; nor, in an equation, fall by more than the excess.
    fn bound_terms(&mut self, linear: &Linear, is_equation: bool) -> Step {
        let (low, high) = linear.bounds(&self.domains);
        let slack = linear.constant - low;
        let excess = if is_equation { high - linear.constant } else { high - low };
        for &(weight, x) in &linear.terms {
            let (weight, (min, max)) = (i128::from(weight), self.domains.bounds(x));
            if weight * (max - min) > slack.min(excess) {
                let bounds = (max - excess.div_euclid(weight), min + slack.div_euclid(weight));
                self.confine(x.into(), bounds)?;
            }
        }
        Ok(())
    }

    /// If one step down from a term's maximum is enough, its weight need only be the excess.
    fn tighten_weights(&self, linear: &mut Linear) {
        let (low, high) = linear.bounds(&self.domains);
        let Ok(excess @ 1..) = i64::try_from(high - linear.constant) else { return };
        if low > linear.constant || !self.may_alias {
            return;
        }
        for (weight, x) in linear.terms.iter_mut().filter(|term| term.0 > excess) {
            linear.constant -= i128::from(*weight - excess) * i128::from(self.domains.max(*x));
            *weight = excess;
        }
    }

    fn at_minimum(&self, x: Signed) -> Atom {
        View::from(x).at_most(self.domains.min(x))
    }

    fn below_maximum(&self, x: Signed) -> Atom {
        View::from(x).at_most(self.domains.max(x) - 1)
    }

    /// There is no room for any term to rise.
    fn as_bounds(&mut self, guard: Atom, linear: &Linear, slack: i128) -> bool {
        let applies = linear.terms.iter().all(|term| i128::from(term.0) > slack);
        if applies {
            linear.terms.iter().for_each(|term| self.add_clause([!guard, self.at_minimum(term.1)]));
        }
        applies
    }

    /// Some terms satisfy it alone by being below their maximum, as a "big M" does.
    fn as_disjunction(&mut self, guard: Atom, linear: &Linear, excess: i128) -> bool {
        let is_big = |term: &(i64, Signed)| i128::from(term.0) >= excess;
        let big = linear.terms.iter().filter(|term| is_big(term)).count();
        let is_clause = big + 1 >= linear.terms.len();
        if !(is_clause || (big == 1 && guard == Atom::TRUE)) {
            return false;
        }
        let (mut rest, mut escapes) = (linear.clone(), vec![!guard]);
        for (weight, x) in rest.terms.extract_if(.., |term| is_big(term)) {
            rest.constant -= i128::from(weight) * i128::from(self.domains.max(x));
            escapes.push(self.below_maximum(x));
        }
        match Formula::at_most(rest, &self.domains) {
            Formula::Atom(atom) => self.add_clause([escapes, vec![atom]].concat()),
            rest => self.add_comparison(!escapes[1], rest),
        }
        true
    }

    /// A Boolean and one other variable: a clause for each value of the Boolean.
    fn by_cases(
        &mut self,
        guard: Atom,
        linear: &Linear,
        compare: fn(Linear, &Domains) -> Formula,
    ) -> bool {
        let ((weight, boolean), other) = match linear.terms[..] {
            [a, b] if self.domains.is_binary(a.1.var()) => (a, b),
            [a, b] if self.domains.is_binary(b.1.var()) => (b, a),
            _ => return false,
        };
        for value in <[i64; 2]>::from(self.domains.ends(boolean)) {
            let constant = linear.constant - i128::from(weight) * i128::from(value);
            if let Formula::Atom(atom) =
                compare(Linear { terms: vec![other], constant }, &self.domains)
            {
                self.add_clause([!guard, View::from(boolean).differs_from(value), atom]);
            }
        }
        true
    }

    fn has_few_booleans(&self, linear: &Linear) -> bool {
        linear.terms.len() <= MOST_PAIRED_BOOLEANS
            && linear.terms.iter().all(|term| self.domains.is_binary(term.1.var()))
    }

    /// Any one of a few Booleans may rise, but no two.
    fn as_exclusions(&mut self, guard: Atom, linear: &Linear, slack: i128) -> bool {
        let terms = &linear.terms;
        let pairs = || (0..terms.len()).flat_map(|i| (0..i).map(move |j| (terms[i], terms[j])));
        let applies = self.has_few_booleans(linear)
            && terms.iter().all(|term| i128::from(term.0) <= slack)
            && pairs().all(|(a, b)| i128::from(a.0) + i128::from(b.0) > slack);
        if applies {
            pairs().for_each(|(a, b)| {
                self.add_clause([!guard, self.at_minimum(a.1), self.at_minimum(b.1)]);
            });
        }
        applies
    }

    pub(super) fn revise_equal(&mut self, guard: Atom, linear: Linear) -> Revised {
        let linear = match Formula::equal(linear, &self.domains) {
            Formula::Eq(linear) => linear,
            decided => return self.replace_by(guard, decided),
        };
        if guard == Atom::TRUE {
            self.bound_terms(&linear, true)?;
            if let [a, b] = linear.terms[..]
                && self.match_pair(a, b, linear.constant)?
            {
                return Ok(None);
            }
        } else if self.by_cases(guard, &linear, Formula::equal) {
            return Ok(None);
        }
        let (low, high) = linear.bounds(&self.domains);
        let room = (linear.constant - low).min(high - linear.constant);
        let is_count = self.has_few_booleans(&linear) && linear.terms.iter().all(|t| t.0 == 1);
        if room == 0 || (room == 1 && is_count) {
            self.add(guard, Primitive::LinearLe(linear.clone().mirrored()));
            self.add(guard, Primitive::LinearLe(linear));
            return Ok(None);
        }
        Ok(Some(Primitive::LinearEq(linear)))
    }

    /// Takes `a + b = constant`, and says whether an alias now stands in its place.
    fn match_pair(&mut self, a: (i64, Signed), b: (i64, Signed), constant: i128) -> Step<bool> {
        if let (1, 1, Some(constant)) = (a.0, b.0, narrow(constant))
            && self.is_modest(a.1.var())
            && self.is_modest(b.1.var())
        {
            return self.unify(a.1.into(), View::from(-b.1).plus(constant));
        }
        for ((weight, x), (other_weight, other)) in [(a, b), (b, a)] {
            if self.domains[other.var()].size() <= MOST_MATCHED_VALUES {
                let partner = |value: i64| {
                    let rest = constant - i128::from(other_weight) * i128::from(value);
                    narrow(rest / i128::from(weight)).filter(|_| rest % i128::from(weight) == 0)
                };
                let partners = self.domains.ranges(other.into()).flatten().filter_map(partner);
                self.restrict(x.into(), &partners.collect())?;
            }
        }
        Ok(false)
    }

    pub(super) fn revise_unequal(&mut self, guard: Atom, linear: Linear) -> Revised {
        let linear = match !Formula::equal(linear, &self.domains) {
            Formula::Ne(linear) => linear,
            decided => return self.replace_by(guard, decided),
        };
        let (low, high) = linear.bounds(&self.domains);
        if linear.constant == low || linear.constant == high {
            let at_low = if linear.constant == low { linear } else { linear.mirrored() };
            self.add(guard, Primitive::LinearLe(at_low.exceeded()));
            return Ok(None);
        }
        let is_replaced =
            self.by_cases(guard, &linear, |rest, domains| !Formula::equal(rest, domains));
        Ok((!is_replaced).then_some(Primitive::LinearNe(linear)))
    }
}
