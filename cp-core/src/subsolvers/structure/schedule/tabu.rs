//! Tabu search on a shop: always make the most promising move, even uphill, but for a while undo
//! none that was made.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::super::Improver;
use super::super::budget::Budget;
use super::layout::Layout;
use super::links::{in_degrees, topological_order};
use super::moves::{Kind, Move, Moves};
use super::sequences::Sequences;
use super::shop::{Choice, Shop};
use crate::kernel::Atom;
use crate::rng::Rng;
use crate::stop::Stop;

/// A move stays tabu for a number of steps in this range.
const TENURE: (i64, i64) = (4, 12);
/// After this many steps with no new best, the search goes back to the best and stumbles off it.
const PATIENCE: u64 = 12_000;
const MOST_STUMBLES: usize = 12;
/// Pairs share a table with this many bits of index. A clash only makes another move tabu.
const TABU_BITS: u32 = 15;

pub(super) struct Tabu {
    layout: Arc<Layout>,
    shop: Shop,
    now: Sequences,
    best: Sequences,
    moves: Moves,
    /// By pair: until which step the first may not be put before the second, or on that machine.
    tabu: Vec<u64>,
    step: u64,
    restart_at: u64,
    stumbles: usize,
    /// The goal's least time in a solution or a proposal.
    to_beat: i64,
}

impl Tabu {
    pub fn new(layout: Arc<Layout>, shop: Shop) -> Self {
        let now = dispatch(&shop);
        Self {
            layout,
            shop,
            best: now.clone(),
            now,
            moves: Moves::default(),
            tabu: vec![0; 1 << TABU_BITS],
            step: 0,
            restart_at: PATIENCE,
            stumbles: 0,
            to_beat: i64::MAX,
        }
    }

    fn length(&self, sequences: &Sequences) -> i64 {
        sequences.operations[self.shop.goal].head
    }

    /// Carries on from the engine's solution if that is better.
    fn adopt(&mut self, values: &[i64]) {
        let times = self.layout.times(values);
        self.to_beat = self.to_beat.min(times[self.shop.goal]);
        if times[self.shop.goal] < self.length(&self.best) {
            let is_chosen = |way: &Choice| way.chosen.admits(values[way.chosen.var().index()]);
            let choices = self.shop.choices.iter().map(|all| all.iter().position(is_chosen));
            let choices: Vec<_> = choices.map(|choice| choice.unwrap_or(0)).collect();
            let order = topological_order(&self.shop.successors, |node| times[node]);
            self.now = Sequences::new(&self.shop, order.expect("a shop has no cycle"), &choices);
            self.keep_if_best();
        }
    }

    fn keep_if_best(&mut self) {
        if self.length(&self.now) < self.length(&self.best) {
            self.restart_at = self.step + PATIENCE;
        }
        if self.length(&self.now) <= self.length(&self.best) {
            self.best = self.now.clone();
            self.best.work = 0;
        }
    }

