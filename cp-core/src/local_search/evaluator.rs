//! Incremental evaluation of some constraints and an objective: change a few decisions, read the
//! cost, then keep the change or take it back.
//!
//! The cost is the objective plus the weighted violations, as in ViolationLS (Davies, Didier and
//! Perron). Only the nodes whose operands have changed are computed again, lowest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::graph::{Global, Graph, Id, Op};
use super::problem::Problem;
use crate::IntSet;

/// How a change of a node reaches something that uses it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    /// By a test against one value, which matters only if that is the old or the new one.
    Test(i64, Id),
    /// With this weight, by the running total of a sum, a conjunction or a disjunction.
    Total(i64, Id),
    /// At this place of an array.
    Entry(i64, Id),
    /// By the counts of the values under an allDifferent or a count of distinct values.
    Count(Id),
    Operand(Id),
    Constraint(u32),
}

struct Constraint {
    id: Id,
    /// It holds if the term's value is in the set, and is otherwise violated by the distance.
    term: Id,
    set: IntSet,
    /// One over the distance that a typical move covers.
    scale: f64,
    weight: f64,
    violation: f64,
    /// Its place in `violated`.
    place: usize,
}

pub(super) struct Evaluator {
    problem: Arc<Problem>,
    objective: Vec<(i64, Id)>,
    constraints: Vec<Constraint>,
    violated: Vec<usize>,
    penalty: f64,
    /// By node: its value, its running total, and where its uses begin.
    values: Vec<i64>,
    totals: Vec<i64>,
    first_use: Vec<u32>,
    uses: Vec<Use>,
    counts: FxHashMap<(Id, i64), u32>,
    queue: BinaryHeap<Reverse<Id>>,
    is_queued: Vec<bool>,
    /// Each node that has changed since the last commit, with its old value.
    trail: Vec<(Id, i64)>,
    objective_value: i64,
    least_objective: i64,
    /// By node: its weight in the objective.
    in_objective: Vec<i64>,
    work: u64,
}

impl Evaluator {
    /// Every constraint begins with a weight of 1.
    pub fn new(
        problem: &Arc<Problem>,
        constraints: &[Id],
        objective: &[(i64, Id)],
        decisions: &[i64],
    ) -> Self {
        let graph = &problem.graph;
        let values = graph.evaluate(decisions);
        let constraints: Vec<_> =
            constraints.iter().map(|&id| Constraint::new(graph, id)).collect();
        let (first_use, uses) = index_uses(graph, &constraints, objective);
        let mut in_objective = vec![0_i64; graph.len()];
        objective.iter().for_each(|&(weight, id)| in_objective[id.index()] += weight);
        let mut this = Self {
            problem: Arc::clone(problem),
            objective: objective.to_vec(),
            constraints,
            violated: Vec::new(),
            penalty: 0.0,
            totals: values.clone(),
            objective_value: graph.apply(&Op::Sum(objective.into(), 0), |id| values[id.index()]),
            least_objective: graph.sum_bounds(objective, 0).0,
            values,
            first_use,
            counts: FxHashMap::default(),
            queue: BinaryHeap::new(),
            is_queued: vec![false; graph.len()],
            trail: Vec::new(),
            in_objective,
            work: 4 * graph.size + 20 * uses.len() as u64,
            uses,
        };
        for id in graph.ids() {
            if let Op::And(parts) | Op::Or(parts) = graph.op(id) {
                this.totals[id.index()] = parts.iter().map(|part| this.value(*part)).sum();
            }
            for at in this.uses_of(id) {
                if let Use::Count(global) = this.uses[at] {
                    *this.counts.entry((global, this.values[id.index()])).or_insert(0) += 1;
                }
            }
        }
        (0..this.constraints.len()).for_each(|at| this.measure(at));
        this
    }

    /// The same with more constraints, at this weight. The others keep theirs.
    pub fn add_constraints(&mut self, more: &[Id], weight: f64) {
        let all: Vec<_> =
            self.constraints.iter().map(|own| own.id).chain(more.iter().copied()).collect();
        let mut new = Self::new(&self.problem, &all, &self.objective, &self.decisions());
        for at in 0..all.len() {
            new.set_weight(at, self.constraints.get(at).map_or(weight, |old| old.weight));
        }
        new.work += self.work;
        *self = new;
    }

    /// Whether it has nothing to evaluate.
    pub fn is_empty(&self) -> bool {
        self.constraints.is_empty() && self.objective.is_empty()
    }

