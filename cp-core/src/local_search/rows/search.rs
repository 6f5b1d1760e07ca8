//! The alternating direction method of multipliers, on rows: solve each row in turn at the present
//! prices, then move the prices. The penalty stiffens from sweep to sweep until the rows see the
//! true cost, and then it starts again.

use std::sync::Arc;

use super::Row;
use super::coupling::Coupling;
use super::layers::Layers;
use super::path::{Guide, PathSearch};
use super::prices::Price;
use crate::local_search::Moves;
use crate::local_search::budget::Budget;
use crate::local_search::cooling::Cooling;
use crate::local_search::graph::Id;
use crate::local_search::problem::Problem;
use crate::local_search::side::SideConstraints;
use crate::rng::Rng;

/// The stiffness rises between these shares of the steepest cost.
const SOFTEST: f64 = 0.01;
const STIFFEST: f64 = 1.0;
/// It does so in this many sweeps at first, and then in twice as many each time.
const FIRST_SWEEPS: u64 = 30;
const MOST_SWEEPS: u64 = 2000;
/// The share of the way to its slope that a price moves after a sweep. More makes it oscillate.
const PRICE_STEP: f64 = 0.2;
/// The noise on a price is this share of the stiffness, until that is this share of the steepest cost.
const NOISE: f64 = 0.1;
const STIFFEST_NOISE: f64 = 0.05;
/// How many partial rows are followed at once.
const BEAM: usize = 12;
/// A broken coupling constraint costs this many times the steepest cost.
const PENALTY: f64 = 20.0;
/// A row with no feasible values yet doubles its beam up to this width.
const WIDEST_BEAM: usize = 2048;

struct Line {
    row: Row,
    layers: Layers,
    guide: Guide,
    /// By position and value: the couplings that it adds to, and how much.
    amounts: Vec<Vec<Vec<(usize, usize)>>>,
    /// The numbers of its values, and their cost if they keep the row's rules.
    values: Vec<usize>,
    cost: Option<i64>,
    beam: usize,
}

pub(super) struct Search {
    lines: Vec<Line>,
    decisions: Vec<usize>,
    couplings: Vec<Coupling>,
    prices: Vec<Price>,
    side: SideConstraints,
    paths: PathSearch,
    /// The steepest cost of a coupling, which all prices are measured by.
    scale: f64,
    /// Its temperature is one over the stiffness.
    cooling: Cooling,
    /// The lines that are left of this sweep.
    waiting: Vec<usize>,
    /// The cost of the best rows that passed their check, and better ones that await it.
    best: i64,
    unchecked: Option<(i64, Vec<i64>)>,
}

impl Search {
    pub fn new(
        problem: &Arc<Problem>,
        rows: Vec<(Row, Layers)>,
        couplings: Vec<Coupling>,
        other_terms: &[(i64, Id)],
    ) -> Self {
        let mut place_of = vec![None; problem.origins.len()];
        let mut lines = Vec::new();
        for (number, (row, layers)) in rows.into_iter().enumerate() {
            row.cells
                .iter()
                .enumerate()
                .for_each(|(position, &cell)| place_of[cell] = Some((number, position)));
            let amounts = row.values.iter().map(|values| vec![Vec::new(); values.len()]).collect();
            let (guide, values) = (Guide::new(&layers), vec![0; row.cells.len()]);
            lines.push(Line { row, layers, guide, amounts, values, cost: None, beam: BEAM });
        }
        for (number, coupling) in couplings.iter().enumerate() {
            for (cell, amounts) in &coupling.amounts {
                let (line, position) = place_of[*cell].expect("a coupling is on cells");
                let each =
                    lines[line].amounts[position].iter_mut().zip(amounts).filter(|own| *own.1 > 0);
                each.for_each(|(own, &amount)| own.push((number, amount)));
            }
        }
        let effects =
            lines.iter().flat_map(|line| &line.layers.layers).flat_map(|layer| &layer.effects);
        let dearest =
            effects.map(|effect| effect.cost.unsigned_abs()).max().unwrap_or(0).max(1) as f64;
        let mut slopes: Vec<_> = couplings
            .iter()
            .map(|own| Price::new(&own.penalized(0.0)).steepest())
            .filter(|&own| own > 0.0)
            .collect();
        slopes.sort_by(f64::total_cmp);
        let scale = slopes.get(slopes.len() / 2).copied().unwrap_or(PENALTY * dearest);
        let penalty = PENALTY * slopes.last().copied().unwrap_or(0.0).max(dearest).max(scale);
        let is_own: Vec<_> = place_of.iter().map(Option::is_some).collect();
        let mut this = Self {
            decisions: lines.iter().flat_map(|line| line.row.cells.iter().copied()).collect(),
            prices: couplings.iter().map(|own| Price::new(&own.penalized(penalty))).collect(),
            side: SideConstraints::new(problem, &is_own, other_terms, scale),
            paths: PathSearch::default(),
            cooling: Cooling::new((1.0 / SOFTEST, 1.0 / STIFFEST), FIRST_SWEEPS, MOST_SWEEPS),
            waiting: Vec::new(),
            best: i64::MAX,
            unchecked: None,
            lines,
            couplings,
            scale,
        };
        (0..this.lines.len()).for_each(|line| this.put_in(line));
        this
    }

