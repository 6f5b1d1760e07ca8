//! Tabu search with path relinking (Peng, Lü and Cheng): each run of the tabu search starts between
//! two good schedules, and its best replaces a worse or a similar one.

use std::sync::Arc;

use super::dispatch::dispatch;
use super::layout::Layout;
use super::links::topological_order;
use super::sequences::Sequences;
use super::shop::Shop;
use super::tabu::Tabu;
use crate::local_search::Moves;
use crate::local_search::budget::Budget;
use crate::local_search::problem::Problem;
use crate::local_search::side::SideConstraints;
use crate::rng::Rng;

/// A run ends after this many steps with no new best of its own.
const PATIENCE: u64 = 12_000;
/// A small population gains soon, and a large one for longer. It doubles after this many runs for
/// each member without a new best.
const FIRST_POPULATION: usize = 6;
const LARGEST_POPULATION: usize = 30;
const IDLE_GENERATIONS: usize = 10;
/// Two schedules that differ in a smaller share of their operations compete for one place.
const TOO_SIMILAR: f64 = 0.15;
/// How often a step works on a broken side constraint, and not on the critical path.
const FOCUS: f64 = 0.2;
const STEPS_BETWEEN_WEIGHTS: u64 = 100;

/// By node, its mode and its start.
#[derive(Clone, Default)]
struct Schedule {
    cost: i64,
    modes: Vec<usize>,
    times: Vec<i64>,
}

pub(super) struct Relinking {
    problem: Arc<Problem>,
    layout: Layout,
    decisions: Vec<usize>,
    shop: Shop,
    tabu: Tabu,
    side: SideConstraints,
    /// The nodes that the side constraints speak of.
    watched: Vec<usize>,
    population: Vec<Schedule>,
    size: usize,
    /// The best of the present run, and for how many steps that has been so.
    run_best: Schedule,
    idle_steps: u64,
    idle_runs: usize,
    /// The objective of the best schedule that passed its check, and a better one that awaits it.
    best: i64,
    unchecked: Option<Schedule>,
    /// What the deadlines are measured against.
    target: i64,
}

impl Relinking {
    pub fn new(problem: &Arc<Problem>, layout: Layout, mut shop: Shop) -> Self {
        let (decisions, mut is_own) = (layout.decisions(), vec![false; problem.origins.len()]);
        decisions.iter().for_each(|&decision| is_own[decision] = true);
        let durations = || shop.choices.iter().flatten().map(|choice| choice.duration as f64);
        let typical = durations().sum::<f64>() / durations().count().max(1) as f64
            * layout.goal_weight.max(1) as f64;
        let side = SideConstraints::new(problem, &is_own, &layout.other_terms, typical);
        let target = shop.deadlines.iter().map(|own| own.1).max().unwrap_or(0)
            + durations().sum::<f64>() as i64;
        shop.aim_at(target);
        let tabu = Tabu::new(dispatch(&shop, 0.0, &mut Rng::new(0)));
        let (watched, population, idle_steps, idle_runs, unchecked) = Default::default();
        let (problem, run_best) =
            (Arc::clone(problem), Schedule { cost: i64::MAX, ..Schedule::default() });
        let (size, best) = (FIRST_POPULATION, i64::MAX);
        let mut this = Self {
            problem,
            layout,
            decisions,
            shop,
            tabu,
            side,
            watched,
            population,
            size,
            run_best,
            idle_steps,
            idle_runs,
            best,
            unchecked,
            target,
        };
        this.watch();
        this
    }

    fn watch(&mut self) {
        let is_read =
            |decision: Option<usize>| decision.is_some_and(|at| self.side.evaluator.reads(at));
        let nodes = self.layout.nodes.iter().enumerate();
        self.watched = nodes
            .filter(|(_, node)| is_read(node.decision) || is_read(node.chooser))
            .map(|own| own.0)
            .collect();
    }

    fn snapshot(&mut self, cost: i64) -> Schedule {
        let operations = &self.tabu.now.operations[..self.layout.nodes.len()];
        let (modes, times) = operations.iter().map(|own| (own.choice, own.head)).unzip();
        self.tabu.now.work += 2 * self.layout.nodes.len() as u64;
        Schedule { cost, modes, times }
    }

    fn jump_to(&mut self, modes: &[usize], key: impl Fn(usize) -> i64) {
        let order = topological_order(&self.shop.successors, key).expect("a shop has no cycle");
        self.tabu.now = Sequences::new(&self.shop, order, modes);
    }

