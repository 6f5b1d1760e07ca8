//! A neighbourhood that frees a few segments of a tour.

use super::neighbourhoods::{Kept, Neighbourhood};
use crate::flat::{Flat, Primitive};
use crate::kernel::{Atom, View};
use crate::rng::Rng;

const MOST_SEGMENTS: usize = 3;

struct Arcs {
    next: Vec<View>,
}

/// One, if the model has just one tour.
pub(super) fn neighbourhood(flat: &Flat) -> Option<Box<dyn Neighbourhood>> {
    let always = flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE);
    let mut circuits = always.filter_map(|posted| match &posted.primitive {
        Primitive::Circuit { next, .. } => Some(next),
        _ => None,
    });
    let (Some(next), None) = (circuits.next(), circuits.next()) else { return None };
    Some(Box::new(Arcs { next: next.clone() }))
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
        let segments = if visited.is_empty() { 0 } else { 1 + rng.below(MOST_SEGMENTS) };
        for _ in 0..segments {
            let first = visited[rng.below(visited.len())];
            let walk = std::iter::successors(Some(first), |&node| Some(next[node]));
            walk.take(wanted.div_ceil(segments)).for_each(|node| is_free[node] = true);
        }
        let kept = (0..count).filter(|&node| !is_free[node]);
        let atoms = kept.map(|node| self.next[node].equals(next[node] as i64)).collect();
        Kept { atoms, orders: Vec::new() }
    }
}