    fn take_out(&mut self, line: usize) {
        let line = &self.lines[line];
        for (amounts, &value) in line.amounts.iter().zip(&line.values) {
            amounts[value]
                .iter()
                .for_each(|&(coupling, amount)| self.prices[coupling].sum -= amount);
        }
    }

    fn put_in(&mut self, line: usize) {
        let line = &mut self.lines[line];
        for (position, &value) in line.values.iter().enumerate() {
            line.amounts[position][value]
                .iter()
                .for_each(|&(coupling, amount)| self.prices[coupling].sum += amount);
        }
        line.cost = line.layers.cost_of(&line.values);
        line.write(&line.values, &mut self.side);
        self.side.evaluator.commit();
    }

    /// By position and value: what the line pays the couplings and the side constraints, with a
    /// little noise to break ties.
    fn price_list(&mut self, line: usize, stiffness: f64, rng: &mut Rng) -> Vec<Vec<f32>> {
        let (line, evaluator) = (&self.lines[line], &mut self.side.evaluator);
        let (before, noise) =
            (evaluator.cost(), NOISE * stiffness.min(self.scale * STIFFEST_NOISE));
        let mut price = |position: usize, value: usize| {
            let amounts = line.amounts[position][value].iter();
            let mut price: f64 = amounts
                .map(|&(coupling, amount)| self.prices[coupling].of(amount, stiffness))
                .sum();
            if evaluator.reads(line.row.cells[position]) {
                evaluator.set(line.row.cells[position], line.row.values[position][value]);
                price += evaluator.cost() - before;
                evaluator.rollback();
            }
            self.paths.work += 8;
            (price + noise * rng.fraction()) as f32
        };
        (0..line.values.len())
            .map(|position| {
                (0..line.amounts[position].len()).map(|value| price(position, value)).collect()
            })
            .collect()
    }

    fn solve(&mut self, number: usize, stiffness: f64, rng: &mut Rng) {
        self.take_out(number);
        let prices = self.price_list(number, stiffness, rng);
        let line = &mut self.lines[number];
        let paid = |values: &[usize], cost: i64| {
            cost as f32 + values.iter().zip(&prices).map(|(&value, own)| own[value]).sum::<f32>()
        };
        match self.paths.cheapest(
            &line.layers,
            &mut line.guide,
            &prices,
            self.scale as f32,
            if line.cost.is_some() { BEAM } else { line.beam },
        ) {
            Some(values) => {
                let new = line.layers.cost_of(&values).map(|cost| paid(&values, cost));
                if line
                    .cost
                    .is_none_or(|cost| new.is_some_and(|new| new < paid(&line.values, cost)))
                {
                    line.values = values;
                }
            }
            None => line.beam = (2 * line.beam).min(WIDEST_BEAM),
        }
        self.put_in(number);
    }

    fn cost(&self) -> Option<i64> {
        let mut sums = self.couplings.iter().zip(&self.prices);
        let cost = sums.try_fold(self.side.evaluator.objective(), |cost, (own, price)| {
            own.is_allowed[price.sum].then(|| cost.saturating_add(own.costs[price.sum]))
        })?;
        self.lines
            .iter()
            .try_fold(cost, |cost, line| Some(cost.saturating_add(line.cost?)))
            .filter(|_| self.side.evaluator.violated().is_empty())
    }

    fn record(&mut self) {
        self.paths.work += 2 * (self.couplings.len() + self.lines.len()) as u64;
        if let Some(cost) = self
            .cost()
            .filter(|&cost| cost < self.unchecked.as_ref().map_or(self.best, |own| own.0))
        {
            self.unchecked = Some((cost, self.side.evaluator.decisions()));
        }
    }

    fn step(&mut self, rng: &mut Rng) {
        let stiffness = self.scale / self.cooling.temperature();
        let Some(line) = self.waiting.pop() else {
            self.prices.iter_mut().for_each(|price| price.adapt(stiffness, PRICE_STEP));
            self.side.adapt_weights();
            self.cooling.advance();
            self.waiting.extend(0..self.lines.len());
            return rng.shuffle(&mut self.waiting);
        };
        self.solve(line, stiffness, rng);
        self.record();
    }
}

impl Line {
    fn write(&self, values: &[usize], side: &mut SideConstraints) {
        for (position, &value) in values.iter().enumerate() {
            side.evaluator.set(self.row.cells[position], self.row.values[position][value]);
        }
    }
}

impl Moves for Search {
    /// Only a starting point is taken over: the prices, and not the rows, are what it has learned.
    fn adopt(&mut self, decisions: &[i64], cost: i64) {
        for number in (0..self.lines.len()).filter(|_| cost == i64::MAX) {
            self.take_out(number);
            let Line { row, values, .. } = &mut self.lines[number];
            *values = row
                .cells
                .iter()
                .zip(&row.values)
                .map(|(&cell, all)| all.binary_search(&decisions[cell]).unwrap_or(0))
                .collect();
            self.put_in(number);
        }
        self.record();
    }

    fn run(&mut self, budget: &mut Budget, rng: &mut Rng) -> Option<Vec<i64>> {
        while budget.remains() && (self.best < i64::MAX || self.unchecked.is_none()) {
            self.step(rng);
            budget.spend(100 + std::mem::take(&mut self.paths.work) + self.side.take_work());
        }
        let (cost, decisions) = self.unchecked.take()?;
        let broken = self.side.broken(&decisions);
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
