//! Iterated local search on a tour: kick it, shorten it again, and keep it if it is no longer.

use super::super::Improver;
use super::super::budget::Budget;
use super::costs::Costs;
use super::descent::Descent;
use crate::kernel::Atom;
use crate::rng::Rng;
use crate::stop::Stop;

/// A kick reorders stretches of at most this many nodes.
const LONGEST_KICK: usize = 30;
/// After this many kicks for each node with no gain, the search accepts a longer tour.
const PATIENCE: usize = 10;

pub(super) struct Kicks {
    costs: Costs,
    descent: Descent,
    /// Tours, each after its cost.
    now: (i64, Vec<usize>),
    best: (i64, Vec<usize>),
    fruitless: usize,
    /// The cost in the last proposal, and whether that tour was then offered in reverse too.
    proposed: (i64, bool),
}

impl Kicks {
    pub fn new(costs: Costs) -> Self {
        let mut descent = Descent::new(&costs);
        descent.descend(&costs);
        let now = (costs.of_tour(&descent.tour), descent.tour.clone());
        Self { costs, descent, best: now.clone(), now, fruitless: 0, proposed: (i64::MAX, true) }
    }

    /// A double bridge: three stretches in a row change to the opposite order, which no single move
    /// of the descent undoes.
    fn kick(&mut self, rng: &mut Rng) {
        let (count, mut at) = (self.costs.count, rng.below(self.costs.count));
        let [a, b, c, d] = [(); 4].map(|()| {
            at += 1 + rng.below(LONGEST_KICK.min((count - 1) / 3));
            self.descent.tour[at % count]
        });
        self.descent.swap_stretches([a, b, c]);
        self.descent.swap_stretches([b, c, d]);
    }

    fn settle(&mut self) {
        self.descent.descend(&self.costs);
        let cost = self.costs.of_tour(&self.descent.tour);
        self.fruitless = if cost < self.now.0 { 0 } else { self.fruitless + 1 };
        if cost <= self.now.0 {
            self.now.0 = cost;
            self.now.1.clone_from(&self.descent.tour);
        } else {
            self.descent.set(&self.now.1);
        }
        if cost < self.best.0 {
            self.best = self.now.clone();
        }
    }

    fn start_from(&mut self, tour: &[usize]) {
        self.descent.set(tour);
        self.descent.unsettle_all();
        self.now.0 = i64::MAX;
    }
}

impl Improver for Kicks {
    fn improve(
        &mut self,
        best: Option<&[i64]>,
        work: u64,
        rng: &mut Rng,
        stop: &Stop,
    ) -> Vec<Atom> {
        let known = best.map(|values| self.costs.decode(values));
        let to_beat = known.as_ref().map_or(i64::MAX, |tour| self.costs.of_tour(tour));
        if let Some(tour) = known.filter(|_| to_beat < self.best.0) {
            self.start_from(&tour);
            self.settle();
        }
        // A model may rule out one direction of each tour, to break the symmetry.
        let reverse: Vec<_> = self.best.1.iter().rev().copied().collect();
        if self.proposed == (self.best.0, false) && self.costs.of_tour(&reverse) < to_beat {
            self.proposed.1 = true;
            return self.costs.encode(&reverse);
        }
        let is_new = |this: &Self| {
            this.best.0 < to_beat.min(this.proposed.0) && this.costs.is_allowed(&this.best.1)
        };
        let mut budget = Budget::new(work, stop);
        while (best.is_some() || !is_new(self))
            && budget.spend(std::mem::take(&mut self.descent.work) + self.costs.count as u64)
        {
            if self.fruitless > PATIENCE * self.costs.count {
                self.start_from(&self.best.1.clone());
                (0..2 + self.costs.count / 30).for_each(|_| self.kick(rng));
            }
            self.kick(rng);
            self.settle();
        }
        if !is_new(self) {
            return Vec::new();
        }
        self.proposed = (self.best.0, false);
        self.costs.encode(&self.best.1)
    }
}
