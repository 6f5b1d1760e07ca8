//! A compiled model: variables and primitive constraints over views and atoms, with no nesting.
//!
//! `compile` makes it from a [`Model`](crate::Model), and each engine is built from it.

mod atom;
mod matrix;
mod parts;
mod recovery;

use std::sync::Arc;

pub(crate) use atom::{Atom, Claim, Signed, VarId, View};
pub(crate) use matrix::Matrix;
pub(crate) use parts::Part;
pub(crate) use recovery::{Recovery, Undo};

use crate::model::Relation;
use crate::{Automaton, ConstraintId, Expr, IntSet, Pick, Strength, Table, ValueOrder};

#[derive(Clone, Debug, Default)]
pub(crate) struct Flat {
    /// By `VarId`; the first is `{0}`. None is empty: a model that is known to have no solution
    /// gets an empty clause.
    pub domains: Vec<IntSet>,
    pub constraints: Vec<Posted>,
    /// What each of the model's variables became, in order. Unless all solutions were kept, this
    /// is only good for advice: read solutions with [`Flat::model_values`].
    pub model_vars: Vec<Image>,
    /// To minimise, most important first. A goal to maximise is negated.
    pub goals: Vec<View>,
    pub branches: Vec<FlatBranch>,
    /// What solutions are distinct on.
    pub outputs: Vec<Image>,
    /// By `VarId`, if asked for: the model's variable or the expression that each stands for.
    pub meanings: Vec<Option<Expr>>,
    /// Presolve has run, so nobody expects the constraints to propagate just as they were written.
    pub is_presolved: bool,
    /// Only some best solution is wanted, and no constraint will be added.
    pub may_drop_solutions: bool,
    /// A limit cut the compilation short, and nothing else here has any meaning.
    pub interrupted: bool,
    /// Recomputes the variables that presolve removed or loosened.
    pub recovery: Option<Arc<Recovery>>,
}

impl Flat {
    pub fn interrupted() -> Self {
        Self { domains: vec![(0..=0).into()], interrupted: true, ..Self::default() }
    }

    /// The model's solution for a flat one, which is given by `VarId`.
    pub fn model_values(&self, flat_values: &[i64]) -> Vec<i64> {
        match &self.recovery {
            Some(recovery) => recovery.model_values(flat_values),
            None => self.model_vars.iter().map(|image| image.value(flat_values)).collect(),
        }
    }

    /// The same goals and images, as constants, under one constraint that cannot hold.
    pub fn refuted(mut self) -> Self {
        self.images_mut().for_each(|image| *image = Image::View(View::constant(0)));
        self.goals.fill(View::constant(0));
        let primitive = Primitive::Clause(Vec::new());
        let constraints =
            vec![Posted { primitive, guard: Atom::TRUE, strength: None, origin: None }];
        Self { domains: vec![(0..=0).into()], constraints, meanings: Vec::new(), ..self }
    }

    pub fn bounds(&self, view: View) -> (i64, i64) {
        let domain = &self.domains[view.var().index()];
        let [a, b] = [domain.min(), domain.max()].map(|end| view.value_at(end.unwrap_or(0)));
        (a.min(b), a.max(b))
    }

    pub fn allows(&self, view: View, value: i64) -> bool {
        self.domains[view.var().index()].contains(view.equals(value).value)
    }

    pub fn is_refuted(&self) -> bool {
        let is_false = |primitive: &_| matches!(primitive, Primitive::Clause(c) if c.is_empty());
        self.constraints.iter().any(|posted| is_false(&posted.primitive))
    }

    /// Those of the model's variables, of the outputs and of the branches.
    pub fn images_mut(&mut self) -> impl Iterator<Item = &mut Image> {
        let branches = self.branches.iter_mut().flat_map(|branch| &mut branch.terms);
        self.model_vars.iter_mut().chain(&mut self.outputs).chain(branches)
    }
}

/// What a term of the model became.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Image {
    View(View),
    /// 1 if the atom holds, else 0.
    Truth(Atom),
}

impl Image {
    /// The atom that compares it with a value.
    pub fn atom(self, relation: Relation, value: i64) -> Atom {
        match self {
            Self::View(view) => match relation {
                Relation::AtLeast => view.at_least(value),
                Relation::AtMost => view.at_most(value),
                Relation::Equal => view.equals(value),
                Relation::Unequal => view.differs_from(value),
            },
            Self::Truth(truth) => match [0, 1].map(|own| relation.holds(own, value)) {
                [true, true] => Atom::TRUE,
                [false, true] => truth,
                [true, false] => !truth,
                [false, false] => Atom::FALSE,
            },
        }
    }

    pub fn var(self) -> VarId {
        match self {
            Self::View(view) => view.var(),
            Self::Truth(atom) => atom.var(),
        }
    }

