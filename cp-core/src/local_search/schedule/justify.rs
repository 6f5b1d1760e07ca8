//! List scheduling with forward-backward improvement, for any resources and any objective.
//!
//! Pushing every task as late as it can go, last first, and then as early, first first, never
//! lengthens a schedule and often shortens it. The search shuffles part of the order or changes a
//! mode, does that, and keeps the result unless it is worse.

use std::sync::Arc;

use super::layout::Layout;
use super::project::Project;
use crate::local_search::Moves;
use crate::local_search::budget::Budget;
use crate::local_search::problem::Problem;
use crate::local_search::side::SideConstraints;
use crate::rng::Rng;

/// How often a move changes a mode, where there are any.
const MODE_CHANGES: f64 = 0.4;
const MOVES_BETWEEN_WEIGHTS: u64 = 10;

#[derive(Clone)]
struct Schedule {
    modes: Vec<usize>,
    /// Forwards and backwards.
    projects: Arc<[Project; 2]>,
    times: Vec<i64>,
}

pub(super) struct Justify {
    layout: Layout,
    decisions: Vec<usize>,
    /// The nodes that have a choice of modes, and those whose times the objective reads.
    flexible: Vec<usize>,
    costly: Vec<usize>,
    side: SideConstraints,
    now: Schedule,
    moves: u64,
    /// The objective of the best schedule that passed its check, and a better one that awaits it.
    best: i64,
    unchecked: Option<(i64, Vec<i64>)>,
    work: u64,
}

fn projects(layout: &Layout, modes: &[usize]) -> Arc<[Project; 2]> {
    let forward = Project::new(layout, modes);
    let backward = forward.mirrored();
    Arc::new([forward, backward])
}

impl Justify {
    pub fn new(problem: &Arc<Problem>, layout: Layout) -> Self {
        let (decisions, mut is_own) = (layout.decisions(), vec![false; problem.origins.len()]);
        decisions.iter().for_each(|&decision| is_own[decision] = true);
        let nodes = || 0..layout.nodes.len();
        let shortest = |node: usize| {
            let modes = &layout.nodes[node].modes;
            (0..modes.len())
                .min_by_key(|&at| modes[at].bookings.iter().map(|own| own.duration).max())
                .unwrap_or(0)
        };
        let mut values = problem.default_decisions();
        nodes()
            .for_each(|node| layout.write(node, shortest(node), 0, |at, value| values[at] = value));
        let modes = layout.schedule_of(&values).0;
        let now = Schedule { projects: projects(&layout, &modes), times: Vec::new(), modes };
        let typical =
            now.projects[0].mean_duration().max(1) as f64 * layout.goal_weight.max(1) as f64;
        let side = SideConstraints::new(problem, &is_own, &layout.other_terms, typical);
        let is_costly = |&node: &usize| {
            layout.nodes[node].decision.map_or(node == layout.goal(), |at| side.evaluator.reads(at))
        };
        let (flexible, costly) = (
            nodes().filter(|&node| layout.nodes[node].modes.len() > 1).collect(),
            nodes().filter(is_costly).collect(),
        );
        let mut this = Self {
            layout,
            decisions,
            flexible,
            costly,
            side,
            now,
            moves: 0,
            best: i64::MAX,
            unchecked: None,
            work: 0,
        };
        let mut first = this.now.clone();
        this.justify(&mut first, this.first_keys(), 3);
        this.accept(first);
        this
    }

    /// By how much deadlines are missed, and then the cost. Leaves the schedule in the evaluator.
    fn score(&mut self, schedule: &Schedule) -> (i64, f64) {
        let (evaluator, mut late) = (&mut self.side.evaluator, 0_i64);
        for (node, (&mode, &time)) in schedule.modes.iter().zip(&schedule.times).enumerate() {
            late =
                late.saturating_add((time - self.layout.nodes[node].modes[mode].deadline).max(0));
            self.layout.write(node, mode, time, |at, value| evaluator.set(at, value));
        }
        (
            late,
            self.layout.goal_weight as f64 * schedule.times[self.layout.goal()] as f64
                + evaluator.cost(),
        )
    }

    fn accept(&mut self, schedule: Schedule) {
        let (late, _) = self.score(&schedule);
        let evaluator = &mut self.side.evaluator;
        evaluator.commit();
        let cost = self
            .layout
            .goal_weight
            .saturating_mul(schedule.times[self.layout.goal()])
            .saturating_add(evaluator.objective());
        if late == 0
            && evaluator.violated().is_empty()
            && cost < self.unchecked.as_ref().map_or(self.best, |own| own.0)
        {
            self.unchecked = Some((cost, evaluator.decisions()));
        }
        self.now = schedule;
    }

    fn releases(&self, modes: &[usize]) -> Vec<i64> {
        self.layout.nodes.iter().zip(modes).map(|(node, &mode)| node.modes[mode].release).collect()
    }

    /// How late each node may be on its own, if the cost is to be no worse than at `times`.
    fn ceilings(&self, modes: &[usize], times: &[i64]) -> Vec<i64> {
        let horizon = times.iter().copied().max().unwrap_or(0);
        let nodes = self.layout.nodes.iter().zip(modes);
        let mut ceilings: Vec<_> =
            nodes.map(|(node, &mode)| node.modes[mode].deadline.min(horizon)).collect();
        self.costly.iter().for_each(|&node| ceilings[node] = ceilings[node].min(times[node]));
        ceilings
    }

