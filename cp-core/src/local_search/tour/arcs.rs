//! What each arc costs and entails, found by assuming it and evaluating the rest partially.

use rustc_hash::FxHashMap;

use super::encoding::{Encoding, Positions, Successors};
use super::matrix::{FORBIDDEN, LARGEST, Matrix};
use crate::local_search::budget::Limit;
use crate::local_search::graph::{Dependence, Graph, Id, Op};
use crate::local_search::partial::{Affine, Partial};
use crate::local_search::problem::Problem;

/// Some hundreds of megabytes.
const MOST_LINKS: usize = 12_000_000;
/// In a link, the constant 0 in the place of a decision.
pub(super) const ZERO: u32 = u32::MAX;

/// If the tour goes `from` one node `to` the other, then `low + gap ≤ high` for two decisions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub from: u32,
    pub to: u32,
    pub low: u32,
    pub high: u32,
    pub gap: i64,
}

pub(super) struct Arcs {
    /// That of a node to itself is the cost of leaving it off the tour.
    pub costs: Matrix,
    /// Sorted.
    pub links: Vec<Link>,
    /// The terms of the objective that are no costs of arcs.
    pub other_terms: Vec<(i64, Id)>,
}

type ByArc = FxHashMap<(u32, u32), i64>;

/// A decision for each node, and the value of it that goes with each arc at that node.
struct Side<'a> {
    decisions: &'a [Option<usize>],
    /// Whether it is about the arc that enters the node.
    is_entering: bool,
    value: &'a dyn Fn(usize, usize) -> Option<i64>,
}

impl Arcs {
    pub fn read(problem: &Problem, encoding: &Encoding, limit: &mut Limit) -> Option<Self> {
        match encoding {
            Encoding::Successors(successors) => Self::of_successors(problem, successors, limit),
            Encoding::Positions(positions) => Self::of_positions(problem, positions, limit),
        }
    }

    fn of_successors(problem: &Problem, next: &Successors, limit: &mut Limit) -> Option<Self> {
        let count = next.count();
        let other_terms = problem.graph.linear(problem.objective).terms;
        let mut this = Self { costs: Matrix::new(count, 0), links: Vec::new(), other_terms };
        for (from, to) in (0..count * count).map(|at| (at / count, at % count)) {
            if next.value(from, to).is_none() || (from == to && !next.is_partial) {
                *this.costs.at_mut(from, to) = FORBIDDEN;
            }
        }
        let value = |from, to| next.value(from, to);
        this.probe(
            problem,
            &Side { decisions: &next.decisions, is_entering: false, value: &value },
            limit,
        )?;
        let (decisions, values) = this.predecessors();
        if decisions.iter().any(Option::is_some) {
            let value = |from: usize, to: usize| values.get(&(from as u32, to as u32)).copied();
            this.probe(
                problem,
                &Side { decisions: &decisions, is_entering: true, value: &value },
                limit,
            )?;
        }
        Some(this)
    }

