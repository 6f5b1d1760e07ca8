//! Chooses the multiples by subgradient ascent: each rises while the cheapest assignment breaks its
//! rule, and falls while that leaves it slack. A short cycle that turns up becomes a new rule.

use rustc_hash::FxHashSet;

use crate::assignment::{Assignment, BARRED, DEAREST};
use crate::stop::Stop;

const MOST_WORK: usize = 60_000_000;
/// The target comes closer after this many steps with no better bound.
const PATIENCE: usize = 15;
/// The ascent ends once it aims at less than this share of the first gain it hoped for.
const LEAST_AMBITION: f64 = 1e-3;
/// How much of the last direction stays in the next, against zigzagging.
const MOMENTUM: f64 = 0.6;

/// `Σ weight ≤ most`, over the arcs that the tour takes.
struct Rule {
    weights: Weights,
    most: i64,
    /// The size of a typical excess.
    unit: f64,
    /// In units of the goal, for each `unit`.
    multiplier: f64,
    direction: f64,
}

enum Weights {
    ByArc(Vec<i64>),
    /// 1 for each arc within a set of nodes, but for the first's loop: the tour either skips the
    /// first, or has to leave the set for a node outside that it must visit.
    Within {
        nodes: Vec<usize>,
        members: u128,
    },
}

pub(super) struct Relaxation<'a> {
    count: usize,
    costs: &'a [i64],
    /// Costs are multiplied by this, so that multipliers can be whole.
    scale: i64,
    rules: Vec<Rule>,
    known_sets: FxHashSet<(usize, u128)>,
    assignment: Assignment,
}

impl Rule {
    fn new(weights: Weights, most: i64, unit: f64) -> Self {
        Self { weights, most, unit, multiplier: 0.0, direction: 0.0 }
    }

    fn excess(&self, next: &[usize]) -> f64 {
        let total = match &self.weights {
            Weights::ByArc(weights) => {
                next.iter().enumerate().map(|(from, to)| weights[from * next.len() + to]).sum()
            }
            Weights::Within { nodes, members } => {
                let inside = nodes.iter().filter(|&&node| members >> next[node] & 1 == 1).count();
                inside as i64 - i64::from(next[nodes[0]] == nodes[0])
            }
        };
        (total - self.most) as f64 / self.unit
    }
}

impl<'a> Relaxation<'a> {
    pub fn new(count: usize, costs: &'a [i64], budgets: Vec<(Vec<i64>, i64)>) -> Self {
        let largest = costs.iter().filter(|&&cost| cost != BARRED).map(|cost| cost.abs()).max();
        let budget = |(mut weights, most): (Vec<i64>, i64)| {
            let rows = weights.chunks_exact(count);
            let least: i128 = rows.filter_map(|row| row.iter().min()).map(|&w| i128::from(w)).sum();
            // Such an arc is never taken, so any weight is right for it.
            weights.iter_mut().filter(|weight| **weight == BARRED).for_each(|w| *w = most.abs());
            let unit = (i128::from(most) - least) as f64 / (count as f64).sqrt();
            Rule::new(Weights::ByArc(weights), most, unit.max(1.0))
        };
        Self {
            count,
            costs,
            scale: ((DEAREST >> 6) / largest.unwrap_or(0).max(1)).clamp(1, 1 << 24),
            rules: budgets.into_iter().map(budget).collect(),
            known_sets: FxHashSet::default(),
            assignment: Assignment::new(count),
        }
    }

    /// The new costs, their scale, and how much more than the scaled old ones they can add up to.
    pub fn strongest(mut self, stop: &Stop) -> Option<(Vec<i64>, i64, i64)> {
        let (mut best, mut best_bound) = (None, f64::MIN);
        let (mut hope, mut ambition, mut fruitless) = (None, 1.0, 0);
        while ambition > LEAST_AMBITION && self.assignment.work < MOST_WORK && !stop.is_due() {
            let Some((costs, allowance)) = self.penalised() else { break };
            let Some(least) = self.assignment.solve(&costs) else { break };
            let bound = (least - allowance) as f64 / self.scale as f64;
            fruitless += 1;
            if bound > best_bound {
                if bound - best_bound > 0.01 * ambition * hope.unwrap_or(0.0) {
                    fruitless = 0;
                }
                (best, best_bound) = (Some((costs, self.scale, allowance)), bound);
            }
            if fruitless > PATIENCE {
                (ambition, fruitless) = (0.6 * ambition, 0);
            }
            self.ban_short_cycles();
            let hope = *hope.get_or_insert_with(|| self.first_hope());
            if !self.step(best_bound + ambition * hope - bound) {
                break;
            }
        }
        best
    }