    /// Whether the cost depends on the decision.
    pub fn reads(&self, decision: usize) -> bool {
        let node = self.problem.graph.node_of(decision);
        !self.uses_of(node).is_empty() || self.in_objective[node.index()] != 0
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// Only the decisions, and the nodes that the cost depends on, are kept up to date.
    #[inline]
    pub fn value(&self, id: Id) -> i64 {
        self.values[id.index()]
    }

    #[inline]
    pub fn decision(&self, decision: usize) -> i64 {
        self.value(self.problem.graph.node_of(decision))
    }

    pub fn decisions(&self) -> Vec<i64> {
        (0..self.problem.origins.len()).map(|decision| self.decision(decision)).collect()
    }

    /// Takes effect on the rest at the next call of [`cost`](Self::cost).
    #[inline]
    pub fn set(&mut self, decision: usize, value: i64) {
        self.change(self.problem.graph.node_of(decision), value);
    }

    pub fn cost(&mut self) -> f64 {
        while let Some(Reverse(id)) = self.queue.pop() {
            self.is_queued[id.index()] = false;
            let (graph, total) = (&self.problem.graph, self.totals[id.index()]);
            let value = match graph.op(id) {
                Op::Sum(..) | Op::Global(Global::AllDifferent(_) | Global::DistinctValues, _) => {
                    total
                }
                Op::And(parts) => (total == parts.len() as i64).into(),
                Op::Or(_) => (total > 0).into(),
                op => {
                    self.work += match op {
                        Op::Global(global, terms) => global.work(terms.len()),
                        Op::Max(terms) => terms.len() as u64 / 2,
                        _ => 2,
                    };
                    graph.apply(op, |operand| self.values[operand.index()])
                }
            };
            self.work += 6;
            self.change(id, value);
        }
        self.objective_value as f64 + self.penalty
    }

    /// As of the last call of [`cost`](Self::cost), like all that follow.
    pub fn objective(&self) -> i64 {
        self.objective_value
    }

    /// A lower bound on the cost, whatever the decisions.
    pub fn least_objective(&self) -> f64 {
        self.least_objective as f64
    }

    /// The weighted violations.
    pub fn penalty(&self) -> f64 {
        self.penalty
    }

    /// By their places among this evaluator's constraints.
    pub fn violated(&self) -> &[usize] {
        &self.violated
    }

    pub fn constraint_count(&self) -> usize {
        self.constraints.len()
    }

    pub fn constraint(&self, at: usize) -> Id {
        self.constraints[at].id
    }

    pub fn weight(&self, at: usize) -> f64 {
        self.constraints[at].weight
    }

    pub fn set_weight(&mut self, at: usize, weight: f64) {
        let constraint = &mut self.constraints[at];
        self.penalty += (weight - constraint.weight) * constraint.violation;
        constraint.weight = weight;
    }

    pub fn commit(&mut self) {
        self.cost();
        self.trail.clear();
    }

    /// Goes back to the last commit.
    pub fn rollback(&mut self) {
        while let Some((id, old)) = self.trail.pop() {
            self.pass_on::<false>(id, old);
        }
        self.queue.drain().for_each(|Reverse(id)| self.is_queued[id.index()] = false);
    }

    #[inline]
    fn uses_of(&self, id: Id) -> std::ops::Range<usize> {
        self.first_use[id.index()] as usize..self.first_use[id.index() + 1] as usize
    }

    #[inline]
    fn change(&mut self, id: Id, value: i64) {
        if self.value(id) != value {
            self.trail.push((id, self.value(id)));
            self.pass_on::<true>(id, value);
        }
    }

    #[inline]
    fn enqueue(&mut self, id: Id) {
        if !std::mem::replace(&mut self.is_queued[id.index()], true) {
            self.queue.push(Reverse(id));
        }
    }

    /// Gives a node its value, and brings the totals up to date. Going back, the trail has the
    /// values of the other nodes, so none is queued.
    fn pass_on<const FORWARD: bool>(&mut self, id: Id, value: i64) {
        let old = std::mem::replace(&mut self.values[id.index()], value);
        let step = value.wrapping_sub(old);
        let gain = self.in_objective[id.index()].wrapping_mul(step);
        self.objective_value = self.objective_value.wrapping_add(gain);
        let mut range = self.uses_of(id);
        let tests = self.uses[range.clone()].partition_point(|own| matches!(own, Use::Test(..)));
        for tested in [old, value].into_iter().filter(|_| FORWARD && tests > 0) {
            let all = &self.uses[range.start..range.start + tests];
            let mut at = range.start + all.partition_point(|&own| own < Use::Test(tested, Id(0)));
            while let Some(&Use::Test(own, user)) = self.uses[..range.end].get(at)
                && own == tested
            {
                self.enqueue(user);
                at += 1;
            }
        }
        range.start += tests;
        self.work += 4 + range.len() as u64;
        for at in range {
            let user = match self.uses[at] {
                Use::Total(weight, user) => {
                    let total = &mut self.totals[user.index()];
                    *total = total.wrapping_add(weight.wrapping_mul(step));
                    user
                }
                Use::Count(user) => {
                    self.recount(user, old, value);
                    user
                }
                Use::Operand(user) | Use::Test(_, user) => user,
                Use::Entry(place, array) if FORWARD => {
                    self.wake_lookups(array, place);
                    continue;
                }
                Use::Entry(..) => continue,
                Use::Constraint(constraint) => {
                    self.measure(constraint as usize);
                    continue;
                }
            };
            if FORWARD {
                self.enqueue(user);
            }
        }
    }

    fn wake_lookups(&mut self, array: Id, place: i64) {
        let last = self.problem.graph.entries(array).len() as i64 - 1;
        self.work += self.uses_of(array).len() as u64;
        for at in self.uses_of(array) {
            if let Use::Operand(user) = self.uses[at]
                && let Op::Element { index, .. } = *self.problem.graph.op(user)
                && self.value(index).clamp(0, last) == place
            {
                self.enqueue(user);
            }
        }
    }

    fn recount(&mut self, global: Id, old: i64, new: i64) {
        let op = self.problem.graph.op(global);
        for (value, step) in [(old, -1), (new, 1)] {
            let count = self.counts.entry((global, value)).or_insert(0);
            let is_only = *count == u32::from(step < 0);
            *count = count.wrapping_add_signed(step);
            if *count == 0 {
                self.counts.remove(&(global, value));
            }
            let matters = match op {
                Op::Global(Global::AllDifferent(except), _) => !is_only && !except.contains(value),
                _ => is_only,
            };
            self.totals[global.index()] += i64::from(matters) * i64::from(step);
        }
        self.work += 12;
    }

    fn measure(&mut self, at: usize) {
        let constraint = &mut self.constraints[at];
        let value = self.values[constraint.term.index()];
        let nearest = [constraint.set.previous_from(value), constraint.set.next_from(value)];
        let distance = nearest.into_iter().flatten().map(|own| own.abs_diff(value)).min();
        // Being violated at all counts for as much as one more step of distance.
        let violation = match distance.unwrap_or(1) {
            0 => 0.0,
            distance => 0.5 + 0.5 * (distance as f64 * constraint.scale).min(1e9),
        };
        let old = std::mem::replace(&mut constraint.violation, violation);
        self.penalty += constraint.weight * (violation - old);
        self.work += 3;
        if old == 0.0 && violation > 0.0 {
            constraint.place = self.violated.len();
            self.violated.push(at);
        } else if old > 0.0 && violation == 0.0 {
            let place = constraint.place;
            self.violated.swap_remove(place);
            match self.violated.get(place) {
                Some(&moved) => self.constraints[moved].place = place,
                None if place == 0 => self.penalty = 0.0, // Rounding errors end here.
                None => {}
            }
        }
    }
}

impl Constraint {
    fn new(graph: &Graph, id: Id) -> Self {
        let (term, set) = graph.as_test(id);
        let step = match graph.op(term) {
            Op::Sum(terms, _) => {
                let step = |&(weight, id): &(i64, Id)| match graph.op(id) {
                    Op::Sum(..) => weight.unsigned_abs() as f64,
                    _ => (weight as f64).abs() * (graph.span(id) as f64 / 4.0).max(1.0),
                };
                terms.iter().map(step).sum::<f64>() / terms.len() as f64
            }
            _ => 1.0,
        };
        Self { id, term, set, scale: 1.0 / step, weight: 1.0, violation: 0.0, place: 0 }
    }
}

/// The uses of each node that the constraints and the objective need, sorted, and where they begin.
fn index_uses(
    graph: &Graph,
    constraints: &[Constraint],
    objective: &[(i64, Id)],
) -> (Vec<u32>, Vec<Use>) {
    let roots = constraints.iter().map(|own| own.term).chain(objective.iter().map(|term| term.1));
    let is_needed = graph.cone(roots);
    let mut all: Vec<(Id, Use)> =
        (0..).zip(constraints).map(|(at, own)| (own.term, Use::Constraint(at))).collect();
    for id in graph.ids().filter(|id| is_needed[id.index()]) {
        let mut add = |operand: Id, own: Use| {
            all.extend(graph.as_const(operand).is_none().then_some((operand, own)));
        };
        match graph.op(id) {
            Op::Sum(terms, _) => terms.iter().for_each(|t| add(t.1, Use::Total(t.0, id))),
            Op::And(parts) | Op::Or(parts) => parts.iter().for_each(|&p| add(p, Use::Total(1, id))),
            Op::Array(entries) => {
                (0..).zip(entries).for_each(|(at, &e)| add(e, Use::Entry(at, id)))
            }
            Op::Global(Global::AllDifferent(_) | Global::DistinctValues, terms) => {
                all.extend(terms.iter().map(|&term| (term, Use::Count(id))));
            }
            Op::Member(term, set) => {
                let (low, high) = graph.bounds(*term);
                let outside = IntSet::from(low..=high).difference(set);
                let single = [set, &outside].into_iter().find(|own| own.size() == 1);
                add(
                    *term,
                    single.and_then(IntSet::min).map_or(Use::Operand(id), |v| Use::Test(v, id)),
                );
            }
            op => op.for_each_operand(|operand| add(operand, Use::Operand(id))),
        }
    }
    all.sort_unstable();
    let mut first_use = vec![0; graph.len() + 1];
    all.iter().for_each(|(operand, _)| first_use[operand.index() + 1] += 1);
    (0..graph.len()).for_each(|at| first_use[at + 1] += first_use[at]);
    (first_use, all.into_iter().map(|own| own.1).collect())
}