    /// Takes in the constraints and the terms of the objective that depend on one arc each.
    fn probe(&mut self, problem: &Problem, side: &Side, limit: &mut Limit) -> Option<()> {
        let (graph, count) = (&problem.graph, side.decisions.len());
        let mut node_of = vec![None; graph.decision_count()];
        (0..count)
            .filter_map(|node| side.decisions[node].zip(Some(node)))
            .for_each(|(d, n)| node_of[d] = Some(n));
        let (nodes, all) = (graph.dependence(|decision| node_of[decision]), graph.dependence(Some));
        let (mut constraints, mut terms) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for &constraint in &problem.constraints {
            if let Dependence::One(node) = nodes[constraint.index()] {
                constraints[node as usize].push(constraint);
            }
        }
        self.other_terms.retain(|&term| match (nodes[term.1.index()], all[term.1.index()]) {
            (Dependence::One(node), Dependence::One(_)) => {
                terms[node as usize].push(term);
                false
            }
            _ => true,
        });
        let mut partial = Partial::new(graph);
        for node in 0..count {
            let Some(decision) = side.decisions[node] else { continue };
            let constraints = ByValue::new(graph, decision, &constraints[node], |&id| (id, 1));
            let terms = ByValue::new(graph, decision, &terms[node], |term| (term.1, 0));
            for other in 0..count {
                let (from, to) = if side.is_entering { (other, node) } else { (node, other) };
                let Some(value) = (side.value)(from, to).filter(|_| self.costs.allows(from, to))
                else {
                    continue;
                };
                partial.values[decision] = Some(value);
                let cost = |&(weight, id): &(i64, Id)| {
                    weight.saturating_mul(partial.constant(id).unwrap_or(0))
                };
                let cost =
                    terms.at(value).map(cost).fold(self.costs.at(from, to), i64::saturating_add);
                let (mark, mut is_allowed) = (self.links.len(), true);
                for &constraint in constraints.at(value) {
                    partial.inequalities(constraint, &mut |affine| {
                        is_allowed &= !affine.terms.is_empty();
                        self.links.extend(Link::of(graph, affine, from, to));
                    });
                }
                self.links.truncate(if is_allowed { self.links.len() } else { mark });
                *self.costs.at_mut(from, to) =
                    if is_allowed { cost.clamp(-LARGEST, LARGEST) } else { FORBIDDEN };
            }
            partial.values[decision] = None;
            limit
                .spend(partial.take_work() + 10 * count as u64)
                .filter(|()| self.links.len() < MOST_LINKS)?;
        }
        self.links.retain(|link| self.costs.allows(link.from as usize, link.to as usize));
        self.links.sort_unstable();
        Some(())
    }

    /// By node, a decision that each arc into it fixes at another value; and those values, by arc.
    fn predecessors(&self) -> (Vec<Option<usize>>, ByArc) {
        let mut fixed: FxHashMap<(u32, u32), Vec<(i64, u32)>> = FxHashMap::default();
        for arc in self.links.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
            for least in arc.iter().filter(|link| link.low == ZERO) {
                let most = Link { low: least.high, high: ZERO, gap: -least.gap, ..*least };
                if arc.contains(&most) {
                    fixed.entry((least.to, least.high)).or_default().push((least.gap, least.from));
                }
            }
        }
        let (mut decisions, mut values) = (vec![None; self.costs.count()], FxHashMap::default());
        for ((to, decision), mut arcs) in fixed {
            let entering =
                (0..decisions.len()).filter(|&from| self.costs.allows(from, to as usize)).count();
            arcs.sort_unstable();
            arcs.dedup_by_key(|arc| arc.0);
            // At either end of its domain, a value shows as one bound alone.
            if arcs.len() > 1 && arcs.len() + 2 >= entering && decisions[to as usize].is_none() {
                decisions[to as usize] = Some(decision as usize);
                values.extend(arcs.into_iter().map(|(value, from)| ((from, to), value)));
            }
        }
        for link in self.links.iter().filter(|link| link.low == ZERO || link.high == ZERO) {
            if decisions[link.to as usize] == Some(link.low.min(link.high) as usize) {
                values.entry((link.from, link.to)).or_insert(if link.low == ZERO {
                    link.gap
                } else {
                    -link.gap
                });
            }
        }
        (decisions, values)
    }

    /// The objective must tie the positions into a path or a ring, with the same costs all along it.
    fn of_positions(problem: &Problem, positions: &Positions, limit: &mut Limit) -> Option<Self> {
        let (graph, Positions { decisions, values }) = (&problem.graph, positions);
        let place_of: FxHashMap<usize, usize> = decisions.iter().copied().zip(0..).collect();
        let (length, mut other_terms) = (decisions.len(), Vec::new());
        // By position: the terms about it alone, and those about it and the one after.
        let (mut alone, mut onward) = (vec![Vec::new(); length], vec![Vec::new(); length]);
        for term in graph.linear(problem.objective).terms {
            let support = graph.support(term.1);
            limit.spend(50 * support.len() as u64)?;
            let places: Option<Vec<_>> =
                support.iter().map(|at| place_of.get(at).copied()).collect();
            match places.unwrap_or_default()[..] {
                [at] if at == 0 || at == length - 1 => alone[at].push(term),
                [a, b] if a.abs_diff(b) == 1 => onward[a.min(b)].push(term),
                [a, b] if a.abs_diff(b) == length - 1 => onward[length - 1].push(term),
                [] => other_terms.push(term),
                _ => return None,
            }
        }
        let mut partial = Partial::new(graph);
        let mut cost = |terms: &[(i64, Id)], at: usize, nodes: [usize; 2]| {
            partial.values[decisions[(at + 1) % length]] = Some(values[nodes[1]]);
            partial.values[decisions[at]] = Some(values[nodes[0]]);
            let each = terms
                .iter()
                .map(|&(weight, id)| weight.saturating_mul(partial.constant(id).unwrap_or(0)));
            each.fold(0, i64::saturating_add).clamp(-LARGEST, LARGEST)
        };
        let middle = (length - 1) / 2;
        let is_alike = |at: usize| {
            let nodes = [at, (3 * at + 1) % length];
            !onward[at].is_empty()
                && cost(&onward[at], at, nodes) == cost(&onward[middle], middle, nodes)
        };
        (0..length - 1).all(is_alike).then_some(())?;
        let count = length + usize::from(onward[length - 1].is_empty());
        let mut costs = Matrix::new(count, FORBIDDEN);
        let allows = |at: usize, node: usize| graph.domain(decisions[at]).contains(values[node]);
        for from in 0..count {
            for to in (0..count).filter(|&to| to != from) {
                *costs.at_mut(from, to) = match (from == length, to == length) {
                    (true, _) if allows(0, to) => cost(&alone[0], 0, [to; 2]),
                    (_, true) if allows(length - 1, from) => {
                        cost(&alone[length - 1], length - 1, [from; 2])
                    }
                    (false, false) => cost(&onward[middle], middle, [from, to]),
                    _ => FORBIDDEN,
                };
            }
            limit.spend(40 * count as u64)?;
        }
        if count == length {
            other_terms.extend(alone.into_iter().flatten());
        }
        Some(Self { costs, links: Vec::new(), other_terms })
    }
}

