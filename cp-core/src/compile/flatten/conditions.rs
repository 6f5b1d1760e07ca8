//! Conditions: each becomes a formula, or is posted outright if it must hold.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::terms::Value;
use super::{Flattener, is_shared, sole_node};
use crate::compile::Step;
use crate::compile::formula::Formula;
use crate::compile::sum::Sum;
use crate::flat::{Atom, View};
use crate::model::expr::{Comparison, Node, Term};
use crate::{Cond, Expr, IntSet};

/// Whether it is an integer term that would need a helper.
fn is_operation(expr: &Expr) -> bool {
    !expr.is_condition() && sole_node(expr).is_some_and(|node| !matches!(node, Node::Sum { .. }))
}

impl Flattener<'_> {
    /// Posts a condition that holds in every solution.
    pub(super) fn require(&mut self, condition: &Expr) -> Step {
        let mut pending: SmallVec<[_; 4]> = smallvec![condition];
        while let Some(condition) = pending.pop() {
            match &condition.0 {
                Term::Node(node)
                    if is_shared(node) && !self.seen.insert((Arc::as_ptr(node).cast(), 0)) => {}
                _ => match condition.node() {
                    Some(Node::And(parts)) => {
                        pending.extend(parts.iter().rev().map(|part| &part.0))
                    }
                    _ => self.require_one(condition)?,
                },
            }
        }
        Ok(())
    }

    fn require_one(&mut self, condition: &Expr) -> Step {
        let Term::Node(node) = &condition.0 else {
            let formula = self.formula(condition)?;
            self.out.enforce(Atom::TRUE, formula);
            return Ok(());
        };
        self.nested(|this| {
            let formula = match &**node {
                Node::Compare(Comparison::Equal, a, b) if this.are_conditions(a, b) => {
                    return this.require_same_truth(a, b);
                }
                Node::Compare(Comparison::Equal, a, b) if is_operation(a) || is_operation(b) => {
                    let (term, operation) = if is_operation(b) { (a, b) } else { (b, a) };
                    return this.required(|this| this.require_result(term, operation));
                }
                node => this.required(|this| this.condition(node))?,
            };
            this.out.enforce(Atom::TRUE, formula);
            Ok(())
        })
    }

    fn require_same_truth(&mut self, a: &Expr, b: &Expr) -> Step {
        let (a, b) = (self.formula(a)?, self.formula(b)?);
        let (a, b) = if matches!(b, Formula::Atom(_)) { (b, a) } else { (a, b) };
        let atom = self.out.atom(a);
        self.out.make_exact(atom);
        self.out.tie(atom, b);
        Ok(())
    }

    fn require_result(&mut self, term: &Expr, operation: &Expr) -> Step {
        let term = self.sum(term)?;
        let value = self.value(operation.node().expect("an operation is a node"))?;
        match (term.as_view(&self.out.domains), value) {
            (Some(view), Value::Operation(operation)) => self.out.equate(view, operation),
            (_, value) => {
                let value = self.named(value)?;
                self.out.enforce_zero(Atom::TRUE, term.minus(&value)?)
            }
        }
    }

    pub(super) fn formula(&mut self, condition: &Expr) -> Step<Formula> {
        match &condition.0 {
            Term::Const(value) => Ok((*value != 0).into()),
            Term::Var(var) => {
                let atom = View::from(self.var(*var)?).differs_from(0);
                Ok(Formula::Atom(self.out.domains.simplify(atom)))
            }
            Term::Node(node) if is_shared(node) || self.is_deep() => {
                self.shared_condition(node).map(Formula::Atom)
            }
            Term::Node(node) => self.closed_condition(node),
        }
    }

    /// An atom that holds exactly when the condition does.
    pub(super) fn exact_atom(&mut self, condition: &Expr) -> Step<Atom> {
        let formula = self.formula(condition)?;
        let atom = self.out.atom(formula);
        self.out.make_exact(atom);
        Ok(atom)
    }

    pub(super) fn shared_condition(&mut self, node: &Arc<Node>) -> Step<Atom> {
        if let Some(&known) = self.conditions.get(&Arc::as_ptr(node)) {
            return Ok(known);
        }
        self.compile_operands(node)?;
        let formula = self.closed_condition(node)?;
        let atom = self.out.atom(formula);
        self.conditions.insert(Arc::as_ptr(node), atom);
        Ok(atom)
    }

    /// The condition, false wherever one of its own terms is undefined.
    fn closed_condition(&mut self, node: &Node) -> Step<Formula> {
        let (formula, defined) = self.nested(|this| this.optional(|this| this.condition(node)))?;
        Ok(if defined == true.into() { formula } else { Formula::all([defined, formula]) })
    }

    /// What the condition says wherever its terms are defined.
    fn condition(&mut self, node: &Node) -> Step<Formula> {
        match node {
            Node::Compare(comparison, a, b) => self.compare(*comparison, a, b),
            Node::Member(term, set) => self.member(term, set),
            Node::Defined(term) => self.sum(term).map(|_| true.into()),
            Node::Not(inner) => Ok(!self.formula(&inner.0)?),
            Node::And(parts) => self.formulas(parts).map(Formula::all),
            Node::Or(parts) => self.formulas(parts).map(Formula::any),
            Node::Odd(parts) => {
                let parts = self.formulas(parts)?;
                Ok(self.xor(parts))
            }
            _ => unreachable!("a `Cond` holds only conditions"),
        }
    }

    fn formulas(&mut self, parts: &[Cond]) -> Step<Vec<Formula>> {
        self.pace.spend(parts.len())?;
        parts.iter().map(|part| self.formula(&part.0)).collect()
    }

    fn xor(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut atoms = Vec::new();
        for part in parts {
            match part {
                // A chain becomes one equation, which Gauss-Jordan elimination can then read.
                Formula::Xor(inner) if self.out.settings.presolve => atoms.extend(inner),
                part => atoms.push(self.out.atom(part)),
            }
        }
        Formula::xor(atoms, &self.out.domains)
    }

    /// Whether comparing the two is a matter of logic, and not of arithmetic.
    fn are_conditions(&self, a: &Expr, b: &Expr) -> bool {
        let is_boolean = |expr: &Expr| match expr.0 {
            Term::Const(value) => matches!(value, 0 | 1),
            Term::Var(var) => {
                self.var(var).is_ok_and(|var| matches!(self.out.domains.ends(var), (0.., ..=1)))
            }
            Term::Node(_) => expr.is_condition(),
        };
        (a.is_condition() || b.is_condition()) && is_boolean(a) && is_boolean(b)
    }

    fn compare(&mut self, comparison: Comparison, a: &Expr, b: &Expr) -> Step<Formula> {
        if self.are_conditions(a, b) {
            let (a, b) = (self.formula(a)?, self.formula(b)?);
            return Ok(match comparison {
                Comparison::Equal => self.xor([!a, b]),
                Comparison::Unequal => self.xor([a, b]),
                Comparison::AtMost => Formula::any([!a, b]),
                Comparison::Less => Formula::all([!a, b]),
            });
        }
        if let Some(formula) = self.split(comparison, a, b)? {
            return Ok(formula);
        }
        let mut difference = Sum::default();
        self.gather(1, a, &mut difference)?;
        self.gather(-1, b, &mut difference)?;
        self.compare_with_zero(comparison, difference)
    }

    fn compare_with_zero(&self, comparison: Comparison, sum: Sum) -> Step<Formula> {
        let domains = &self.out.domains;
        match comparison {
            Comparison::Equal => Formula::zero(sum, domains),
            Comparison::Unequal => Ok(!Formula::zero(sum, domains)?),
            Comparison::AtMost => Formula::at_most_zero(sum, domains),
            Comparison::Less => Formula::at_most_zero(sum.plus(1)?, domains),
        }
    }

    /// `max(x, y) ≤ z` is `x ≤ z` and `y ≤ z`, with no helper. So too for `min` and `abs`.
    fn split(&mut self, comparison: Comparison, a: &Expr, b: &Expr) -> Step<Option<Formula>> {
        let is_order = matches!(comparison, Comparison::AtMost | Comparison::Less);
        let is_gap = |limit: &Expr| comparison == Comparison::Unequal && limit.as_const() > Some(0);
        let (terms, signs, limit, limit_sign): (_, &[i128], _, _) =
            match (sole_node(a), sole_node(b)) {
                (Some(Node::Max(terms)), _) if is_order => (&terms[..], &[1], b, -1),
                (_, Some(Node::Min(terms))) if is_order => (&terms[..], &[-1], a, 1),
                (Some(Node::Abs(term)), _) if is_order || is_gap(b) => {
                    (std::slice::from_ref(term), &[1, -1], b, -1)
                }
                _ => return Ok(None),
            };
        let mut limit = self.sum(limit)?;
        if limit.terms.len() > 1 && terms.len() > 2 {
            limit = self.out.view(limit)?.into();
        }
        let mut parts = vec![(!terms.is_empty()).into()];
        for term in terms {
            let term = self.sum(term)?;
            for &sign in signs {
                let mut difference = term.times(sign)?;
                difference.add(limit_sign, &limit)?;
                parts.push(self.compare_with_zero(comparison, difference)?);
            }
        }
        Ok(Some(Formula::all(parts)))
    }

    fn member(&mut self, term: &Expr, set: &IntSet) -> Step<Formula> {
        let sum = self.sum(term)?;
        if let (1, Some(low), Some(high)) = (set.ranges().len(), set.min(), set.max())
            && sum.as_view(&self.out.domains).is_none()
        {
            return Formula::between(&sum, (low.into(), high.into()), &self.out.domains);
        }
        Ok(Formula::member(self.out.view(sum)?, set, &self.out.domains))
    }
}
