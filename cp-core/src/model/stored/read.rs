//! From the stored form to a model, trusting none of it.

use std::sync::Arc;

use super::{Branch, Goal, Node, Part, Ranges, Stored, Term};
use crate::model::constraint::Global;
use crate::model::expr::{self, Comparison};
use crate::model::{
    self, Automaton, Cond, Constraint, Expr, IntSet, Model, Rectangle, Table, Task, Var,
};

type Read<T> = Result<T, String>;
type Array = Arc<[Expr]>;

struct Reader {
    model: Model,
    nodes: Vec<Expr>,
    /// Each is read at its first use, when the nodes that it refers to exist.
    arrays: Vec<(Vec<Term>, Option<Array>)>,
    tables: Vec<Table>,
    automata: Vec<Automaton>,
}

/// Reads each item, and says in an error which one it was.
fn each<S, T>(what: &str, items: Vec<S>, mut read: impl FnMut(S) -> Read<T>) -> Read<Vec<T>> {
    let placed = |(at, item)| read(item).map_err(|fault| format!("{what} {at}: {fault}"));
    items.into_iter().enumerate().map(placed).collect()
}

fn entry<'a, T>(what: &str, list: &'a [T], at: usize) -> Read<&'a T> {
    list.get(at).ok_or_else(|| format!("{what} {at} is used, but only {} come before", list.len()))
}

fn set(ranges: Ranges) -> Read<IntSet> {
    match ranges.iter().find(|range| range.0 > range.1) {
        Some((low, high)) => Err(format!("the range from {low} to {high} runs backwards")),
        None => Ok(IntSet::from_ranges(ranges.into_iter().map(|(low, high)| low..=high))),
    }
}

fn table(rows: Vec<Vec<i64>>) -> Read<Table> {
    match rows.iter().position(|row| row.len() != rows[0].len()) {
        Some(at) => Err(format!("row {at} is not as long as the first")),
        None => Ok(Table::new(rows)),
    }
}

fn automaton(transitions: Vec<(i64, i64, i64)>) -> Read<Automaton> {
    let automaton = Automaton::new(0, transitions, IntSet::default());
    match automaton.transitions.windows(2).find(|t| (t[0].0, t[0].1) == (t[1].0, t[1].1)) {
        Some(&[(state, value, _), _]) => Err(format!("two steps leave state {state} on {value}")),
        _ => Ok(automaton),
    }
}

pub(super) fn read(stored: Stored) -> Read<Model> {
    let mut reader = Reader {
        model: Model::new(),
        nodes: Vec::with_capacity(stored.nodes.len()),
        arrays: stored.arrays.into_iter().map(|terms| (terms, None)).collect(),
        tables: each("table", stored.tables, table)?,
        automata: each("automaton", stored.automata, automaton)?,
    };
    reader.model.edit().domains = each("domain", stored.domains, set)?;
    each("node", stored.nodes, |node| reader.node(node).map(|node| reader.nodes.push(node)))?;
    let constraints = each("constraint", stored.constraints, |stored| reader.constraint(stored))?;
    let goals = each("goal", stored.goals, |goal| match goal {
        Goal::Minimize(term) => reader.term(term).map(model::Goal::Minimize),
        Goal::Maximize(term) => reader.term(term).map(model::Goal::Maximize),
    })?;
    let branches = each("branch", stored.branches, |Branch { terms, picks, value }| {
        Ok(model::Branch::on(reader.terms(&terms)?).pick(picks).value(value))
    })?;
    let outputs =
        stored.outputs.map(|terms| each("output", terms, |term| reader.term(term))).transpose()?;
    let contents = reader.model.edit();
    (contents.constraints, contents.goals) = (constraints, goals);
    (contents.branches, contents.outputs) = (branches, outputs);
    Ok(reader.model)
}

impl Reader {
    fn term(&self, term: Term) -> Read<Expr> {
        match term {
            Term::Int(value) => Ok(value.into()),
            Term::Var(at) => {
                entry("variable", &self.model.0.domains, at as usize).map(|_| Var(at).into())
            }
            Term::Node(at) => entry("node", &self.nodes, at).cloned(),
        }
    }

