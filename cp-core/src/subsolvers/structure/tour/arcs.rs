//! A neighbourhood that frees some of a tour's arcs.

use std::sync::Arc;

use super::super::{Kept, Neighbourhood};
use super::costs::Costs;
use crate::kernel::View;
use crate::rng::Rng;

const MOST_STRETCHES: usize = 3;

pub(super) struct Arcs {
    pub next: Vec<View>,
    /// With costs, the arcs are freed around one node; without, along a few stretches.
    pub costs: Option<Arc<Costs>>,
}

impl Neighbourhood for Arcs {
    fn keep(&mut self, solution: &[i64], freedom: f64, rng: &mut Rng) -> Kept {
        let count = self.next.len();
        let value = |view: &View| view.value_at(solution[view.var().index()]) as usize;
        let next: Vec<_> = self.next.iter().map(value).collect();
        let (visited, skipped): (Vec<_>, Vec<_>) = (0..count).partition(|&node| next[node] != node);
        let wanted = (freedom * visited.len() as f64) as usize + 2;
        let mut is_free = vec![false; count];
        skipped.into_iter().for_each(|node| is_free[node] = rng.chance(2.0 * freedom));
        if let Some(costs) = &self.costs {
            let centre = rng.below(count);
            let distance = |node| if node == centre { i64::MIN } else { costs.arc(centre, node) };
            let mut ranked = visited;
            ranked.sort_by_key(|&node| distance(node).min(distance(next[node])));
            ranked.into_iter().take(wanted).for_each(|node| is_free[node] = true);
        } else if !visited.is_empty() {
            let stretches = 1 + rng.below(MOST_STRETCHES);
            for _ in 0..stretches {
                let first = visited[rng.below(visited.len())];
                let walk = std::iter::successors(Some(first), |&node| Some(next[node]));
                walk.take(wanted.div_ceil(stretches)).for_each(|node| is_free[node] = true);
            }
        }
        let kept = (0..count).filter(|&node| !is_free[node]);
        let atoms = kept.map(|node| self.next[node].equals(next[node] as i64)).collect();
        Kept { atoms, orders: Vec::new() }
    }
}
