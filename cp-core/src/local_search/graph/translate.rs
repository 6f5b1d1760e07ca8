//! From a [`Model`] to a graph, with a decision for each variable.
//!
//! Every term gets a value whether or not it is defined, and the nearest condition around it takes
//! in the conditions under which it is.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::global::Shared;
use super::{Binary, Global, Graph, Id};
use crate::local_search::budget::Limit;
use crate::model::constraint::{self, Form};
use crate::model::expr::{Axis, Comparison, Node, Term};
use crate::{Cond, Expr, IntSet, Model, Task};

/// The graph, the conditions that must hold, and the value of `objective`.
pub(in crate::local_search) fn translate(
    model: &Model,
    objective: &Expr,
    limit: &mut Limit,
) -> Option<(Graph, Vec<Id>, Id)> {
    let mut graph = Graph::new();
    for var in model.vars() {
        graph.decision(Some(model.domain(var).clone()).filter(|domain| !domain.is_empty())?);
    }
    let (defined, nodes, arrays) = Default::default();
    let mut this = Translator { graph, defined, nodes, arrays, limit };
    let mut constraints = Vec::with_capacity(model.constraints().len());
    for (_, constraint) in model.constraints() {
        this.form(&constraint.form, Id::FALSE, &mut constraints)?;
    }
    let objective = this.term(objective)?;
    constraints.append(&mut this.defined);
    Some((this.graph, constraints, objective))
}

struct Translator<'a, 'b> {
    graph: Graph,
    /// The terms since the nearest condition began are defined if all of these hold.
    defined: Vec<Id>,
    /// The value of each shared term, and whether it is defined.
    nodes: FxHashMap<*const Node, (Id, Id)>,
    /// The values in each array, and whether each is defined.
    arrays: FxHashMap<*const [Expr], (Id, Id)>,
    limit: &'a mut Limit<'b>,
}

impl Translator<'_, '_> {
    /// Adds conditions that together say `unless ∨ form`.
    fn form(&mut self, form: &Form, unless: Id, out: &mut Vec<Id>) -> Option<()> {
        let mut parts = Vec::new();
        match form {
            Form::Holds(condition) => parts.push(self.term(&condition.0)?),
            Form::All(all) => return all.iter().try_for_each(|part| self.form(part, unless, out)),
            Form::If(condition, inner) => {
                let condition = self.term(&condition.0)?;
                let fails = self.graph.not(condition);
                let unless = self.graph.or(vec![unless, fails]);
                return self.form(inner, unless, out);
            }
            Form::Strength(_, inner) => return self.form(inner, unless, out),
            Form::Global(global) => {
                self.global(global, &mut parts)?;
                parts.append(&mut self.defined);
            }
        }
        out.extend(parts.into_iter().map(|part| self.graph.or(vec![unless, part])));
        Some(())
    }

    /// Those that are sums, or chains of comparisons, are written out.
    fn global(&mut self, global: &constraint::Global, out: &mut Vec<Id>) -> Option<()> {
        use constraint::Global as G;
        let (global, terms) = match global {
            G::AllDifferent { terms, except } => {
                (Global::AllDifferent(except.clone()), self.terms(terms)?)
            }
            G::Table { terms, table, allowed } => {
                let kind = if *allowed { Global::Allowed } else { Global::Forbidden };
                (kind(Shared(Arc::new(table.clone()))), self.terms(terms)?)
            }
            G::Regular { terms, automaton } => {
                (Global::Regular(Shared(Arc::new(automaton.clone()))), self.terms(terms)?)
            }
            G::Circuit { next, first, partial } => {
                (Global::Circuit { partial: *partial }, self.positions(next, *first, next.len())?)
            }
            G::Disjunctive { tasks } => (Global::Cumulative, self.tasks(Id::TRUE, tasks, false)?),
            G::Cumulative { tasks, capacity } => {
                let capacity = self.size(capacity)?;
                (Global::Cumulative, self.tasks(capacity, tasks, true)?)
            }
            G::NoOverlap2d { rectangles } => {
                let mut terms = Vec::new();
                for rectangle in rectangles {
                    terms.extend([self.term(&rectangle.x)?, self.term(&rectangle.y)?]);
                    terms.extend([self.size(&rectangle.width)?, self.size(&rectangle.height)?]);
                }
                (Global::NoOverlap2d, terms)
            }
            G::Lex { a, b, strict } => {
                (Global::Lex { split: a.len(), strict: *strict }, self.terms(a.iter().chain(b))?)
            }
            G::Custom { terms, propagator } => {
                (Global::Custom(Shared(Arc::new(propagator.clone()))), self.terms(terms)?)
            }
            G::ValuePrecedence { chain, terms } => {
                (Global::ValuePrecedence(chain[..].into()), self.terms(terms)?)
            }
            G::Inverse { f, f_first, g, g_first } => {
                let f = self.positions(f, *g_first, g.len())?;
                let g = self.positions(g, *f_first, f.len())?;
                self.inverse(&f, &g, out);
                self.inverse(&g, &f, out);
                return Some(());
            }
            G::Cardinality { terms, counts } => {
                let items: Vec<_> = self.terms(terms)?.into_iter().map(|term| (1, term)).collect();
                return counts.iter().try_for_each(|(value, n)| self.count(&items, *value, n, out));
            }
            G::BinPacking { items, loads, first } => {
                let bins = self.positions(items.iter().map(|item| &item.0), *first, loads.len())?;
                let items: Vec<_> = items.iter().map(|item| item.1).zip(bins).collect();
                return (0..).zip(loads).try_for_each(|(bin, n)| self.count(&items, bin, n, out));
            }
            G::Increasing { terms } => {
                let terms = self.terms(terms)?;
                out.extend(terms.windows(2).map(|pair| self.graph.at_most(pair[0], pair[1], 0)));
                return Some(());
            }
        };
        let violation = self.graph.global(global, terms);
        out.push(self.graph.equals(violation, 0));
        Some(())
    }

