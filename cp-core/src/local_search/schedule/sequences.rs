//! The disjunctive graph of a shop: the order on each machine, and the longest paths through it.

use super::shop::Shop;

/// Far below any time, and safe to add any path to.
const NEVER: i64 = -(1 << 61);

#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub choice: usize,
    pub duration: i64,
    /// Its neighbours on its machine.
    pub previous: usize,
    pub next: usize,
    /// Its earliest start, and what that would be if its machine were free.
    pub head: i64,
    pub ready: i64,
    /// The longest path from its start to the goal, and the longest from its end that does not
    /// begin on its machine.
    pub tail: i64,
    pub rest: i64,
}

impl Operation {
    #[inline]
    pub fn end(&self) -> i64 {
        self.head + self.duration
    }
}

/// A node's only arc in one direction, which is all that most have.
#[derive(Clone, Copy)]
struct OnlyArc {
    node: u32,
    /// If there is more, the lists are read instead.
    is_all: bool,
    wait: i64,
}

/// Where an operation stands: how it is done, and after which other.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub choice: usize,
    pub after: usize,
}

#[derive(Clone)]
pub(super) struct Sequences {
    /// The nodes; then an anchor for each machine, which closes its sequence into a ring; then one
    /// for the nodes that have no machine. No path leads through an anchor.
    pub operations: Vec<Operation>,
    /// By pair: which of its two goes first.
    pub leaders: Vec<usize>,
    /// The nodes in an order that every arc follows, and by node its place in that.
    order: Vec<usize>,
    positions: Vec<usize>,
    only_arcs: [Vec<OnlyArc>; 2],
    is_marked: Vec<bool>,
    moved: Vec<usize>,
    pub work: u64,
}

impl Sequences {
    /// Gives the machines their operations in the order listed, which the precedences must allow.
    pub fn new(shop: &Shop, order: Vec<usize>, choices: &[usize]) -> Self {
        let count = order.len();
        let loose = |at: usize| Operation {
            choice: 0,
            duration: 0,
            previous: if at < count { count + shop.machines } else { at },
            next: if at < count { count + shop.machines } else { at },
            head: NEVER,
            ready: NEVER,
            tail: NEVER,
            rest: NEVER,
        };
        let operations = (0..=count + shop.machines).map(loose).collect();
        let only_arcs = [&shop.predecessors, &shop.successors].map(|arcs| {
            let only = |node: usize| {
                let (other, wait) = arcs[node].first().copied().unwrap_or_default();
                let is_all = arcs[node].len() == 1
                    && shop.pairs_of[node].is_empty()
                    && other != shop.goal
                    && node != shop.goal;
                OnlyArc { node: other as u32, is_all, wait }
            };
            (0..count).map(only).collect()
        });
        let (positions, is_marked) = (vec![0; count], vec![false; count]);
        let (leaders, moved, work) = Default::default();
        let mut this =
            Self { operations, leaders, order, positions, only_arcs, is_marked, moved, work };
        for position in 0..count {
            let node = this.order[position];
            this.positions[node] = position;
            if let Some(choice) = shop.choices[node].get(choices[node]) {
                let after = this.operations[this.anchor(choice.machine)].previous;
                this.link(shop, node, Place { choice: choices[node], after });
            }
        }
        let leader = |[a, b]: [usize; 2]| usize::from(this.positions[b] < this.positions[a]);
        this.leaders = shop.pairs.iter().map(|pair| leader(pair.nodes)).collect();
        this.measure(shop, 0, count - 1);
        this.work += 40 * count as u64;
        this
    }

    #[inline]
    pub fn anchor(&self, machine: usize) -> usize {
        self.order.len() + machine
    }

    #[inline]
    pub fn is_anchor(&self, at: usize) -> bool {
        at >= self.order.len()
    }

    pub fn place_of(&self, node: usize) -> Place {
        Place { choice: self.operations[node].choice, after: self.operations[node].previous }
    }

