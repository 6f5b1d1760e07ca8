//! One route, with the earliest and latest times along it, so that an insertion is tested in
//! constant time (Savelsbergh's forward time slack).

use super::dimensions::Dimensions;
use super::matrix::{FORBIDDEN, Matrix};
use crate::rng::Rng;

/// What all routes are measured by.
pub(super) struct Network {
    pub costs: Matrix,
    /// The same by the node that an arc enters.
    pub entering: Matrix,
    pub dimensions: Dimensions,
}

#[derive(Default)]
pub(super) struct Route {
    /// From a depot to a depot.
    pub nodes: Vec<u32>,
    /// The cost of the arc that leaves each node but the last.
    arcs: Vec<i64>,
    /// For each time, at each node: the earliest that it can be, and the latest that it may be.
    spans: Vec<(i64, i64)>,
    /// For each load, the capacity that is left.
    room: Vec<i64>,
    /// At least `FORBIDDEN`, less any gains, if the route is infeasible.
    pub cost: i64,
}

impl Route {
    pub fn customers(&self) -> &[u32] {
        &self.nodes[1..self.nodes.len() - 1]
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
        self.arcs.clone_from(&other.arcs);
        self.spans.clone_from(&other.spans);
        self.room.clone_from(&other.room);
        self.cost = other.cost;
    }

    /// Brings all up to date with the nodes. `number` says which route it is.
    pub fn measure(&mut self, network: &Network, number: usize) {
        let (nodes, Dimensions { times, loads, .. }) = (&self.nodes[..], &network.dimensions);
        let arc = |matrix: &Matrix, pair: &[u32]| matrix.at(pair[0] as usize, pair[1] as usize);
        self.arcs.clear();
        self.arcs.extend(nodes.windows(2).map(|pair| arc(&network.costs, pair)));
        self.room.clear();
        self.room.extend(loads.iter().map(|load| {
            load.capacities[number]
                - nodes.iter().map(|&node| load.demands[node as usize]).sum::<i64>()
        }));
        let mut is_feasible = self.room.iter().all(|&room| room >= 0);
        self.spans.clear();
        for time in times {
            let first = self.spans.len();
            self.spans.extend(nodes.iter().map(|&node| time.windows[node as usize]));
            let spans = &mut self.spans[first..];
            for (at, pair) in nodes.windows(2).enumerate() {
                spans[at + 1].0 = spans[at + 1].0.max(spans[at].0 + arc(&time.transits, pair));
                is_feasible &= spans[at + 1].0 <= spans[at + 1].1;
            }
            for (at, pair) in nodes.windows(2).enumerate().rev() {
                spans[at].1 = spans[at].1.min(spans[at + 1].1 - arc(&time.transits, pair));
            }
        }
        self.cost = self.arcs.iter().sum::<i64>() + if is_feasible { 0 } else { FORBIDDEN };
    }

    #[inline]
    pub fn has_room(&self, network: &Network, node: usize) -> bool {
        self.room
            .iter()
            .zip(&network.dimensions.loads)
            .all(|(&room, load)| load.demands[node] <= room)
    }

    /// The cheapest feasible place for a node, with its cost, if that is below `to_beat`. Each place
    /// is overlooked with the chance `blink`.
    #[inline]
    pub fn best_place(
        &self,
        network: &Network,
        node: usize,
        mut to_beat: i64,
        blink: f64,
        rng: &mut Rng,
    ) -> Option<(usize, i64)> {
        let (leaving, entering) = (network.costs.row(node), network.entering.row(node));
        let mut best = None;
        for (at, (pair, &replaced)) in self.nodes.windows(2).zip(&self.arcs).enumerate() {
            let (before, after) = (pair[0] as usize, pair[1] as usize);
            let added = entering[before] + leaving[after];
            if added - replaced < to_beat
                && added < FORBIDDEN / 2
                && self.is_in_time(network, node, at)
                && !rng.chance(blink)
            {
                to_beat = added - replaced;
                best = Some((at + 1, to_beat));
            }
        }
        best
    }

    #[inline]
    fn is_in_time(&self, network: &Network, node: usize, at: usize) -> bool {
        let (before, after) = (self.nodes[at] as usize, self.nodes[at + 1] as usize);
        network.dimensions.times.iter().zip(self.spans.chunks_exact(self.nodes.len())).all(
            |(time, spans)| {
                let (opens, closes) = time.windows[node];
                let start = opens.max(spans[at].0 + time.entering.at(node, before));
                start <= closes && start + time.transits.at(node, after) <= spans[at + 1].1
            },
        )
    }
}

#[test]
fn the_best_place_is_the_one_that_measuring_every_place_finds() {
    use super::dimensions::{Load, Time};
    let mut found = 0;
    for seed in 0..500 {
        let (mut rng, count) = (Rng::new(seed), 6);
        let mut matrix = || {
            let mut own = Matrix::new(count, 0);
            (0..count * count)
                .for_each(|at| *own.at_mut(at / count, at % count) = rng.between(1, 9));
            own
        };
        let (costs, transits) = (matrix(), matrix());
        let mut windows: Vec<_> =
            (0..count).map(|_| (rng.between(0, 15), rng.between(15, 35))).collect();
        windows[0] = (0, 40);
        let time = Time { windows, entering: transits.transposed(), transits };
        let load = Load {
            demands: (0..count).map(|node| node.min(1) as i64 * rng.between(0, 5)).collect(),
            capacities: vec![14],
        };
        let dimensions = Dimensions { depots: vec![0], times: vec![time], loads: vec![load] };
        let network = Network { entering: costs.transposed(), costs, dimensions };
        let measured = |nodes: Vec<u32>| {
            let mut route = Route { nodes, ..Route::default() };
            route.measure(&network, 0);
            route
        };
        let route = measured(vec![0, 1, 2, 3, 4, 0]);
        let with_node = |place: usize| {
            measured([&route.nodes[..place], &[5], &route.nodes[place..]].concat()).cost
        };
        let expected = (1..count).map(with_node).filter(|&cost| cost < FORBIDDEN).min();
        let best = route
            .best_place(&network, 5, i64::MAX, 0.0, &mut rng)
            .filter(|_| route.has_room(&network, 5));
        if route.cost < FORBIDDEN {
            assert_eq!(best.map(|(_, added)| route.cost + added), expected, "seed {seed}");
            found += usize::from(expected.is_some());
        }
    }
    assert!(found > 50);
}