    /// The entries that forbid the move, or else those that would forbid undoing it.
    fn entries(&self, of: &Move, undoing: bool) -> impl Iterator<Item = usize> {
        let node = of.node;
        let (passed, comes_first, anchor) = match &of.kind {
            Kind::Later(passed) => (passed.clone(), undoing, None),
            Kind::Earlier(passed) => (passed.clone(), !undoing, None),
            Kind::OtherMachine => {
                let place = if undoing { self.now.place_of(node) } else { of.place };
                (0..0, true, Some(self.now.anchor(self.shop.choices[node][place.choice].machine)))
            }
        };
        self.moves.path[passed].iter().copied().chain(anchor).map(move |other| {
            let (a, b) = if comes_first { (node, other) } else { (other, node) };
            let pair = (a as u64) << 20 | b as u64;
            (pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - TABU_BITS)) as usize
        })
    }

    fn most_promising(&self, rng: &mut Rng) -> Option<usize> {
        let (record, mut least, mut ties, mut chosen) =
            (self.length(&self.best), i64::MAX, 0, None);
        for (at, candidate) in self.moves.all.iter().enumerate() {
            let is_tabu = || self.entries(candidate, false).any(|at| self.tabu[at] > self.step);
            if candidate.estimate > least || (candidate.estimate >= record && is_tabu()) {
                continue;
            }
            ties = if candidate.estimate < least { 1 } else { ties + 1 };
            least = candidate.estimate;
            if rng.below(ties) == 0 {
                chosen = Some(at);
            }
        }
        chosen
    }

    /// Makes one move. Fails if the best schedule allows none, and so is most likely optimal.
    fn advance(&mut self, rng: &mut Rng) -> bool {
        self.step += 1;
        if self.step >= self.restart_at {
            self.restart_at = self.step + PATIENCE;
            self.stumbles = 2 + rng.below(MOST_STUMBLES);
            self.now = self.best.clone();
        }
        self.moves.find(&self.shop, &self.now, rng);
        self.stumbles = self.stumbles.saturating_sub(1);
        while !self.moves.all.is_empty() {
            let chosen = if self.stumbles == 0 { self.most_promising(rng) } else { None };
            let chosen = chosen.unwrap_or_else(|| rng.below(self.moves.all.len()));
            let chosen = self.moves.all.swap_remove(chosen);
            let until = self.step + rng.between(TENURE.0, TENURE.1) as u64;
            for at in self.entries(&chosen, true).collect::<SmallVec<[_; 16]>>() {
                self.tabu[at] = until;
            }
            if self.now.try_move(&self.shop, chosen.node, chosen.place) {
                self.keep_if_best();
                return true;
            }
        }
        self.restart_at = self.step;
        self.length(&self.now) > self.length(&self.best)
    }
}

impl Improver for Tabu {
    fn improve(
        &mut self,
        best: Option<&[i64]>,
        work: u64,
        rng: &mut Rng,
        stop: &Stop,
    ) -> Vec<Atom> {
        if let Some(values) = best {
            self.adopt(values);
        }
        let (mut budget, is_first) = (Budget::new(work, stop), self.to_beat == i64::MAX);
        while !is_first
            && self.advance(rng)
            && budget
                .spend(std::mem::take(&mut self.now.work) + std::mem::take(&mut self.moves.work))
        {
        }
        if self.length(&self.best) >= self.to_beat {
            return Vec::new();
        }
        self.to_beat = self.length(&self.best);
        let operations = &self.best.operations[..self.layout.nodes.len()];
        let times: Vec<_> = operations.iter().map(|operation| operation.head).collect();
        let choices = self.shop.choices.iter().zip(operations);
        let choices = choices.filter_map(|(all, operation)| all.get(operation.choice));
        choices.map(|choice| choice.chosen).chain(self.layout.placements(&times)).collect()
    }
}

/// A first schedule: whichever operation can start first does, on the machine where it ends first,
/// and among equals that with the most work behind it.
fn dispatch(shop: &Shop) -> Sequences {
    let (mut ready_at, mut waits) = (shop.releases.clone(), in_degrees(&shop.successors));
    let mut free_at = vec![i64::MIN; shop.machines];
    let (mut order, mut choices) = (Vec::new(), vec![0; waits.len()]);
    let entry = |start: i64, node: usize| (Reverse(start), shop.tails[node], node);
    let sources = (0..waits.len()).filter(|&node| waits[node] == 0);
    let mut ready: BinaryHeap<_> = sources.map(|node| entry(ready_at[node], node)).collect();
    while let Some((Reverse(time), _, node)) = ready.pop() {
        let ways = shop.choices[node].iter().enumerate().map(|(choice, way)| {
            let start = ready_at[node].max(free_at[way.machine]);
            (start + way.duration, start, choice)
        });
        let (end, start, choice) = ways.min().unwrap_or((time, time, 0));
        if start > time {
            ready.push(entry(start, node));
            continue;
        }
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
    Sequences::new(shop, order, &choices)
}
