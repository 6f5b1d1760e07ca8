//! Simulated annealing on routes, with ruin and recreate as its move.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::kicks::Kicks;
use super::matrix::FORBIDDEN;
use super::plan::{ABSENT, Plan};
use super::route::Network;
use super::sisr::{BLINK, Sisr};
use super::symmetry::Sorter;
use super::writer::Writer;
use crate::local_search::Moves;
use crate::local_search::budget::Budget;
use crate::local_search::cooling::Cooling;
use crate::local_search::graph::Id;
use crate::local_search::problem::Problem;
use crate::local_search::side::SideConstraints;
use crate::rng::Rng;

/// The temperature falls between these multiples of what a typical move costs.
const HOTTEST: f64 = 0.8;
const COLDEST: f64 = 0.02;
/// The first cooling, and the longest, in iterations for each customer.
const COOLINGS: (u64, u64) = (30, 4000);
/// A customer on no route costs this many typical moves, and more each time that it stays off.
const ABSENCE: f64 = 1000.0;
const ABSENCE_GROWTH: f64 = 10.0;
/// How many customers are moved to another route to mend what an iteration broke.
const MOST_REPAIRS: usize = 3;
const ITERATIONS_BETWEEN_WEIGHTS: u64 = 50;

pub(super) struct Search {
    problem: Arc<Problem>,
    network: Network,
    writer: Writer,
    sisr: Sisr,
    /// Takes the place of the annealing while the tour carries nothing and has no side constraint.
    kicks: Option<Kicks>,
    side: SideConstraints,
    sorter: Option<Sorter>,
    /// By active side constraint: the customers that it speaks of.
    suspects: FxHashMap<usize, Vec<u32>>,
    plan: Plan,
    /// By node: the cost of being on no route.
    absence: Vec<f64>,
    cooling: Cooling,
    /// The best routes that passed their check, and better ones that await it, each after its cost.
    best: (i64, Vec<Vec<u32>>),
    unchecked: Option<(i64, Vec<Vec<u32>>)>,
}

impl Search {
    pub fn new(
        problem: &Arc<Problem>,
        network: Network,
        writer: Writer,
        other_terms: &[(i64, Id)],
    ) -> Self {
        let (sisr, plan, costs) = (Sisr::new(&network), Plan::new(&network), &network.costs);
        let mut is_own = vec![false; problem.origins.len()];
        writer.decisions.iter().for_each(|&decision| is_own[decision] = true);
        let is_optional = |node: usize| costs.allows(node, node);
        let absence = |node| {
            if is_optional(node) {
                costs.at(node, node) as f64
            } else {
                ABSENCE * sisr.typical_cost
            }
        };
        let dimensions = &network.dimensions;
        let is_bare = dimensions.times.is_empty()
            && dimensions.loads.is_empty()
            && dimensions.depots.len() == 1;
        let suits_kicks = is_bare && costs.count() >= 8 && !(0..costs.count()).any(is_optional);
        let customers = sisr.customers.len() as u64;
        Self {
            problem: Arc::clone(problem),
            kicks: suits_kicks.then(|| Kicks::new(costs)),
            side: SideConstraints::new(problem, &is_own, other_terms, sisr.typical_cost),
            sorter: None,
            suspects: FxHashMap::default(),
            absence: (0..costs.count()).map(absence).collect(),
            cooling: Cooling::new(
                (HOTTEST, COLDEST),
                COOLINGS.0 * customers,
                COOLINGS.1 * customers,
            ),
            best: (i64::MAX, plan.customers()),
            unchecked: None,
            network,
            writer,
            sisr,
            plan,
        }
    }

    fn jump_to(&mut self, customers: &[Vec<u32>]) {
        self.plan.load(&self.network, customers);
        self.write_changes();
        self.commit();
    }

