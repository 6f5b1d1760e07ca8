//! Rounded capacity inequalities (Laporte, Nobert and Desrochers): a set of customers is entered as
//! often as it takes to carry their demand. The sets are grown greedily (Augerat and others).

use rustc_hash::FxHashSet;

use super::Separation;
use crate::constraints::rows::{Resource, Sum, Tour};

/// A cut has a term for each pair in its set.
const LARGEST_SET: usize = 60;
const MOST_CUTS: usize = 60;
const LEAST_VIOLATION: f64 = 0.05;

/// What a customer adds to any stretch that it is part of, and where that may lie.
#[derive(Clone, Copy)]
struct Demand {
    amount: i64,
    /// The least level before the amount is added, and the most after.
    before: i64,
    after: i64,
}

fn demands(tour: &Tour, resource: &Resource) -> Vec<Demand> {
    let mut demands =
        vec![Demand { amount: i64::MAX, before: i64::MAX, after: i64::MIN }; tour.nodes];
    for (arc, transit) in tour.arcs.iter().zip(&resource.transits).filter(|a| a.0.from != a.0.to) {
        demands[arc.from].after = demands[arc.from].after.max(transit.latest);
        let head = &mut demands[arc.to];
        head.before = head.before.min(transit.earliest);
        if !resource.is_depot[arc.from] {
            head.amount = head.amount.min(transit.gap);
        }
    }
    for demand in &mut demands {
        demand.amount = if demand.amount == i64::MAX { 0 } else { demand.amount };
        demand.before = demand.before.saturating_sub(demand.amount);
    }
    demands
}

impl Demand {
    fn join(self, other: Self) -> Self {
        let (before, after) = (self.before.min(other.before), self.after.max(other.after));
        Self { amount: self.amount + other.amount, before, after }
    }

    fn stretches(self) -> usize {
        let capacity = self.after.saturating_sub(self.before).max(1) as u64;
        (self.amount as u64).div_ceil(capacity).clamp(1, LARGEST_SET as u64) as usize
    }
}

impl Separation<'_> {
    pub(super) fn capacity_cuts(&mut self, tour: &Tour, resource: &Resource) {
        let is_customer = |node: usize| !resource.is_depot[node];
        let mut neighbours = vec![Vec::new(); tour.nodes];
        for (value, from, to) in self.support(tour) {
            if is_customer(from) && is_customer(to) && from != to {
                neighbours[from].push((to, value));
                neighbours[to].push((from, value));
            }
        }
        let demands = demands(tour, resource);
        let seeds = (0..tour.nodes).filter(|&node| is_customer(node));
        let mut sets: Vec<_> =
            seeds.filter_map(|seed| self.grow(seed, &neighbours, &demands)).collect();
        sets.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = FxHashSet::default();
        sets.retain(|set| seen.insert(set.1.clone()));
        for (_, set, stretches) in sets.into_iter().take(MOST_CUTS) {
            let mut excess = Sum::constant(stretches as i64 - set.len() as i64);
            for &from in &set {
                let exits = &tour.arcs[tour.arcs.partition_point(|arc| arc.from < from)..];
                for arc in exits.iter().take_while(|arc| arc.from == from) {
                    if arc.to != from && set.binary_search(&arc.to).is_ok() {
                        excess = excess.plus(1, &arc.taken);
                    }
                }
            }
            self.work += (4 * set.len() * tour.nodes + 10 * excess.terms.len()) as u64;
            self.found.extend(excess.into_row(false));
        }
    }

    /// Adds the customer that is tied closest to the set, again and again. Gives the set that was
    /// violated most for its size, sorted, with that score and the stretches that it needs.
    fn grow(
        &mut self,
        seed: usize,
        neighbours: &[Vec<(usize, f64)>],
        demands: &[Demand],
    ) -> Option<(f64, Vec<usize>, usize)> {
        let (mut set, mut ties) = (Vec::new(), vec![(seed, 0.0_f64)]);
        let (mut demand, mut inside) = (Demand { amount: 0, ..demands[seed] }, 0.0);
        let mut best: Option<(f64, usize, usize)> = None;
        while let Some(at) = (0..ties.len()).max_by(|&a, &b| ties[a].1.total_cmp(&ties[b].1))
            && set.len() < LARGEST_SET
        {
            let (node, tie) = ties.swap_remove(at);
            set.push(node);
            (demand, inside) = (demand.join(demands[node]), inside + tie);
            for &(other, value) in neighbours[node].iter().filter(|n| !set.contains(&n.0)) {
                match ties.iter_mut().find(|tie| tie.0 == other) {
                    Some(tie) => tie.1 += value,
                    None => ties.push((other, value)),
                }
            }
            self.work += ((1 + neighbours[node].len()) * (ties.len() + set.len()) / 2) as u64;
            let violation = inside + demand.stretches() as f64 - set.len() as f64;
            let score = violation / (set.len() as f64).sqrt();
            if violation > LEAST_VIOLATION && best.is_none_or(|best| score > best.0) {
                best = Some((score, set.len(), demand.stretches()));
            }
        }
        let (score, size, stretches) = best?;
        set.truncate(size);
        set.sort_unstable();
        Some((score, set, stretches))
    }
}
