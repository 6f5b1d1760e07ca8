//! Finds the precedences among a flat model's linear constraints.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::layout::{LONGEST, Layout};
use crate::flat::{Flat, Linear, Primitive};
use crate::kernel::{Atom, Signed, VarId, View};

/// `guard → from + constant + Σ weight · term ≤ to`.
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub terms: Vec<(i64, Signed)>,
    pub guard: Atom,
    constant: i128,
}

impl Link {
    pub fn gap(&self, value: impl Fn(View) -> i64) -> Option<i64> {
        let term = |&(weight, x): &(i64, Signed)| i128::from(weight) * i128::from(value(x.into()));
        let gap = self.constant + self.terms.iter().map(term).sum::<i128>();
        (gap <= LONGEST.into()).then(|| gap.max((-LONGEST).into()) as i64)
    }
}

/// An inequality in which `to` is the only time with a negative sign.
struct Row {
    linear: Linear,
    to: Signed,
    guard: Atom,
}

impl Row {
    fn times<'a>(&'a self, may_be_time: &'a [bool]) -> impl Iterator<Item = Signed> + 'a {
        let terms = self.linear.terms.iter();
        terms.filter(|term| term.0 == 1 && may_be_time[term.1.var().index()]).map(|term| term.1)
    }
}

impl Layout {
    /// Spreads from the starts along the linears that read as `time + … ≤ time`.
    pub(super) fn read_links(&mut self, flat: &Flat) {
        let mut may_be_time: Vec<_> = flat.domains.iter().map(|domain| domain.size() > 2).collect();
        for (_, task) in self.tasks() {
            may_be_time[task.duration.var().index()] = false;
            may_be_time[task.demand.var().index()] = false;
        }
        self.node_of.keys().for_each(|var| may_be_time[var.index()] = true);

        let rows = rows(flat, &may_be_time);
        let mut rows_of: FxHashMap<VarId, Vec<&Row>> = FxHashMap::default();
        for row in &rows {
            row.times(&may_be_time).for_each(|x| rows_of.entry(x.var()).or_default().push(row));
        }
        let mut next = 0;
        while let Some(var) = self.nodes.get(next).map(|node| node.time.var()) {
            for row in rows_of.get(&var).into_iter().flatten() {
                let is_plain = row.times(&may_be_time).take(3).count() == 2;
                self.node(flat, row.to.var().into());
                for x in row.times(&may_be_time).take_while(|_| is_plain) {
                    self.node(flat, x.var().into());
                }
            }
            next += 1;
        }
        self.links = rows.iter().filter_map(|row| self.link(row)).collect();
    }

    fn link(&self, row: &Row) -> Option<Link> {
        let node = |x: Signed| self.node_of.get(&x.var()).copied();
        let others = row.linear.terms.iter().filter(|term| term.1 != row.to);
        let (times, terms): (Vec<_>, _) = others.partition(|term| node(term.1).is_some());
        let [(1, x)] = times[..] else { return None };
        let (from, to) = (node(x)?, node(row.to)?);
        let (early, late) = (self.nodes[from].time, self.nodes[to].time);
        let constant = i128::from(late.offset) - i128::from(early.offset) - row.linear.constant;
        let is_forward = early.signed == x && late.signed == -row.to;
        is_forward.then_some(Link { from, to, constant, terms, guard: row.guard })
    }
}

fn rows(flat: &Flat, may_be_time: &[bool]) -> Vec<Row> {
    // A guard that orders two times one way, and the other way if false, is a resource's business.
    let mut guarded: FxHashMap<Atom, &Linear> = FxHashMap::default();
    for posted in flat.constraints.iter().filter(|posted| posted.guard != Atom::TRUE) {
        if let Primitive::LinearLe(linear) = &posted.primitive {
            guarded.insert(posted.guard, linear);
        }
    }
    let mut rows = Vec::new();
    let mut add = |linear: Linear, guard: Atom| {
        let is_late = |(_, x): &&(i64, Signed)| x.is_negated() && may_be_time[x.var().index()];
        let mut late = linear.terms.iter().filter(is_late);
        if let (Some(&(1, to)), None) = (late.next(), late.next())
            && !guarded.get(&!guard).is_some_and(|other| other.terms.contains(&(1, -to)))
        {
            rows.push(Row { linear, to, guard });
        }
    };
    for posted in &flat.constraints {
        match &posted.primitive {
            Primitive::LinearLe(linear) => add(linear.clone(), posted.guard),
            Primitive::LinearEq(linear) => {
                add(linear.clone(), posted.guard);
                add(linear.clone().mirrored(), posted.guard);
            }
            Primitive::Max { terms, result } => {
                for &term in terms {
                    add(Linear::of_views([(1, term), (-1, *result)], 0), posted.guard);
                }
            }
            _ => {}
        }
    }
    rows
}

/// By node: the nodes at the other ends of its arcs, each with a length.
pub(super) type Arcs = Vec<Vec<(usize, i64)>>;

pub(super) fn reversed(arcs: &Arcs) -> Arcs {
    let mut reversed = vec![Vec::new(); arcs.len()];
    for (from, arcs) in arcs.iter().enumerate() {
        arcs.iter().for_each(|&(to, length)| reversed[to].push((from, length)));
    }
    reversed
}

pub(super) fn in_degrees(arcs: &Arcs) -> Vec<u32> {
    let mut degrees = vec![0; arcs.len()];
    arcs.iter().flatten().for_each(|arc| degrees[arc.0] += 1);
    degrees
}

/// The nodes by their keys, but each after those with an arc to it. `None` if there is a cycle.
pub(super) fn topological_order(arcs: &Arcs, key: impl Fn(usize) -> i64) -> Option<Vec<usize>> {
    let (mut waits, mut order) = (in_degrees(arcs), Vec::with_capacity(arcs.len()));
    let entry = |node: usize| Reverse((key(node), node));
    let mut ready: BinaryHeap<_> = (0..arcs.len()).filter(|&n| waits[n] == 0).map(entry).collect();
    while let Some(Reverse((_, node))) = ready.pop() {
        order.push(node);
        for &(to, _) in &arcs[node] {
            waits[to] -= 1;
            if waits[to] == 0 {
                ready.push(entry(to));
            }
        }
    }
    (order.len() == arcs.len()).then_some(order)
}
