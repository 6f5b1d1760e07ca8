//! From a model to its stored form.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Branch, Constraint, FORMAT, Goal, Node, Part, Ranges, Stored, Term};
use crate::model::constraint::{Form, Global};
use crate::model::expr::{self, Comparison};
use crate::model::{self, Cond, Expr, IntSet, Model, Rectangle, Task};

#[derive(Default)]
struct Writer {
    stored: Stored,
    /// By address: the positions of the nodes, and of the shared lists, that have been written.
    nodes: FxHashMap<*const expr::Node, usize>,
    lists: FxHashMap<*const (), usize>,
}

pub(super) fn write(model: &Model) -> Result<Stored, String> {
    let mut writer = Writer::default();
    let mut constraints = Vec::with_capacity(model.constraints().len());
    for (id, constraint) in model.constraints() {
        let (mut parts, name) = (Vec::new(), constraint.name().map(str::to_owned));
        if writer.form(&constraint.form, &mut parts).is_none() {
            let name = name.map_or_else(|| id.index().to_string(), |name| format!("{name:?}"));
            return Err(format!(
                "constraint {name} has a custom propagator, which cannot be stored"
            ));
        }
        let span = constraint.span().map(|span| (span.range().start, span.range().end));
        constraints.push(Constraint { parts, name, span });
    }
    if let Some(at) = model.branches().iter().position(|branch| branch.custom.is_some()) {
        return Err(format!("branch {at} has a custom brancher, which cannot be stored"));
    }
    let goals = model.goals().iter().map(|goal| match goal {
        model::Goal::Minimize(term) => Goal::Minimize(writer.term(term)),
        model::Goal::Maximize(term) => Goal::Maximize(writer.term(term)),
    });
    let goals = goals.collect();
    let branches = model.branches().iter().map(|branch| Branch {
        terms: writer.terms(&branch.terms),
        picks: branch.picks.clone(),
        value: branch.value,
    });
    let branches = branches.collect();
    let outputs = model.outputs().map(|outputs| writer.terms(outputs));
    let domains = model.vars().map(|var| ranges(model.domain(var))).collect();
    Ok(Stored { format: FORMAT, domains, constraints, goals, branches, outputs, ..writer.stored })
}

fn ranges(set: &IntSet) -> Ranges {
    set.ranges().map(|range| range.into_inner()).collect()
}

/// The position of a shared list, which is added unless it is there.
fn share<T, S>(
    known: &mut FxHashMap<*const (), usize>,
    lists: &mut Vec<S>,
    list: &Arc<[T]>,
    make: impl FnOnce() -> S,
) -> usize {
    *known.entry(Arc::as_ptr(list).cast()).or_insert_with(|| {
        lists.push(make());
        lists.len() - 1
    })
}

/// The term, whose node has been written.
fn known(nodes: &FxHashMap<*const expr::Node, usize>, term: &Expr) -> Term {
    match &term.0 {
        expr::Term::Const(value) => Term::Int(*value),
        expr::Term::Var(var) => Term::Var(var.0),
        expr::Term::Node(node) => Term::Node(nodes[&Arc::as_ptr(node)]),
    }
}

impl Writer {
    /// Writes the term's nodes, each after its operands.
    fn term(&mut self, term: &Expr) -> Term {
        let mut pending = Vec::from_iter(term.node().map(|node| (node, false)));
        let mut operands = Vec::new();
        while let Some((node, is_ready)) = pending.pop() {
            if self.nodes.contains_key(&std::ptr::from_ref(node)) {
                continue;
            }
            if is_ready {
                let stored = self.node(node);
                self.nodes.insert(node, self.stored.nodes.len());
                self.stored.nodes.push(stored);
                continue;
            }
            match node {
                expr::Node::Element { array, axes }
                    if self.lists.contains_key(&Arc::as_ptr(array).cast()) =>
                {
                    operands.extend(axes.iter().map(|axis| &axis.index));
                }
                _ => node.push_operands(&mut operands),
            }
            pending.push((node, true));
            pending.extend(operands.drain(..).rev().filter_map(|term| Some((term.node()?, false))));
        }
        known(&self.nodes, term)
    }

