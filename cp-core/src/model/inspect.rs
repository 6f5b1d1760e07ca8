//! Recognising the simplest constraints, for programs that ask what a model says.

use super::constraint::{Form, Global};
use super::expr::{Comparison, Node};
use super::{Cond, Constraint, Expr, Var};

impl Constraint {
    /// The constraints that this one is the conjunction of, without names or strengths. Parts
    /// that are constantly true are left out.
    pub fn conjuncts(&self) -> Vec<Self> {
        let (mut parts, mut open) = (Vec::new(), vec![self.form.clone()]);
        while let Some(form) = open.pop() {
            match form {
                Form::All(forms) => open.extend(forms.into_iter().rev()),
                Form::Strength(_, form) => open.push(*form),
                Form::Holds(condition) if condition.as_const() == Some(true) => {}
                Form::Holds(condition) => match condition.0.node() {
                    Some(Node::And(all)) => open.extend(all.iter().rev().cloned().map(Form::Holds)),
                    _ => parts.push(condition.into()),
                },
                form => parts.push(Self::of(form)),
            }
        }
        parts
    }

    /// The variables, if all it says is that they differ: an allDifferent, or `x != y`.
    pub fn as_all_different(&self) -> Option<Vec<Var>> {
        match &self.form {
            Form::Global(global) => match &**global {
                Global::AllDifferent { terms, except } if except.is_empty() => {
                    terms.iter().map(Expr::as_var).collect()
                }
                _ => None,
            },
            Form::Holds(condition) => {
                sides(condition, Comparison::Unequal)?.into_iter().map(Expr::as_var).collect()
            }
            _ => None,
        }
    }

    /// The variable and the value, if all it says is `x == value`.
    pub fn as_assignment(&self) -> Option<(Var, i64)> {
        let Form::Holds(condition) = &self.form else { return None };
        let [a, b] = sides(condition, Comparison::Equal)?;
        a.as_var().zip(b.as_const()).or(b.as_var().zip(a.as_const()))
    }
}

fn sides(condition: &Cond, wanted: Comparison) -> Option<[&Expr; 2]> {
    match condition.0.node()? {
        Node::Compare(comparison, a, b) if *comparison == wanted => Some([a, b]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::{Cond, Constraint, Model, Strength};

    #[test]
    fn only_the_plain_forms_are_recognised() {
        let mut model = Model::new();
        let (x, y) = (model.int(1..=3), model.int(1..=3));
        let whole = Constraint::all([
            Constraint::all_different([x, y]).strength(Strength::Domain),
            Cond::all([x.equals(2), y.differs_from(x), y.at_most(2)]).into(),
            Constraint::all_different_except([x, y], 1..=1),
            Constraint::all_different([x, y]).only_if(x.equals(1)),
        ]);
        let parts = whole.conjuncts();
        let groups: Vec<_> = parts.iter().map(Constraint::as_all_different).collect();
        assert_eq!(groups, [Some(vec![x, y]), None, Some(vec![y, x]), None, None, None]);
        let values: Vec<_> = parts.iter().map(Constraint::as_assignment).collect();
        assert_eq!(values, [None, Some((x, 2)), None, None, None, None]);
    }
}
