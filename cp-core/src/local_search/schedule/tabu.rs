//! Tabu search on a shop: always make the most promising move, even uphill, but for a while undo
//! none that was made.

use smallvec::SmallVec;

use super::moves::{Kind, Move, Moves};
use super::sequences::Sequences;
use super::shop::Shop;
use crate::rng::Rng;

/// A move stays tabu for a number of steps between these.
const SHORTEST_TENURE: i64 = 4;
const LONGEST_TENURE: i64 = 12;
/// Pairs share a table with this many bits of index. A clash only makes another move tabu.
const TABU_BITS: u32 = 15;

pub(super) struct Tabu {
    pub now: Sequences,
    moves: Moves,
    /// By pair: until which step the first may not be put before the second, or on that machine.
    until: Vec<u32>,
    step: u32,
}

impl Tabu {
    pub fn new(now: Sequences) -> Self {
        Self { now, moves: Moves::default(), until: vec![0; 1 << TABU_BITS], step: 0 }
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.now.work) + std::mem::take(&mut self.moves.work)
    }

    /// The entries that forbid the move, or else those that would forbid undoing it.
    fn entries(&self, shop: &Shop, of: &Move, undoing: bool) -> impl Iterator<Item = usize> {
        let node = of.node;
        let (passed, comes_first, mode) = match &of.kind {
            Kind::Later(passed) => (passed.clone(), undoing, None),
            Kind::Earlier(passed) => (passed.clone(), !undoing, None),
            Kind::Flip(_, at) => (*at..at + 1, !undoing, None),
            Kind::OtherMachine => {
                let place = if undoing { self.now.place_of(node) } else { of.place };
                (0..0, true, Some(shop.choices.len() + place.choice))
            }
        };
        self.moves.path[passed].iter().copied().chain(mode).map(move |other| {
            let (a, b) = if comes_first { (node, other) } else { (other, node) };
            let pair = (a as u64) << 20 | b as u64;
            (pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - TABU_BITS)) as usize
        })
    }

    fn most_promising(&self, shop: &Shop, record: i64, rng: &mut Rng) -> Option<usize> {
        let (mut least, mut ties, mut chosen) = (i64::MAX, 0, None);
        for (at, candidate) in self.moves.all.iter().enumerate() {
            let is_tabu =
                || self.entries(shop, candidate, false).any(|at| self.until[at] > self.step);
            let (mut score, changes_mode) =
                (candidate.estimate, matches!(candidate.kind, Kind::OtherMachine));
            // A slower machine holds up others too. And its estimate is too rough to lift a tabu.
            if changes_mode {
                let longer = shop.choices[candidate.node][candidate.place.choice].duration
                    - self.now.operations[candidate.node].duration;
                score += longer;
            }
            if score > least || ((candidate.estimate >= record || changes_mode) && is_tabu()) {
                continue;
            }
            ties = if score < least { 1 } else { ties + 1 };
            least = score;
            if rng.below(ties) == 0 {
                chosen = Some(at);
            }
        }
        chosen
    }

    /// Makes one move on a longest path to `last`, and says whether there was any. A tabu move is
    /// allowed if it promises less than `record`. `penalty` prices a change of an operation's mode.
    pub fn advance(
        &mut self,
        shop: &Shop,
        last: usize,
        record: i64,
        mut penalty: impl FnMut(usize, usize) -> i64,
        rng: &mut Rng,
    ) -> bool {
        self.step =
            self.step.checked_add(1).filter(|&step| step < u32::MAX / 2).unwrap_or_else(|| {
                self.until.fill(0);
                0
            });
        self.moves.find(shop, &self.now, last, rng);
        for own in self.moves.all.iter_mut().filter(|own| matches!(own.kind, Kind::OtherMachine)) {
            own.estimate += penalty(own.node, own.place.choice);
        }
        while !self.moves.all.is_empty() {
            let chosen =
                if last == shop.goal { self.most_promising(shop, record, rng) } else { None };
            let chosen = chosen.unwrap_or_else(|| rng.below(self.moves.all.len()));
            let chosen = self.moves.all.swap_remove(chosen);
            let until = self.step + rng.between(SHORTEST_TENURE, LONGEST_TENURE) as u32;
            for at in self.entries(shop, &chosen, true).collect::<SmallVec<[_; 16]>>() {
                self.until[at] = until;
            }
            let is_made = match chosen.kind {
                Kind::Flip(pair, _) => self.now.try_flip(shop, pair),
                _ => self.now.try_move(shop, chosen.node, chosen.place),
            };
            if is_made {
                return true;
            }
        }
        false
    }
}

#[test]
fn longest_paths_after_each_move_are_those_of_a_fresh_schedule() {
    use super::layout::{Booking, Layout, Mode, Node};
    use super::links::topological_order;
    for seed in 0..30 {
        let (mut rng, count) = (Rng::new(seed), 12);
        let node = |at: usize| {
            let mode = |machine: usize| {
                let own = Booking {
                    resource: machine,
                    offset: 0,
                    duration: rng.between(1, 9),
                    demand: 1,
                };
                let shared = at.is_multiple_of(5).then_some(Booking { resource: 3, ..own });
                let successors = vec![(if at % 3 == 2 { count } else { at + 1 }, own.duration)];
                let bookings = [own].into_iter().chain(shared).collect();
                Mode { deadline: 1000, bookings, successors, ..Mode::default() }
            };
            Node {
                decision: Some(at),
                chooser: Some(count + at),
                modes: [at % 3, (at + 1) % 3].map(mode).into(),
            }
        };
        let goal = Node { decision: None, chooser: None, modes: vec![Mode::default()] };
        let nodes = (0..count).map(node).chain([goal]).collect();
        let setups =
            (0..seed % 2 * 30).map(|_| ((rng.below(count), rng.below(count)), 2)).collect();
        let layout =
            Layout { nodes, capacities: vec![1; 4], setups, goal_weight: 1, ..Layout::default() };
        let shop = Shop::read(&layout).unwrap();
        let mut tabu = Tabu::new(super::dispatch::dispatch(&shop, 1.0, &mut rng));
        for _ in 0..100 {
            assert!(tabu.advance(&shop, shop.goal, 0, |_, _| 0, &mut rng));
            let now = &tabu.now.operations[..=count];
            let order = topological_order(&shop.successors, |node| now[node].head).unwrap();
            let fresh =
                Sequences::new(&shop, order, &now.iter().map(|own| own.choice).collect::<Vec<_>>());
            assert!(
                now.iter()
                    .zip(&fresh.operations)
                    .all(|(a, b)| (a.head, a.tail) == (b.head, b.tail))
            );
        }
    }
}