    fn terms(&mut self, terms: &[Expr]) -> Vec<Term> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn node(&mut self, node: &expr::Node) -> Node {
        use expr::Node as Own;
        let of = |term: &Expr| known(&self.nodes, term);
        let each = |terms: &[Expr]| terms.iter().map(of).collect::<Vec<_>>();
        let conditions = |parts: &[Cond]| parts.iter().map(|part| of(&part.0)).collect();
        match node {
            Own::Sum { terms, constant } => {
                let terms = terms.iter().map(|(weight, term)| (*weight, of(term))).collect();
                Node::Sum { terms, constant: *constant }
            }
            Own::Times(a, b) => Node::Times(of(a), of(b)),
            Own::Div(a, b) => Node::Div(of(a), of(b)),
            Own::Mod(a, b) => Node::Mod(of(a), of(b)),
            Own::Pow(a, b) => Node::Pow(of(a), of(b)),
            Own::Abs(a) => Node::Abs(of(a)),
            Own::Min(terms) => Node::Min(each(terms)),
            Own::Max(terms) => Node::Max(each(terms)),
            Own::DistinctValues(terms) => Node::DistinctValues(each(terms)),
            Own::Element { array, axes } => Node::Lookup {
                array: share(&mut self.lists, &mut self.stored.arrays, array, || each(array)),
                axes: axes.iter().map(|axis| (of(&axis.index), axis.first, axis.len)).collect(),
            },
            Own::IfThenElse(test, a, b) => Node::IfThenElse(of(&test.0), of(a), of(b)),
            Own::Compare(Comparison::Equal, a, b) => Node::Equal(of(a), of(b)),
            Own::Compare(Comparison::Unequal, a, b) => Node::Unequal(of(a), of(b)),
            Own::Compare(Comparison::AtMost, a, b) => Node::AtMost(of(a), of(b)),
            Own::Compare(Comparison::Less, a, b) => Node::Less(of(a), of(b)),
            Own::Member(a, set) => Node::Member(of(a), ranges(set)),
            Own::Defined(a) => Node::Defined(of(a)),
            Own::Not(inner) => Node::Not(of(&inner.0)),
            Own::And(parts) => Node::And(conditions(parts)),
            Own::Or(parts) => Node::Or(conditions(parts)),
            Own::Odd(parts) => Node::Xor(conditions(parts)),
        }
    }

    /// Gives `None` at a custom propagator.
    fn form(&mut self, form: &Form, parts: &mut Vec<Part>) -> Option<()> {
        let last = match form {
            Form::Holds(condition) => Part::Holds(self.term(&condition.0)),
            Form::All(inner) => {
                inner.iter().try_for_each(|part| self.form(part, parts))?;
                Part::All(inner.len())
            }
            Form::If(condition, inner) => {
                self.form(inner, parts)?;
                Part::If(self.term(&condition.0))
            }
            Form::Strength(strength, inner) => {
                self.form(inner, parts)?;
                Part::Strength(*strength)
            }
            Form::Global(global) => self.global(global)?,
        };
        parts.push(last);
        Some(())
    }

    fn tasks(&mut self, tasks: &[Task]) -> Vec<[Term; 4]> {
        let parts = tasks.iter().map(|t| [&t.start, &t.duration, &t.demand, &t.present.0]);
        parts.map(|parts| parts.map(|part| self.term(part))).collect()
    }

    fn global(&mut self, global: &Global) -> Option<Part> {
        Some(match *global {
            Global::AllDifferent { ref terms, ref except } => {
                Part::AllDifferent { terms: self.terms(terms), except: ranges(except) }
            }
            Global::Table { ref terms, ref table, allowed } => {
                let rows = || table.0.iter().map(|row| row.to_vec()).collect();
                let table = share(&mut self.lists, &mut self.stored.tables, &table.0, rows);
                Part::Table { terms: self.terms(terms), table, allowed }
            }
            Global::Regular { ref terms, ref automaton } => {
                let (start, accept, steps) =
                    (automaton.start, ranges(&automaton.accept), &automaton.transitions);
                let automaton =
                    share(&mut self.lists, &mut self.stored.automata, steps, || steps.to_vec());
                Part::Regular { terms: self.terms(terms), automaton, start, accept }
            }
            Global::Circuit { ref next, first, partial } => {
                Part::Circuit { next: self.terms(next), first, partial }
            }
            Global::Inverse { ref f, f_first, ref g, g_first } => {
                Part::Inverse { f: self.terms(f), f_first, g: self.terms(g), g_first }
            }
            Global::Cardinality { ref terms, ref counts } => Part::Cardinality {
                terms: self.terms(terms),
                counts: counts.iter().map(|(value, count)| (*value, self.term(count))).collect(),
            },
            Global::Disjunctive { ref tasks } => Part::Disjunctive { tasks: self.tasks(tasks) },
            Global::Cumulative { ref tasks, ref capacity } => {
                Part::Cumulative { tasks: self.tasks(tasks), capacity: self.term(capacity) }
            }
            Global::NoOverlap2d { ref rectangles } => {
                let sides = rectangles
                    .iter()
                    .map(|Rectangle { x, y, width, height }| [x, y, width, height]);
                Part::NoOverlap2d {
                    rectangles: sides.map(|r| r.map(|side| self.term(side))).collect(),
                }
            }
            Global::BinPacking { ref items, ref loads, first } => Part::BinPacking {
                items: items.iter().map(|(bin, size)| (self.term(bin), *size)).collect(),
                loads: self.terms(loads),
                first,
            },
            Global::Increasing { ref terms } => Part::Increasing { terms: self.terms(terms) },
            Global::Lex { ref a, ref b, strict } => {
                Part::Lex { a: self.terms(a), b: self.terms(b), strict }
            }
            Global::ValuePrecedence { ref chain, ref terms } => {
                Part::ValuePrecedence { chain: chain.clone(), terms: self.terms(terms) }
            }
            Global::Custom { .. } => return None,
        })
    }
}
