//! The moves that can shorten a shop's longest path, each with an estimate of the path through it.
//!
//! A block is a run of the path on one machine. Only a change of a block's first or last operation,
//! or of an operation's machine, can shorten the path.

use std::ops::Range;

use super::sequences::{Place, Sequences};
use super::shop::Shop;
use crate::rng::Rng;

pub(super) struct Move {
    pub node: usize,
    pub place: Place,
    pub estimate: i64,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// Behind these operations of the path.
    Later(Range<usize>),
    /// Ahead of these.
    Earlier(Range<usize>),
    OtherMachine,
}

#[derive(Default)]
pub(super) struct Moves {
    /// A longest path, from its beginning.
    pub path: Vec<usize>,
    pub all: Vec<Move>,
    pub work: u64,
}

impl Moves {
    pub fn find(&mut self, shop: &Shop, now: &Sequences, rng: &mut Rng) {
        self.trace_path(shop, now, rng);
        self.all.clear();
        let mut first = 0;
        for at in 0..self.path.len() {
            if self.path.get(at + 1) != Some(&now.operations[self.path[at]].next) {
                self.reorder_block(now, first, at);
                first = at + 1;
            }
            self.change_machine(shop, now, self.path[at]);
        }
    }

    fn trace_path(&mut self, shop: &Shop, now: &Sequences, rng: &mut Rng) {
        self.path.clear();
        let (all, mut next) = (&now.operations, Some(shop.goal));
        while let Some(node) = next.take() {
            self.path.push(node);
            let mut ties = 0;
            for &(from, wait) in shop.predecessors[node].iter().chain(&[(all[node].previous, 0)]) {
                if all[from].end() + wait == all[node].head {
                    ties += 1;
                    if ties == 1 || rng.below(ties) == 0 {
                        next = Some(from);
                    }
                }
            }
        }
        self.path.reverse();
        self.work += 8 * self.path.len() as u64;
    }

    fn reorder_block(&mut self, now: &Sequences, first: usize, last: usize) {
        // At an end of the whole path, nothing is gained unless another operation does better there.
        let operation = |at: usize| &now.operations[self.path[at]];
        let try_front =
            first > 0 || (first..=last).any(|at| operation(at).ready < operation(first).ready);
        let try_back = last + 2 < self.path.len()
            || (first..=last).any(|at| operation(at).rest < operation(last).rest);
        for at in first..=last {
            if try_back && at < last {
                self.shift(now, at, last);
            }
            if try_front && at > first && !(try_back && last == first + 1) {
                self.shift(now, at, first);
            }
            if try_front && at > first + 1 && !(try_back && at == last) {
                self.shift(now, first, at);
            }
            if try_back && at + 1 < last && !(try_front && at == first) {
                self.shift(now, last, at);
            }
        }
    }

    /// Adds the move of the path's operation at `from` past that at `to`, if it cannot close a
    /// cycle while no wait is negative.
    fn shift(&mut self, now: &Sequences, from: usize, to: usize) {
        let (all, path) = (&now.operations, &self.path);
        let (node, target) = (path[from], &all[path[to]]);
        let (kind, after, is_safe) = if from < to {
            (Kind::Later(from + 1..to + 1), path[to], all[node].rest < target.tail)
        } else {
            (Kind::Earlier(to..from), target.previous, all[node].ready < target.end())
        };
        if !is_safe {
            return;
        }
        let (first, last) = (from.min(to), from.max(to));
        let (mut time, mut estimate) = (all[all[path[first]].previous].end(), i64::MIN);
        for at in first..last + 1 {
            let source = if from < to { at + 1 } else { at.wrapping_sub(1) };
            let operation = &all[if at == to { node } else { path[source] }];
            time = time.max(operation.ready) + operation.duration;
            estimate = estimate.max(time + operation.rest);
        }
        estimate = estimate.max(time + all[all[path[last]].next].tail);
        self.work += 10 + (last - first) as u64;
        let place = Place { choice: all[node].choice, after };
        self.all.push(Move { node, place, estimate, kind });
    }

    /// Adds the best safe place on each of the operation's other machines.
    fn change_machine(&mut self, shop: &Shop, now: &Sequences, node: usize) {
        let (all, own) = (&now.operations, &now.operations[node]);
        for (choice, way) in shop.choices[node].iter().enumerate() {
            if way.machine == shop.choices[node][own.choice].machine {
                continue;
            }
            let (mut after, mut best) = (now.anchor(way.machine), None);
            loop {
                let (earlier, later) = (&all[after], &all[all[after].next]);
                if earlier.tail <= own.rest && earlier.head >= own.end() {
                    break; // It may depend on this operation, and so may all behind it.
                }
                if later.end() > own.ready || later.tail <= own.tail {
                    let estimate =
                        own.ready.max(earlier.end()) + way.duration + own.rest.max(later.tail);
                    if best.is_none_or(|(least, _)| estimate < least) {
                        best = Some((estimate, Place { choice, after }));
                    }
                }
                self.work += 2;
                after = earlier.next;
                if now.is_anchor(after) {
                    break;
                }
            }
            let kind = Kind::OtherMachine;
            self.all.extend(best.map(|(estimate, place)| Move { node, place, estimate, kind }));
        }
    }
}
