//! Every node of a tour can be reached from every other, along the arcs that are still possible.
//!
//! It takes a node that must be visited, and rules out the nodes that it cannot reach or be reached
//! from. The reason is the cut: no arc crosses from the one set of nodes to the other.

use crate::constraints::common::backoff::Redundant;
use crate::kernel::{Conflict, Context, Rule, Subscriptions, View};

const CUT_OFF: Rule = Rule::new(
    "tour-cut-off",
    "no tour can join this node to one that must be visited, so it is not visited",
);

pub(crate) struct Connected {
    next: Box<[View]>,
    /// For each node in turn, its possible successors as bits.
    arcs: Vec<u64>,
    /// The nodes joined to the root, as bits.
    joined: Vec<u64>,
    stack: Vec<usize>,
}

fn has(bits: &[u64], node: usize) -> bool {
    bits[node / 64] >> (node % 64) & 1 == 1
}

impl Connected {
    pub fn new(next: &[View]) -> Self {
        let joined = vec![0; next.len().div_ceil(64)];
        Self { next: next.into(), arcs: Vec::new(), joined, stack: Vec::new() }
    }

    fn start_from(&mut self, root: usize) {
        self.joined.fill(0);
        self.joined[root / 64] = 1 << (root % 64);
    }

    fn join_successors(&mut self, root: usize) {
        self.start_from(root);
        self.stack.push(root);
        while let Some(node) = self.stack.pop() {
            let arcs = &self.arcs[node * self.joined.len()..];
            for (word, (joined, arcs)) in self.joined.iter_mut().zip(arcs).enumerate() {
                while arcs & !*joined != 0 {
                    let bit = (arcs & !*joined).trailing_zeros();
                    *joined |= 1 << bit;
                    self.stack.push(64 * word + bit as usize);
                }
            }
        }
    }

    /// Returns the steps that it took.
    fn join_predecessors(&mut self, root: usize) -> usize {
        self.start_from(root);
        let mut outside: Vec<_> = (0..self.next.len()).filter(|&node| node != root).collect();
        let mut steps = 0;
        loop {
            let before = outside.len();
            outside.retain(|&node| {
                let arcs = &self.arcs[node * self.joined.len()..];
                let joins = self.joined.iter().zip(arcs).any(|(joined, arcs)| joined & arcs != 0);
                self.joined[node / 64] |= u64::from(joins) << (node % 64);
                !joins
            });
            steps += before * self.joined.len();
            if outside.len() == before {
                return steps;
            }
        }
    }

    /// Skips every node that is not joined. No arc leaves the joined ones, or else none enters them.
    fn cut_off(&self, root: usize, none_leaves: bool, cx: &mut Context) -> Result<bool, Conflict> {
        let side = |is_joined| {
            (0..self.next.len()).filter(move |&node| has(&self.joined, node) == is_joined)
        };
        let mut pruned = false;
        for node in side(false) {
            if cx.value(self.next[node]) == Some(node as i64) {
                continue;
            }
            let because = CUT_OFF.with(|cx, because| {
                because.push(self.next[root].differs_from(root as i64));
                for next in side(none_leaves).map(|from| self.next[from]) {
                    match cx.value(next) {
                        Some(to) => because.push(next.equals(to)),
                        None => because
                            .extend(side(!none_leaves).map(|to| next.differs_from(to as i64))),
                    }
                }
            });
            cx.fix(self.next[node], node as i64, because)?;
            cx.spend(self.next.len() * self.next.len() / 4)?;
            pruned = true;
        }
        Ok(pruned)
    }
}

impl Redundant for Connected {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.next.iter().for_each(|&next| on.any_change(next));
    }

    fn prune(&mut self, cx: &mut Context) -> Result<bool, Conflict> {
        let is_required = |&node: &usize| !cx.contains(self.next[node], node as i64);
        let Some(root) = (0..self.next.len()).find(is_required) else { return Ok(false) };
        self.arcs.clear();
        for &next in &self.next {
            self.arcs.extend((0..self.joined.len()).map(|word| cx.mask(next, 64 * word as i64)));
        }
        self.join_successors(root);
        let pruned = self.cut_off(root, true, cx)?;
        let steps = self.join_predecessors(root);
        cx.spend(steps + 12 * self.arcs.len())?;
        Ok(pruned | self.cut_off(root, false, cx)?)
    }
}

/// Alone, on a permutation, it allows exactly the single tours.
#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::Poster;
    use crate::constraints::common::backoff::Backoff;
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let next: Vec<_> = (0..5).map(|_| case.fresh(0..=4)).collect();
        let posted = next.clone();
        (
            move |post: &mut Poster| {
                post.all_different(&posted, &crate::IntSet::default());
                post.propagator(Backoff::never(Connected::new(&posted)));
            },
            move |v: &Values| {
                let next: Vec<_> = next.iter().map(|&next| v.of(next) as usize).collect();
                let visited = || (0..next.len()).filter(|&node| next[node] != node);
                let walk = |from: usize| {
                    std::iter::successors(Some(next[from]), |&at| Some(next[at])).take(5)
                };
                (0..next.len()).all(|node| next.contains(&node))
                    && visited().all(|a| visited().all(|b| walk(a).any(|at| at == b)))
            },
        )
    });
}
