//! The cheapest routes under one resource, by labelling (Desrochers and Soumis).
//!
//! Routes that never repeat a customer are hard to find, so these are ng-routes (Baldacci, Mingozzi
//! and Roberti): a route only remembers the customers that it has seen while they stay near.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::{Pattern, Priced};
use crate::constraints::rows::{Resource, Row, Tour, Transit};

/// How many neighbours a customer remembers, at first and in the end. Each can double the labels.
const FIRST_MEMORY: usize = 3;
const LAST_MEMORY: usize = 7;
/// Past this many labels, at 40 bytes each, the resource is too loose to be of use.
const MOST_LABELS: usize = 1_500_000;
/// The cheapest route to each of this many last customers becomes a pattern.
const MOST_PATTERNS: usize = 100;
const NONE: u32 = u32::MAX;

pub(super) enum Pricing {
    Done(Priced),
    Unfinished,
    Failed,
}

struct Arc {
    from: u32,
    to: u32,
    transit: Transit,
    /// The column that it is, unless it has none to itself.
    column: Option<u32>,
}

/// An arc between customers, as the inner loop needs it.
struct Exit {
    arc: u32,
    to: u32,
    transit: Transit,
    cost: i64,
    /// The bit of the head in the tail's memory, and of the tail in the head's, or 0.
    head_bit: u8,
    tail_bit: u8,
    /// By bit of the tail's memory: the same customer's bit in the head's, or 0.
    carried: [u8; 8],
}

#[derive(Clone, Copy)]
struct Label {
    cost: i64,
    node: u32,
    arc: u32,
    parent: u32,
    memory: u8,
}

pub(super) struct Routes {
    arcs: Vec<Arc>,
    is_depot: Vec<bool>,
    /// The columns from this one on count the visits of each node.
    first_visit: u32,
    /// By node: itself, or for a depot the first of its copies.
    kinds: Vec<u32>,
    /// By customer: the nearest customers.
    neighbours: Vec<Vec<u32>>,
    memory: usize,
    /// By customer: its arcs to customers, the latest first, and those to depots that are worth
    /// taking, with their costs, the cheapest first.
    exits: Vec<Vec<Exit>>,
    returns: Vec<Vec<(i64, u32)>>,
    labels: Vec<Label>,
    /// The labels that are still to be extended, the lowest level first.
    queue: BinaryHeap<Reverse<(i64, u32)>>,
    /// By node and memory: the least cost of an extended label that remembers no more.
    least: Vec<i64>,
    /// By node and memory: the level and cost of a label in the queue.
    queued: Vec<(i64, i64)>,
    /// By last customer: the cost of the cheapest route, its last label and its arc to a depot.
    best: Vec<(i64, u32, u32)>,
}

impl Routes {
    pub fn new(tour: &Tour, resource: &Resource, bounds: &[(i64, i64)]) -> Self {
        let (mut arcs, mut is_taken) = (Vec::new(), vec![false; bounds.len()]);
        for (arc, &transit) in tour.arcs.iter().zip(&resource.transits) {
            let column = match arc.taken.terms[..] {
                [(column, 1)] if arc.taken.constant == 0 && column != 0 => Some(column),
                _ => None,
            };
            let column = column.filter(|&at| !std::mem::replace(&mut is_taken[at as usize], true));
            // An arc that the root has ruled out leaves its column to its bounds.
            if arc.from != arc.to && column.is_none_or(|at| bounds[at as usize].1 > 0) {
                arcs.push(Arc { from: arc.from as u32, to: arc.to as u32, transit, column });
            }
        }
        Self {
            arcs,
            is_depot: resource.is_depot.clone(),
            first_visit: bounds.len() as u32,
            kinds: (0..tour.nodes as u32).collect(),
            neighbours: vec![Vec::new(); tour.nodes],
            memory: FIRST_MEMORY,
            exits: Vec::new(),
            returns: Vec::new(),
            labels: Vec::new(),
            queue: BinaryHeap::new(),
            least: Vec::new(),
            queued: Vec::new(),
            best: Vec::new(),
        }
    }

    /// One route starts at each depot, though it may be empty.
    pub fn count(&self) -> usize {
        self.is_depot.iter().filter(|&&is_depot| is_depot).count()
    }