    fn makespan(&self) -> i64 {
        let ends =
            self.shop.ends.iter().map(|&(node, wait)| self.tabu.now.operations[node].end() + wait);
        ends.max().unwrap_or(0)
    }

    /// Weighs the present schedule, and keeps it if it is the best of the run or of all.
    fn observe(&mut self) {
        let (operations, evaluator) = (&self.tabu.now.operations, &mut self.side.evaluator);
        for &node in &self.watched {
            self.layout.write(node, operations[node].choice, operations[node].head, |at, value| {
                evaluator.set(at, value)
            });
        }
        evaluator.commit();
        let (length, weight) = (operations[self.shop.goal].head, self.layout.goal_weight.max(1));
        let (others, is_broken) = (evaluator.objective(), !evaluator.violated().is_empty());
        let cost = length
            .saturating_mul(weight)
            .saturating_add(others)
            .saturating_add(evaluator.penalty().ceil() as i64);
        self.idle_steps += 1;
        if cost < self.run_best.cost {
            (self.run_best, self.idle_steps) = (self.snapshot(cost), 0);
        }
        let to_beat = self.unchecked.as_ref().map_or(self.best, |own| own.cost);
        let is_in_time = |&(node, end): &(usize, i64)| self.tabu.now.operations[node].end() <= end;
        if is_broken
            || (self.shop.deadlines.is_empty() && cost >= to_beat)
            || !self.shop.deadlines.iter().all(is_in_time)
        {
            return;
        }
        let cost = self.makespan().saturating_mul(self.layout.goal_weight).saturating_add(others);
        if cost < to_beat {
            self.unchecked = Some(self.snapshot(cost));
            if !self.shop.deadlines.is_empty() {
                self.target = self.makespan() - 1;
                self.shop.aim_at(self.target);
                self.tabu.now.measure(&self.shop, 0, self.shop.goal);
            }
        }
    }

    /// A node that a broken side constraint speaks of.
    fn suspect(&self, rng: &mut Rng) -> Option<usize> {
        let violated = self.side.evaluator.violated();
        let at = *violated.get(rng.below(violated.len()))?;
        let support = self.problem.graph.support(self.side.evaluator.constraint(at));
        let decision = Some(*support.get(rng.below(support.len()))?);
        self.watched.iter().copied().find(|&node| {
            [self.layout.nodes[node].decision, self.layout.nodes[node].chooser].contains(&decision)
        })
    }

    fn step(&mut self, rng: &mut Rng) {
        let is_focused = !self.side.evaluator.violated().is_empty() && rng.chance(FOCUS);
        let last = if is_focused { self.suspect(rng) } else { None }.unwrap_or(self.shop.goal);
        let (evaluator, layout, weight) =
            (&mut self.side.evaluator, &self.layout, self.layout.goal_weight.max(1));
        let (before, is_empty) = (evaluator.cost(), evaluator.is_empty());
        let record = self.run_best.cost.saturating_sub(before as i64) / weight;
        let penalty = |node: usize, mode: usize| {
            let Some(chooser) =
                layout.nodes[node].chooser.filter(|&at| !is_empty && evaluator.reads(at))
            else {
                return 0;
            };
            evaluator.set(chooser, layout.nodes[node].modes[mode].value);
            let after = evaluator.cost();
            evaluator.rollback();
            ((after - before) / weight as f64).clamp(-1e15, 1e15) as i64
        };
        let has_moved = self.tabu.advance(&self.shop, last, record, penalty, rng);
        self.observe();
        if self.idle_steps % STEPS_BETWEEN_WEIGHTS == STEPS_BETWEEN_WEIGHTS - 1 {
            self.side.adapt_weights();
        }
        if self.idle_steps > PATIENCE || (!has_moved && last == self.shop.goal) {
            self.end_run();
            self.begin_run(rng);
            self.observe();
        }
    }

    /// How many operations differ in their machine, or in the one that follows on it.
    fn distance(&self, a: &Schedule, b: &Schedule) -> usize {
        let successors = |own: &Schedule| {
            let machine = |node: usize| {
                self.shop.choices[node].get(own.modes[node]).map(|choice| choice.machine)
            };
            let mut nodes: Vec<_> = (0..own.times.len()).collect();
            nodes.sort_unstable_by_key(|&node| (machine(node), own.times[node]));
            let mut next = vec![0; nodes.len()];
            nodes.windows(2).for_each(|pair| next[pair[0]] = pair[1]);
            next
        };
        successors(a).into_iter().zip(successors(b)).filter(|(a, b)| a != b).count()
    }