    fn write_changes(&mut self) {
        let evaluator = &mut self.side.evaluator;
        for &route in &self.plan.touched {
            self.writer.write(&self.plan.routes[route].nodes, evaluator);
        }
        let optional =
            self.plan.absent.iter().filter(|&&n| self.network.costs.allows(n as usize, n as usize));
        optional.for_each(|&node| self.writer.write(&[node, node], evaluator));
    }

    fn commit(&mut self) {
        self.plan.commit();
        self.side.evaluator.commit();
    }

    /// Of the arcs and the absent customers, without the side constraints.
    fn cost(&self) -> f64 {
        self.plan.cost() as f64
            + self.plan.absent.iter().map(|&node| self.absence[node as usize]).sum::<f64>()
    }

    /// The part of the objective that depends on the routes, if they are a solution.
    fn feasible_cost(&self) -> Option<i64> {
        let left_off = self
            .plan
            .absent
            .iter()
            .map(|&node| self.network.costs.at(node as usize, node as usize));
        let cost = left_off.fold(self.plan.cost(), i64::saturating_add);
        let evaluator = &self.side.evaluator;
        (cost < FORBIDDEN / 2 && evaluator.violated().is_empty())
            .then(|| cost.saturating_add(evaluator.objective()))
    }

    fn record(&mut self) {
        let to_beat = self.unchecked.as_ref().unwrap_or(&self.best).0;
        if let Some(cost) = self.feasible_cost().filter(|&cost| cost < to_beat) {
            self.unchecked = Some((cost, self.plan.customers()));
            self.plan.work += 5 * self.absence.len() as u64;
        }
    }

    /// A customer that a broken side constraint speaks of.
    fn suspect(&mut self, rng: &mut Rng) -> Option<u32> {
        let violated = self.side.evaluator.violated();
        let at = *violated.get(rng.below(violated.len()))?;
        let suspects = self.suspects.entry(at).or_insert_with(|| {
            let support = self.problem.graph.support(self.side.evaluator.constraint(at));
            let nodes = support.into_iter().filter_map(|decision| self.writer.node_of[decision]);
            nodes
                .filter(|node| !self.network.dimensions.depots.contains(node))
                .map(|node| node as u32)
                .collect()
        });
        suspects.get(rng.below(suspects.len())).copied()
    }

    /// Moves such a customer to the best place on another route.
    fn repair(&mut self, rng: &mut Rng) -> Option<()> {
        let node = self.suspect(rng).filter(|_| self.plan.routes.len() > 1)?;
        let route =
            Some(self.plan.route_of[node as usize]).filter(|&route| route != ABSENT)? as usize;
        let place = self.plan.routes[route].nodes.iter().position(|&own| own == node)?;
        self.plan.remove(&self.network, route, |at| at == place);
        self.plan.absent.pop();
        if !self.plan.insert(&self.network, node, Some(route), BLINK, rng) {
            self.plan.absent.push(node);
        }
        Some(())
    }

    /// Whether the changed plan, side constraints and all, costs less than this.
    fn passes(&mut self, threshold: f64, rng: &mut Rng) -> bool {
        if self.side.evaluator.is_empty() {
            return self.cost() < threshold;
        }
        for _ in 0..=MOST_REPAIRS {
            if self.cost() + self.side.evaluator.least_objective() >= threshold {
                break;
            }
            self.write_changes();
            if self.cost() + self.side.evaluator.cost() < threshold {
                return true;
            } else if self.repair(rng).is_none() {
                break;
            }
        }
        false
    }

