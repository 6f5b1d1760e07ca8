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
    position: usize,
}

impl Operation {
    #[inline]
    pub fn end(&self) -> i64 {
        self.head + self.duration
    }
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
    /// The nodes in an order that every arc follows.
    order: Vec<usize>,
    is_marked: Vec<bool>,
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
            position: 0,
        };
        let operations = (0..=count + shop.machines).map(loose).collect();
        let mut this = Self { operations, order, is_marked: vec![false; count], work: 0 };
        for position in 0..count {
            let node = this.order[position];
            this.operations[node].position = position;
            if let Some(choice) = shop.choices[node].get(choices[node]) {
                let after = this.operations[this.anchor(choice.machine)].previous;
                this.link(shop, node, Place { choice: choices[node], after });
            }
        }
        this.measure(shop, 0, count - 1);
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

    /// Moves an operation, unless that would close a cycle.
    pub fn try_move(&mut self, shop: &Shop, node: usize, place: Place) -> bool {
        let (old, old_next) = (self.place_of(node), self.operations[node].next);
        self.relink(shop, node, place);
        let next = self.operations[node].next;
        if !self.restore_order(shop, place.after, node) || !self.restore_order(shop, node, next) {
            self.relink(shop, node, old);
            return false;
        }
        let position = |&at: &usize| (!self.is_anchor(at)).then(|| self.operations[at].position);
        let first = [node, next, old_next].iter().filter_map(position).fold(usize::MAX, usize::min);
        let last = [node, place.after, old.after].iter().filter_map(position).fold(0, usize::max);
        self.measure(shop, first, last);
        true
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
        let (first, last) = (self.operations[to].position, self.operations[from].position);
        if self.is_anchor(from) || self.is_anchor(to) || last < first {
            return true;
        }
        let window = &mut self.order[first..=last];
        for &node in &*window {
            let is_marked = |at: usize| self.is_marked.get(at) == Some(&true);
            self.is_marked[node] = node == to
                || is_marked(self.operations[node].previous)
                || shop.predecessors[node].iter().any(|arc| is_marked(arc.0));
        }
        let is_acyclic = !self.is_marked[from];
        if is_acyclic {
            window.sort_by_key(|&node| self.is_marked[node]);
        }
        for (position, &node) in (first..).zip(&*window) {
            (self.operations[node].position, self.is_marked[node]) = (position, false);
        }
        self.work += 4 * window.len() as u64;
        is_acyclic
    }

    /// Recomputes the heads from one position on, and the tails up to another.
    fn measure(&mut self, shop: &Shop, first: usize, last: usize) {
        let all = &mut self.operations[..];
        for &node in &self.order[first..] {
            let waits = shop.predecessors[node].iter().map(|&(from, wait)| all[from].end() + wait);
            let ready = waits.fold(shop.releases[node], i64::max);
            (all[node].ready, all[node].head) = (ready, ready.max(all[all[node].previous].end()));
        }
        for &node in self.order[..=last].iter().rev() {
            let least = if node == shop.goal { -all[node].duration } else { NEVER };
            let waits = shop.successors[node].iter().map(|&(to, wait)| wait + all[to].tail);
            all[node].rest = waits.fold(least, i64::max);
            all[node].tail = all[node].duration + all[node].rest.max(all[all[node].next].tail);
        }
        self.work += 3 * (self.order.len() - first + last) as u64;
    }
}
