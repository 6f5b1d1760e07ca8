//! The variables that a constraint or an expression mentions.

use rustc_hash::FxHashSet;

use super::constraint::{Form, Global};
use super::expr::{Node, Term};
use super::{Constraint, Expr, Rectangle, Task, Var};

impl Constraint {
    /// The variables that it mentions, each once, in the order of [`Model::vars`](super::Model::vars).
    pub fn vars(&self) -> Vec<Var> {
        let mut terms = Vec::new();
        push_terms(&self.form, &mut terms);
        vars_of(terms)
    }
}

impl Expr {
    /// The variables that it mentions, each once, in the order of [`Model::vars`](super::Model::vars).
    pub fn vars(&self) -> Vec<Var> {
        vars_of(vec![self])
    }
}

fn vars_of(mut pending: Vec<&Expr>) -> Vec<Var> {
    let (mut vars, mut seen) = (Vec::new(), FxHashSet::<*const Node>::default());
    while let Some(expr) = pending.pop() {
        match &expr.0 {
            Term::Var(var) => vars.push(*var),
            Term::Node(node) if seen.insert(&**node) => node.push_operands(&mut pending),
            _ => {}
        }
    }
    vars.sort_unstable();
    vars.dedup();
    vars
}

fn push_terms<'a>(form: &'a Form, out: &mut Vec<&'a Expr>) {
    match form {
        Form::Holds(condition) => out.push(&condition.0),
        Form::All(parts) => parts.iter().for_each(|part| push_terms(part, out)),
        Form::If(condition, inner) => {
            out.push(&condition.0);
            push_terms(inner, out);
        }
        Form::Strength(_, inner) => push_terms(inner, out),
        Form::Global(global) => push_arguments(global, out),
    }
}

fn push_arguments<'a>(global: &'a Global, out: &mut Vec<&'a Expr>) {
    let of_task = |task: &'a Task| [&task.start, &task.duration, &task.demand, &task.present.0];
    match global {
        Global::AllDifferent { terms, .. }
        | Global::Table { terms, .. }
        | Global::Regular { terms, .. }
        | Global::Circuit { next: terms, .. }
        | Global::Increasing { terms }
        | Global::Custom { terms, .. }
        | Global::ValuePrecedence { terms, .. } => out.extend(terms),
        Global::Inverse { f: a, g: b, .. } | Global::Lex { a, b, .. } => {
            out.extend(a.iter().chain(b));
        }
        Global::Cardinality { terms, counts } => {
            out.extend(terms.iter().chain(counts.iter().map(|(_, count)| count)));
        }
        Global::Disjunctive { tasks } => out.extend(tasks.iter().flat_map(of_task)),
        Global::Cumulative { tasks, capacity } => {
            out.extend(tasks.iter().flat_map(of_task).chain([capacity]));
        }
        Global::NoOverlap2d { rectangles } => out.extend(
            rectangles.iter().flat_map(|Rectangle { x, y, width, height }| [x, y, width, height]),
        ),
        Global::BinPacking { items, loads, .. } => {
            out.extend(items.iter().map(|(bin, _)| bin).chain(loads));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Constraint, Model, Task};

    #[test]
    fn finds_variables_in_guards_arguments_and_shared_terms() {
        let mut model = Model::new();
        let (x, unused, y, on) =
            (model.int(0..=9), model.int(0..=9), model.int(0..=9), model.bool());
        let doubled = (0..100).fold(y + 1, |term, _| term.clone() * term);
        let constraint = Constraint::disjunctive([Task::new(doubled, x), Task::new(x, 1)]);
        assert_eq!(constraint.only_if(on).vars(), [x, y, on.into()]);
        assert_eq!((unused + 1).vars(), [unused]);
    }
}
