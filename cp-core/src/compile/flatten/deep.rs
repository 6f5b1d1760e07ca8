//! Expressions that nest too deep to recurse into are compiled from the bottom up, each node as if
//! it were shared.

use std::sync::Arc;

use super::{Flattener, sole_node};
use crate::compile::{Halt, Step};
use crate::model::DEEPEST_RECURSION;
use crate::model::expr::{Node, Term};

impl Flattener<'_> {
    pub(super) fn is_deep(&self) -> bool {
        self.depth >= DEEPEST_RECURSION
    }

    /// Sees to it that compiling a deep node will find its operands already compiled.
    pub(super) fn compile_operands(&mut self, node: &Arc<Node>) -> Step {
        if !self.is_deep() {
            return Ok(());
        }
        if self.overflowing.contains(&Arc::as_ptr(node)) {
            return Err(Halt::Overflow);
        }
        let is_known = |node| {
            self.terms.contains_key(&node)
                || self.conditions.contains_key(&node)
                || self.overflowing.contains(&node)
        };
        for below in node.descendants(is_known) {
            let Term::Node(node) = &below.0 else { continue };
            // Sums within sums are gathered without recursion, and so stay one linear constraint.
            if matches!(sole_node(below), Some(Node::Sum { .. })) {
                continue;
            }
            let mark = self.defined.len();
            let compiled = self.in_context(false, |this| match below.is_condition() {
                true => this.shared_condition(node).map(drop),
                false => this.shared(node).map(drop),
            });
            self.defined.truncate(mark);
            match compiled {
                Err(Halt::Overflow) => _ = self.overflowing.insert(Arc::as_ptr(node)),
                other => other?,
            }
        }
        Ok(())
    }
}
