//! What each helper variable stands for, in the model's own terms, so that a trace can name it.

use super::formula::Formula;
use super::operation::Operation;
use super::sum::Sum;
use crate::flat::{Atom, Claim, Linear, VarId, View};
use crate::{Cond, Expr, Var};

/// By `VarId`. A helper has none if its constants pass 64 bits.
pub(super) struct Meanings(pub Vec<Option<Expr>>);

impl Meanings {
    pub fn new(model_vars: usize) -> Self {
        let vars = (0..model_vars as u32).map(|index| Some(Var(index).into()));
        Self([Some(0.into())].into_iter().chain(vars).collect())
    }

    pub fn set(&mut self, var: VarId, meaning: Option<Expr>) {
        self.0.resize(self.0.len().max(var.index() + 1), None);
        self.0[var.index()] = meaning;
    }

    fn of_var(&self, var: VarId) -> Option<Expr> {
        self.0.get(var.index())?.clone()
    }

    fn of_sum(&self, sum: &Sum) -> Option<Expr> {
        let constant = i64::try_from(sum.constant).ok()?;
        let term = |&(weight, var): &(i128, _)| Some((weight.try_into().ok()?, self.of_var(var)?));
        let terms = match sum.terms[..] {
            [] => return Some(constant.into()),
            [(1, var)] => self.of_var(var)?,
            _ => Expr::weighted_sum(sum.terms.iter().map(term).collect::<Option<Vec<_>>>()?),
        };
        Some(if constant == 0 { terms } else { terms + constant })
    }

    fn of_view(&self, view: &View) -> Option<Expr> {
        self.of_sum(&Sum::from(*view))
    }

    fn of_views(&self, views: &[View]) -> Option<Vec<Expr>> {
        views.iter().map(|view| self.of_view(view)).collect()
    }

    fn of_atom(&self, atom: Atom) -> Option<Cond> {
        let x = self.of_var(atom.var())?;
        if x.is_condition() && atom.admits(0) != atom.admits(1) {
            return Some(if atom.admits(1) { Cond(x) } else { !Cond(x) });
        }
        Some(match atom.claim {
            Claim::AtLeast if atom.signed.is_negated() => x.at_most(-atom.value),
            Claim::AtLeast => x.at_least(atom.value),
            Claim::Equal => x.equals(atom.value),
            Claim::Unequal => x.differs_from(atom.value),
        })
    }

    /// The positive terms on the left; the negative ones and the constant on the right.
    fn of_linear(&self, linear: &Linear, compare: fn(Expr, Expr) -> Cond) -> Option<Cond> {
        let (left, right) = Sum::from(linear).terms.into_iter().partition(|term| term.0 > 0);
        let right = Sum { terms: right, constant: -linear.constant }.times(-1).ok()?;
        Some(compare(self.of_sum(&Sum { terms: left, constant: 0 })?, self.of_sum(&right)?))
    }

    pub fn of_formula(&self, formula: &Formula) -> Option<Cond> {
        let each = |parts: &[Formula]| -> Option<Vec<Cond>> {
            parts.iter().map(|part| self.of_formula(part)).collect()
        };
        Some(match formula {
            Formula::Atom(atom) => self.of_atom(*atom)?,
            Formula::Le(linear) => self.of_linear(linear, Expr::at_most)?,
            Formula::Eq(linear) => self.of_linear(linear, Expr::equals)?,
            Formula::Ne(linear) => self.of_linear(linear, Expr::differs_from)?,
            Formula::Member(var, set) => self.of_var(*var)?.within(set.clone()),
            Formula::And(parts) => Cond::all(each(parts)?),
            Formula::Or(parts) => Cond::any(each(parts)?),
            Formula::Xor(atoms) => {
                Cond::odd(atoms.iter().map(|&a| self.of_atom(a)).collect::<Option<Vec<_>>>()?)
            }
        })
    }

    pub fn of_operation(&self, operation: &Operation) -> Option<Expr> {
        Some(match operation {
            Operation::Sum(sum) => self.of_sum(sum)?,
            Operation::Truth(atom) => self.of_atom(*atom)?.into(),
            Operation::Times(a, b) => self.of_view(a)? * self.of_view(b)?,
            Operation::Div(a, b) => self.of_view(a)? / self.of_view(b)?,
            Operation::Mod(a, b) => self.of_view(a)? % self.of_view(b)?,
            Operation::Pow(a, b) => self.of_view(a)?.pow(self.of_view(b)?),
            Operation::Abs(a) => self.of_view(a)?.abs(),
            Operation::Min(terms) => Expr::min(self.of_views(terms)?),
            Operation::Max(terms) => Expr::max(self.of_views(terms)?),
            Operation::DistinctValues(terms) => Expr::nvalues(self.of_views(terms)?),
            Operation::Element(index, array) => {
                Expr::element(self.of_views(array)?, self.of_view(index)?)
            }
            Operation::MatrixEntry(..) => return None, // A trace is compiled without these.
            Operation::Choice(test, sums) => {
                let (then, otherwise) = (self.of_sum(&sums[0])?, self.of_sum(&sums[1])?);
                Expr::if_then_else(self.of_atom(*test)?, then, otherwise)
            }
        })
    }
}
