//! A linear program with integer data, whose columns are variables and atoms of a kernel.

use crate::kernel::{Atom, Domains, VarId, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Column {
    Var(VarId),
    /// 1 if it holds. It is an equality, or a lower bound on a variable that is not negated.
    Atom(Atom),
}

impl Column {
    #[inline]
    pub fn bounds(self, domains: &Domains) -> (i64, i64) {
        match self {
            Self::Var(var) => (domains.lower(var.plus()), domains.upper(var.plus())),
            Self::Atom(atom) => (domains.is_true(atom).into(), (!domains.is_false(atom)).into()),
        }
    }

    /// The atom that says `column ≥ value`.
    pub fn at_least(self, value: i64) -> Atom {
        match (self, value) {
            (Self::Var(var), _) => View::from(var).at_least(value),
            (Self::Atom(_), ..=0) => Atom::TRUE,
            (Self::Atom(atom), 1) => atom,
            (Self::Atom(_), _) => Atom::FALSE,
        }
    }
}

/// No coefficient of a row, and no bound of a column, is larger. So floating point holds them
/// exactly, and a combination of rows has room in 128 bits.
pub(crate) const LARGEST: i64 = 1 << 36;

/// `low ≤ Σ coefficient · column ≤ high`, with each column once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    pub terms: Vec<(u32, i64)>,
    pub low: Option<i64>,
    pub high: Option<i64>,
}

/// A sum of columns in the making.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sum {
    pub terms: Vec<(u32, i128)>,
    pub constant: i128,
}

impl Sum {
    pub fn constant(constant: impl Into<i128>) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }

    pub fn column(column: u32) -> Self {
        Self { terms: vec![(column, 1)], constant: 0 }
    }

    /// Saturates, far beyond anything that a row accepts.
    pub fn plus(mut self, weight: impl Into<i128>, other: &Self) -> Self {
        let weight: i128 = weight.into();
        let scale = |value: i128| value.saturating_mul(weight);
        self.terms.extend(other.terms.iter().map(|&(column, value)| (column, scale(value))));
        self.constant = self.constant.saturating_add(scale(other.constant));
        self
    }

    /// The row `self ≤ 0`, or `self = 0`. Gives `None` if it is empty or its numbers are too large.
    pub fn into_row(mut self, is_equation: bool) -> Option<Row> {
        let is_small = |value: i128| value.unsigned_abs() <= LARGEST as u128;
        if !self.terms.iter().all(|term| is_small(term.1)) {
            return None;
        }
        self.terms.sort_unstable();
        self.terms.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        self.terms.retain(|term| term.1 != 0);
        let fits = self.terms.iter().all(|term| is_small(term.1)) && is_small(self.constant >> 16);
        (fits && !self.terms.is_empty()).then(|| Row {
            terms: self.terms.iter().map(|&(column, value)| (column, value as i64)).collect(),
            low: is_equation.then_some(-self.constant as i64),
            high: Some(-self.constant as i64),
        })
    }
}

/// The arcs of a circuit, each with the sum that is 1 if it is taken.
pub(crate) struct Tour {
    pub nodes: usize,
    pub arcs: Vec<(usize, usize, Sum)>,
}

#[derive(Default)]
pub(crate) struct Program {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub tours: Vec<Tour>,
}
