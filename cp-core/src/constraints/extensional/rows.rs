//! Tables and automata as a flow of one unit through their decision diagram. The rows describe
//! the convex hull of the constraint's solutions.

use std::collections::BTreeMap;

use super::diagram::Diagram;
use crate::constraints::rows::{Builder, Column, Sum};
use crate::kernel::View;
use crate::{Automaton, Table};

/// A larger diagram would slow the simplex method more than it would help it.
const MOST_EDGES: usize = 5_000;

impl Builder<'_> {
    pub fn table(&mut self, terms: &[View], table: &Table, allowed: bool) {
        if self.is_thorough || table.0.len() > MOST_EDGES || !self.are_small(terms) {
            return;
        }
        let domains = self.domains;
        let fits = |row: &&[i64]| terms.iter().zip(*row).all(|(&x, &v)| domains.contains(x, v));
        let mut rows: Vec<&[i64]> = table.0.iter().map(|row| &row[..]).filter(fits).collect();
        rows.sort_unstable();
        rows.dedup();
        if allowed {
            return self.flow(terms, Diagram::of_rows(&rows));
        }
        for row in rows {
            self.clause(terms.iter().zip(row).map(|(term, &value)| term.differs_from(value)));
        }
    }

    pub fn regular(&mut self, terms: &[View], automaton: &Automaton) {
        if !self.is_thorough && self.are_small(terms) {
            // Merging nodes can shrink a diagram a good deal.
            let diagram = Diagram::of_automaton(automaton, terms, self.domains, 10 * MOST_EDGES);
            self.flow(terms, diagram.ok().flatten());
        }
    }

    fn flow(&mut self, terms: &[View], diagram: Option<Diagram>) {
        let is_small = |d: &Diagram| d.layers.iter().map(Vec::len).sum::<usize>() <= MOST_EDGES;
        let Some(diagram) = diagram.filter(is_small) else { return };
        // By node: what flows in, less what flows out.
        let mut balances = vec![Sum::constant(1)];
        for ((&term, edges), &width) in terms.iter().zip(&diagram.layers).zip(&diagram.widths[1..])
        {
            let mut next = vec![Sum::default(); width];
            let mut by_value = BTreeMap::new();
            for value in self.domains.values(term) {
                by_value.insert(value, self.atom(term.equals(value)));
            }
            for (index, edge) in (0..).zip(edges) {
                let flow = self.column(Column::Edge { layer: self.layers, edge: index });
                let add = |sum: &mut Sum, sign: i32| *sum = std::mem::take(sum).plus(sign, &flow);
                add(&mut balances[edge.from as usize], -1);
                add(&mut next[edge.to as usize], 1);
                add(by_value.entry(edge.value).or_default(), -1);
            }
            self.layers += 1;
            let closed = std::mem::replace(&mut balances, next);
            closed.into_iter().chain(by_value.into_values()).for_each(|sum| self.add(sum, true));
        }
    }
}
