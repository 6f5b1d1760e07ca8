//! Meets a model's own symmetry breaking after the search, and not during it.
//!
//! Where vehicles are alike, exchanging two routes costs nothing, and so may reversing one or
//! closing the tour through the depots in the other order. A broken constraint that speaks of two
//! routes has them exchanged, which sorts them by whatever order the model has in mind.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::route::{Network, Route};
use super::writer::Writer;
use crate::local_search::evaluator::Evaluator;
use crate::local_search::graph::Id;
use crate::local_search::problem::Problem;
use crate::rng::Rng;

/// A constraint that stays broken through this many changes to its routes is about more than order.
const MOST_VAIN_TRIES: u32 = 12;

/// Enough to sort a hundred routes.
const MOST_EXCHANGES: usize = 10_000;

pub(super) struct Sorter {
    problem: Arc<Problem>,
    /// With every constraint that has ever been found broken.
    pub evaluator: Evaluator,
    nodes: FxHashMap<Id, Vec<usize>>,
}

impl Sorter {
    pub fn new(problem: &Arc<Problem>, decisions: &[i64]) -> Self {
        let evaluator = Evaluator::new(problem, &[], &[], decisions);
        Self { problem: Arc::clone(problem), evaluator, nodes: FxHashMap::default() }
    }

    /// Says whether any of them is new.
    pub fn watch(&mut self, constraints: &[Id], writer: &Writer) -> bool {
        let new: Vec<_> =
            constraints.iter().copied().filter(|id| !self.nodes.contains_key(id)).collect();
        for &constraint in &new {
            let support = self.problem.graph.support(constraint);
            self.nodes.insert(
                constraint,
                support.into_iter().filter_map(|at| writer.node_of[at]).collect(),
            );
        }
        if !new.is_empty() {
            self.evaluator.add_constraints(&new, 1.0);
        }
        !new.is_empty()
    }

    /// Leaves routes of the same cost in the evaluator, and gives the constraints that no such
    /// routes were found to meet.
    pub fn sort(
        &mut self,
        network: &Network,
        writer: &mut Writer,
        customers: &[Vec<u32>],
        rng: &mut Rng,
    ) -> Vec<Id> {
        let mut least: Option<Vec<Id>> = None;
        for (is_backward, by_least) in [(false, false), (true, false), (false, true)] {
            let mut routes = Routes {
                network,
                writer,
                paths: Vec::new(),
                is_backward,
                scratch: Route::default(),
            };
            let mut sorted = customers.to_vec();
            sorted.sort_by_key(|own| {
                if by_least { own.iter().min() } else { own.first() }.map_or(u32::MAX, |&node| node)
            });
            let before: i64 =
                (0..customers.len()).map(|at| routes.cost(at, &customers[at], false)).sum();
            let is_same = |own: &&[Vec<u32>]| {
                (0..own.len()).map(|at| routes.cost(at, &own[at], is_backward)).sum::<i64>()
                    <= before
            };
            let Some(start) = [&sorted[..], customers].into_iter().find(is_same) else { continue };
            routes.paths = start.to_vec();
            (0..start.len()).for_each(|at| routes.write(at, &mut self.evaluator));
            let broken = self.bubble(&mut routes, rng);
            if broken.is_empty() {
                return broken;
            } else if least.as_ref().is_none_or(|least| broken.len() < least.len()) {
                least = Some(broken);
            }
        }
        least.unwrap_or_else(|| self.nodes.keys().copied().collect())
    }

    fn bubble(&mut self, routes: &mut Routes, rng: &mut Rng) -> Vec<Id> {
        let count = routes.paths.len();
        let mut vain_tries = vec![0_u32; self.evaluator.constraint_count()];
        let mut route_of = vec![None; routes.network.costs.count()];
        for _ in 0..(4 + count * count).min(MOST_EXCHANGES) {
            self.evaluator.commit();
            let violated = self.evaluator.violated().iter().copied();
            let open: Vec<_> = violated.filter(|&at| vain_tries[at] < MOST_VAIN_TRIES).collect();
            let Some(&chosen) = open.get(rng.below(open.len())) else { break };
            for (at, path) in routes.paths.iter().enumerate() {
                route_of[routes.network.dimensions.depots[at]] = Some(at);
                path.iter().for_each(|&node| route_of[node as usize] = Some(at));
            }
            let nodes = &self.nodes[&self.evaluator.constraint(chosen)];
            let mut own: Vec<_> = nodes.iter().filter_map(|&node| route_of[node]).collect();
            own.sort_unstable();
            own.dedup();
            rng.shuffle(&mut own);
            routes.writer.work += (route_of.len() + nodes.len()) as u64;
            match own[..] {
                [a, b, ..] if vain_tries[chosen].is_multiple_of(2) => {
                    routes.exchange(a, b, &mut self.evaluator)
                }
                [a, ..] if rng.chance(0.5) => {
                    routes.exchange(a, rng.below(count), &mut self.evaluator)
                }
                [a, ..] => routes.exchange(a, a, &mut self.evaluator),
                [] => routes.exchange(0, 0, &mut self.evaluator),
            }
            self.evaluator.commit();
            vain_tries[chosen] = if self.evaluator.violated().contains(&chosen) {
                vain_tries[chosen] + 1
            } else {
                0
            };
        }
        let violated = self.evaluator.violated().iter().copied();
        let is_hopeless = violated.clone().any(|at| vain_tries[at] >= MOST_VAIN_TRIES);
        let blamed = violated.filter(|&at| !is_hopeless || vain_tries[at] >= MOST_VAIN_TRIES);
        blamed.map(|at| self.evaluator.constraint(at)).collect()
    }
}

struct Routes<'a> {
    network: &'a Network,
    writer: &'a mut Writer,
    /// The customers of each.
    paths: Vec<Vec<u32>>,
    /// Whether each ends at the depot before its own.
    is_backward: bool,
    scratch: Route,
}

impl Routes<'_> {
    fn lay_out(&mut self, number: usize, customers: &[u32], is_backward: bool) {
        let depots = &self.network.dimensions.depots;
        let end = depots[(number + if is_backward { depots.len() - 1 } else { 1 }) % depots.len()];
        self.scratch.nodes = [&[depots[number] as u32], customers, &[end as u32]].concat();
    }

    fn cost(&mut self, number: usize, customers: &[u32], is_backward: bool) -> i64 {
        self.lay_out(number, customers, is_backward);
        self.scratch.measure(self.network, number);
        self.scratch.cost
    }

    fn write(&mut self, number: usize, evaluator: &mut Evaluator) {
        self.lay_out(number, &self.paths[number].clone(), self.is_backward);
        self.writer.write(&self.scratch.nodes, evaluator);
    }

    /// Exchanges two routes, or reverses one, unless that costs more.
    fn exchange(&mut self, a: usize, b: usize, evaluator: &mut Evaluator) {
        let old = [a, b].map(|at| self.paths[at].clone());
        let mut new = [old[1].clone(), old[0].clone()];
        new.iter_mut().filter(|_| a == b).for_each(|path| path.reverse());
        let is_backward = self.is_backward;
        let mut cost = |both: &[Vec<u32>; 2]| {
            self.cost(a, &both[0], is_backward) + self.cost(b, &both[1], is_backward)
        };
        if cost(&new) <= cost(&old) {
            for (at, path) in [a, b].into_iter().zip(new) {
                self.paths[at] = path;
                self.write(at, evaluator);
            }
        }
    }
}
