//! Cardinality on every value, by Régin's flow algorithm (1996), explained by cuts as in Downing,
//! Feydy and Stuckey (2012). The counts' bounds are the capacities; others prune the counts.
//!
//! Keep a *flow*: a value for each term, such that each value is used within its bounds. In the
//! *residual graph* a value leads to every other value of the terms that use it, and to the *sink*
//! if it can be used once more. The sink leads to the values that can be used once less. A term can
//! move to another value only if that one leads back to its own.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, Strength, trace};
//! let mut model = Model::new();
//! let x = [model.int(1..=2), model.int(1..=2), model.int(1..=2), model.int(1..=4)];
//! let counts = [(1, model.int(0..=2)), (2, model.int(0..=1))];
//! model.post(Constraint::cardinality(x, counts).strength(Strength::Domain));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[3], (3..=4).into()); // The first three use up 1 and 2.
//! # Ok::<(), cp_core::Error>(())
//! ```

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::constraints::Poster;
use crate::constraints::common::backoff::Redundant;
use crate::constraints::common::log::Log;
use crate::graph::Graph;
use crate::kernel::{Atom, Conflict, Context, Past, Rule, Subscriptions, View};

const USED_UP: Rule = Rule::new(
    "flow-cut",
    "other terms use this value up, or the counts of other values need this term",
);
const NO_FLOW: Rule =
    Rule::new("flow-none", "some values have too many terms between them, or too few");

/// Values are numbered from 0, and the sink comes after them.
pub(super) struct Flow {
    terms: Box<[View]>,
    values: Box<[i64]>,
    /// By value. One that is not counted may be used any number of times.
    counts: Box<[Option<View>]>,
    /// By term: its values when it was posted. By value: the terms that had it.
    choices: Box<[Vec<usize>]>,
    takers: Box<[Vec<usize>]>,
    /// By term. It is mended and not trailed, since backtracking only relaxes the network.
    flow: Box<[Option<usize>]>,
    /// By value: how many terms use it, and the least and most that may.
    uses: Box<[i64]>,
    limits: Box<[(i64, i64)]>,
    /// For each inference: a set of nodes that no arc leaves, and the term that was pruned.
    cuts: Log<(Arc<FixedBitSet>, Option<usize>)>,
}

impl Flow {
    /// The counts are sorted by value.
    pub fn new(post: &mut Poster, terms: &[View], counts: &[(i64, View)]) -> Self {
        let values: Box<[i64]> = post.union(terms).iter().collect();
        let takers = post.takers(terms.iter().copied(), &values);
        let mut choices = vec![Vec::new(); terms.len()];
        for (value, takers) in takers.iter().enumerate() {
            takers.iter().for_each(|&term| choices[term].push(value));
        }
        let count = |value| counts.binary_search_by_key(value, |count| count.0).ok();
        Self {
            terms: terms.into(),
            counts: values.iter().map(|value| count(value).map(|at| counts[at].1)).collect(),
            choices: choices.into(),
            takers: takers.into(),
            flow: vec![None; terms.len()].into(),
            uses: vec![0; values.len()].into(),
            limits: vec![(0, 0); values.len()].into(),
            cuts: Log::new(post),
            values,
        }
    }

    fn sink(&self) -> usize {
        self.values.len()
    }

    fn can_take(&self, term: usize, value: usize, cx: &Context) -> bool {
        cx.contains(self.terms[term], self.values[value])
    }

    fn send(&mut self, term: usize, value: Option<usize>) {
        std::mem::replace(&mut self.flow[term], value).inspect(|&old| self.uses[old] -= 1);
        value.inspect(|&new| self.uses[new] += 1);
    }

    fn fail(&mut self, cut: FixedBitSet, cx: &mut Context) -> Conflict {
        let cue = self.cuts.push(cx, (Arc::new(cut), None));
        cx.fail(NO_FLOW.lazily(cue))
    }

