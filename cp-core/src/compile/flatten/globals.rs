//! Global constraints: their arguments become views, and keep the promises of `flat`.

use std::sync::Arc;

use super::Flattener;
use crate::compile::formula::Formula;
use crate::compile::sum::exact;
use crate::compile::{Halt, Step};
use crate::flat::{Atom, FlatRectangle, FlatTask, Primitive, View};
use crate::model::constraint::Global;
use crate::{Automaton, Expr, Rectangle, Table, Task};

impl Flattener<'_> {
    pub(super) fn global(&mut self, guard: Atom, global: &Global) -> Step {
        let primitive = match global {
            Global::AllDifferent { terms, except } => {
                Primitive::AllDifferent { terms: self.views(terms)?, except: except.clone() }
            }
            Global::Table { terms, table, allowed } => {
                self.check_table(table, terms.len())?;
                Primitive::Table {
                    terms: self.views(terms)?,
                    table: table.clone(),
                    allowed: *allowed,
                }
            }
            Global::Regular { terms, automaton } => {
                self.check_automaton(automaton)?;
                Primitive::Regular { terms: self.views(terms)?, automaton: automaton.clone() }
            }
            Global::Circuit { next, first, partial } => {
                let next = self.numbers(next, *first, next.len())?;
                Primitive::Circuit { next, partial: *partial }
            }
            Global::Inverse { f, g, .. } if f.len() != g.len() => Primitive::Clause(Vec::new()),
            Global::Inverse { f, f_first, g, g_first } => Primitive::Inverse {
                f: self.numbers(f, *g_first, g.len())?,
                g: self.numbers(g, *f_first, f.len())?,
            },
            Global::Cardinality { terms, counts } => {
                let terms = self.views(terms)?;
                let counts = counts.iter().map(|(value, count)| Ok((*value, self.view(count)?)));
                Primitive::Cardinality { terms, counts: counts.collect::<Step<_>>()? }
            }
            Global::Disjunctive { tasks } => {
                Primitive::Disjunctive { tasks: self.tasks(guard, tasks, false)? }
            }
            Global::Cumulative { tasks, capacity } => {
                let capacity = self.size(guard, capacity)?;
                Primitive::Cumulative { tasks: self.tasks(guard, tasks, true)?, capacity }
            }
            Global::NoOverlap2d { rectangles } => {
                Primitive::NoOverlap2d { rectangles: self.rectangles(guard, rectangles)? }
            }
            Global::BinPacking { items, loads, first } => {
                let item = |(bin, size): &_| Ok((self.number(bin, *first, loads.len())?, *size));
                let items = items.iter().map(item).collect::<Step<_>>()?;
                Primitive::BinPacking { items, loads: self.views(loads)? }
            }
            Global::Increasing { terms } => return self.increasing(guard, terms),
            Global::Lex { a, b, strict } => {
                Primitive::Lex { a: self.views(a)?, b: self.views(b)?, strict: *strict }
            }
            Global::Custom { terms, propagator } => {
                Primitive::Custom { terms: self.views(terms)?, propagator: propagator.clone() }
            }
            Global::ValuePrecedence { chain, terms } => {
                Primitive::ValuePrecedence { chain: chain.clone(), terms: self.views(terms)? }
            }
        };
        match primitive {
            Primitive::Clause(_) => self.out.enforce(guard, false.into()),
            primitive => self.out.post(guard, primitive),
        }
        Ok(())
    }

    fn check_table(&mut self, table: &Table, width: usize) -> Step {
        if !self.seen.insert((Arc::as_ptr(&table.0).cast(), width)) {
            return Ok(());
        }
        table.0.iter().position(|row| row.len() != width).map_or(Ok(()), |at| {
            let (row, len) = (at + 1, table.0[at].len());
            Err(Halt::Invalid(format!("row {row} of a table has {len} values for {width} terms")))
        })
    }

    fn check_automaton(&mut self, automaton: &Automaton) -> Step {
        if !self.seen.insert((Arc::as_ptr(&automaton.transitions).cast(), 0)) {
            return Ok(());
        }
        let mut pairs = automaton.transitions.windows(2);
        pairs.find(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1)).map_or(Ok(()), |pair| {
            let (state, value, _) = pair[0];
            Err(Halt::Invalid(format!("an automaton has two steps from state {state} on {value}")))
        })
    }

    fn increasing(&mut self, guard: Atom, terms: &[Expr]) -> Step {
        let sums = terms.iter().map(|term| self.sum(term)).collect::<Step<Vec<_>>>()?;
        sums.windows(2).try_for_each(|pair| self.out.enforce_order(guard, &pair[0], &pair[1]))
    }

    fn numbers(&mut self, terms: &[Expr], first: i64, len: usize) -> Step<Vec<View>> {
        terms.iter().map(|term| self.number(term, first, len)).collect()
    }

    /// A term that names one of `len` things numbered from `first`, counted from 0 instead.
    fn number(&mut self, term: &Expr, first: i64, len: usize) -> Step<View> {
        let sum = self.sum(term)?.plus(-i128::from(first))?;
        if let Some(view) = sum.as_view(&self.out.domains) {
            return Ok(view);
        }
        let position = self.position(sum, len)?;
        self.defined_if(position.is_some().into());
        Ok(position.map_or(View::constant(0), |(view, _)| view))
    }

    /// A term that makes its constraint false by being negative.
    fn size(&mut self, guard: Atom, term: &Expr) -> Step<View> {
        let view = self.view(term)?;
        self.out.enforce(guard, Formula::Atom(view.at_least(0)));
        Ok(view)
    }

    fn tasks(&mut self, guard: Atom, tasks: &[Task], with_demands: bool) -> Step<Vec<FlatTask>> {
        let mut flat = Vec::with_capacity(tasks.len());
        for Task { start, duration, demand, present } in tasks {
            flat.push(FlatTask {
                start: self.view(start)?,
                duration: self.size(guard, duration)?,
                demand: if with_demands { self.size(guard, demand)? } else { View::constant(1) },
                present: self.exact_atom(&present.0)?,
            });
        }
        self.check_extents(flat.iter().map(|task| (task.start, task.duration)))?;
        self.check_extents(flat.iter().map(|task| (View::constant(0), task.demand)))?;
        Ok(flat)
    }

    fn rectangles(&mut self, guard: Atom, rectangles: &[Rectangle]) -> Step<Vec<FlatRectangle>> {
        let mut flat = Vec::with_capacity(rectangles.len());
        for Rectangle { x, y, width, height } in rectangles {
            let (x, y) = (self.view(x)?, self.view(y)?);
            let (width, height) = (self.size(guard, width)?, self.size(guard, height)?);
            flat.push(FlatRectangle { x, y, width, height });
        }
        self.check_extents(flat.iter().map(|r| (r.x, r.width)))?;
        self.check_extents(flat.iter().map(|r| (r.y, r.height)))?;
        Ok(flat)
    }

    /// Any start, with all the sizes laid end to end after it, must stay within ±2⁶¹.
    fn check_extents(&self, extents: impl Iterator<Item = (View, View)>) -> Step {
        let reach = |view| {
            let (low, high) = self.out.domains.bounds(view);
            high.max(-low)
        };
        let (start, sizes) = extents.fold((0, 0), |(most, total), (start, size)| {
            (reach(start).max(most), total + reach(size))
        });
        exact((start + sizes <= 1 << 61).then_some(()))
    }
}
