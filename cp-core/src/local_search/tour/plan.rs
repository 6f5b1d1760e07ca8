//! A set of routes that can be changed and then put back.

use super::matrix::FORBIDDEN;
use super::route::{Network, Route};
use crate::rng::Rng;

/// In `route_of`, for a node that is on none.
pub(super) const ABSENT: u32 = u32::MAX;

pub(super) struct Plan {
    pub routes: Vec<Route>,
    /// By node. A depot has the route that leaves it.
    pub route_of: Vec<u32>,
    pub absent: Vec<u32>,
    /// The routes that have changed since the last commit, and by route what it was then.
    pub touched: Vec<usize>,
    saved: Vec<Route>,
    saved_absent: Vec<u32>,
    pub work: u64,
}

impl Plan {
    /// With no customer on any route.
    pub fn new(network: &Network) -> Self {
        let count = network.dimensions.depots.len();
        let blank = || (0..count).map(|_| Route::default()).collect();
        let (absent, touched, saved_absent) = Default::default();
        let route_of = vec![ABSENT; network.costs.count()];
        let mut this = Self {
            routes: blank(),
            route_of,
            absent,
            touched,
            saved: blank(),
            saved_absent,
            work: 0,
        };
        this.load(network, &vec![Vec::new(); count]);
        this.commit();
        this
    }

    /// Takes the customers of each route. Every route counts as touched, and there is no way back.
    pub fn load(&mut self, network: &Network, customers: &[Vec<u32>]) {
        self.route_of.fill(ABSENT);
        for (number, (route, customers)) in self.routes.iter_mut().zip(customers).enumerate() {
            let [start, end] = network.dimensions.ends(number).map(|depot| depot as u32);
            route.nodes = [&[start], &customers[..], &[end]].concat();
            route.measure(network, number);
            route.nodes[..=customers.len()]
                .iter()
                .for_each(|&node| self.route_of[node as usize] = number as u32);
        }
        self.absent = (0..self.route_of.len() as u32)
            .filter(|&node| self.route_of[node as usize] == ABSENT)
            .collect();
        self.touched = (0..self.routes.len()).collect();
        self.work += 10 * self.route_of.len() as u64;
    }

    pub fn customers(&self) -> Vec<Vec<u32>> {
        self.routes.iter().map(|route| route.customers().to_vec()).collect()
    }

    /// Of the routes alone.
    pub fn cost(&self) -> i64 {
        self.routes.iter().fold(0, |sum, route| route.cost.saturating_add(sum))
    }

    pub fn is_touched(&self, route: usize) -> bool {
        self.touched.contains(&route)
    }

    /// Changes the nodes of a route. The caller sees to `route_of` and `absent`.
    fn edit(&mut self, network: &Network, number: usize, change: impl FnOnce(&mut Vec<u32>)) {
        if !self.is_touched(number) {
            self.touched.push(number);
            self.saved[number].copy_from(&self.routes[number]);
        }
        let route = &mut self.routes[number];
        change(&mut route.nodes);
        route.measure(network, number);
        self.work += 20 + (route.nodes.len() * (1 + 2 * network.dimensions.times.len())) as u64;
    }

    /// Takes the customers at the places that `is_removed` picks off a route.
    pub fn remove(&mut self, network: &Network, route: usize, is_removed: impl Fn(usize) -> bool) {
        let (mut absent, mut places) = (std::mem::take(&mut self.absent), 0..);
        let first = absent.len();
        self.edit(network, route, |nodes| {
            absent.extend(nodes.extract_if(.., |_| places.next().is_some_and(&is_removed)));
        });
        absent[first..].iter().for_each(|&node| self.route_of[node as usize] = ABSENT);
        self.absent = absent;
    }

    /// Puts a node where it costs least, unless leaving it off the tour is cheaper, and says whether
    /// it did. The node is not in `absent`.
    pub fn insert(
        &mut self,
        network: &Network,
        node: u32,
        barred: Option<usize>,
        blink: f64,
        rng: &mut Rng,
    ) -> bool {
        let own = node as usize;
        let (mut least, mut best) = (network.costs.at(own, own).min(FORBIDDEN / 2), None);
        for (number, route) in self.routes.iter().enumerate() {
            self.work += 1;
            if route.has_room(network, own) && barred != Some(number) {
                self.work += 2 + route.nodes.len() as u64 / 2;
                if let Some((place, cost)) = route.best_place(network, own, least, blink, rng) {
                    (least, best) = (cost, Some((number, place)));
                }
            }
        }
        let Some((number, place)) = best else { return false };
        self.edit(network, number, |nodes| nodes.insert(place, node));
        self.route_of[own] = number as u32;
        true
    }

    pub fn commit(&mut self) {
        self.touched.clear();
        self.saved_absent.clone_from(&self.absent);
    }

    pub fn rollback(&mut self) {
        self.absent.clone_from(&self.saved_absent);
        self.absent.iter().for_each(|&node| self.route_of[node as usize] = ABSENT);
        for number in self.touched.drain(..) {
            std::mem::swap(&mut self.routes[number], &mut self.saved[number]);
            self.routes[number]
                .customers()
                .iter()
                .for_each(|&node| self.route_of[node as usize] = number as u32);
        }
    }
}
