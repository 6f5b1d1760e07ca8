//! A first schedule for a shop, by a dispatching rule.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::links::in_degrees;
use super::sequences::Sequences;
use super::shop::Shop;
use crate::rng::Rng;

/// How many times over a duration counts in the choice of a machine.
const THRIFT: i64 = 3;

/// A few tens of milliseconds.
const MOST_WORK: u64 = 10_000_000;

/// Whichever operation can start first does, and among equals that with the most work behind it.
/// It takes the machine where it ends first, with its duration there counted a few times over,
/// since a slow machine holds up others too. `noise`, from 0 to 1, varies the rule.
pub(super) fn dispatch(shop: &Shop, noise: f64, rng: &mut Rng) -> Sequences {
    let (mut ready_at, mut waits) = (shop.releases.clone(), in_degrees(&shop.successors));
    let mut free_at = vec![i64::MIN; shop.machines];
    let (mut order, mut choices) = (Vec::new(), vec![0; waits.len()]);
    let urgencies: Vec<_> = shop
        .tails
        .iter()
        .map(|&tail| (tail as f64 * (1.0 + noise * rng.fraction())) as i64)
        .collect();
    let thrift = THRIFT + (noise * 4.0 * rng.fraction()) as i64;
    let entry = |start: i64, node: usize| (Reverse(start), urgencies[node], node);
    let sources = (0..waits.len()).filter(|&node| waits[node] == 0);
    let mut ready: BinaryHeap<_> = sources.map(|node| entry(ready_at[node], node)).collect();
    let mut work = 0;
    while let Some((Reverse(time), _, node)) = ready.pop() {
        let ways = shop.choices[node].iter().enumerate().map(|(choice, way)| {
            let start = ready_at[node].max(free_at[way.machine]);
            (start + thrift * way.duration, start, choice)
        });
        let (_, start, choice) = ways.min().unwrap_or((time, time, 0));
        work += 20;
        // On a very crowded machine, operations stop taking turns to wait.
        if start > time && work < MOST_WORK {
            ready.push(entry(start, node));
            continue;
        }
        let end = start + shop.choices[node].get(choice).map_or(0, |way| way.duration);
        if let Some(way) = shop.choices[node].get(choice) {
            (free_at[way.machine], choices[node]) = (end, choice);
        }
        order.push(node);
        for &(to, wait) in &shop.successors[node] {
            ready_at[to] = ready_at[to].max(end + wait);
            waits[to] -= 1;
            ready.extend((waits[to] == 0).then(|| entry(ready_at[to], to)));
        }
    }
    let mut sequences = Sequences::new(shop, order, &choices);
    sequences.work += work;
    sequences
}
