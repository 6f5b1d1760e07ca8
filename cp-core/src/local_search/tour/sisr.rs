//! Slack induction by string removals (Christiaens and Vanden Berghe): take adjacent strings of
//! customers off a few routes, and put each customer back where it costs least.

use super::matrix::{FORBIDDEN, least_by_key};
use super::plan::{ABSENT, Plan};
use super::route::Network;
use crate::rng::Rng;

/// The paper's settings: how many customers go on average, the longest string, the chance that a
/// string keeps its middle, and the chance that a place is overlooked.
const MEAN_REMOVED: f64 = 10.0;
const LONGEST_STRING: f64 = 10.0;
const SPLIT: f64 = 0.5;
pub(super) const BLINK: f64 = 0.01;
/// The chance that the middle which stays grows by one more.
const KEEP_MORE: f64 = 0.9;
/// How many of its nearest customers each one knows.
const NEIGHBOURS: usize = 150;
/// The distance to the neighbour of this rank is what a typical move costs.
const TYPICAL_RANK: usize = 10;

pub(super) struct Sisr {
    pub customers: Vec<u32>,
    /// By node: itself, and then the nearest customers.
    neighbours: Vec<Vec<u32>>,
    /// The keys by which customers may be put back, least first. Each is by node.
    orders: Vec<Vec<i64>>,
    pub typical_cost: f64,
    removed: Vec<u32>,
}

impl Sisr {
    pub fn new(network: &Network) -> Self {
        let (costs, dimensions, count) =
            (&network.costs, &network.dimensions, network.costs.count());
        let customers: Vec<_> = (0..count as u32)
            .filter(|&node| !dimensions.depots.contains(&(node as usize)))
            .collect();
        // A cost of entering a node, whichever way, says nothing about what is near.
        let cheapest = |to: usize| {
            (0..count).filter(|&from| from != to).map(|from| network.entering.at(to, from)).min()
        };
        let cheapest: Vec<_> = (0..count).map(|to| cheapest(to).unwrap_or(0)).collect();
        let distance = |a: usize, b: usize| {
            (costs.at(a, b) - cheapest[b]).min(network.entering.at(a, b) - cheapest[a])
        };
        let (mut neighbours, mut typical) = (vec![Vec::new(); count], Vec::new());
        for &node in &customers {
            let key = |&other: &u32| {
                if other == node { i64::MIN } else { distance(node as usize, other as usize) }
            };
            let near = least_by_key(customers.iter().copied(), NEIGHBOURS, key);
            let allowed =
                near.iter().skip(1).take(TYPICAL_RANK).map(key).filter(|&own| own < FORBIDDEN / 2);
            typical.extend(allowed.max());
            neighbours[node as usize] = near;
        }
        let depot = dimensions.depots[0];
        let away = |node: usize| {
            costs.at(depot, node).min(FORBIDDEN / 4) + costs.at(node, depot).min(FORBIDDEN / 4)
        };
        let mut orders: Vec<Vec<i64>> =
            [-1, -1, 1].map(|sign| (0..count).map(|node| sign * away(node)).collect()).into();
        for load in dimensions.loads.iter().take(2) {
            orders.extend(vec![load.demands.iter().map(|demand| -demand).collect(); 4]);
        }
        for time in dimensions.times.iter().take(2) {
            orders.push(time.windows.iter().map(|window| window.1 - window.0).collect());
            orders.push(time.windows.iter().map(|window| window.0).collect());
            orders.push(time.windows.iter().map(|window| -window.1).collect());
        }
        let typical_cost =
            (typical.iter().sum::<i64>() as f64 / typical.len().max(1) as f64).max(1.0);
        Self { customers, neighbours, orders, typical_cost, removed: Vec::new() }
    }

    /// Removes strings near a customer.
    pub fn ruin(&self, plan: &mut Plan, network: &Network, seed: u32, rng: &mut Rng) {
        let used = plan.routes.iter().filter(|route| route.nodes.len() > 2).count().max(1);
        let longest =
            LONGEST_STRING.min((self.customers.len() - plan.absent.len()) as f64 / used as f64);
        let mut strings =
            1 + (rng.fraction() * (4.0 * MEAN_REMOVED / (1.0 + longest) - 1.0)) as usize;
        for &node in &self.neighbours[seed as usize] {
            let route = plan.route_of[node as usize];
            plan.work += 1;
            // A long route that passes by twice loses two strings, as two routes would.
            if route == ABSENT || (used > 3 && plan.is_touched(route as usize)) {
                continue;
            }
            let customers = plan.routes[route as usize].customers();
            let size = customers.len();
            let length = (1 + (rng.fraction() * longest.min(size as f64)) as usize).min(size);
            let mut kept = usize::from(length > 1 && length < size && rng.chance(SPLIT));
            while kept > 0 && length + kept < size && rng.chance(KEEP_MORE) {
                kept += 1;
            }
            let (at, span) =
                (customers.iter().position(|&own| own == node).unwrap_or(0), length + kept);
            let first = 1 + rng
                .between(at.saturating_sub(span - 1) as i64, at.min(size - span) as i64)
                as usize;
            let gap = first + 1 + rng.below(length - 1);
            plan.remove(network, route as usize, |place| {
                (first..first + span).contains(&place) && !(gap..gap + kept).contains(&place)
            });
            strings -= 1;
            if strings == 0 {
                break;
            }
        }
    }

    /// Puts back every absent customer that can be, in one of several orders.
    pub fn recreate(&mut self, plan: &mut Plan, network: &Network, rng: &mut Rng) {
        std::mem::swap(&mut self.removed, &mut plan.absent);
        rng.shuffle(&mut self.removed);
        if let Some(keys) = self.orders.get(rng.below(self.orders.len() + 4)) {
            self.removed.sort_by_key(|&node| keys[node as usize]);
        }
        plan.absent.clear();
        plan.work += 60 + 10 * self.removed.len() as u64;
        for &node in &self.removed {
            if !plan.insert(network, node, None, BLINK, rng) {
                plan.absent.push(node);
            }
        }
    }
}
