//! What each constraint means: whether a full assignment satisfies it.
//!
//! Every solution passes through here before anyone sees it. This shares no code with the engines.

use std::collections::BTreeMap;

use super::constraint::{Form, Global};
use super::eval::{Evaluator, NoValue, Value, exact, false_if_undefined};
use super::{ConstraintId, Expr, IntSet, Model, Rectangle, Task};
use crate::Error;

impl Model {
    /// The constraints that an assignment breaks, given one value for each variable in order.
    /// Declared domains are not constraints: see [`Model::domain`].
    pub fn broken_constraints(&self, values: &[i64]) -> Result<Vec<ConstraintId>, Error> {
        if values.len() != self.vars().len() {
            let reason = format!("{} values for {} variables", values.len(), self.vars().len());
            return Err(Error::InvalidModel { constraint: None, reason });
        }
        let mut evaluator = Evaluator::new(values);
        let mut broken = Vec::new();
        for (id, constraint) in self.constraints() {
            match evaluator.satisfies(&constraint.form) {
                Ok(true) => {}
                Ok(false) => broken.push(id),
                Err(_) => return Err(Error::Overflow { constraint: Some(id) }),
            }
        }
        Ok(broken)
    }

    /// Fails unless the values, which an engine gave as a solution, are one.
    pub(crate) fn verify(&self, values: &[i64]) -> Result<(), Error> {
        let fault = |what: String| Err(Error::Internal(format!("a solution breaks {what}")));
        if let Some(id) = self.broken_constraints(values)?.first() {
            return fault(format!("constraint {}", id.index()));
        }
        match self.vars().find(|&var| !self.domain(var).contains(values[var.index()])) {
            Some(var) => fault(format!("the domain of variable {}", var.index())),
            None => Ok(()),
        }
    }
}

/// The half-open interval that a task or a side of a rectangle covers.
type Extent = (i128, i128);

/// The position of `value` in a list of `len` things numbered from `first`.
fn position(value: i128, first: i64, len: usize) -> Option<usize> {
    usize::try_from(value.saturating_sub(first.into())).ok().filter(|&at| at < len)
}

impl<'a> Evaluator<'a> {
    pub fn satisfies(&mut self, form: &'a Form) -> Value<bool> {
        match form {
            Form::Holds(condition) => self.truth(condition),
            Form::All(parts) => parts.iter().try_fold(true, |ok, p| Ok(ok && self.satisfies(p)?)),
            Form::If(condition, inner) => Ok(!self.truth(condition)? || self.satisfies(inner)?),
            Form::Strength(_, inner) => self.satisfies(inner),
            Form::Global(global) => false_if_undefined(self.global(global)),
        }
    }

    fn global(&mut self, global: &'a Global) -> Value<bool> {
        Ok(match global {
            Global::AllDifferent { terms, except } => all_different(self.values(terms)?, except),
            Global::Table { terms, table, allowed } => {
                let values = self.values(terms)?;
                let matches =
                    |row: &[i64]| row.iter().map(|&v| i128::from(v)).eq(values.iter().copied());
                table.0.iter().any(|row| matches(row)) == *allowed
            }
            Global::Regular { terms, automaton } => {
                let step = |state, value: i128| automaton.step(state, value.try_into().ok()?);
                let end = self.values(terms)?.into_iter().try_fold(automaton.start, step);
                end.is_some_and(|state| automaton.accept.contains(state))
            }
            Global::Circuit { next, first, partial } => {
                is_tour(&self.positions(next, *first, next.len())?, *partial)
            }
            Global::Inverse { f, f_first, g, g_first } => {
                let forth = self.positions(f, *g_first, g.len())?;
                let back = self.positions(g, *f_first, f.len())?;
                f.len() == g.len() && forth.iter().enumerate().all(|(i, &j)| back[j] == i)
            }
            Global::Cardinality { terms, counts } => {
                let mut values = self.values(terms)?;
                values.sort_unstable();
                let below = |limit: i128| values.partition_point(|&x| x < limit) as i128;
                let occurrences = |v: i64| below(i128::from(v) + 1) - below(v.into());
                counts.iter().try_fold(true, |ok, (value, count)| {
                    Ok(ok && self.value(count)? == occurrences(*value))
                })?
            }
            Global::Disjunctive { tasks } => self.peak_demand(tasks, true)? <= 1,
            Global::Cumulative { tasks, capacity } => {
                self.peak_demand(tasks, false)? <= self.value(capacity)?
            }
            Global::NoOverlap2d { rectangles } => self.apart(rectangles)?,
            Global::BinPacking { items, loads, first } => {
                let mut totals = vec![0; loads.len()];
                for (bin, size) in items {
                    let bin = position(self.value(bin)?, *first, loads.len());
                    totals[bin.ok_or(NoValue::Undefined)?] += i128::from(*size);
                }
                totals == self.values(loads)?
            }
            Global::Increasing { terms } => self.values(terms)?.is_sorted(),
            Global::Lex { a, b, strict } => {
                let (a, b) = (self.values(a)?, self.values(b)?);
                if *strict { a < b } else { a <= b }
            }
            Global::Custom { terms, propagator } => {
                let values = self
                    .values(terms)?
                    .into_iter()
                    .map(|value| value.try_into().or(Err(NoValue::Overflow)));
                propagator.holds(&values.collect::<Value<Vec<i64>>>()?)
            }
            Global::ValuePrecedence { chain, terms } => {
                let mut firsts = BTreeMap::new();
                for (at, value) in self.values(terms)?.into_iter().enumerate() {
                    firsts.entry(value).or_insert(at);
                }
                let first = |v: i64| firsts.get(&i128::from(v));
                chain.windows(2).all(|pair| {
                    first(pair[1])
                        .is_none_or(|late| first(pair[0]).is_some_and(|early| early < late))
                })
            }
        })
    }

