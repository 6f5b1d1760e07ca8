//! A passing subproblem, as large-neighbourhood search poses thousands of.
//!
//! The decisions that define it lie at or under its *root level*, and analysis treats them as it
//! does the root. A clause learned above that level names one *activation literal* in place of them
//! all (Eén and Sörensson), so it is short, and it dies when the literal is made false.

use super::{Atom, Kernel, Lit, View};

pub(super) struct Subproblem {
    pub activation: Lit,
    root_level: usize,
    lasting_edges: usize,
}

impl Kernel {
    /// At the root. Gives the activation literal: the first decision, and a guard for new edges.
    pub fn open_subproblem(&mut self) -> Atom {
        let activation = View::from(self.add_var(&(0..=1).into())).at_least(1);
        let lasting_edges = self.edges.all.len();
        self.subproblem = Some(Subproblem {
            activation: self.cx.literal(activation),
            root_level: 0,
            lasting_edges,
        });
        activation
    }

    /// At the root: adds `activation → a ≤ b`, until the subproblem closes.
    pub fn add_order(&mut self, a: View, b: View, activation: Atom) {
        if let Some(gap) = a.offset.checked_sub(b.offset).filter(|_| a.var() != b.var()) {
            self.add_edge(a.signed, gap, b.signed, activation, None);
        }
    }

    /// Makes the present level the subproblem's root level.
    pub fn set_root_level(&mut self) {
        let level = self.level();
        if let Some(subproblem) = &mut self.subproblem {
            subproblem.root_level = level;
        }
    }

    /// The level below which no conflict jumps back.
    #[inline]
    pub fn root_level(&self) -> usize {
        self.subproblem.as_ref().map_or(0, |subproblem| subproblem.root_level)
    }

    /// Returns to the root, and drops everything that rested on the activation literal.
    pub fn close_subproblem(&mut self) {
        self.backtrack(0);
        if let Some(Subproblem { activation, lasting_edges, .. }) = self.subproblem.take() {
            self.edges.truncate(lasting_edges);
            self.clauses.watches.get_mut(activation.index()).map(std::mem::take);
            _ = self.impose(self.cx.literals.atom(!activation)); // Nothing can have implied it.
        }
    }
}