    fn terms(&self, terms: &[Term]) -> Read<Vec<Expr>> {
        terms.iter().map(|&term| self.term(term)).collect()
    }

    fn condition(&self, term: Term) -> Read<Cond> {
        let term = self.term(term)?;
        let is_boolean = match term.0 {
            expr::Term::Const(value) => matches!(value, 0 | 1),
            expr::Term::Var(var) => self.model.domain(var).difference(&(0..=1).into()).is_empty(),
            expr::Term::Node(_) => term.is_condition(),
        };
        is_boolean
            .then_some(Cond(term))
            .ok_or_else(|| "an integer stands where a condition must".into())
    }

    fn conditions(&self, terms: &[Term]) -> Read<Vec<Cond>> {
        terms.iter().map(|&term| self.condition(term)).collect()
    }

    fn lookup(&mut self, at: usize, axes: &[(Term, i64, usize)]) -> Read<Expr> {
        let array = match entry("array", &self.arrays, at)? {
            (_, Some(array)) => array.clone(),
            (terms, None) => self.terms(terms)?.into(),
        };
        self.arrays[at].1 = Some(array.clone());
        let span = axes.iter().fold(1_usize, |span, axis| span.saturating_mul(axis.2));
        if span != array.len() {
            return Err(format!("a lookup's indices span {span} entries, not {}", array.len()));
        }
        let axes = axes.iter().map(|&(index, first, len)| Ok((self.term(index)?, first, len)));
        Ok(Expr::lookup(array, axes.collect::<Read<Vec<_>>>()?))
    }

    fn node(&mut self, node: Node) -> Read<Expr> {
        use expr::Node as Own;
        let of = |term| self.term(term);
        Ok(Expr::from(match node {
            Node::Sum { terms, constant } => {
                let terms = terms.into_iter().map(|(weight, term)| Ok((weight, of(term)?)));
                Own::Sum { terms: terms.collect::<Read<_>>()?, constant }
            }
            Node::Times(a, b) => Own::Times(of(a)?, of(b)?),
            Node::Div(a, b) => Own::Div(of(a)?, of(b)?),
            Node::Mod(a, b) => Own::Mod(of(a)?, of(b)?),
            Node::Pow(a, b) => Own::Pow(of(a)?, of(b)?),
            Node::Abs(a) => Own::Abs(of(a)?),
            Node::Min(terms) => Own::Min(self.terms(&terms)?),
            Node::Max(terms) => Own::Max(self.terms(&terms)?),
            Node::DistinctValues(terms) => Own::DistinctValues(self.terms(&terms)?),
            Node::Lookup { array, axes } => return self.lookup(array, &axes),
            Node::IfThenElse(test, a, b) => Own::IfThenElse(self.condition(test)?, of(a)?, of(b)?),
            Node::Equal(a, b) => Own::Compare(Comparison::Equal, of(a)?, of(b)?),
            Node::Unequal(a, b) => Own::Compare(Comparison::Unequal, of(a)?, of(b)?),
            Node::AtMost(a, b) => Own::Compare(Comparison::AtMost, of(a)?, of(b)?),
            Node::Less(a, b) => Own::Compare(Comparison::Less, of(a)?, of(b)?),
            Node::Member(a, ranges) => Own::Member(of(a)?, set(ranges)?),
            Node::Defined(a) => Own::Defined(of(a)?),
            Node::Not(inner) => Own::Not(self.condition(inner)?),
            Node::And(parts) => Own::And(self.conditions(&parts)?),
            Node::Or(parts) => Own::Or(self.conditions(&parts)?),
            Node::Xor(parts) => Own::Odd(self.conditions(&parts)?),
        }))
    }