    /// Like an index, a value that numbers nothing is undefined.
    fn positions(&mut self, terms: &'a [Expr], first: i64, len: usize) -> Value<Vec<usize>> {
        let values = self.values(terms)?.into_iter();
        values.map(|value| position(value, first, len).ok_or(NoValue::Undefined)).collect()
    }

    /// A negative size makes its constraint false, just as an undefined one does.
    fn size(&mut self, term: &'a Expr) -> Value {
        self.value(term).and_then(|size| if size < 0 { Err(NoValue::Undefined) } else { Ok(size) })
    }

    fn extent(&mut self, start: &'a Expr, size: &'a Expr) -> Value<Extent> {
        let start = self.value(start)?;
        Ok((start, exact(start.checked_add(self.size(size)?))?))
    }

    fn peak_demand(&mut self, tasks: &'a [Task], unit_demands: bool) -> Value {
        let mut changes = Vec::new();
        for task in tasks {
            let (start, end) = self.extent(&task.start, &task.duration)?;
            let demand = if unit_demands { 1 } else { self.size(&task.demand)? };
            if self.truth(&task.present)? && start < end {
                changes.extend([(start, demand), (end, -demand)]);
            }
        }
        changes.sort_unstable(); // At equal times, ends come before starts.
        let (mut load, mut peak) = (0_i128, 0);
        for (_, change) in changes {
            load = exact(load.checked_add(change))?;
            peak = peak.max(load);
        }
        Ok(peak)
    }

    /// Sweeps from left to right. The rectangles under the sweep line must lie one above another.
    fn apart(&mut self, rectangles: &'a [Rectangle]) -> Value<bool> {
        let mut edges = Vec::new();
        for Rectangle { x, y, width, height } in rectangles {
            let (x, y) = (self.extent(x, width)?, self.extent(y, height)?);
            if x.0 < x.1 && y.0 < y.1 {
                edges.extend([(x.0, true, y), (x.1, false, y)]);
            }
        }
        edges.sort_unstable(); // At equal places, right edges come before left ones.
        let mut tops = BTreeMap::new();
        for (_, is_left_edge, (bottom, top)) in edges {
            if !is_left_edge {
                tops.remove(&bottom);
            } else if tops.range(..top).next_back().is_some_and(|(_, &other)| other > bottom) {
                return Ok(false);
            } else {
                tops.insert(bottom, top);
            }
        }
        Ok(true)
    }
}

fn all_different(mut values: Vec<i128>, except: &IntSet) -> bool {
    values.sort_unstable();
    let may_repeat = |value: i128| i64::try_from(value).is_ok_and(|value| except.contains(value));
    values.windows(2).all(|pair| pair[0] != pair[1] || may_repeat(pair[0]))
}

fn is_tour(next: &[usize], partial: bool) -> bool {
    let on_tour = |&node: &usize| !partial || next[node] != node;
    let length = (0..next.len()).filter(on_tour).count();
    (0..next.len()).find(on_tour).is_none_or(|start| {
        let walk = std::iter::successors(Some(next[start]), |&node| Some(next[node]));
        walk.take(length).position(|node| node == start) == Some(length - 1)
    })
}
