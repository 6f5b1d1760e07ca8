//! Iterated local search on a tour that carries nothing: kick it by a double bridge, shorten it
//! again, and keep it if it is no longer.

use super::descent::Descent;
use super::matrix::Matrix;
use crate::local_search::budget::Budget;
use crate::rng::Rng;

/// A kick reorders segments of at most this many nodes.
const LONGEST_KICK: usize = 30;
/// After this many kicks for each node with no gain, the search accepts a longer tour.
const PATIENCE: usize = 10;

pub(super) struct Kicks {
    descent: Descent,
    /// Tours, each after its cost.
    now: (i64, Vec<usize>),
    pub best: (i64, Vec<usize>),
    fruitless: usize,
}

impl Kicks {
    /// There are at least four nodes.
    pub fn new(costs: &Matrix) -> Self {
        let mut descent = Descent::new(costs);
        descent.descend(costs);
        let now = (costs.of_tour(&descent.tour), descent.tour.clone());
        Self { descent, best: now.clone(), now, fruitless: 0 }
    }

    /// Three segments in a row change to the opposite order, which no single move undoes.
    fn kick(&mut self, rng: &mut Rng) {
        let count = self.descent.tour.len();
        let mut at = rng.below(count);
        let [a, b, c, d] = [(); 4].map(|()| {
            at += 1 + rng.below(LONGEST_KICK.min((count - 1) / 3));
            self.descent.tour[at % count]
        });
        self.descent.swap_segments([a, b, c]);
        self.descent.swap_segments([b, c, d]);
    }

    fn settle(&mut self, costs: &Matrix) {
        self.descent.descend(costs);
        let cost = costs.of_tour(&self.descent.tour);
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

    fn jump_to(&mut self, tour: &[usize]) {
        self.descent.set(tour);
        self.descent.mark_all_dirty();
        self.now.0 = i64::MAX;
    }

    pub fn start_from(&mut self, costs: &Matrix, tour: &[usize]) {
        self.jump_to(tour);
        self.settle(costs);
    }

    pub fn run(&mut self, costs: &Matrix, budget: &mut Budget, rng: &mut Rng) {
        let count = costs.count();
        while budget.remains() {
            if self.fruitless > PATIENCE * count {
                self.jump_to(&self.best.1.clone());
                (0..2 + count / 30).for_each(|_| self.kick(rng));
            }
            self.kick(rng);
            self.settle(costs);
            budget.spend(std::mem::take(&mut self.descent.work) + count as u64);
        }
    }
}
