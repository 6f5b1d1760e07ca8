//! Difference constraints, `guard → from + gap ≤ to`, as a graph over the bounds.
//!
//! Schedules and reified comparisons are mostly made of these, so they skip the propagator queue.

use super::trail::{Position, Reason};
use super::{Atom, Context, Lit, Past, Propagation, Signed};

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: Signed,
    pub to: Signed,
    pub gap: i64,
    pub guard: Lit,
    id: u32,
}

/// Each constraint is two edges, `2k` and `2k + 1`: one pushes a minimum, the other a maximum.
#[derive(Debug, Default)]
pub(super) struct Edges {
    pub all: Vec<Edge>,
    /// By `Signed`.
    leaving: Vec<Vec<Edge>>,
    /// By `Signed`: the edge that last pushed it. Backtracking leaves these stale.
    pushers: Vec<u32>,
}

impl Edges {
    /// Returns the first of the two edges.
    pub fn add(&mut self, from: Signed, gap: i64, to: Signed, guard: Lit, cx: &mut Context) -> u32 {
        let first = self.all.len() as u32;
        self.leaving.resize_with(2 * cx.var_count(), Vec::new);
        self.pushers.resize(2 * cx.var_count(), u32::MAX);
        for (from, to, id) in [(from, to, first), (-to, -from, first + 1)] {
            let edge = Edge { from, to, gap, guard, id };
            self.all.push(edge);
            self.leaving[from.index()].push(edge);
            cx.queue.subscribe_edges(from);
        }
        first
    }

    /// A guard became true.
    #[inline]
    pub fn activate(&self, first: u32, cx: &mut Context) -> Propagation {
        for edge in &self.all[first as usize..][..2] {
            let pushed = cx.lower(edge.from).saturating_add(edge.gap);
            if pushed > cx.lower(edge.to) {
                cx.raise(edge.to, pushed, Reason::Edge(edge.id))?;
            }
        }
        Ok(())
    }

    /// A bound rose.
    #[inline]
    pub fn propagate(&mut self, from: Signed, cx: &mut Context) -> Propagation {
        let (edges, bound) = (&self.leaving[from.index()], cx.lower(from));
        for edge in edges {
            let pushed = bound.saturating_add(edge.gap);
            if pushed <= cx.lower(edge.to) {
                continue;
            }
            if cx.literals.is_true(edge.guard) {
                self.pushers[edge.to.index()] = edge.id;
                cx.raise(edge.to, pushed, Reason::Edge(edge.id))?;
            } else if pushed > cx.upper(edge.to) && !cx.literals.is_false(edge.guard) {
                cx.assign(!edge.guard, Reason::EdgeBroken(edge.id));
            }
        }
        cx.spend(edges.len() + 2)
    }

    /// Fails if the edges that last moved a bound lead back into a cycle that gains. Such a cycle
    /// would go on raising its bounds, a little at a time, across their whole domains.
    #[cold]
    pub fn refute_cycle(&self, signed: Signed, cx: &mut Context) -> Propagation {
        let pusher = |signed: Signed| {
            let edge = self.all.get(self.pushers[signed.index()] as usize)?;
            (edge.to == signed && cx.literals.is_true(edge.guard)).then_some(edge)
        };
        let path = |from| std::iter::successors(pusher(from), |edge| pusher(edge.from));
        // A walk longer than the graph has entered its cycle.
        let Some(start) = path(signed).nth(self.pushers.len()).map(|edge| edge.to) else {
            return Ok(());
        };
        let length = 1 + path(start).take_while(|edge| edge.from != start).count();
        if path(start).take(length).map(|edge| i128::from(edge.gap)).sum::<i128>() <= 0 {
            return Ok(());
        }
        let guards: Vec<_> =
            path(start).take(length).map(|edge| cx.literals.atom(edge.guard)).collect();
        let start = cx.trail.stored.len() as u32;
        cx.trail.stored.extend(guards);
        let end = cx.trail.stored.len() as u32;
        Err(cx.conflict(Atom::FALSE, Reason::Stored { start, end }))
    }

    /// Drops all but the first `count` edges.
    pub fn truncate(&mut self, count: usize) {
        for edge in self.all.drain(count..) {
            self.leaving[edge.from.index()].pop();
        }
    }
}

impl Edge {
    /// What `from` must reach for `to` to be pushed to `bound`.
    #[inline]
    pub fn needed(&self, bound: i64) -> Atom {
        Atom::at_least(self.from, bound.saturating_sub(self.gap).max(-i64::MAX))
    }

    /// Two bounds that leave no room for the gap. The slack goes to the one that moved last.
    pub fn obstacles(&self, then: &Past) -> [Atom; 2] {
        let (min, negated_max) = (then.lower(self.from), then.lower(-self.to));
        let since = |signed, bound| -> Position { then.cx.trail.first_reaching(signed, bound) };
        if since(self.from, min) > since(-self.to, negated_max) {
            [self.needed(1 - negated_max), Atom::at_least(-self.to, negated_max)]
        } else {
            let pushed = min.saturating_add(self.gap);
            [Atom::at_least(self.from, min), !Atom::at_least(self.to, pushed)]
        }
    }
}
