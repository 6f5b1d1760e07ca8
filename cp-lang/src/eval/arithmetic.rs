//! `+ - * / % ^`. Constants are computed exactly or refused.

use cp_core::Expr;

use super::{Evaluated, Evaluator};
use crate::Diagnostic;
use crate::syntax::{Ast, Factor, Kind};
use crate::value::{Traits, Value};

const GUARD: &str = "guard it with a constant condition on its left, or with `where`";

/// A sum that is being gathered.
#[derive(Default)]
pub(super) struct Total {
    terms: Vec<(i64, Expr)>,
    /// How many terms to make room for. The model keeps the list, spare room and all.
    expected: usize,
    constant: i128,
    traits: Traits,
}

impl Evaluator<'_> {
    #[cold]
    pub(super) fn overflow(&self, ast: &Ast) -> Diagnostic {
        self.error(&ast.span, format!("{} does not fit in 64 bits", self.quote(ast)))
    }

    pub(super) fn sum(&mut self, terms: &[(i64, Ast)], ast: &Ast) -> Evaluated {
        let mut total = Total { expected: terms.len(), ..Total::default() };
        for (sign, term) in terms {
            let (weight, value) = self.weighted(term)?;
            self.add(&mut total, sign * weight, value, term)?;
        }
        self.total(total, ast)
    }

    /// A value with a constant factor apart, so that `w * x` in a sum needs no node of its own.
    #[inline]
    pub(super) fn weighted(&mut self, ast: &Ast) -> Evaluated<(i64, Value)> {
        let Kind::Product(left, rest) = &ast.kind else { return Ok((1, self.value(ast)?)) };
        let [(Factor::Times, right)] = &rest[..] else { return Ok((1, self.value(ast)?)) };
        match (self.number(left)?, self.number(right)?) {
            // Any other weight can be negated.
            (Value::Int(weight, _), value) | (value, Value::Int(weight, _))
                if weight != i64::MIN =>
            {
                Ok((weight, value))
            }
            (left_value, right_value) => {
                Ok((1, self.multiply(left_value, Factor::Times, right_value, right, ast)?))
            }
        }
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        total: &mut Total,
        weight: i64,
        value: Value,
        ast: &Ast,
    ) -> Evaluated<()> {
        if let Some(number) = value.as_int() {
            let sum = total.constant.checked_add(i128::from(weight) * i128::from(number));
            total.constant = sum.ok_or_else(|| self.overflow(ast))?;
        } else {
            let (term, traits) = self.term(value, ast)?;
            self.grow(1, &ast.span)?;
            total.traits = total.traits.and(traits);
            if total.terms.capacity() == 0 {
                total.terms.reserve_exact(total.expected);
            }
            total.terms.push((weight, term));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn total(&mut self, total: Total, ast: &Ast) -> Evaluated {
        let Total { mut terms, constant, traits, .. } = total;
        let constant = i64::try_from(constant).map_err(|_| self.overflow(ast))?;
        if terms.is_empty() {
            return Ok(Value::int(constant));
        }
        if let ([(1, _)], 0) = (&terms[..], constant) {
            return Ok(Value::Term(terms.remove(0).1, traits));
        }
        if constant != 0 {
            terms.push((1, constant.into()));
        }
        Ok(Value::Term(Expr::weighted_sum(terms), self.operation(2, traits, ast)?))
    }

    pub(super) fn product(&mut self, first: &Ast, rest: &[(Factor, Ast)], ast: &Ast) -> Evaluated {
        let mut product = self.number(first)?;
        for (factor, operand) in rest {
            let value = self.number(operand)?;
            product = self.multiply(product, *factor, value, operand, ast)?;
        }
        Ok(product)
    }

    #[inline]
    fn multiply(
        &mut self,
        a: Value,
        factor: Factor,
        b: Value,
        right: &Ast,
        ast: &Ast,
    ) -> Evaluated {
        let divides = factor != Factor::Times;
        if divides && b.as_int() == Some(0) {
            let message = format!("division by zero: {} is 0", self.quote(right));
            return Err(self.error(&right.span, message).with_help(GUARD));
        }
        if let (Some(a), Some(b)) = (a.as_int(), b.as_int()) {
            return factor.apply(a, b).map(Value::int).ok_or_else(|| self.overflow(ast));
        }
        let ((a, a_traits), (b, b_traits)) = (self.term(a, ast)?, self.term(b, ast)?);
        let mut traits = self.operation(2, a_traits.and(b_traits), ast)?;
        traits.partial |= divides && self.may_be_zero(&b);
        let result = match factor {
            Factor::Times => a * b,
            Factor::Over => a / b,
            Factor::Remainder => a % b,
        };
        Ok(Value::Term(result, traits))
    }

    /// The least and greatest values of a constant or a plain variable.
    pub(super) fn bounds(&self, term: &Expr) -> Option<(i64, i64)> {
        term.as_const().map(|value| (value, value)).or_else(|| {
            let domain = self.model.domain(term.as_var()?);
            domain.min().zip(domain.max())
        })
    }

    fn may_be_zero(&self, term: &Expr) -> bool {
        self.bounds(term).is_none_or(|(min, max)| min <= 0 && 0 <= max)
    }

    pub(super) fn power(&mut self, [base, exponent]: &[Ast; 2], ast: &Ast) -> Evaluated {
        let (a, b) = (self.number(base)?, self.number(exponent)?);
        if let (Some(base), Some(exponent)) = (a.as_int(), b.as_int()) {
            let result = match (base, exponent) {
                (0, ..0) => {
                    let message = format!("division by zero: {} is 0^{exponent}", self.quote(ast));
                    return Err(self.error(&ast.span, message).with_help(GUARD));
                }
                (_, 0) | (1, _) => Some(1),
                (-1, _) => Some(if exponent % 2 == 0 { 1 } else { -1 }),
                (0, _) | (_, ..0) => Some(0),
                _ => u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent)),
            };
            return result.map(Value::int).ok_or_else(|| self.overflow(ast));
        }
        let ((a, a_traits), (b, b_traits)) = (self.term(a, ast)?, self.term(b, ast)?);
        let mut traits = self.operation(2, a_traits.and(b_traits), ast)?;
        traits.partial |= self.may_be_zero(&a) && self.bounds(&b).is_none_or(|(min, _)| min < 0);
        Ok(Value::Term(a.pow(b), traits))
    }
}