    fn inverse(&mut self, f: &[Id], g: &[Id], out: &mut Vec<Id>) {
        if !g.is_empty() {
            let g = self.graph.array(g.to_vec());
            for (at, &index) in (0..).zip(f) {
                let back = self.graph.element(g, index);
                out.push(self.graph.equals(back, at));
            }
        }
    }

    /// The weights of the items that take the value add up to `total`.
    fn count(
        &mut self,
        items: &[(i64, Id)],
        value: i64,
        total: &Expr,
        out: &mut Vec<Id>,
    ) -> Option<()> {
        let tests: Vec<_> = items.iter().map(|&(w, x)| (w, self.graph.equals(x, value))).collect();
        let (sum, total) = (self.graph.sum(tests, 0), self.term(total)?);
        out.push(self.graph.same(sum, total));
        self.limit.allows(self.graph.size)
    }

    fn tasks(&mut self, capacity: Id, tasks: &[Task], has_demands: bool) -> Option<Vec<Id>> {
        let mut terms = vec![capacity];
        for task in tasks {
            let demand = if has_demands { self.size(&task.demand)? } else { Id::TRUE };
            let present = self.term(&task.present.0)?;
            terms.extend([self.term(&task.start)?, self.size(&task.duration)?]);
            terms.push(self.graph.choice(present, demand, Id::FALSE));
        }
        Some(terms)
    }

    fn size(&mut self, term: &Expr) -> Option<Id> {
        let size = self.term(term)?;
        self.defined_within(size, (0..=i64::MAX).into());
        Some(size)
    }

    fn defined_within(&mut self, term: Id, values: IntSet) {
        let condition = self.graph.member(term, &values);
        self.defined.extend((condition != Id::TRUE).then_some(condition));
    }