    fn mend(&mut self, cx: &mut Context) -> Result<(), Conflict> {
        for (limits, count) in self.limits.iter_mut().zip(&self.counts) {
            *limits = count.map_or((0, i64::MAX), |count| (cx.min(count), cx.max(count)));
        }
        for term in 0..self.terms.len() {
            let is_lost = |v: usize| self.uses[v] > self.limits[v].1 || !self.can_take(term, v, cx);
            if self.flow[term].is_some_and(is_lost) {
                self.send(term, None);
            }
        }
        for term in 0..self.terms.len() {
            if self.flow[term].is_none() {
                self.place(term, cx)?;
            }
        }
        for value in 0..self.values.len() {
            while self.uses[value] < self.limits[value].0 {
                self.supply(value, cx)?;
            }
        }
        Ok(())
    }

    /// Finds the term a value with room, along an augmenting path of terms that each move on.
    fn place(&mut self, needy: usize, cx: &mut Context) -> Result<(), Conflict> {
        // By value: the term that would move to it.
        let mut movers = vec![None; self.values.len()];
        let (mut queue, mut next) = (vec![needy], 0);
        while let Some(&term) = queue.get(next) {
            let mut steps = self.choices[term].len();
            for &value in &self.choices[term] {
                if movers[value].is_some() || !self.can_take(term, value, cx) {
                    continue;
                }
                movers[value] = Some(term);
                if self.uses[value] < self.limits[value].1 {
                    let mut target = Some(value);
                    while let Some(mover) = target.and_then(|value| movers[value]) {
                        let left = self.flow[mover];
                        self.send(mover, target);
                        target = left;
                    }
                    return cx.spend(steps);
                }
                steps += self.takers[value].len();
                queue.extend(self.takers[value].iter().filter(|&&t| self.flow[t] == Some(value)));
            }
            cx.spend(steps)?;
            next += 1;
        }
        let mut full = FixedBitSet::with_capacity(self.sink() + 1);
        full.extend((0..self.sink()).filter(|&value| movers[value].is_some()));
        Err(self.fail(full, cx))
    }

    /// Finds the value one more term, along a path that starts at a value with one to spare.
    fn supply(&mut self, needy: usize, cx: &mut Context) -> Result<(), Conflict> {
        // By value: a term that would leave it, and for where.
        let mut moves = vec![None; self.values.len()];
        let (mut queue, mut next) = (vec![needy], 0);
        while let Some(&value) = queue.get(next) {
            cx.spend(self.takers[value].len())?;
            for &term in &self.takers[value] {
                let from = self.flow[term].expect("every term has been placed");
                if from == needy || moves[from].is_some() || !self.can_take(term, value, cx) {
                    continue;
                }
                moves[from] = Some((term, value));
                if self.uses[from] > self.limits[from].0.max(0) {
                    let mut step = moves[from];
                    while let Some((term, to)) = step {
                        self.send(term, Some(to));
                        step = moves[to];
                    }
                    return Ok(());
                }
                queue.push(from);
            }
            next += 1;
        }
        let mut others = FixedBitSet::with_capacity(self.sink() + 1);
        others.insert_range(..);
        queue.into_iter().for_each(|value| others.remove(value));
        Err(self.fail(others, cx))
    }

    /// Each arc between two values is labelled with the term that could move along it.
    fn residual_arcs(&self, cx: &Context) -> Vec<(u32, u32, Option<u32>)> {
        let (mut arcs, sink) = (Vec::new(), self.sink() as u32);
        for (term, choices) in self.choices.iter().enumerate() {
            let from = self.flow[term].expect("every term has been placed");
            if !cx.is_fixed(self.terms[term]) {
                let others = choices.iter().filter(|&&v| v != from && self.can_take(term, v, cx));
                arcs.extend(others.map(|&to| (from as u32, to as u32, Some(term as u32))));
            }
        }
        for ((value, &uses), &(least, most)) in (0..).zip(&self.uses).zip(&self.limits) {
            arcs.extend((uses < most).then_some((value, sink, None)));
            arcs.extend((uses > least.max(0)).then_some((sink, value, None)));
        }
        arcs
    }
}

