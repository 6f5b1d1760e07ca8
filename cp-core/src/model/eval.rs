//! The value of an expression under a full assignment.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::expr::{Axis, Comparison, Node, Term};
use super::{Cond, DEEPEST_RECURSION, Expr};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoValue {
    Undefined,
    /// Even 128 bits do not hold it.
    Overflow,
}

pub(crate) type Value<T = i128> = Result<T, NoValue>;

/// An undefined term makes the nearest condition false.
pub(super) fn false_if_undefined(truth: Value<bool>) -> Value<bool> {
    if truth == Err(NoValue::Undefined) { Ok(false) } else { truth }
}

/// `base` to a power, where `x^-n` is `1 / x^n`.
pub(crate) fn power(base: i128, exponent: i128) -> Value {
    match base {
        0 if exponent < 0 => Err(NoValue::Undefined),
        0 => Ok(i128::from(exponent == 0)),
        1 => Ok(1),
        -1 => Ok(if exponent % 2 == 0 { 1 } else { -1 }),
        _ if exponent < 0 => Ok(0),
        _ => exact(u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent))),
    }
}

pub(super) fn exact(value: Option<i128>) -> Value {
    value.ok_or(NoValue::Overflow)
}

pub(crate) struct Evaluator<'a> {
    values: &'a [i64],
    /// The values of shared nodes, without which a deep shared expression takes exponential time.
    shared: FxHashMap<*const Node, Value>,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    /// Takes one value for each of the model's variables.
    pub fn new(values: &'a [i64]) -> Self {
        Self { values, shared: FxHashMap::default(), depth: 0 }
    }

    #[inline]
    pub fn value(&mut self, expr: &'a Expr) -> Value {
        match &expr.0 {
            Term::Const(value) => Ok(i128::from(*value)),
            Term::Var(var) => Ok(i128::from(self.values[var.index()])),
            Term::Node(node) if Arc::strong_count(node) == 1 && self.depth < DEEPEST_RECURSION => {
                self.nested(node)
            }
            Term::Node(node) => self.shared_node(node),
        }
    }

    pub fn truth(&mut self, condition: &'a Cond) -> Value<bool> {
        Ok(self.value(&condition.0)? != 0)
    }

    pub fn values(&mut self, terms: &'a [Expr]) -> Value<Vec<i128>> {
        let mut values = Vec::with_capacity(terms.len());
        for term in terms {
            values.push(self.value(term)?);
        }
        Ok(values)
    }

    fn shared_node(&mut self, node: &'a Arc<Node>) -> Value {
        if let Some(&known) = self.shared.get(&Arc::as_ptr(node)) {
            return known;
        }
        if self.depth >= DEEPEST_RECURSION {
            for below in node.descendants(|node| self.shared.contains_key(&node)) {
                let below = below.node().expect("a descendant is a node");
                let value = self.node(below);
                self.shared.insert(below, value);
            }
        }
        let value = self.nested(node);
        self.shared.insert(Arc::as_ptr(node), value);
        value
    }

    fn nested(&mut self, node: &'a Node) -> Value {
        self.depth += 1;
        let value = self.node(node);
        self.depth -= 1;
        value
    }

    fn node(&mut self, node: &'a Node) -> Value {
        let condition = |truth| false_if_undefined(truth).map(i128::from);
        match node {
            Node::Sum { terms, constant } => {
                terms.iter().try_fold(i128::from(*constant), |sum, (weight, term)| {
                    let term = exact(self.value(term)?.checked_mul(i128::from(*weight)))?;
                    exact(sum.checked_add(term))
                })
            }
            Node::Times(a, b) => exact(self.value(a)?.checked_mul(self.value(b)?)),
            Node::Div(a, b) => exact(self.value(a)?.checked_div(self.divisor(b)?)),
            Node::Mod(a, b) => exact(self.value(a)?.checked_rem(self.divisor(b)?)),
            Node::Pow(a, b) => power(self.value(a)?, self.value(b)?),
            Node::Abs(a) => exact(self.value(a)?.checked_abs()),
            Node::Min(terms) => self.values(terms)?.into_iter().min().ok_or(NoValue::Undefined),
            Node::Max(terms) => self.values(terms)?.into_iter().max().ok_or(NoValue::Undefined),
            Node::DistinctValues(terms) => {
                let mut values = self.values(terms)?;
                values.sort_unstable();
                values.dedup();
                Ok(values.len() as i128)
            }
            Node::Element { array, axes } => {
                let position = self.position(axes)?;
                self.value(array.get(position).ok_or(NoValue::Undefined)?)
            }
            Node::IfThenElse(test, then, otherwise) => {
                let chosen = if self.truth(test)? { then } else { otherwise };
                self.value(chosen)
            }
            Node::Compare(comparison, a, b) => condition(self.compare(*comparison, a, b)),
            Node::Member(term, set) => condition(
                self.value(term).map(|value| i64::try_from(value).is_ok_and(|v| set.contains(v))),
            ),
            Node::Defined(term) => condition(self.value(term).map(|_| true)),
            Node::Not(inner) => condition(self.truth(inner).map(|truth| !truth)),
            Node::And(parts) => condition(self.any_is(parts, false).map(|found| !found)),
            Node::Or(parts) => condition(self.any_is(parts, true)),
            Node::Odd(parts) => {
                condition(parts.iter().try_fold(false, |odd, part| Ok(odd ^ self.truth(part)?)))
            }
        }
    }

    fn divisor(&mut self, term: &'a Expr) -> Value {
        self.value(term)
            .and_then(|value| if value == 0 { Err(NoValue::Undefined) } else { Ok(value) })
    }

    fn position(&mut self, axes: &'a [Axis]) -> Value<usize> {
        axes.iter().try_fold(0_usize, |position, axis| {
            let step = usize::try_from(self.value(&axis.index)?.saturating_sub(axis.first.into()));
            let step = step.ok().filter(|&step| step < axis.len).ok_or(NoValue::Undefined)?;
            Ok(position.saturating_mul(axis.len).saturating_add(step))
        })
    }

    fn compare(&mut self, comparison: Comparison, a: &'a Expr, b: &'a Expr) -> Value<bool> {
        let (a, b) = (self.value(a)?, self.value(b)?);
        Ok(match comparison {
            Comparison::Equal => a == b,
            Comparison::Unequal => a != b,
            Comparison::AtMost => a <= b,
            Comparison::Less => a < b,
        })
    }

    fn any_is(&mut self, parts: &'a [Cond], wanted: bool) -> Value<bool> {
        for part in parts {
            if self.truth(part)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
