//! List scheduling with forward-backward improvement.
//!
//! Pushing every task as late as it can go, last first, and then as early, first first, never
//! lengthens a schedule and often shortens it. The search shuffles part of the order, does that,
//! and keeps the result unless it is worse.

use std::sync::Arc;

use super::super::Improver;
use super::super::budget::Budget;
use super::layout::Layout;
use super::project::Project;
use crate::flat::Flat;
use crate::kernel::{Atom, VarId, View};
use crate::rng::Rng;
use crate::stop::Stop;

/// By how much deadlines are missed, and then the cost.
type Score = (i64, i64);

const WORST: Score = (i64::MAX, i64::MAX);

pub(super) struct Justify {
    layout: Arc<Layout>,
    /// The variables besides times that the layout depends on, with the values now taken for them.
    settings: Vec<(VarId, i64)>,
    /// Forwards and backwards; `None` if the settings allow no serial schedule.
    projects: Option<[Project; 2]>,
    times: Vec<i64>,
    score: Score,
}

impl Justify {
    pub fn new(flat: &Flat, layout: Arc<Layout>) -> Self {
        let mut vars = Vec::new();
        for (_, task) in layout.tasks() {
            vars.extend([task.duration.var(), task.demand.var(), task.present.var()]);
        }
        vars.extend(layout.resources.iter().map(|resource| resource.capacity.var()));
        for link in &layout.links {
            vars.extend(link.terms.iter().map(|term| term.1.var()).chain([link.guard.var()]));
        }
        vars.sort_unstable();
        vars.dedup();
        let settings = vars.iter().map(|&var| (var, flat.bounds(var.into()).0)).collect();
        let mut this = Self { layout, settings, projects: None, times: Vec::new(), score: WORST };
        if vars.iter().all(|var| flat.domains[var.index()].size() == 1) {
            this.settle();
        }
        this
    }

    fn settle(&mut self) {
        let value = |view: View| {
            let at = self.settings.partition_point(|setting| setting.0 < view.var());
            view.value_at(self.settings[at].1)
        };
        self.projects = Project::new(&self.layout, value).map(|forward| {
            let backward = forward.mirrored();
            [forward, backward]
        });
        self.score = WORST;
    }

    /// Carries on from the engine's solution if that is better. Returns its score.
    fn adopt(&mut self, values: &[i64]) -> Score {
        let times = self.layout.times(values);
        let score = self.score_of(&times);
        let differs = |&(var, value): &(VarId, i64)| values[var.index()] != value;
        if self.projects.is_none() || self.settings.iter().any(differs) {
            self.settings.iter_mut().for_each(|setting| setting.1 = values[setting.0.index()]);
            self.settle();
        }
        if score < self.score {
            (self.times, self.score) = (times, score);
        }
        score
    }

    fn score_of(&self, times: &[i64]) -> Score {
        let Layout { nodes, cost, .. } = &*self.layout;
        let late = nodes.iter().zip(times).map(|(node, time)| (time - node.deadline).max(0));
        let cost = cost.iter().map(|&(weight, node)| weight.saturating_mul(times[node]));
        (late.fold(0, i64::saturating_add), cost.fold(0, i64::saturating_add))
    }

    fn releases(&self) -> Vec<i64> {
        self.layout.nodes.iter().map(|node| node.release).collect()
    }

    /// How late each node may be on its own, if the cost is to be no worse than at `times`.
    fn ceilings(&self, times: &[i64]) -> Vec<i64> {
        let horizon = times.iter().copied().max().unwrap_or(0);
        let mut ceilings: Vec<_> =
            self.layout.nodes.iter().map(|node| node.deadline.min(horizon)).collect();
        for &(_, node) in &self.layout.cost {
            ceilings[node] = ceilings[node].min(times[node]);
        }
        ceilings
    }

    /// The most urgent first: by latest start, with the resources left aside.
    fn first_keys(&self, forward: &Project) -> Vec<i64> {
        let mut earliest = self.releases();
        let order = forward.order(&earliest);
        for &node in &order {
            for &(to, gap) in &forward.successors[node] {
                earliest[to] = earliest[to].max(earliest[node] + gap);
            }
        }
        let mut latest = self.ceilings(&earliest);
        for &node in order.iter().rev() {
            for &(to, gap) in &forward.successors[node] {
                latest[node] = latest[node].min(latest[to] - gap);
            }
        }
        latest
    }

    /// The present order, with the tasks of one period moved by chance, or a few from anywhere.
    fn shuffled_keys(&self, forward: &Project, rng: &mut Rng) -> Vec<i64> {
        let (mut keys, starts) = (self.times.clone(), self.layout.starts);
        let reach = forward.mean_duration().max(1) * rng.between(1, 6);
        if rng.chance(0.5) {
            let middle = keys[rng.below(starts)];
            for key in keys.iter_mut().filter(|key| (**key - middle).abs() <= reach) {
                *key += rng.between(-reach, reach);
            }
        } else {
            for _ in 0..=rng.below(4) {
                let (task, other) = (rng.below(starts), rng.below(starts));
                keys[task] = (keys[task] + keys[other]) / 2 + rng.between(-reach, reach);
            }
        }
        keys
    }

    /// Schedules forwards by the keys, then backwards, then forwards again.
    fn justified(&self, projects: &[Project; 2], mut keys: Vec<i64>, work: &mut u64) -> Vec<i64> {
        let mut times: Vec<i64> = Vec::new();
        for way in [0, 1, 0] {
            for (at, (key, node)) in keys.iter_mut().zip(&self.layout.nodes).enumerate() {
                if node.release == node.deadline {
                    *key = i64::MIN;
                } else if let Some(time) = times.get(at) {
                    *key = projects[way].lead(at) - time;
                }
            }
            times = match way {
                0 => self.releases(),
                _ => self.ceilings(&times).iter().map(|time| -time).collect(),
            };
            *work += projects[way].schedule(&keys, &mut times);
        }
        times
    }
}

impl Improver for Justify {
    fn improve(
        &mut self,
        best: Option<&[i64]>,
        work: u64,
        rng: &mut Rng,
        stop: &Stop,
    ) -> Vec<Atom> {
        let to_beat = best.map_or((1, i64::MIN), |values| self.adopt(values));
        let is_wanted = best.is_none() || !self.layout.cost.is_empty();
        let Some(projects) = self.projects.as_ref().filter(|_| is_wanted) else {
            return Vec::new();
        };
        let (mut budget, mut has_improved) = (Budget::new(work, stop), false);
        loop {
            let keys = match self.score {
                WORST => self.first_keys(&projects[0]),
                _ => self.shuffled_keys(&projects[0], rng),
            };
            let mut work = 0;
            let times = self.justified(projects, keys, &mut work);
            let score = self.score_of(&times);
            if score <= self.score {
                has_improved |= score < self.score && score < to_beat;
                (self.times, self.score) = (times, score);
            }
            if !budget.spend(work) || (has_improved && best.is_none()) {
                break;
            }
        }
        if !has_improved {
            return Vec::new();
        }
        let settings = self.settings.iter().map(|&(var, value)| View::from(var).equals(value));
        settings.chain(self.layout.placements(&self.times)).collect()
    }
}