impl Link {
    fn of(graph: &Graph, affine: &Affine, from: usize, to: usize) -> Option<Self> {
        let (mut low, mut high) = (ZERO, ZERO);
        for &(weight, term) in &affine.terms {
            let place = match weight {
                1 if low == ZERO => &mut low,
                -1 if high == ZERO => &mut high,
                _ => return None,
            };
            *place = graph.as_decision(term)? as u32;
        }
        let gap = affine.constant.clamp(-LARGEST, LARGEST);
        // What is left of a big-M constraint on another arc says nothing.
        let says_something = graph.sum_bounds(&affine.terms, affine.constant).1 > 0;
        (low != high && says_something).then_some(Self {
            from: from as u32,
            to: to as u32,
            low,
            high,
            gap,
        })
    }
}

/// Constraints or terms, by the one value of a decision at which each matters. Without this, a
/// model with a constraint for each arc would take cubic time to read.
struct ByValue<'a, T> {
    always: Vec<&'a T>,
    only_at: FxHashMap<i64, Vec<&'a T>>,
}

impl<'a, T> ByValue<'a, T> {
    /// `node` gives an item's node, and the value of that at which it does not matter.
    fn new(graph: &Graph, decision: usize, items: &'a [T], node: impl Fn(&T) -> (Id, i64)) -> Self {
        let (mut always, mut only_at) = (Vec::new(), FxHashMap::<i64, Vec<_>>::default());
        let (own, (low, high)) = (graph.node_of(decision), graph.bounds(graph.node_of(decision)));
        for item in items {
            let (id, idle) = node(item);
            let parts = if idle == 1 { graph.alternatives(&id) } else { std::slice::from_ref(&id) };
            let single = |part: &Id| {
                let Op::Member(term, set) = graph.op(*part) else { return None };
                let values = if idle == 1 {
                    crate::IntSet::from(low..=high).difference(set)
                } else {
                    set.clone()
                };
                values.min().filter(|_| *term == own && values.size() == 1)
            };
            match parts.iter().find_map(single) {
                Some(value) => only_at.entry(value).or_default().push(item),
                None => always.push(item),
            }
        }
        Self { always, only_at }
    }

    fn at(&self, value: i64) -> impl Iterator<Item = &'a T> {
        self.always.iter().chain(self.only_at.get(&value).into_iter().flatten()).copied()
    }
}
