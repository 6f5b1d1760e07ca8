//! The certificate of an unbounded objective: a ray, that is a step for each unbounded variable
//! which leads from any solution to a better one.

use std::ops::Range;

use cp_core::{Expr, IntSet, MAX_VALUE, MIN_VALUE, Model, Var};
use rustc_hash::FxHashMap;

use super::value::Value;

/// Enough for the ratios between variables that models have, and far from overflow.
const LONGEST_STEP: i64 = 1 << 24;

#[derive(Default)]
pub struct Rays {
    model: Model,
    /// For each variable of the file that lacks a bound: its step.
    steps: FxHashMap<Var, Var>,
}

impl Rays {
    pub fn declare(&mut self, var: Var, domain: &IntSet) {
        let down = domain.min().is_some_and(|min| min <= MIN_VALUE);
        let up = domain.max().is_some_and(|max| max >= MAX_VALUE);
        if (down || up) && domain.ranges().len() == 1 && domain.size() > 1 << 62 {
            let steps = -LONGEST_STEP * i64::from(down)..=LONGEST_STEP * i64::from(up);
            self.steps.insert(var, self.model.int(steps));
        }
    }

    fn step(&self, value: &Value) -> Option<Var> {
        self.steps.get(&value.var()?).copied()
    }

    /// Keeps a variable where it is.
    pub fn fix(&mut self, value: &Value) {
        if let Some(step) = self.step(value) {
            self.model.post(step.equals(0));
        }
    }

    /// Allows only steps that keep this call true. A linear inequality may gain slack, any other
    /// linear form must keep its value, and the variables of all else stay where they are.
    pub fn constrain(&mut self, name: &str, arguments: &[(Value, Range<usize>)]) {
        if self.steps.is_empty() {
            return;
        }
        let plain = name.strip_suffix("_reif").or(name.strip_suffix("_imp")).unwrap_or(name);
        let (weights, skipped) = match plain {
            "int_lin_eq" | "int_lin_le" | "int_lin_ne" => {
                let weights = arguments[0].0.elements().iter().filter_map(Value::int);
                (weights.chain([-1]).collect(), 1)
            }
            "int_eq" | "int_ne" | "int_le" | "int_lt" => (vec![1, -1], 0),
            "int_ge" | "int_gt" => (vec![-1, 1], 0),
            "int_plus" => (vec![1, 1, -1], 0),
            _ => (Vec::new(), 0),
        };
        let mut values = arguments[skipped..].iter().flat_map(|(value, _)| value.elements());
        let terms = weights.into_iter().zip(values.by_ref());
        let terms: Vec<_> = terms.filter_map(|(w, value)| Some((w, self.step(value)?))).collect();
        values.for_each(|other| self.fix(other));
        if !terms.is_empty() {
            let change = Expr::weighted_sum(terms);
            let may_fall = matches!(name, "int_lin_le" | "int_le" | "int_lt" | "int_ge" | "int_gt");
            self.model.post(if may_fall { change.at_most(0) } else { change.equals(0) });
        }
    }

    /// The model of the rays that improve the objective, unless that has bounds.
    pub fn improving(mut self, objective: &Value, maximize: bool) -> Option<Model> {
        let step = self.step(objective)?;
        self.model.post(if maximize { step.at_least(1) } else { step.at_most(-1) });
        Some(self.model)
    }
}