    fn iterate(&mut self, rng: &mut Rng) {
        let allowance = self.sisr.typical_cost * self.cooling.allowance(rng);
        let threshold = self.cost() + self.side.evaluator.cost() + allowance;
        let any = self.sisr.customers[rng.below(self.sisr.customers.len())];
        let absent = self.plan.absent.get(rng.below(2 * self.plan.absent.len())).copied();
        let seed = absent.or_else(|| self.suspect(rng).filter(|_| rng.chance(0.5))).unwrap_or(any);
        self.sisr.ruin(&mut self.plan, &self.network, seed, rng);
        self.sisr.recreate(&mut self.plan, &self.network, rng);
        if self.passes(threshold, rng) {
            self.commit();
            self.record();
        } else {
            self.plan.rollback();
            self.side.evaluator.rollback();
        }
        for node in self.plan.absent.iter().map(|&node| node as usize) {
            if !self.network.costs.allows(node, node) {
                self.absence[node] += ABSENCE_GROWTH * self.sisr.typical_cost;
            }
        }
        if self.cooling.iterations().is_multiple_of(ITERATIONS_BETWEEN_WEIGHTS) {
            self.side.adapt_weights();
        }
        if self.cooling.advance() && self.best.0 < i64::MAX {
            self.jump_to(&self.unchecked.as_ref().unwrap_or(&self.best).1.clone());
        }
    }

    /// The decisions for the best routes, if they meet the whole model.
    fn check(&mut self, rng: &mut Rng) -> Option<Vec<i64>> {
        let ((cost, customers), now) = (self.unchecked.take()?, self.plan.customers());
        self.jump_to(&customers);
        let mut decisions = self.side.evaluator.decisions();
        let (mut broken, mut has_sorted) = (self.side.broken(&decisions), false);
        while !broken.is_empty() {
            let sorter = self.sorter.get_or_insert_with(|| Sorter::new(&self.problem, &decisions));
            if !sorter.watch(&broken, &self.writer) && has_sorted {
                break;
            }
            decisions.iter().enumerate().for_each(|(at, &value)| sorter.evaluator.set(at, value));
            broken = sorter.sort(&self.network, &mut self.writer, &customers, rng);
            self.writer.work += sorter.evaluator.take_work();
            if !broken.is_empty() {
                break;
            }
            (decisions, has_sorted) = (sorter.evaluator.decisions(), true);
            broken = self.side.broken(&decisions);
        }
        self.side.activate(&broken);
        self.jump_to(&now);
        broken.is_empty().then(|| {
            self.best = (cost, customers);
            decisions
        })
    }
}

impl Moves for Search {
    fn adopt(&mut self, decisions: &[i64], cost: i64) {
        let (customers, now) =
            (self.writer.read(decisions, &self.network.dimensions.depots), self.plan.customers());
        self.jump_to(&customers);
        match self.feasible_cost() {
            Some(own) if own < self.best.0 && cost < i64::MAX => {
                self.best = (own, customers.clone())
            }
            _ if cost == i64::MAX => {}
            _ => return self.jump_to(&now),
        }
        if let Some(kicks) = self.kicks.as_mut().filter(|_| self.plan.absent.is_empty()) {
            let tour: Vec<_> =
                self.plan.routes[0].nodes[1..].iter().map(|&node| node as usize).collect();
            kicks.start_from(&self.network.costs, &tour);
        }
    }

    fn run(&mut self, budget: &mut Budget, rng: &mut Rng) -> Option<Vec<i64>> {
        let is_first = self.best.0 == i64::MAX;
        if let Some(kicks) = self.kicks.as_mut().filter(|_| self.side.evaluator.is_empty()) {
            if !is_first || kicks.best.0 >= FORBIDDEN / 2 {
                kicks.run(&self.network.costs, budget, rng);
            }
            let mut tour: Vec<_> = kicks.best.1.iter().map(|&node| node as u32).collect();
            let depot =
                tour.iter().position(|&node| node as usize == self.network.dimensions.depots[0])?;
            tour.rotate_left(depot);
            self.jump_to(&[tour.split_off(1)]);
            self.record();
        }
        while budget.remains() && !(is_first && self.unchecked.is_some()) {
            self.iterate(rng);
            budget.spend(
                std::mem::take(&mut self.plan.work)
                    + std::mem::take(&mut self.writer.work)
                    + self.side.take_work(),
            );
        }
        let found = self.check(rng);
        budget.spend(std::mem::take(&mut self.writer.work) + self.side.take_work());
        found
    }

    fn decisions(&self) -> &[usize] {
        &self.writer.decisions
    }
}
