//! Variables and integer expressions.

use std::sync::Arc;

use super::{Cond, IntSet};

/// An integer variable of one [`Model`](crate::Model).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub(crate) u32);

impl Var {
    /// How many variables were added before this one.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A Boolean variable: a condition, and 0 or 1 in arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoolVar(pub(crate) Var);

impl From<BoolVar> for Var {
    fn from(var: BoolVar) -> Self {
        var.0
    }
}

/// An integer expression, built with `+ - * / %` and the functions here. Clones are cheap.
///
/// Division truncates, and `%` takes the dividend's sign. A term can be undefined (a division by
/// zero, an index out of range), which makes the nearest [`Cond`] around it false.
#[derive(Clone, Debug)]
pub struct Expr(pub(crate) Term);

#[derive(Clone)]
pub(crate) enum Term {
    Const(i64),
    Var(Var),
    Node(Arc<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    AtMost,
    Less,
}

/// One index of a lookup, and the range `first..first + len` that it must lie in.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub index: Expr,
    pub first: i64,
    pub len: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    /// Terms may repeat, and may themselves be sums.
    Sum {
        terms: Vec<(i64, Expr)>,
        constant: i64,
    },
    Times(Expr, Expr),
    Div(Expr, Expr),
    Mod(Expr, Expr),
    Pow(Expr, Expr),
    Abs(Expr),
    Min(Vec<Expr>),
    Max(Vec<Expr>),
    DistinctValues(Vec<Expr>),
    /// The array is in row order. Only the chosen entry need be defined.
    Element {
        array: Arc<[Expr]>,
        axes: Vec<Axis>,
    },
    /// Only the chosen branch need be defined.
    IfThenElse(Cond, Expr, Expr),

    // The rest are conditions: always defined, and 0 or 1.
    Compare(Comparison, Expr, Expr),
    Member(Expr, IntSet),
    Defined(Expr),
    Not(Cond),
    And(Vec<Cond>),
    Or(Vec<Cond>),
    /// An odd number of the conditions hold.
    Odd(Vec<Cond>),
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<Expr> {
    items.into_iter().map(Into::into).collect()
}

impl From<Node> for Expr {
    fn from(node: Node) -> Self {
        Self(Term::Node(Arc::new(node)))
    }
}

impl Expr {
    /// The sum of the terms; 0 if there are none. Conditions count as 0 or 1.
    pub fn sum(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        Self::weighted_sum(terms.into_iter().map(|term| (1, term)))
    }

    /// The sum of `weight * term`.
    pub fn weighted_sum(terms: impl IntoIterator<Item = (i64, impl Into<Expr>)>) -> Self {
        let terms = terms.into_iter().map(|(weight, term)| (weight, term.into())).collect();
        Node::Sum { terms, constant: 0 }.into()
    }

    /// The least of the terms; undefined if there are none.
    pub fn min(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        Node::Min(list(terms)).into()
    }

    /// The greatest of the terms; undefined if there are none.
    pub fn max(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        Node::Max(list(terms)).into()
    }

    /// How many different values the terms take.
    pub fn nvalues(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        Node::DistinctValues(list(terms)).into()
    }

    /// `array[index]`, counting from 0.
    pub fn element(
        array: impl IntoIterator<Item = impl Into<Expr>>,
        index: impl Into<Expr>,
    ) -> Self {
        let array: Arc<[Expr]> = list(array).into();
        let len = array.len();
        Self::lookup(array, [(index.into(), 0, len)])
    }

    /// An entry of an array with any number of dimensions, stored in row order.
    ///
    /// Each axis is `(index, first, len)`: the term is undefined unless the index is one of the
    /// `len` values from `first`. Lookups that clone one `Arc` share the array's storage.
    pub fn lookup(array: Arc<[Expr]>, axes: impl IntoIterator<Item = (Expr, i64, usize)>) -> Self {
        let axes = axes.into_iter().map(|(index, first, len)| Axis { index, first, len }).collect();
        Node::Element { array, axes }.into()
    }

    /// `then` if the condition holds, and `otherwise` if not.
    pub fn if_then_else(
        condition: impl Into<Cond>,
        then: impl Into<Expr>,
        otherwise: impl Into<Expr>,
    ) -> Self {
        Node::IfThenElse(condition.into(), then.into(), otherwise.into()).into()
    }

    /// The constant, if this is a plain constant.
    pub fn as_const(&self) -> Option<i64> {
        if let Term::Const(value) = self.0 { Some(value) } else { None }
    }

    /// The variable, if this is a plain variable.
    pub fn as_var(&self) -> Option<Var> {
        if let Term::Var(var) = self.0 { Some(var) } else { None }
    }

    pub(crate) fn node(&self) -> Option<&Node> {
        if let Term::Node(node) = &self.0 { Some(node) } else { None }
    }

    /// Whether it is a comparison or a logical connective, as opposed to an integer term.
    pub(crate) fn is_condition(&self) -> bool {
        use Node::{And, Compare, Defined, Member, Not, Odd, Or};
        let is_logic = |node: &Node| matches!(node, Not(_) | And(_) | Or(_) | Odd(_));
        self.node()
            .is_some_and(|n| is_logic(n) || matches!(n, Compare(..) | Member(..) | Defined(_)))
    }

    /// `self + weight * term`. An unshared sum grows in place, so a long chain of `+` stays flat.
    pub(super) fn plus(mut self, weight: i64, term: Expr) -> Self {
        if let Term::Node(node) = &mut self.0
            && let Some(Node::Sum { terms, .. }) = Arc::get_mut(node)
        {
            terms.push((weight, term));
            return self;
        }
        match term.as_const().and_then(|value| value.checked_mul(weight)) {
            Some(constant) => Node::Sum { terms: vec![(1, self)], constant }.into(),
            None => Self::weighted_sum([(1, self), (weight, term)]),
        }
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self(Term::Const(value))
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Self(Term::Var(var))
    }
}

impl From<BoolVar> for Expr {
    fn from(var: BoolVar) -> Self {
        var.0.into()
    }
}

impl From<Cond> for Expr {
    fn from(condition: Cond) -> Self {
        condition.0
    }
}

impl<T: Into<Expr> + Clone> From<&T> for Expr {
    fn from(term: &T) -> Self {
        term.clone().into()
    }
}