    /// A guess at the gain: what it would cost if each node took its second cheapest arc, and more.
    fn first_hope(&self) -> f64 {
        let regret = |row: &[i64]| {
            let mut costs: Vec<_> = row.iter().filter(|&&cost| cost != BARRED).collect();
            costs.sort_unstable();
            costs.get(2).or(costs.last()).map_or(0, |&&third| third - costs[0])
        };
        (self.costs.chunks_exact(self.count).map(regret).sum::<i64>() as f64 / 2.0).max(1.0)
    }

    /// `None` if the numbers have grown too large.
    fn penalised(&mut self) -> Option<(Vec<i64>, i64)> {
        let scaled = |&cost: &i64| cost.saturating_mul(self.scale);
        let (mut costs, mut allowance) = (self.costs.iter().map(scaled).collect::<Vec<_>>(), 0_i64);
        for rule in self.rules.iter().filter(|rule| rule.multiplier > 0.0) {
            let factor = (rule.multiplier * self.scale as f64 / rule.unit) as i64;
            allowance = allowance.checked_add(factor.checked_mul(rule.most)?)?;
            match &rule.weights {
                Weights::ByArc(weights) => {
                    for (cost, weight) in costs.iter_mut().zip(weights) {
                        *cost = cost.saturating_add(factor.checked_mul(*weight)?);
                    }
                }
                Weights::Within { nodes, .. } => {
                    for (at, from) in nodes.iter().enumerate() {
                        for to in &nodes[usize::from(at == 0)..] {
                            let cost = &mut costs[from * self.count + to];
                            *cost = cost.saturating_add(factor);
                        }
                    }
                    self.assignment.work += nodes.len().pow(2);
                }
            }
        }
        for (cost, &plain) in costs.iter_mut().zip(self.costs) {
            let is_modest = (-DEAREST..=DEAREST).contains(cost);
            *cost = if plain == BARRED { BARRED } else { is_modest.then_some(*cost)? };
        }
        self.assignment.work += 2 * costs.len() + self.count * self.rules.len() / 4;
        (allowance.abs() < BARRED / 16).then_some((costs, allowance))
    }

    fn ban_short_cycles(&mut self) {
        let (next, mut seen) = (&self.assignment.columns, 0_u128);
        let skip_cost = |node: usize| self.costs[node * self.count + node];
        for first in (0..self.count).filter(|&node| next[node] != node) {
            if seen >> first & 1 == 1 {
                continue;
            }
            let walk = |&node: &usize| Some(next[node]).filter(|&to| to != first);
            let mut nodes: Vec<_> = std::iter::successors(Some(first), walk).collect();
            nodes.sort_unstable_by_key(|&node| (std::cmp::Reverse(skip_cost(node)), node));
            let members = nodes.iter().fold(0_u128, |set, node| set | 1 << node);
            seen |= members;
            let must_leave =
                (0..self.count).any(|n| members >> n & 1 == 0 && skip_cost(n) == BARRED);
            if must_leave && self.known_sets.insert((nodes[0], members)) {
                let most = nodes.len() as i64 - 1;
                self.rules.push(Rule::new(Weights::Within { nodes, members }, most, 1.0));
            }
        }
    }

    /// Moves the multipliers as far as would raise the bound by `gain`, if nothing else changed.
    /// Fails if none wants to move.
    fn step(&mut self, gain: f64) -> bool {
        let mut norm = 0.0;
        for rule in &mut self.rules {
            let direction = rule.excess(&self.assignment.columns) + MOMENTUM * rule.direction;
            rule.direction = if rule.multiplier > 0.0 { direction } else { direction.max(0.0) };
            norm += rule.direction * rule.direction;
        }
        for rule in self.rules.iter_mut().filter(|_| norm > 0.0) {
            rule.multiplier = (rule.multiplier + gain * rule.direction / norm).max(0.0);
        }
        norm > 0.0
    }
}