    pub fn columns(&self) -> impl Iterator<Item = u32> + '_ {
        self.arcs.iter().filter_map(|arc| arc.column)
    }

    fn is_customer(&self, node: u32) -> bool {
        !self.is_depot[node as usize]
    }

    /// The rows that have each node visited once. They take over the prices of the `replaced` rows.
    /// Adds their columns to `costs`, which also say which nodes are near each other.
    pub fn visit_rows<'a>(
        &mut self,
        costs: &mut Vec<f64>,
        replaced: impl Iterator<Item = (&'a Row, f64)>,
    ) -> Vec<(Row, f64)> {
        let arc_costs: Vec<_> =
            self.arcs.iter().map(|arc| arc.column.map_or(0.0, |at| costs[at as usize])).collect();
        self.find_neighbours(&arc_costs);
        let (depots, prices) = (self.group_depots(&arc_costs), self.degree_prices(replaced));
        costs.resize(costs.len() + 2 * prices.len(), 0.0);
        let row = |column: u32, count: i64| Row {
            terms: vec![(column, 1)],
            low: Some(count),
            high: Some(count),
        };
        let customers = (0..).zip(&prices).filter(|entry| self.is_customer(entry.0));
        let mut rows: Vec<_> =
            customers.map(|(node, own)| (row(self.entering(node), 1), own[0] + own[1])).collect();
        // The number of routes is fixed, so the first depot needs no rows.
        let first = prices[depots[0].0 as usize];
        for &(depot, count) in &depots[1..] {
            let own = prices[depot as usize];
            rows.push((row(self.leaving(depot), count), own[0] - first[0]));
            rows.push((row(self.entering(depot), count), own[1] - first[1]));
        }
        rows
    }

    /// By node: the prices of the rows over the arcs that leave it, and over those that enter it.
    fn degree_prices<'a>(&self, rows: impl Iterator<Item = (&'a Row, f64)>) -> Vec<[f64; 2]> {
        let mut ends = vec![None; self.first_visit as usize];
        self.arcs.iter().for_each(|arc| {
            arc.column.iter().for_each(|&at| ends[at as usize] = Some([arc.from, arc.to]))
        });
        let mut prices = vec![[0.0; 2]; self.is_depot.len()];
        for (row, price) in rows.filter(|entry| entry.0.is_equation()) {
            let arcs = || row.terms.iter().filter_map(|term| ends[term.0 as usize]);
            let Some(first) = arcs().next() else { continue };
            if let Some(side) = (0..2).find(|&side| arcs().all(|arc| arc[side] == first[side])) {
                prices[first[side] as usize][side] += price * row.terms[0].1 as f64;
            }
        }
        prices
    }

    fn find_neighbours(&mut self, costs: &[f64]) {
        let mut exits = vec![Vec::new(); self.is_depot.len()];
        for (arc, &cost) in self.arcs.iter().zip(costs) {
            if self.is_customer(arc.from) && self.is_customer(arc.to) {
                exits[arc.from as usize].push((cost, arc.to));
            }
        }
        // A customer that cannot come both before and after is seldom worth remembering.
        for (node, neighbours) in (0..).zip(&mut self.neighbours) {
            let is_one_way =
                |to: u32| exits[to as usize].binary_search_by_key(&node, |e| e.1).is_err();
            let mut ranked: Vec<_> =
                exits[node as usize].iter().map(|&(cost, to)| (is_one_way(to), cost, to)).collect();
            ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            *neighbours = ranked.into_iter().take(LAST_MEMORY).map(|exit| exit.2).collect();
        }
        self.link();
    }

    /// Gives the first of each depot's copies, and their number. Copies are told by their cheapest
    /// arcs. They share their rows, since a price for each would only slow the convergence.
    fn group_depots(&mut self, costs: &[f64]) -> Vec<(u32, i64)> {
        let mut cheapest = vec![[i64::MAX; 2]; self.is_depot.len()];
        for (arc, cost) in self.arcs.iter().zip(costs) {
            if self.is_customer(arc.from) != self.is_customer(arc.to) {
                for (node, side) in [(arc.from, 0), (arc.to, 1)] {
                    let least = &mut cheapest[node as usize][side];
                    *least = (*least).min(cost.round() as i64);
                }
            }
        }
        let mut groups = BTreeMap::new();
        for depot in (0..cheapest.len()).filter(|&node| self.is_depot[node]) {
            let (first, count) = groups.entry(cheapest[depot]).or_insert((depot as u32, 0));
            (self.kinds[depot], *count) = (*first, *count + 1);
        }
        groups.into_values().collect()
    }

    /// The columns that count how often nodes of this one's kind are entered, and left.
    fn entering(&self, node: u32) -> u32 {
        self.first_visit + 2 * self.kinds[node as usize]
    }

    fn leaving(&self, node: u32) -> u32 {
        self.entering(node) + 1
    }

    /// Makes the routes more nearly elementary, unless they are as near as they will be.
    pub fn remember_more(&mut self) -> bool {
        let has_grown = self.memory < LAST_MEMORY;
        self.memory = LAST_MEMORY.min(self.memory + 2);
        self.link();
        has_grown
    }

    fn link(&mut self) {
        let remembered = |node: u32| self.neighbours[node as usize].iter().take(self.memory);
        let bit = |node: u32, other: u32| {
            remembered(node).position(|&n| n == other).map_or(0, |at| 1 << at)
        };
        let mut exits: Vec<Vec<Exit>> = self.is_depot.iter().map(|_| Vec::new()).collect();
        for (arc, &Arc { from, to, transit, .. }) in (0..).zip(&self.arcs) {
            if self.is_customer(from) && self.is_customer(to) {
                let mut carried = [0; 8];
                carried
                    .iter_mut()
                    .zip(remembered(from))
                    .for_each(|(own, &other)| *own = bit(to, other));
                let (head_bit, tail_bit) = (bit(from, to), bit(to, from));
                exits[from as usize].push(Exit {
                    arc,
                    to,
                    transit,
                    cost: 0,
                    head_bit,
                    tail_bit,
                    carried,
                });
            }
        }
        exits.iter_mut().for_each(|exits| exits.sort_by_key(|exit| Reverse(exit.transit.latest)));
        self.exits = exits;
    }

    fn columns_of(&self, arc: u32) -> impl Iterator<Item = u32> {
        let Arc { from, to, column, .. } = self.arcs[arc as usize];
        [self.leaving(from), self.entering(to)].into_iter().chain(column)
    }

    fn cost(&self, arc: u32, weights: &[i64]) -> i64 {
        self.columns_of(arc).map(|column| weights[column as usize]).sum()
    }

    /// The least cost of `count` routes that end with different customers. If it is unfinished,
    /// the next call must bring the same weights.
    pub fn price(&mut self, weights: &[i64], budget: u64, work: &mut u64) -> Pricing {
        if self.queue.is_empty() {
            self.begin(weights);
            *work += (6 * self.arcs.len() + self.least.len()) as u64;
        }
        let until = *work + budget;
        while let Some(Reverse((level, label))) = self.queue.pop() {
            *work += 30 + self.extend(label, level);
            if self.labels.len() > MOST_LABELS || self.labels[label as usize].cost.abs() > 1 << 62 {
                return Pricing::Failed;
            }
            if *work >= until && !self.queue.is_empty() {
                return Pricing::Unfinished;
            }
        }
        self.finish(weights).map_or(Pricing::Failed, Pricing::Done)
    }

    fn begin(&mut self, weights: &[i64]) {
        let nodes = self.is_depot.len();
        self.labels.clear();
        self.least = vec![i64::MAX; nodes << self.memory];
        self.queued = vec![(i64::MAX, i64::MAX); nodes << self.memory];
        self.best = vec![(i64::MAX, NONE, NONE); nodes];
        let mut exits = std::mem::take(&mut self.exits);
        exits.iter_mut().flatten().for_each(|exit| exit.cost = self.cost(exit.arc, weights));
        self.exits = exits;
        self.returns = vec![Vec::new(); nodes];
        for arc in 0..self.arcs.len() as u32 {
            let Arc { from, to, transit, .. } = self.arcs[arc as usize];
            let cost = self.cost(arc, weights);
            match (self.is_customer(from), self.is_customer(to)) {
                (true, false) => self.returns[from as usize].push((cost, arc)),
                (false, true) => self
                    .push(transit.earliest, Label { cost, node: to, arc, parent: NONE, memory: 0 }),
                _ => {}
            }
        }
        for returns in &mut self.returns {
            returns.sort_unstable();
            let mut latest = i64::MIN;
            returns.retain(|&(_, arc)| {
                let own = self.arcs[arc as usize].transit.latest;
                let is_later = own > latest;
                latest = latest.max(own);
                is_later
            });
        }
    }

    #[inline]
    fn push(&mut self, level: i64, label: Label) {
        let state = (label.node as usize) << self.memory | usize::from(label.memory);
        let queued = &mut self.queued[state];
        if label.cost < self.least[state] && (level < queued.0 || label.cost < queued.1) {
            *queued = (level, label.cost);
            self.queue.push(Reverse((level, self.labels.len() as u32)));
            self.labels.push(label);
        }
    }

    /// Levels never fall, so a label is dominated by any extended one that costs and remembers no
    /// more. Gives the work that it took.
    fn extend(&mut self, parent: u32, level: i64) -> u64 {
        let Label { cost, node, memory, .. } = self.labels[parent as usize];
        let (node, size) = (node as usize, 1 << self.memory);
        let least = &mut self.least[node * size..][..size];
        if least[usize::from(memory)] <= cost {
            return 0;
        }
        let (mut superset, mut work) = (usize::from(memory), 0);
        while superset < size {
            least[superset] = least[superset].min(cost);
            superset = (superset + 1) | usize::from(memory);
            work += 1;
        }
        let is_in_time = |entry: &&(i64, u32)| level <= self.arcs[entry.1 as usize].transit.latest;
        if let Some(&(last, arc)) = self.returns[node].iter().find(is_in_time) {
            self.best[node] = self.best[node].min((cost + last, parent, arc));
        }
        let exits = std::mem::take(&mut self.exits[node]);
        for exit in exits.iter().take_while(|exit| level <= exit.transit.latest) {
            work += 2;
            let cost = cost + exit.cost;
            if memory & exit.head_bit == 0 && cost < self.least[exit.to as usize * size] {
                let carried = (0..self.memory).map(|bit| exit.carried[bit] * (memory >> bit & 1));
                let memory = carried.fold(exit.tail_bit, |memory, bit| memory | bit);
                let level = exit.transit.earliest.max(level + exit.transit.gap);
                self.push(level, Label { cost, node: exit.to, arc: exit.arc, parent, memory });
                work += 6;
            }
        }
        self.exits[node] = exits;
        work
    }

    /// Gives `None` if there are too few routes, which propagation is left to find out.
    fn finish(&self, weights: &[i64]) -> Option<Priced> {
        let mut routes: Vec<_> =
            self.best.iter().copied().filter(|route| route.2 != NONE).collect();
        let is_empty = |&arc: &u32| {
            let Arc { from, to, .. } = self.arcs[arc as usize];
            !self.is_customer(from) && !self.is_customer(to)
        };
        let arcs = (0..self.arcs.len() as u32).filter(is_empty);
        let empty = arcs.map(|arc| (self.cost(arc, weights), NONE, arc)).min();
        routes.sort_unstable();
        let patterns = routes.iter().take(MOST_PATTERNS).chain(&empty);
        let patterns = patterns.map(|route| self.pattern(route.1, route.2)).collect();
        routes.extend(empty.iter().cycle().take(self.count()));
        routes.sort_unstable();
        let least = routes.get(..self.count())?.iter().map(|route| i128::from(route.0)).sum();
        Some(Priced { least, patterns })
    }

    fn pattern(&self, last_label: u32, last_arc: u32) -> Pattern {
        let label = |at: u32| self.labels.get(at as usize);
        let labels = std::iter::successors(label(last_label), |own| label(own.parent));
        let arcs = labels.map(|label| label.arc).chain([last_arc]);
        arcs.flat_map(|arc| self.columns_of(arc)).map(|column| (column, 1)).collect()
    }
}
