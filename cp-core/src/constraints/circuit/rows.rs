//! A circuit as an assignment problem. Its other rows are too many to list, so the relaxation gets
//! the arcs, and adds those rows as cuts.

use super::resources::find_resources;
use crate::constraints::rows::{Arc, Builder, Tour};
use crate::flat::Flat;
use crate::kernel::View;

impl Builder<'_> {
    pub fn circuit(&mut self, next: &[View], partial: bool, flat: &Flat) {
        if !self.are_small(next) {
            return;
        }
        self.distinct(next, |_| true);
        let (nodes, mut arcs) = (next.len(), Vec::new());
        for (from, &successor) in next.iter().enumerate() {
            for to in self.domains.values(successor).filter(|to| (0..nodes as i64).contains(to)) {
                arcs.push(Arc { from, to: to as usize, taken: self.atom(successor.equals(to)) });
            }
        }
        // Each search for resources reads the whole model, so only the first few tours get one.
        let has_routes = !partial && !self.is_thorough && self.program.tours.len() < 4;
        let resources = has_routes.then(|| find_resources(flat, self.domains, next, &arcs));
        self.program.tours.push(Tour { nodes, arcs, resources: resources.unwrap_or_default() });
    }
}
