//! Vilím's Θ-Λ tree: how early a set of tasks can end on one machine, kept up as the set changes.
//!
//! Leaves stand in order of earliest start. Each is empty, a member of the set, or a candidate;
//! the tree also knows the latest end that adding any one candidate could cause.

/// Far below any time, yet safe to add all the durations to.
const NEVER: i64 = i64::MIN / 4 * 3;

#[derive(Clone, Copy)]
struct Node {
    work: i64,
    end: i64,
    /// The same two with the worst candidate.
    extended_work: i64,
    extended_end: i64,
}

const EMPTY: Node = Node { work: 0, end: NEVER, extended_work: 0, extended_end: NEVER };

#[derive(Default)]
pub(crate) struct ThetaTree {
    /// The root is node 1, and the leaves are the second half.
    nodes: Vec<Node>,
}

impl ThetaTree {
    pub fn clear(&mut self, leaves: usize) {
        self.nodes.clear();
        self.nodes.resize(2 * leaves.next_power_of_two(), EMPTY);
    }

    #[inline]
    pub fn set_member(&mut self, leaf: usize, start: i64, work: i64) {
        let end = start + work;
        self.set(leaf, Node { work, end, extended_work: work, extended_end: end });
    }

    #[inline]
    pub fn set_candidate(&mut self, leaf: usize, start: i64, work: i64) {
        self.set(leaf, Node { extended_work: work, extended_end: start + work, ..EMPTY });
    }

    #[inline]
    pub fn remove(&mut self, leaf: usize) {
        self.set(leaf, EMPTY);
    }

    /// The earliest time by which all members can have ended.
    #[inline]
    pub fn end(&self) -> i64 {
        self.nodes[1].end
    }

    #[inline]
    pub fn end_with_candidate(&self) -> i64 {
        self.nodes[1].extended_end
    }

    /// The members from this leaf on.
    pub fn members_from(&self, first: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        let leaves = &self.nodes[self.first_leaf()..];
        (first..leaves.len()).filter(|&leaf| leaves[leaf].end != NEVER)
    }

    /// The last leaf from which the members cannot end before `time`, which is at most `end()`.
    pub fn critical_leaf(&self, time: i64) -> usize {
        self.critical_below(1, time)
    }

    /// The same with one candidate, and that candidate. `time` lies beyond `end()`, and not beyond
    /// `end_with_candidate()`.
    pub fn critical_leaf_and_candidate(&self, mut time: i64) -> (usize, usize) {
        let mut at = 1;
        while at < self.first_leaf() {
            let (left, right) = (&self.nodes[2 * at], &self.nodes[2 * at + 1]);
            if right.extended_end >= time {
                at = 2 * at + 1;
            } else if left.end + right.extended_work >= time {
                let first = self.critical_below(2 * at, time - right.extended_work);
                return (first, self.longest_candidate_below(2 * at + 1));
            } else {
                (at, time) = (2 * at, time - right.work);
            }
        }
        (at - self.first_leaf(), at - self.first_leaf())
    }

    fn critical_below(&self, mut at: usize, mut time: i64) -> usize {
        while at < self.first_leaf() {
            let right = &self.nodes[2 * at + 1];
            (at, time) =
                if right.end >= time { (2 * at + 1, time) } else { (2 * at, time - right.work) };
        }
        at - self.first_leaf()
    }

    fn longest_candidate_below(&self, mut at: usize) -> usize {
        let extra = |at: usize| self.nodes[at].extended_work - self.nodes[at].work;
        while at < self.first_leaf() {
            at = 2 * at + usize::from(extra(2 * at + 1) > extra(2 * at));
        }
        at - self.first_leaf()
    }

    #[inline]
    fn first_leaf(&self) -> usize {
        self.nodes.len() / 2
    }

    #[inline]
    fn set(&mut self, leaf: usize, node: Node) {
        let mut at = self.first_leaf() + leaf;
        self.nodes[at] = node;
        while at > 1 {
            at /= 2;
            let (left, right) = (self.nodes[2 * at], self.nodes[2 * at + 1]);
            self.nodes[at] = Node {
                work: left.work + right.work,
                end: right.end.max(left.end + right.work),
                extended_work: (left.extended_work + right.work)
                    .max(left.work + right.extended_work),
                extended_end: (left.extended_end + right.work)
                    .max(left.end + right.extended_work)
                    .max(right.extended_end),
            };
        }
    }
}