    /// The most urgent first: by latest start, with the resources left aside.
    fn first_keys(&self) -> Vec<i64> {
        let (forward, mut earliest) = (&self.now.projects[0], self.releases(&self.now.modes));
        let order = forward.order(&earliest);
        for &node in &order {
            for &(to, gap) in &forward.successors[node] {
                earliest[to] = earliest[to].max(earliest[node] + gap);
            }
        }
        let mut latest = self.ceilings(&self.now.modes, &earliest);
        for &node in order.iter().rev() {
            for &(to, gap) in &forward.successors[node] {
                latest[node] = latest[node].min(latest[to] - gap);
            }
        }
        latest
    }

    /// The present order, with the tasks of one period moved by chance, or a few from anywhere.
    fn shuffled_keys(&self, rng: &mut Rng) -> Vec<i64> {
        let (mut keys, count) = (self.now.times.clone(), self.layout.goal());
        let reach = self.now.projects[0].mean_duration().max(1) * rng.between(1, 6);
        if rng.chance(0.5) {
            let middle = keys[rng.below(count)];
            for key in keys.iter_mut().filter(|key| (**key - middle).abs() <= reach) {
                *key += rng.between(-reach, reach);
            }
        } else {
            for _ in 0..=rng.below(4) {
                let (task, other) = (rng.below(count), rng.below(count));
                keys[task] = (keys[task] + keys[other]) / 2 + rng.between(-reach, reach);
            }
        }
        keys
    }

    /// Schedules forwards by the keys; with three passes, then backwards, and forwards again.
    fn justify(&mut self, schedule: &mut Schedule, mut keys: Vec<i64>, passes: usize) {
        let Schedule { modes, projects, times } = schedule;
        times.clear();
        for way in [0, 1, 0].into_iter().take(passes) {
            for (node, key) in keys.iter_mut().enumerate() {
                let mode = &self.layout.nodes[node].modes[modes[node]];
                if mode.release == mode.deadline {
                    *key = i64::MIN;
                } else if let Some(time) = times.get(node) {
                    *key = projects[way].lead(node) - time;
                }
            }
            *times = match way {
                0 => self.releases(modes),
                _ => self.ceilings(modes, times).iter().map(|time| -time).collect(),
            };
            self.work += projects[way].schedule(&keys, times);
        }
    }

    /// Nodes that share a choice change together.
    fn change_mode(&mut self, schedule: &mut Schedule, rng: &mut Rng) {
        let chosen = &self.layout.nodes[self.flexible[rng.below(self.flexible.len())]];
        let value = chosen.modes[rng.below(chosen.modes.len())].value;
        for (node, mode) in self
            .layout
            .nodes
            .iter()
            .zip(&mut schedule.modes)
            .filter(|own| own.0.chooser == chosen.chooser)
        {
            *mode = node.modes.iter().position(|own| own.value == value).unwrap_or(*mode);
        }
        schedule.projects = projects(&self.layout, &schedule.modes);
        self.work += 60 * schedule.modes.len() as u64;
    }
}

impl Moves for Justify {
    fn adopt(&mut self, decisions: &[i64], cost: i64) {
        let (modes, keys) = self.layout.schedule_of(decisions);
        let mut theirs =
            Schedule { projects: projects(&self.layout, &modes), times: Vec::new(), modes };
        self.justify(&mut theirs, keys, 1);
        let scores = [theirs.clone(), self.now.clone()].map(|own| self.score(&own));
        if cost == i64::MAX || scores[0] < scores[1] {
            self.accept(theirs);
        }
    }

    fn run(&mut self, budget: &mut Budget, rng: &mut Rng) -> Option<Vec<i64>> {
        while budget.remains() && (self.best < i64::MAX || self.unchecked.is_none()) {
            let mut next = self.now.clone();
            let before = self.score(&next);
            let changes_mode = !self.flexible.is_empty() && rng.chance(MODE_CHANGES);
            let keys = if changes_mode { next.times.clone() } else { self.shuffled_keys(rng) };
            if changes_mode {
                self.change_mode(&mut next, rng);
            }
            // Where the objective reads most times, there is little to gain backwards.
            self.justify(
                &mut next,
                keys,
                if 2 * self.costly.len() > self.layout.nodes.len() { 1 } else { 3 },
            );
            match self.score(&next) <= before {
                true => self.accept(next),
                false => self.side.evaluator.rollback(),
            }
            self.moves += 1;
            if self.moves.is_multiple_of(MOVES_BETWEEN_WEIGHTS) {
                self.side.adapt_weights();
            }
            budget.spend(std::mem::take(&mut self.work) + self.side.take_work());
        }
        let (cost, decisions) = self.unchecked.take()?;
        let broken = self.side.broken(&decisions);
        self.side.evaluator.commit();
        self.side.activate(&broken);
        budget.spend(self.side.take_work());
        broken.is_empty().then(|| {
            self.best = cost;
            decisions
        })
    }

    fn decisions(&self) -> &[usize] {
        &self.decisions
    }
}
