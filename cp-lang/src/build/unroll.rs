//! Runs the loops of a [`Rule`], and posts what it states.

use std::ops::Range;

use cp_core::{Cond, Constraint, Strength};

use super::Builder;
use super::rule::{Around, Loop, Posted, Rule};
use crate::eval::{Budget, Evaluated, Evaluator, as_cond, least_turns, settled};
use crate::outline::Node;
use crate::program::origin::Origins;
use crate::stack::with_room;
use crate::value::Value;

impl<'a> Builder<'a> {
    /// One entry of `constraints`.
    pub(super) fn constraint(&mut self, node: Node<'a>) -> Option<()> {
        let rule = self.rule(node, &Around::default())?;
        let mut origins = std::mem::take(&mut self.origins);
        let (conditions, parts, holes) = Default::default();
        let mut unroller =
            Unroller { origins: &mut origins, conditions, strength: None, parts, holes };
        let done = self.evaluate(|evaluator| unroller.unroll(&rule, evaluator));
        self.origins = origins;
        rule.warn_of_idle_loops(&mut self.evaluator);
        self.evaluator.budget.release();
        done
    }
}

struct Unroller<'o> {
    origins: &'o mut Origins,
    /// Of the `If`s around, outermost first.
    conditions: Vec<Cond>,
    strength: Option<Strength>,
    /// What the constraint at hand has gathered.
    parts: Vec<Constraint>,
    /// The values for the gaps in its name.
    holes: Vec<Value>,
}

impl Unroller<'_> {
    fn unroll(&mut self, rule: &Rule, evaluator: &mut Evaluator) -> Evaluated<()> {
        with_room(|| self.unroll_by_form(rule, evaluator))
    }

    fn unroll_by_form(&mut self, rule: &Rule, evaluator: &mut Evaluator) -> Evaluated<()> {
        match rule {
            Rule::Holds(ast) => {
                let condition = as_cond(evaluator.condition(ast)?);
                self.gather(condition.into(), &ast.span, evaluator)
            }
            Rule::Global(global) => self.gather(global.state(evaluator)?, &global.span, evaluator),
            Rule::All(parts) => {
                evaluator.budget.steps += parts.len() as u64;
                parts.iter().try_for_each(|part| self.unroll(part, evaluator))
            }
            Rule::ForAll(Loop { generators, body, size_of_turn, has_run, .. }) => {
                has_run.set(has_run.get().or(Some(false)));
                evaluator.repeat(generators, *size_of_turn, &mut |evaluator| {
                    has_run.set(Some(true));
                    self.unroll(body, evaluator)
                })
            }
            Rule::If(ast, body) => {
                let condition = evaluator.condition(ast)?;
                match settled(&condition) {
                    Some(false) => Ok(()),
                    Some(true) => self.unroll(body, evaluator),
                    None => {
                        self.conditions.push(as_cond(condition));
                        self.unroll(body, evaluator)?;
                        self.conditions.pop();
                        Ok(())
                    }
                }
            }
            Rule::Strength(strength, body) => {
                evaluator.budget.steps += 1;
                let outer = self.strength.replace(*strength);
                self.unroll(body, evaluator)?;
                self.strength = outer;
                Ok(())
            }
            Rule::Posted(posted) => self.post(posted, evaluator),
        }
    }

    fn gather(
        &mut self,
        mut part: Constraint,
        span: &Range<usize>,
        evaluator: &mut Evaluator,
    ) -> Evaluated<()> {
        let wrappers = self.conditions.len() + usize::from(self.strength.is_some());
        evaluator.grow(Budget::CONSTRAINT + wrappers as u64, span)?;
        if let Some(strength) = self.strength {
            part = part.strength(strength);
        }
        self.parts.push(self.conditions.iter().rev().fold(part, Constraint::only_if));
        Ok(())
    }

    fn post(&mut self, posted: &Posted, evaluator: &mut Evaluator) -> Evaluated<()> {
        self.unroll(&posted.body, evaluator)?;
        let constraint = match self.parts.len() {
            0 => return Ok(()),
            1 => self.parts.remove(0),
            _ => Constraint::all(self.parts.drain(..)),
        };
        self.holes.clear();
        for hole in posted.holes.iter().flatten() {
            let value = evaluator.value(hole)?;
            if !value.is_constant() {
                return Err(evaluator.not_constant(hole, "a name"));
            }
            self.holes.push(value);
        }
        let values = if posted.holes.is_some() { &self.holes } else { &evaluator.locals };
        let size = values.len() as u64;
        self.origins.push(posted.site, values);
        evaluator.model.post(constraint.at(posted.span.clone()));
        evaluator.grow(size, &posted.span)
    }
}

impl Rule {
    /// What it is sure to add to the model's size.
    pub(super) fn least_size(&self) -> u64 {
        match self {
            Self::Holds(_) | Self::Global(_) => Budget::CONSTRAINT,
            Self::All(parts) => parts.iter().map(Self::least_size).fold(0, u64::saturating_add),
            Self::ForAll(each) => least_turns(&each.generators).saturating_mul(each.size_of_turn),
            Self::If(..) => 0,
            Self::Strength(_, body) | Self::Posted(Posted { body, .. }) => body.least_size(),
        }
    }

    fn warn_of_idle_loops(&self, evaluator: &mut Evaluator) {
        match self {
            Self::Holds(_) | Self::Global(_) => {}
            Self::All(parts) => parts.iter().for_each(|part| part.warn_of_idle_loops(evaluator)),
            Self::ForAll(Loop { span, has_run, .. }) if has_run.get() == Some(false) => {
                let help =
                    "its range is empty, or its `where` is never true, so it constrains nothing";
                evaluator.warn(span, |_| "this `ForAll` never runs".into(), help);
            }
            Self::ForAll(Loop { body, .. })
            | Self::If(_, body)
            | Self::Strength(_, body)
            | Self::Posted(Posted { body, .. }) => body.warn_of_idle_loops(evaluator),
        }
    }
}