    fn constraint(&self, stored: super::Constraint) -> Read<Constraint> {
        const MISFIT: &str = "its parts do not make up one constraint";
        let mut stack = Vec::new();
        for part in stored.parts {
            let whole = match part {
                Part::Holds(condition) => self.condition(condition)?.into(),
                Part::All(count) => {
                    Constraint::all(stack.split_off(stack.len().checked_sub(count).ok_or(MISFIT)?))
                }
                Part::If(test) => {
                    Constraint::only_if(stack.pop().ok_or(MISFIT)?, self.condition(test)?)
                }
                Part::Strength(strength) => {
                    Constraint::strength(stack.pop().ok_or(MISFIT)?, strength)
                }
                global => Constraint::global(self.global(global)?),
            };
            stack.push(whole);
        }
        let mut constraint = stack.pop().filter(|_| stack.is_empty()).ok_or(MISFIT)?;
        if let Some(name) = stored.name {
            constraint = constraint.named(name);
        }
        if let Some((start, end)) = stored.span {
            constraint = constraint.at(start..end);
        }
        Ok(constraint)
    }

    fn tasks(&self, tasks: Vec<[Term; 4]>) -> Read<Vec<Task>> {
        each("task", tasks, |[start, duration, demand, present]| {
            let task = Task::new(self.term(start)?, self.term(duration)?);
            Ok(task.demand(self.term(demand)?).present_if(self.condition(present)?))
        })
    }

    fn global(&self, part: Part) -> Read<Global> {
        let (of, list) = (|term| self.term(term), |terms: Vec<Term>| self.terms(&terms));
        Ok(match part {
            Part::AllDifferent { terms, except } => {
                Global::AllDifferent { terms: list(terms)?, except: set(except)? }
            }
            Part::Table { terms, table, allowed } => {
                let table = entry("table", &self.tables, table)?.clone();
                if let Some(row) = table.0.first().filter(|row| row.len() != terms.len()) {
                    return Err(format!(
                        "a table has {} columns for {} terms",
                        row.len(),
                        terms.len()
                    ));
                }
                Global::Table { terms: list(terms)?, table, allowed }
            }
            Part::Regular { terms, automaton, start, accept } => {
                let transitions =
                    entry("automaton", &self.automata, automaton)?.transitions.clone();
                let automaton = Automaton { start, accept: set(accept)?, transitions };
                Global::Regular { terms: list(terms)?, automaton }
            }
            Part::Circuit { next, first, partial } => {
                Global::Circuit { next: list(next)?, first, partial }
            }
            Part::Inverse { f, f_first, g, g_first } => {
                Global::Inverse { f: list(f)?, f_first, g: list(g)?, g_first }
            }
            Part::Cardinality { terms, counts } => Global::Cardinality {
                terms: list(terms)?,
                counts: each("count", counts, |(value, count)| Ok((value, of(count)?)))?,
            },
            Part::Disjunctive { tasks } => Global::Disjunctive { tasks: self.tasks(tasks)? },
            Part::Cumulative { tasks, capacity } => {
                Global::Cumulative { tasks: self.tasks(tasks)?, capacity: of(capacity)? }
            }
            Part::NoOverlap2d { rectangles } => Global::NoOverlap2d {
                rectangles: each("rectangle", rectangles, |[x, y, width, height]| {
                    Ok(Rectangle::new(of(x)?, of(y)?, of(width)?, of(height)?))
                })?,
            },
            Part::BinPacking { items, loads, first } => Global::BinPacking {
                items: each("item", items, |(bin, size)| Ok((of(bin)?, size)))?,
                loads: list(loads)?,
                first,
            },
            Part::Increasing { terms } => Global::Increasing { terms: list(terms)? },
            Part::Lex { a, b, strict } => Global::Lex { a: list(a)?, b: list(b)?, strict },
            Part::ValuePrecedence { chain, terms } => {
                Global::ValuePrecedence { chain, terms: list(terms)? }
            }
            Part::Holds(_) | Part::All(_) | Part::If(_) | Part::Strength(_) => {
                unreachable!("these are no global constraints")
            }
        })
    }
}
