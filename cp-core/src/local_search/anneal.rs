//! Moves for any model: simulated annealing that changes one decision or swaps two, with every
//! constraint as a weighted violation.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Moves;
use super::budget::Budget;
use super::cooling::Cooling;
use super::evaluator::Evaluator;
use super::graph::{Global, Op};
use super::problem::Problem;
use crate::rng::Rng;

/// The first cooling lasts this many moves for each decision, and each next one twice as many.
const FIRST_COOLING: u64 = 100;
/// The temperature falls between these multiples of what an uphill move typically costs.
const HOTTEST: f64 = 0.3;
const COLDEST: f64 = 0.003;
/// How often a move starts from a violated constraint, when there is one.
const FOCUS: f64 = 0.7;
/// By how much a violated constraint's weight grows in a round, and the others' fall in a round
/// that ends feasible.
const GROWTH: f64 = 1.1;
const DECAY: f64 = 0.95;
/// The decisions of a constraint are remembered until there are this many in all.
const MOST_REMEMBERED: usize = 1 << 22;

pub(super) struct Annealing {
    problem: Arc<Problem>,
    evaluator: Evaluator,
    /// The decisions that may change, and by decision whether it is one.
    free: Vec<usize>,
    is_free: Vec<bool>,
    /// Lists of decisions that take different values, and by decision one that it is in.
    groups: Vec<Vec<usize>>,
    group_of: Vec<Option<usize>>,
    supports: FxHashMap<usize, Vec<usize>>,
    remembered: usize,
    /// A running mean of what uphill moves add to the objective.
    uphill: f64,
    cooling: Cooling,
    to_beat: i64,
    best: Option<Vec<i64>>,
}

impl Annealing {
    /// Changes only the decisions in `free`.
    pub fn new(problem: &Arc<Problem>, free: Vec<usize>, decisions: &[i64]) -> Self {
        let (graph, count) = (&problem.graph, decisions.len());
        let mut is_free = vec![false; count];
        free.iter().for_each(|&decision| is_free[decision] = true);
        let (mut groups, mut group_of) = (Vec::new(), vec![None; count]);
        for &constraint in &problem.constraints {
            if let Op::Global(Global::AllDifferent(_), terms) =
                graph.op(graph.as_test(constraint).0)
            {
                let members = terms.iter().filter_map(|&term| graph.as_decision(term));
                let group: Vec<_> =
                    members.filter(|&at| is_free[at] && group_of[at].is_none()).collect();
                group.iter().for_each(|&decision| group_of[decision] = Some(groups.len()));
                groups.push(group);
            }
        }
        Self {
            problem: Arc::clone(problem),
            evaluator: Evaluator::new(
                problem,
                &problem.constraints,
                &[(1, problem.objective)],
                decisions,
            ),
            cooling: Cooling::new(
                (HOTTEST, COLDEST),
                FIRST_COOLING * free.len() as u64,
                u64::MAX / 4,
            ),
            free,
            is_free,
            groups,
            group_of,
            supports: FxHashMap::default(),
            remembered: 0,
            uphill: 1.0,
            to_beat: i64::MAX,
            best: None,
        }
    }

    fn jump_to(&mut self, decisions: &[i64]) {
        decisions.iter().enumerate().for_each(|(at, &value)| self.evaluator.set(at, value));
        self.evaluator.commit();
    }

    /// Starts afresh from these decisions, and accepts any solution.
    pub fn restart(&mut self, decisions: &[i64]) {
        self.jump_to(decisions);
        (self.to_beat, self.best) = (i64::MAX, None);
    }

    /// A decision to change, and a few that it might swap with.
    fn pick(&mut self, rng: &mut Rng, budget: &mut Budget) -> (usize, usize) {
        let violated = self.evaluator.violated();
        let any = |list: &[usize], rng: &mut Rng| list[rng.below(list.len())];
        let mut among = &self.free[..];
        if !violated.is_empty() && rng.chance(FOCUS) {
            let at = any(violated, rng);
            if self.remembered > MOST_REMEMBERED {
                (self.supports, self.remembered) = Default::default();
            }
            let support = self.supports.entry(at).or_insert_with(|| {
                let mut support = self.problem.graph.support(self.evaluator.constraint(at));
                budget.spend(40 * support.len() as u64);
                support.retain(|&decision| self.is_free[decision]);
                self.remembered += support.len();
                support
            });
            among = if support.is_empty() { among } else { support };
        }
        let decision = any(among, rng);
        let partners = match self.group_of[decision] {
            Some(group) => &self.groups[group][..],
            None if rng.chance(0.3) => among,
            None => &self.free[..],
        };
        (decision, any(partners, rng))
    }

