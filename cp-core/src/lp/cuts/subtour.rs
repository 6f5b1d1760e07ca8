//! Subtour elimination (Dantzig, Fulkerson and Johnson): a tour leaves each set of nodes, unless it
//! skips all of the set or all of the rest.

use super::Separation;
use crate::constraints::rows::{Sum, Tour};

/// Cuts for large sets are long, and a few of them do as well as many.
const MOST_CUTS: usize = 60;

impl Separation<'_> {
    /// The arcs in use, each with its value.
    pub(super) fn support(&mut self, tour: &Tour) -> Vec<(f64, usize, usize)> {
        self.work += 3 * tour.arcs.len() as u64;
        let arcs = tour.arcs.iter().map(|arc| (arc.taken.value(self.values), arc.from, arc.to));
        arcs.filter(|arc| arc.0 > 1e-6).collect()
    }

    /// The sets tried are those that form as the heaviest arcs are contracted one by one.
    pub(super) fn subtour_cuts(&mut self, tour: &Tour) {
        let (nodes, mut used, most) =
            (tour.nodes, self.support(tour), self.found.len() + MOST_CUTS);
        used.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut skipped = vec![0.0; nodes];
        used.iter().filter(|arc| arc.1 == arc.2).for_each(|arc| skipped[arc.1] = arc.0);
        let mut groups: Vec<_> = (0..nodes).collect();
        for &(_, from, to) in &used {
            let (group, joined) = (groups[from], groups[to]);
            if group == joined || self.found.len() >= most {
                continue;
            }
            self.work += (4 * nodes + used.len()) as u64;
            groups.iter_mut().filter(|own| **own == joined).for_each(|own| *own = group);
            let is_inside = |node: usize| groups[node] == group;
            let surest = |side| {
                let members = (0..nodes).filter(|&node| is_inside(node) == side);
                members.min_by(|&a, &b| skipped[a].total_cmp(&skipped[b]))
            };
            let (Some(inner), Some(outer)) = (surest(true), surest(false)) else { return };
            let leaving = used.iter().filter(|arc| is_inside(arc.1) && !is_inside(arc.2));
            if leaving.map(|arc| arc.0).sum::<f64>() + skipped[inner] + skipped[outer] > 0.98 {
                continue;
            }
            // Counting the arcs within the smaller side says the same in fewer terms.
            let size = (0..nodes).filter(|&node| is_inside(node)).count();
            let side = 2 * size <= nodes;
            let mut excess = Sum::constant(1 - size.min(nodes - size) as i64);
            for arc in &tour.arcs {
                let is_within = is_inside(arc.from) == side && is_inside(arc.to) == side;
                let is_excuse = arc.from == arc.to && [inner, outer].contains(&arc.from);
                if is_within != is_excuse {
                    excess = excess.plus(if is_within { 1 } else { -1 }, &arc.taken);
                }
            }
            self.work += (tour.arcs.len() + 10 * excess.terms.len()) as u64;
            self.found.extend(excess.into_row(false));
        }
    }
}
