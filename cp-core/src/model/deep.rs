//! Models of any depth in a small stack: walking, dropping and printing them without deep recursion.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::constraint::Form;
use super::expr::{Node, Term};
use super::{Cond, Expr, Strength};

/// Code recurses this far into a model, which takes a fraction of a 1 MiB stack even unoptimised.
/// What lies deeper is visited from the bottom up. The checking build does nearly all that way.
pub(crate) const DEEPEST_RECURSION: usize = if cfg!(feature = "audit") { 4 } else { 48 };

impl Node {
    pub(crate) fn push_operands<'a>(&'a self, out: &mut Vec<&'a Expr>) {
        match self {
            Self::Sum { terms, .. } => out.extend(terms.iter().map(|(_, term)| term)),
            Self::Times(a, b)
            | Self::Div(a, b)
            | Self::Mod(a, b)
            | Self::Pow(a, b)
            | Self::Compare(_, a, b) => out.extend([a, b]),
            Self::Abs(a) | Self::Member(a, _) | Self::Defined(a) | Self::Not(Cond(a)) => {
                out.push(a)
            }
            Self::Min(terms) | Self::Max(terms) | Self::DistinctValues(terms) => out.extend(terms),
            Self::Element { array, axes } => {
                out.extend(array.iter().chain(axes.iter().map(|axis| &axis.index)));
            }
            Self::IfThenElse(test, then, otherwise) => out.extend([&test.0, then, otherwise]),
            Self::And(parts) | Self::Or(parts) | Self::Odd(parts) => {
                out.extend(parts.iter().map(|part| &part.0));
            }
        }
    }

    /// The nodes below it, each once and after its own operands. It does not enter known ones.
    pub(crate) fn descendants(&self, is_known: impl Fn(*const Node) -> bool) -> Vec<&Expr> {
        let (mut order, mut seen) = (Vec::new(), FxHashSet::<*const Node>::default());
        // Each open node, with the number of pending operands that are not its own.
        let (mut pending, mut open) = (Vec::new(), Vec::new());
        self.push_operands(&mut pending);
        loop {
            while let Some((expr, _)) = open.pop_if(|top: &mut (_, usize)| top.1 == pending.len()) {
                order.push(expr);
            }
            let Some(expr) = pending.pop() else { return order };
            if let Some(node) = expr.node().filter(|&node| !is_known(node) && seen.insert(node)) {
                open.push((expr, pending.len()));
                node.push_operands(&mut pending);
            }
        }
    }

    /// Hands over its operands that are nodes, and leaves constants in their place.
    fn detach(&mut self, out: &mut SmallVec<[Arc<Node>; 8]>) {
        let mut take = |expr: &mut Expr| {
            if let Term::Node(node) = std::mem::replace(&mut expr.0, Term::Const(0)) {
                out.push(node);
            }
        };
        match self {
            Self::Sum { terms, .. } => terms.iter_mut().for_each(|(_, term)| take(term)),
            Self::Times(a, b)
            | Self::Div(a, b)
            | Self::Mod(a, b)
            | Self::Pow(a, b)
            | Self::Compare(_, a, b) => [a, b].into_iter().for_each(take),
            Self::Abs(a) | Self::Member(a, _) | Self::Defined(a) | Self::Not(Cond(a)) => take(a),
            Self::Min(terms) | Self::Max(terms) | Self::DistinctValues(terms) => {
                terms.iter_mut().for_each(take);
            }
            Self::Element { array, axes } => {
                let entries = Arc::get_mut(array).into_iter().flatten();
                entries.chain(axes.iter_mut().map(|axis| &mut axis.index)).for_each(take);
            }
            Self::IfThenElse(Cond(a), b, c) => [a, b, c].into_iter().for_each(take),
            Self::And(parts) | Self::Or(parts) | Self::Odd(parts) => {
                parts.iter_mut().for_each(|part| take(&mut part.0));
            }
        }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let mut detached = SmallVec::new();
        self.detach(&mut detached);
        while let Some(node) = detached.pop() {
            if let Some(mut node) = Arc::into_inner(node) {
                node.detach(&mut detached);
            }
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Nodes beyond this depth are shown as `…`, and so are those beyond this number, since shared
        /// ones can make an expression exponentially longer than its graph.
        const MOST_SHOWN: (usize, usize) = (32, 10_000);
        thread_local!(static SHOWN: Cell<(usize, usize)> = const { Cell::new((0, 0)) });
        let (depth, count) = SHOWN.get();
        match self {
            Self::Const(value) => f.debug_tuple("Const").field(value).finish(),
            Self::Var(var) => f.debug_tuple("Var").field(var).finish(),
            Self::Node(_) if depth == MOST_SHOWN.0 || count == MOST_SHOWN.1 => f.write_str("…"),
            Self::Node(node) => {
                SHOWN.set((depth + 1, count + 1));
                let written = f.debug_tuple("Node").field(node).finish();
                SHOWN.set((depth, if depth == 0 { 0 } else { SHOWN.get().1 }));
                written
            }
        }
    }
}

impl Form {
    /// How deep the form that [`shallow`](Self::shallow) gives can be.
    pub(super) const SHALLOW_DEPTH: u8 = 3;

    /// The same constraint as one list of parts, each with all its conditions and its strength.
    pub(super) fn shallow(self) -> Self {
        let mut parts = Vec::new();
        let mut pending: Vec<(Self, Option<Cond>, Option<Strength>)> = vec![(self, None, None)];
        while let Some((mut form, condition, strength)) = pending.pop() {
            match form {
                Self::All(inner) => {
                    pending.extend(
                        inner.into_iter().rev().map(|part| (part, condition.clone(), strength)),
                    );
                }
                Self::If(own, inner) => {
                    let both = condition.map_or(own.clone(), |outer| Cond::all([outer, own]));
                    pending.push((*inner, Some(both), strength));
                }
                Self::Strength(own, inner) => pending.push((*inner, condition, Some(own))),
                Self::Holds(_) | Self::Global(_) => {
                    if let Some(condition) = condition {
                        form = Self::If(condition, Box::new(form));
                    }
                    if let Some(strength) = strength {
                        form = Self::Strength(strength, Box::new(form));
                    }
                    parts.push(form);
                }
            }
        }
        Self::All(parts)
    }
}