impl Redundant for Flow {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.terms.iter().for_each(|&term| on.any_change(term));
        self.counts.iter().flatten().for_each(|&count| on.bounds_change(count));
    }

    fn prune(&mut self, cx: &mut Context) -> Result<bool, Conflict> {
        self.mend(cx)?;
        let arcs = self.residual_arcs(cx);
        cx.spend(6 * arcs.len() + 8 * self.values.len())?;
        let graph = Graph::new(self.sink() + 1, &arcs);
        let component = graph.components();
        let mut cuts: Vec<Option<Arc<FixedBitSet>>> = vec![None; component.len()];
        let mut pruned = false;
        for &(from, to, term) in &arcs {
            let own = component[to as usize];
            let Some(term) = term.filter(|_| own != component[from as usize]) else { continue };
            let mut cue = 0;
            if cx.keeps_reasons() {
                if cuts[own as usize].is_none() {
                    cx.spend(arcs.len())?;
                }
                let cut = cuts[own as usize].get_or_insert_with(|| graph.reachable(to).into());
                cue = self.cuts.push(cx, (cut.clone(), Some(term as usize)));
            }
            cx.remove(self.terms[term as usize], self.values[to as usize], USED_UP.lazily(cue))?;
            pruned = true;
        }
        Ok(pruned)
    }

    /// The terms that are confined to the cut's values leave no room there for another: they reach
    /// those values' upper bounds or, if the cut has the sink, the rest need all the other terms.
    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let (cut, pruned) = self.cuts.get(cue);
        let has_sink = cut[self.sink()];
        let mut room = if has_sink { self.terms.len() as i128 } else { 0 };
        for (value, count) in self.counts.iter().enumerate() {
            match *count {
                Some(count) if !has_sink && cut[value] => {
                    room += i128::from(then.max(count).max(0));
                    because.push(count.at_most(then.max(count).max(0)));
                }
                Some(count) if has_sink && !cut[value] && then.min(count) > 0 => {
                    room -= i128::from(then.min(count));
                    because.push(count.at_least(then.min(count)));
                }
                _ => {}
            }
        }
        let mut needed = room + i128::from(pruned.is_none());
        for (i, &term) in self.terms.iter().enumerate().filter(|&(i, _)| Some(i) != *pruned) {
            let outside = self.choices[i].iter().filter(|&&v| !cut[v]).map(|&v| self.values[v]);
            if needed > 0 && outside.clone().all(|value| !then.contains(term, value)) {
                because.extend(outside.map(|value| term.differs_from(value)));
                needed -= 1;
            }
        }
        debug_assert!(needed <= 0, "the cut's values are used up");
    }
}

#[test]
fn is_domain_consistent_within_the_bounds_of_the_counts() {
    use crate::Strength;
    use crate::constraints::harness::{self, Consistency, Values};
    harness::check(|case| {
        case.claim(Strength::Domain, Consistency::Domain);
        let terms: Vec<_> = (0..2 + case.up_to(4)).map(|_| case.fresh(0..=3)).collect();
        let limits = (0..case.between(2, 4)).map(|value| {
            let least = case.between(0, 3) / 2;
            (value, least..=least + case.between(0, 2))
        });
        let limits: Vec<_> = limits.collect();
        let posted = (terms.clone(), limits.clone());
        (
            move |post: &mut Poster| {
                let count = |(value, limits): &(i64, std::ops::RangeInclusive<i64>)| {
                    (*value, post.helper_within(limits.clone()))
                };
                let counts: Vec<_> = posted.1.iter().map(count).collect();
                post.cardinality(&posted.0, &counts);
            },
            move |v: &Values| {
                let uses = |value: i64| terms.iter().filter(|&&x| v.of(x) == value.into()).count();
                limits.iter().all(|(value, limits)| limits.contains(&(uses(*value) as i64)))
            },
        )
    });
}