    /// Terms that name one of `len` things numbered from `first`, counted from 0 instead.
    fn positions<'e>(
        &mut self,
        terms: impl IntoIterator<Item = &'e Expr>,
        first: i64,
        len: usize,
    ) -> Option<Vec<Id>> {
        let mut positions = self.terms(terms)?;
        for position in &mut positions {
            *position = self.graph.sum([(1, *position)], first.wrapping_neg());
            self.defined_within(*position, (0..=len as i64 - 1).into());
        }
        Some(positions)
    }

    fn terms<'e>(&mut self, terms: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Id>> {
        let mut ids = Vec::new();
        for term in terms {
            ids.push(self.term(term)?);
        }
        Some(ids)
    }

    fn term(&mut self, term: &Expr) -> Option<Id> {
        match &term.0 {
            Term::Const(value) => Some(self.graph.constant(*value)),
            Term::Var(var) => Some(self.graph.node_of(var.index())),
            Term::Node(node) if Arc::strong_count(node) == 1 && !term.is_condition() => {
                self.node(node)
            }
            Term::Node(node) => self.closed(node, term.is_condition()),
        }
    }

    /// A condition, or a term that may be met again.
    fn closed(&mut self, node: &Arc<Node>, is_condition: bool) -> Option<Id> {
        let (value, defined) = match self.nodes.get(&Arc::as_ptr(node)) {
            Some(&known) => known,
            None => {
                let mark = self.defined.len();
                let mut both = (self.node(node)?, self.take_defined(mark));
                if is_condition && both.1 != Id::TRUE {
                    both = (self.graph.and(vec![both.0, both.1]), Id::TRUE);
                }
                if Arc::strong_count(node) > 1 {
                    self.nodes.insert(Arc::as_ptr(node), both);
                }
                both
            }
        };
        self.defined.extend((defined != Id::TRUE).then_some(defined));
        Some(value)
    }

    fn take_defined(&mut self, mark: usize) -> Id {
        self.graph.and(self.defined.split_off(mark))
    }

    /// The value of a term that need not be defined, and whether it is.
    fn optional(&mut self, term: &Expr) -> Option<(Id, Id)> {
        let mark = self.defined.len();
        Some((self.term(term)?, self.take_defined(mark)))
    }

    /// Only dispatches, so that its frame is small and deep models fit the stack.
    fn node(&mut self, node: &Node) -> Option<Id> {
        self.limit.allows(self.graph.size)?;
        let operands = match node {
            Node::Element { array, axes } => return self.lookup(array, axes),
            Node::IfThenElse(test, then, otherwise) => return self.choice(test, then, otherwise),
            Node::Sum { terms, .. } => self.terms(terms.iter().map(|term| &term.1)),
            Node::Times(a, b)
            | Node::Div(a, b)
            | Node::Mod(a, b)
            | Node::Pow(a, b)
            | Node::Compare(_, a, b) => self.terms([a, b]),
            Node::Abs(a) | Node::Member(a, _) | Node::Defined(a) | Node::Not(Cond(a)) => {
                self.terms([a])
            }
            Node::Min(terms) | Node::Max(terms) | Node::DistinctValues(terms) => self.terms(terms),
            Node::And(parts) | Node::Or(parts) | Node::Odd(parts) => {
                self.terms(parts.iter().map(|part| &part.0))
            }
        };
        Some(self.operation(node, operands?))
    }

    #[inline(never)]
    fn operation(&mut self, node: &Node, operands: Vec<Id>) -> Id {
        let graph = &mut self.graph;
        let [a, b] = [0, 1].map(|at| operands.get(at).copied().unwrap_or(Id::FALSE));
        let (value, defined) = match node {
            Node::Sum { terms, constant } => {
                (graph.sum(terms.iter().map(|term| term.0).zip(operands), *constant), Id::TRUE)
            }
            Node::Times(..) => (graph.binary(Binary::Times, a, b), Id::TRUE),
            Node::Div(..) | Node::Mod(..) => {
                let binary = if matches!(node, Node::Div(..)) { Binary::Div } else { Binary::Mod };
                let is_zero = graph.equals(b, 0);
                (graph.binary(binary, a, b), graph.not(is_zero))
            }
            Node::Pow(..) => {
                let faults = vec![graph.equals(a, 0), graph.at_most(b, Id::FALSE, 1)];
                let is_undefined = graph.and(faults);
                (graph.binary(Binary::Pow, a, b), graph.not(is_undefined))
            }
            Node::Abs(_) => {
                let negated = graph.negated(a);
                (graph.max(vec![a, negated, Id::FALSE]), Id::TRUE)
            }
            Node::Min(_) | Node::Max(_) if operands.is_empty() => (Id::FALSE, Id::FALSE),
            Node::Min(_) => (graph.min(operands), Id::TRUE),
            Node::Max(_) => (graph.max(operands), Id::TRUE),
            Node::DistinctValues(_) => (graph.global(Global::DistinctValues, operands), Id::TRUE),
            _ => (condition(graph, node, operands, [a, b]), Id::TRUE),
        };
        self.defined.extend((defined != Id::TRUE).then_some(defined));
        value
    }

    fn choice(&mut self, test: &Cond, then: &Expr, otherwise: &Expr) -> Option<Id> {
        let (test, then, otherwise) =
            (self.term(&test.0)?, self.optional(then)?, self.optional(otherwise)?);
        let defined = self.graph.choice(test, then.1, otherwise.1);
        self.defined_within(defined, (1..=1).into());
        Some(self.graph.choice(test, then.0, otherwise.0))
    }

    fn lookup(&mut self, array: &Arc<[Expr]>, axes: &[Axis]) -> Option<Id> {
        if array.is_empty() {
            self.defined.push(Id::FALSE);
            return Some(Id::FALSE);
        }
        let (values, defined) = match self.arrays.get(&Arc::as_ptr(array)) {
            Some(&known) => known,
            None => {
                let entries = array.iter().map(|entry| self.optional(entry));
                let (values, defined) = entries.collect::<Option<(Vec<_>, Vec<_>)>>()?;
                let both = (self.graph.array(values), self.graph.array(defined));
                *self.arrays.entry(Arc::as_ptr(array)).or_insert(both)
            }
        };
        let mut index = Id::FALSE;
        for axis in axes {
            let step = self.positions([&axis.index], axis.first, axis.len)?[0];
            index = self.graph.sum([(axis.len as i64, index), (1, step)], 0);
        }
        if self.graph.bounds(defined).0 == 0 {
            let defined = self.graph.element(defined, index);
            self.defined_within(defined, (1..=1).into());
        }
        Some(self.graph.element(values, index))
    }
}

fn condition(graph: &mut Graph, node: &Node, operands: Vec<Id>, [a, b]: [Id; 2]) -> Id {
    match node {
        Node::Compare(Comparison::Equal, ..) => graph.same(a, b),
        Node::Compare(Comparison::Unequal, ..) => {
            let same = graph.same(a, b);
            graph.not(same)
        }
        Node::Compare(Comparison::AtMost, ..) => graph.at_most(a, b, 0),
        Node::Compare(Comparison::Less, ..) => graph.at_most(a, b, 1),
        Node::Member(_, set) => graph.member(a, set),
        Node::Not(_) => graph.not(a),
        Node::And(_) => graph.and(operands),
        Node::Or(_) => graph.or(operands),
        Node::Odd(_) => {
            let (count, two) =
                (graph.sum(operands.into_iter().map(|id| (1, id)), 0), graph.constant(2));
            graph.binary(Binary::Mod, count, two)
        }
        _ => Id::TRUE, // `Defined`: its operand has said when.
    }
}