    pub fn value(self, flat_values: &[i64]) -> i64 {
        match self {
            Self::View(view) => view.value_at(flat_values[view.var().index()]),
            Self::Truth(atom) => atom.admits(flat_values[atom.var().index()]).into(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FlatBranch {
    pub terms: Vec<Image>,
    pub picks: Vec<Pick>,
    pub value: ValueOrder,
}

/// `guard → primitive`.
#[derive(Clone, Debug)]
pub(crate) struct Posted {
    pub primitive: Primitive,
    /// `Atom::TRUE` if the primitive must always hold.
    pub guard: Atom,
    pub strength: Option<Strength>,
    /// `None` for the definition of a helper that serves a goal, a branch or an output.
    pub origin: Option<ConstraintId>,
}

/// `Σ weight · variable`, compared with `constant`.
///
/// Weights are positive and variables distinct. `|constant| + Σ weight · max |variable|` is below
/// 2¹²⁶, so that no slack overflows 128 bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    pub terms: Vec<(i64, Signed)>,
    pub constant: i128,
}

impl Linear {
    /// `Σ weight · view` against `constant`, in normal form. The caller answers for the sum's size.
    pub fn of_views(terms: impl IntoIterator<Item = (i64, View)>, constant: i64) -> Self {
        let mut constant = i128::from(constant);
        let mut weights = Vec::new();
        for (weight, view) in terms {
            constant -= i128::from(weight) * i128::from(view.offset);
            weights.push((view.var(), view.signed.orient(weight)));
        }
        weights.sort_unstable();
        weights.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        let terms = weights.into_iter().filter(|term| term.1 != 0);
        let terms = terms.map(|(var, w)| if w > 0 { (w, var.plus()) } else { (-w, -var.plus()) });
        Self { terms: terms.collect(), constant }
    }

    /// With both sides negated.
    pub fn mirrored(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| term.1 = -term.1);
        Self { terms: self.terms, constant: -self.constant }
    }
}

/// Durations and demands are at least 0 if the guard holds. Every start, duration and demand, and
/// their sums over a constraint, lie within ±2⁶¹.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FlatTask {
    pub start: View,
    pub duration: View,
    pub demand: View,
    pub present: Atom,
}

/// The same promises hold as for a [`FlatTask`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct FlatRectangle {
    pub x: View,
    pub y: View,
    pub width: View,
    pub height: View,
}

/// Each means what its namesake in `model/check.rs` means. Indices, nodes and bins count from 0,
/// and a value that numbers nothing is false. A variable may occur more than once.
#[derive(Clone, Debug)]
pub(crate) enum Primitive {
    Clause(Vec<Atom>),
    /// An odd number of the atoms hold.
    Xor(Vec<Atom>),
    LinearLe(Linear),
    LinearEq(Linear),
    LinearNe(Linear),
    Times {
        a: View,
        b: View,
        result: View,
    },
    /// False if `b` is 0.
    Div {
        a: View,
        b: View,
        result: View,
    },
    /// False if `b` is 0.
    Mod {
        a: View,
        b: View,
        result: View,
    },
    /// False if `a` is 0 and `b` is negative.
    Pow {
        a: View,
        b: View,
        result: View,
    },
    Abs {
        a: View,
        result: View,
    },
    /// There is at least one term. A minimum is a maximum of negated views.
    Max {
        terms: Vec<View>,
        result: View,
    },
    Element {
        index: View,
        array: Vec<View>,
        result: View,
    },
    /// A lookup by row and column. No entry is `i64::MIN` or `i64::MAX`.
    MatrixEntry {
        indices: [View; 2],
        matrix: Matrix,
        result: View,
    },
    DistinctValues {
        terms: Vec<View>,
        result: View,
    },
    AllDifferent {
        terms: Vec<View>,
        except: IntSet,
    },
    Table {
        terms: Vec<View>,
        table: Table,
        allowed: bool,
    },
    Regular {
        terms: Vec<View>,
        automaton: Automaton,
    },
    Circuit {
        next: Vec<View>,
        partial: bool,
    },
    Inverse {
        f: Vec<View>,
        g: Vec<View>,
    },
    Cardinality {
        terms: Vec<View>,
        counts: Vec<(i64, View)>,
    },
    Disjunctive {
        tasks: Vec<FlatTask>,
    },
    Cumulative {
        tasks: Vec<FlatTask>,
        capacity: View,
    },
    NoOverlap2d {
        rectangles: Vec<FlatRectangle>,
    },
    BinPacking {
        items: Vec<(View, i64)>,
        loads: Vec<View>,
    },
    Lex {
        a: Vec<View>,
        b: Vec<View>,
        strict: bool,
    },
    Custom {
        terms: Vec<View>,
        propagator: std::sync::Arc<dyn crate::custom::Propagator>,
    },
    ValuePrecedence {
        chain: Vec<i64>,
        terms: Vec<View>,
    },
}