    fn end_run(&mut self) {
        let child = std::mem::replace(
            &mut self.run_best,
            Schedule { cost: i64::MAX, ..Schedule::default() },
        );
        let is_record = self.population.iter().all(|own| child.cost < own.cost);
        self.idle_runs = if is_record { 0 } else { self.idle_runs + 1 };
        self.tabu.now.work += 100 * (child.times.len() * self.population.len()) as u64;
        let distances = self.population.iter().map(|own| self.distance(own, &child));
        let nearest = distances
            .zip(0..)
            .min()
            .filter(|own| (own.0 as f64) < TOO_SIMILAR * child.times.len() as f64)
            .map(|own| own.1);
        let worst = (0..self.population.len()).max_by_key(|&at| self.population[at].cost);
        match nearest.or(worst.filter(|_| self.population.len() >= self.size)) {
            Some(at) if child.cost <= self.population[at].cost => self.population[at] = child,
            Some(_) => {}
            None => self.population.push(child),
        }
        // A population that has stopped gaining is too small.
        if self.idle_runs > IDLE_GENERATIONS * self.size {
            self.population.sort_by_key(|own| own.cost);
            self.population.truncate(1);
            (self.size, self.idle_runs) = ((2 * self.size).min(LARGEST_POPULATION), 0);
        }
    }

    /// A weighted mean of two schedules' times keeps every order on which they agree.
    fn begin_run(&mut self, rng: &mut Rng) {
        let count = self.population.len();
        if count < 2 || (count < self.size && self.idle_runs < 3 * self.size) {
            self.tabu.now = dispatch(&self.shop, 1.0, rng);
            return;
        }
        let first = rng.below(count);
        let [a, b] = [first, (first + 1 + rng.below(count - 1)) % count]
            .map(|at| self.population[at].clone());
        let share = rng.between(5, 11);
        let mode =
            |node: usize| if rng.between(1, 16) <= share { a.modes[node] } else { b.modes[node] };
        let modes: Vec<_> = (0..a.modes.len()).map(mode).collect();
        let weighted =
            |own: &Schedule, node: usize, share: i64| own.times[node].saturating_mul(share);
        self.jump_to(&modes, |node| {
            weighted(&a, node, share).saturating_add(weighted(&b, node, 16 - share))
        });
    }

    /// The decisions for the best schedule, if it meets the whole model.
    fn check(&mut self) -> Option<Vec<i64>> {
        let (schedule, mut decisions) = (self.unchecked.take()?, self.side.evaluator.decisions());
        for (node, (&mode, &time)) in schedule.modes.iter().zip(&schedule.times).enumerate() {
            self.layout.write(node, mode, time, |at, value| decisions[at] = value);
        }
        let broken = self.side.broken(&decisions);
        if broken.is_empty() {
            self.best = schedule.cost;
            return Some(decisions);
        }
        self.side.activate(&broken);
        self.watch();
        self.population.clear();
        self.run_best.cost = i64::MAX;
        None
    }
}

impl Moves for Relinking {
    fn adopt(&mut self, decisions: &[i64], cost: i64) {
        let (modes, times) = self.layout.schedule_of(decisions);
        let (old, idle_steps) = (self.tabu.now.clone(), self.idle_steps);
        let run_best = std::mem::replace(
            &mut self.run_best,
            Schedule { cost: i64::MAX, ..Schedule::default() },
        );
        self.jump_to(&modes, |node| times[node]);
        self.observe();
        let known = self.population.iter().chain([&run_best]).map(|own| own.cost).min();
        if cost < i64::MAX && known <= Some(self.run_best.cost) {
            (self.tabu.now, self.run_best, self.idle_steps) = (old, run_best, idle_steps);
        }
    }

    fn run(&mut self, budget: &mut Budget, rng: &mut Rng) -> Option<Vec<i64>> {
        self.observe();
        while budget.remains() && (self.best < i64::MAX || self.unchecked.is_none()) {
            self.step(rng);
            budget.spend(20 + self.tabu.take_work() + self.side.take_work());
        }
        let found = self.check();
        budget.spend(self.side.take_work());
        found
    }

    fn decisions(&self) -> &[usize] {
        &self.decisions
    }
}
