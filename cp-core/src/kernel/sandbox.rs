//! A passing subproblem, as large-neighbourhood search poses thousands of.
//!
//! The decisions that define it lie under a *floor*, and analysis treats them as it does the root.
//! A clause learned above the floor names one *key* literal in place of them all, so it is short,
//! and it dies when the key is made false.

use super::{Atom, Kernel, Lit, View};

pub(super) struct Sandbox {
    pub key: Lit,
    floor: usize,
    lasting_edges: usize,
}

impl Kernel {
    /// At the root. Gives the key, which must be the first decision, and may guard new edges.
    pub fn open_sandbox(&mut self) -> Atom {
        let key = View::from(self.add_var(&(0..=1).into())).at_least(1);
        let lasting_edges = self.edges.all.len();
        self.sandbox = Some(Sandbox { key: self.cx.literal(key), floor: 0, lasting_edges });
        key
    }

    /// At the root: adds `key → a ≤ b`, until the sandbox closes.
    pub fn add_order(&mut self, a: View, b: View, key: Atom) {
        if let Some(gap) = a.offset.checked_sub(b.offset).filter(|_| a.var() != b.var()) {
            self.add_edge(a.signed, gap, b.signed, key, None);
        }
    }

    /// Lays the floor over the decisions made so far.
    pub fn lay_floor(&mut self) {
        let level = self.level();
        if let Some(sandbox) = &mut self.sandbox {
            sandbox.floor = level;
        }
    }

    /// The level below which no conflict jumps back.
    #[inline]
    pub fn floor(&self) -> usize {
        self.sandbox.as_ref().map_or(0, |sandbox| sandbox.floor)
    }

    /// Returns to the root, and drops everything that rested on the key.
    pub fn close_sandbox(&mut self) {
        self.backtrack(0);
        if let Some(Sandbox { key, lasting_edges, .. }) = self.sandbox.take() {
            self.edges.truncate(lasting_edges);
            self.clauses.watches.get_mut(key.index()).map(std::mem::take);
            _ = self.impose(self.cx.literals.atom(!key)); // Nothing can have implied the key.
        }
    }
}