    /// The arcs into a node, or out of it, that are not its machine's: each with its wait, and its
    /// pair if it is one.
    #[inline]
    pub fn arcs<'a>(
        &'a self,
        shop: &'a Shop,
        node: usize,
        outward: bool,
    ) -> impl Iterator<Item = (usize, i64, Option<usize>)> + 'a {
        let fixed = if outward { &shop.successors[node] } else { &shop.predecessors[node] };
        let paired = shop.pairs_of[node].iter().filter_map(move |&at| {
            let (pair, leader) = (&shop.pairs[at], self.leaders[at]);
            let other = pair.nodes[leader ^ usize::from(outward)];
            (other != node).then_some((other, pair.waits[leader], Some(at)))
        });
        fixed.iter().map(|&(other, wait)| (other, wait, None)).chain(paired)
    }

    /// Moves an operation, unless that would close a cycle.
    pub fn try_move(&mut self, shop: &Shop, node: usize, place: Place) -> bool {
        let (old, old_next) = (self.place_of(node), self.operations[node].next);
        self.relink(shop, node, place);
        let next = self.operations[node].next;
        if !self.restore_order(shop, place.after, node) || !self.restore_order(shop, node, next) {
            self.relink(shop, node, old);
            return false;
        }
        let position = |at: &usize| self.positions.get(*at).copied();
        let first = [node, next, old_next].iter().filter_map(position).fold(usize::MAX, usize::min);
        let last = [node, place.after, old.after].iter().filter_map(position).fold(0, usize::max);
        self.measure(shop, first, last);
        true
    }

    /// Lets the other of a pair go first, unless that would close a cycle.
    pub fn try_flip(&mut self, shop: &Shop, pair: usize) -> bool {
        self.leaders[pair] ^= 1;
        let [first, second] = [0, 1].map(|at| shop.pairs[pair].nodes[self.leaders[pair] ^ at]);
        let is_acyclic = self.restore_order(shop, first, second);
        match is_acyclic {
            true => self.measure(shop, self.positions[first], self.positions[second]),
            false => self.leaders[pair] ^= 1,
        }
        is_acyclic
    }

    fn relink(&mut self, shop: &Shop, node: usize, place: Place) {
        let Operation { previous, next, .. } = self.operations[node];
        self.operations[previous].next = next;
        self.operations[next].previous = previous;
        self.link(shop, node, place);
    }

    fn link(&mut self, shop: &Shop, node: usize, Place { choice, after }: Place) {
        let next = std::mem::replace(&mut self.operations[after].next, node);
        self.operations[next].previous = node;
        let (duration, old) = (shop.choices[node][choice].duration, self.operations[node]);
        self.operations[node] = Operation { choice, duration, previous: after, next, ..old };
    }

    /// For a new arc that runs against the order: whatever `to` leads to moves behind `from`.
    /// Fails if that includes `from`.
    fn restore_order(&mut self, shop: &Shop, from: usize, to: usize) -> bool {
        if self.is_anchor(from) || self.is_anchor(to) || self.positions[from] < self.positions[to] {
            return true;
        }
        let (first, last) = (self.positions[to], self.positions[from]);
        self.moved.clear();
        for &node in &self.order[first..=last] {
            let (is_marked, only) =
                (|at: usize| self.is_marked.get(at) == Some(&true), self.only_arcs[0][node]);
            let follows = match only.is_all {
                true => is_marked(only.node as usize),
                false => self.arcs(shop, node, false).any(|arc| is_marked(arc.0)),
            };
            if follows || node == to || is_marked(self.operations[node].previous) {
                self.is_marked[node] = true;
                self.moved.push(node);
            }
        }
        let is_acyclic = !self.is_marked[from];
        if is_acyclic {
            let mut position = first;
            for at in first..=last {
                self.order[position] = self.order[at];
                position += usize::from(!self.is_marked[self.order[at]]);
            }
            self.order[position..=last].copy_from_slice(&self.moved);
            (first..=last).for_each(|at| self.positions[self.order[at]] = at);
        }
        self.moved.iter().for_each(|&node| self.is_marked[node] = false);
        self.work += 2 * (last - first) as u64;
        is_acyclic
    }

    /// Recomputes the heads from one position on, and the tails up to another.
    pub fn measure(&mut self, shop: &Shop, first: usize, last: usize) {
        match shop.has_setups() {
            true => self.longest_paths(shop, first, last, |from, to| shop.setup(from, to)),
            false => self.longest_paths(shop, first, last, |_, _| 0),
        }
        self.work += (self.order.len() - first + last) as u64;
    }

    #[inline]
    fn longest_paths(
        &mut self,
        shop: &Shop,
        first: usize,
        last: usize,
        setup: impl Fn(usize, usize) -> i64,
    ) {
        for at in first..self.order.len() {
            let node = self.order[at];
            let (all, only) = (&self.operations, self.only_arcs[0][node]);
            let ready = shop.releases[node].max(match only.is_all {
                true => all[only.node as usize].end() + only.wait,
                false => self
                    .arcs(shop, node, false)
                    .fold(NEVER, |most, arc| most.max(all[arc.0].end() + arc.1)),
            });
            let previous = all[node].previous;
            let head = ready.max(all[previous].end() + setup(previous, node));
            (self.operations[node].ready, self.operations[node].head) = (ready, head);
        }
        for at in (0..=last).rev() {
            let node = self.order[at];
            let (all, only) = (&self.operations, self.only_arcs[1][node]);
            let rest = match only.is_all {
                true => only.wait + all[only.node as usize].tail,
                false if node == shop.goal => 0,
                false => self
                    .arcs(shop, node, true)
                    .fold(NEVER, |most, arc| most.max(arc.1 + all[arc.0].tail)),
            };
            let next = all[node].next;
            let tail = all[node].duration + rest.max(setup(node, next) + all[next].tail);
            (self.operations[node].rest, self.operations[node].tail) = (rest, tail);
        }
    }
}
