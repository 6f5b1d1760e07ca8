//! A walk over everything in a constraint that names a variable.

use super::{Atom, FlatRectangle, FlatTask, Linear, Posted, Primitive, VarId, View};

pub(crate) enum Part<'a> {
    View(&'a mut View),
    Atom(&'a mut Atom),
    Linear(&'a mut Linear),
}

impl Posted {
    /// The guard comes first.
    pub fn for_each_part(&mut self, mut visit: impl FnMut(Part<'_>)) {
        visit(Part::Atom(&mut self.guard));
        self.primitive.for_each_part(visit);
    }

    /// Once for each occurrence, the constants' variable included.
    pub fn for_each_var(&mut self, mut visit: impl FnMut(VarId)) {
        self.for_each_part(|part| match part {
            Part::View(view) => visit(view.var()),
            Part::Atom(atom) => visit(atom.var()),
            Part::Linear(linear) => linear.terms.iter().for_each(|term| visit(term.1.var())),
        });
    }
}

fn each<'a>(views: impl IntoIterator<Item = &'a mut View>, visit: &mut impl FnMut(Part<'_>)) {
    views.into_iter().for_each(|view| visit(Part::View(view)));
}

fn each_task(tasks: &mut [FlatTask], visit: &mut impl FnMut(Part<'_>)) {
    for FlatTask { start, duration, demand, present } in tasks {
        each([start, duration, demand], visit);
        visit(Part::Atom(present));
    }
}

impl Primitive {
    pub fn linear(&self) -> Option<&Linear> {
        match self {
            Self::LinearLe(linear) | Self::LinearEq(linear) | Self::LinearNe(linear) => {
                Some(linear)
            }
            _ => None,
        }
    }

    pub fn linear_mut(&mut self) -> Option<&mut Linear> {
        match self {
            Self::LinearLe(linear) | Self::LinearEq(linear) | Self::LinearNe(linear) => {
                Some(linear)
            }
            _ => None,
        }
    }

    pub fn for_each_part(&mut self, mut visit: impl FnMut(Part<'_>)) {
        let visit = &mut visit;
        match self {
            Self::Clause(atoms) | Self::Xor(atoms) => {
                atoms.iter_mut().for_each(|atom| visit(Part::Atom(atom)));
            }
            Self::LinearLe(linear) | Self::LinearEq(linear) | Self::LinearNe(linear) => {
                visit(Part::Linear(linear));
            }
            Self::Times { a, b, result }
            | Self::Div { a, b, result }
            | Self::Mod { a, b, result }
            | Self::Pow { a, b, result } => each([a, b, result], visit),
            Self::Abs { a, result } => each([a, result], visit),
            Self::Max { terms, result } | Self::DistinctValues { terms, result } => {
                each(terms.iter_mut().chain([result]), visit);
            }
            Self::Element { index, array, result } => {
                each(array.iter_mut().chain([index, result]), visit);
            }
            Self::MatrixEntry { indices, result, .. } => {
                each(indices.iter_mut().chain([result]), visit);
            }
            Self::AllDifferent { terms, .. }
            | Self::Table { terms, .. }
            | Self::Regular { terms, .. }
            | Self::Circuit { next: terms, .. }
            | Self::Custom { terms, .. }
            | Self::ValuePrecedence { terms, .. } => each(terms, visit),
            Self::Inverse { f: a, g: b } | Self::Lex { a, b, .. } => {
                each(a.iter_mut().chain(b), visit);
            }
            Self::Cardinality { terms, counts } => {
                each(terms.iter_mut().chain(counts.iter_mut().map(|count| &mut count.1)), visit);
            }
            Self::Disjunctive { tasks } => each_task(tasks, visit),
            Self::Cumulative { tasks, capacity } => {
                each_task(tasks, visit);
                visit(Part::View(capacity));
            }
            Self::NoOverlap2d { rectangles } => {
                for FlatRectangle { x, y, width, height } in rectangles {
                    each([x, y, width, height], visit);
                }
            }
            Self::BinPacking { items, loads } => {
                each(items.iter_mut().map(|item| &mut item.0).chain(loads), visit);
            }
        }
    }
}
