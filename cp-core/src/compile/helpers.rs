//! Helper variables: one for each distinct operation, defined whatever its arguments are.

use super::Step;
use super::builder::Builder;
use super::domains::preimage;
use super::formula::Formula;
use super::operation::Operation;
use super::sum::Sum;
use crate::flat::{Atom, Primitive, View};
use crate::{IntSet, Strength};

impl Builder<'_> {
    /// The sum as a view, of a helper if need be.
    pub fn view(&mut self, mut sum: Sum) -> Step<View> {
        sum.tidy(&self.domains)?;
        if let Some(view) = sum.as_view(&self.domains) {
            return Ok(view);
        }
        // `x - y` and `y - x + 3` share a helper, unless the limits are near enough to matter.
        let (low, high) = sum.bounds(&self.domains)?;
        if [low, high, sum.constant].iter().any(|value| value.unsigned_abs() > 1 << 61) {
            return self.result(Operation::Sum(sum.into()));
        }
        let offset = std::mem::take(&mut sum.constant) as i64;
        let sign = sum.terms[0].0.signum();
        let helper = self.result(Operation::Sum(sum.times(sign)?.into()))?;
        let shifted = Sum::from(helper).times(sign)?.plus(offset.into())?;
        super::sum::exact(shifted.as_view(&self.domains))
    }

    /// 1 if the atom holds, else 0.
    pub fn truth(&mut self, atom: Atom) -> Step<View> {
        let atom = self.domains.simplify(atom);
        if atom == Atom::TRUE || atom == Atom::FALSE {
            return Ok(View::constant((atom == Atom::TRUE).into()));
        }
        if self.domains.is_binary(atom.var()) {
            self.make_exact(atom);
            return Ok(View::from(atom.signed).plus(-self.domains.min(atom.signed)));
        }
        let truth = self.result(Operation::Truth(atom.min(!atom)))?;
        Ok(if atom < !atom { truth } else { (-truth).plus(1) })
    }

    pub fn result(&mut self, operation: Operation) -> Step<View> {
        if let Some(&known) = self.results.get(&operation) {
            return Ok(known);
        }
        let values = operation.values(&self.domains)?;
        if let (1, Some(value)) = (values.size(), values.min()) {
            return Ok(View::constant(value));
        }
        self.result_within(operation, values)
    }

    /// A new helper, which forces the operation's value to be one of `values`.
    pub fn result_within(&mut self, operation: Operation, values: IntSet) -> Step<View> {
        let var = self.domains.add(values);
        if let Some(meanings) = &mut self.meanings {
            meanings.set(var, meanings.of_operation(&operation));
        }
        self.define(var.into(), operation.clone())?;
        self.results.insert(operation, var.into());
        Ok(var.into())
    }

    /// Posts `result = operation`, with no helper.
    pub fn equate(&mut self, result: View, operation: Operation) -> Step {
        if let Some(&known) = self.results.get(&operation) {
            return self.enforce_zero(Atom::TRUE, Sum::from(result).minus(&known.into())?);
        }
        if self.settings.presolve {
            if let Ok(values) = operation.values(&self.domains) {
                self.restrict(result.var(), &preimage(result, &values));
            }
            self.results.insert(operation.clone(), result);
        }
        self.define(result, operation)
    }

    /// Runs `post` so that the equations it makes pass holes along, as well as bounds.
    pub fn passing_holes<T>(&mut self, post: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.strength.replace(Strength::Domain);
        let posted = post(self);
        self.strength = outer;
        posted
    }

    fn define(&mut self, result: View, operation: Operation) -> Step {
        let primitive = match operation {
            Operation::Sum(sum) => {
                let is_scaling = sum.terms.len() == 1;
                let post =
                    |this: &mut Self| this.enforce_zero(Atom::TRUE, sum.minus(&result.into())?);
                return if is_scaling { self.passing_holes(post) } else { post(self) };
            }
            Operation::Truth(atom) => {
                self.clause(vec![!atom, result.at_least(1)]);
                self.clause(vec![atom, result.at_most(0)]);
                return Ok(());
            }
            Operation::Choice(test, sums) => return self.define_choice(result.into(), test, *sums),
            Operation::Times(a, b) => Primitive::Times { a, b, result },
            Operation::Div(a, b) => Primitive::Div { a, b, result },
            Operation::Mod(a, b) => Primitive::Mod { a, b, result },
            Operation::Pow(a, b) => Primitive::Pow { a, b, result },
            Operation::Abs(a) => Primitive::Abs { a, result },
            Operation::Max(terms) => Primitive::Max { terms, result },
            Operation::Min(terms) => {
                Primitive::Max { terms: terms.into_iter().map(|x| -x).collect(), result: -result }
            }
            Operation::DistinctValues(terms) => Primitive::DistinctValues { terms, result },
            Operation::Element(index, array) => Primitive::Element { index, array, result },
            Operation::MatrixEntry(indices, matrix) => {
                Primitive::MatrixEntry { indices, matrix, result }
            }
        };
        self.post(Atom::TRUE, primitive);
        Ok(())
    }

    fn define_choice(&mut self, result: Sum, test: Atom, [then, otherwise]: [Sum; 2]) -> Step {
        let mut gap = then.clone().minus(&otherwise)?;
        gap.tidy(&self.domains)?;
        let (takes_high, high, low) = match gap.bounds(&self.domains)? {
            (0.., _) => (test, then, otherwise),
            (_, ..=0) => (!test, otherwise, then),
            _ => {
                self.enforce_zero(test, then.minus(&result)?)?;
                return self.enforce_zero(!test, otherwise.minus(&result)?);
            }
        };
        // One branch is never below the other, so the result lies between them whichever is taken.
        self.enforce_order(Atom::TRUE, &low, &result)?;
        self.enforce_order(Atom::TRUE, &result, &high)?;
        self.enforce_order(takes_high, &high, &result)?;
        self.enforce_order(!takes_high, &result, &low)
    }

    /// Posts `guard → sum = 0`.
    pub fn enforce_zero(&mut self, guard: Atom, sum: Sum) -> Step {
        self.enforce(guard, Formula::zero(sum, &self.domains)?);
        Ok(())
    }

    /// Posts `guard → a ≤ b`.
    pub fn enforce_order(&mut self, guard: Atom, a: &Sum, b: &Sum) -> Step {
        self.enforce(guard, Formula::at_most_zero(a.clone().minus(b)?, &self.domains)?);
        Ok(())
    }
}