    /// Any value of a small domain. In a wide one, steps of every order of magnitude.
    fn other_value(&self, decision: usize, rng: &mut Rng) -> i64 {
        let (now, graph) = (self.evaluator.decision(decision), &self.problem.graph);
        let (low, high) = graph.bounds(graph.node_of(decision));
        let span = high.abs_diff(low);
        if span < 16 || (span < 1 << 20 && rng.chance(0.4)) {
            let value = rng.between(low, high - 1);
            return self.problem.nearest(decision, value + i64::from(value >= now));
        }
        let reach = 1 << rng.below(span.ilog2().min(40) as usize + 1);
        let step = rng.between(1, reach) * if rng.chance(0.5) { 1 } else { -1 };
        self.problem.nearest(decision, now.saturating_add(step))
    }

    fn make_move(&mut self, rng: &mut Rng, budget: &mut Budget) {
        let (decision, partner) = self.pick(rng, budget);
        let [own, other] = [decision, partner].map(|at| self.evaluator.decision(at));
        let graph = &self.problem.graph;
        let may_swap = own != other
            && graph.domain(decision).contains(other)
            && graph.domain(partner).contains(own);
        if may_swap && rng.chance(if self.group_of[decision].is_some() { 0.8 } else { 0.4 }) {
            self.evaluator.set(decision, other);
            self.evaluator.set(partner, own);
        } else {
            self.evaluator.set(decision, self.other_value(decision, rng));
        }
    }

    /// Between rounds of one move for each decision.
    fn adapt(&mut self, budget: &mut Budget) {
        let evaluator = &mut self.evaluator;
        let (least, most) = (self.uphill * COLDEST, self.uphill * 1e6);
        if evaluator.violated().is_empty() {
            budget.spend(evaluator.constraint_count() as u64);
            for at in 0..evaluator.constraint_count() {
                evaluator.set_weight(at, (evaluator.weight(at) * DECAY).max(least));
            }
        }
        for at in evaluator.violated().to_vec() {
            let raised = evaluator.weight(at) * GROWTH + 0.01 * self.uphill;
            evaluator.set_weight(at, raised.min(most));
        }
    }

    /// Keeps the present decisions if they are the best solution so far.
    fn record(&mut self, budget: &mut Budget) -> bool {
        let is_best =
            self.evaluator.violated().is_empty() && self.evaluator.objective() < self.to_beat;
        if is_best {
            (self.to_beat, self.best) =
                (self.evaluator.objective(), Some(self.evaluator.decisions()));
            budget.spend(self.is_free.len() as u64);
        }
        is_best
    }
}

impl Moves for Annealing {
    fn adopt(&mut self, decisions: &[i64], cost: i64) {
        if cost < self.to_beat || cost == i64::MAX {
            self.jump_to(decisions);
            (self.to_beat, self.best) = (cost.min(self.to_beat), Some(decisions.to_vec()));
        }
    }

    fn run(&mut self, budget: &mut Budget, rng: &mut Rng) -> Option<Vec<i64>> {
        let has_goal = self.problem.graph.as_const(self.problem.objective).is_none();
        let round = self.free.len().clamp(20, 2000) as u64;
        let mut has_improved = self.record(budget);
        while budget.remains() && !self.free.is_empty() && (has_goal || !has_improved) {
            let (before, objective) = (self.evaluator.cost(), self.evaluator.objective());
            self.make_move(rng, budget);
            let after = self.evaluator.cost();
            let rise = self.evaluator.objective().saturating_sub(objective) as f64;
            if rise > 0.0 {
                self.uphill += (rise.min(10.0 * self.uphill) - self.uphill) / 256.0;
            }
            if after <= before || after - before < self.uphill * self.cooling.allowance(rng) {
                self.evaluator.commit();
                has_improved |= self.record(budget);
            } else {
                self.evaluator.rollback();
            }
            budget.spend(30 + self.evaluator.take_work());
            if self.cooling.advance()
                && let Some(best) = self.best.clone()
            {
                self.jump_to(&best);
            }
            if self.cooling.iterations().is_multiple_of(round) {
                self.adapt(budget);
            }
        }
        budget.spend(self.evaluator.take_work());
        self.best.clone().filter(|_| has_improved)
    }

    fn decisions(&self) -> &[usize] {
        &self.free
    }
}
