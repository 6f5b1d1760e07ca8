//! The cheapest row at given prices: a resource-constrained shortest path.
//!
//! Dynamic programming runs backwards over the states and the one total that has the most values,
//! with the other totals priced by Lagrange multipliers. A beam search then runs forwards, guided by
//! those distances, and keeps every total exactly.

use super::layers::{Layers, Totals};
use super::rules::MOST_TOTALS;

/// The distances of a row take no more entries than this, or else they follow no total.
const MOST_DISTANCES: usize = 1 << 22;
/// A multiplier moves by this share of itself, and by this share of a typical price.
const MULTIPLIER_STEPS: (f32, f32) = (0.1, 0.01);

/// What one row's searches have in common.
pub(super) struct Guide {
    /// The total that the distances follow.
    main: Option<usize>,
    /// By layer: that total's least value there, how many it can take, and where the distances begin.
    bands: Vec<(i16, usize, usize)>,
    multipliers: [f32; MOST_TOTALS],
}

#[derive(Clone, Copy)]
struct Label {
    totals: Totals,
    /// So far: at the prices, and with the multipliers too.
    cost: f32,
    priced: f32,
    state: u16,
    value: u16,
    parent: u32,
}

/// Room to work in, which all rows share.
#[derive(Default)]
pub(super) struct PathSearch {
    distances: Vec<f32>,
    /// By layer and effect: the cost at the prices, and with the multipliers too.
    costs: Vec<Vec<[f32; 2]>>,
    labels: Vec<Label>,
    /// Each a way to extend a label: the estimate of the whole path, the label, and its arc.
    candidates: Vec<(f32, u32, u16)>,
    table: Vec<u32>,
    pub work: u64,
}

impl Guide {
    pub fn new(layers: &Layers) -> Self {
        let can_bind = |&which: &usize| {
            let ([low, high, _], limits) = (layers.layers[0].windows[0], layers.limits[which]);
            limits.0 > limits.1 - high[which] || limits.1 < limits.0 - low[which]
        };
        let mut totals: Vec<_> = (0..layers.limits.len())
            .filter(can_bind)
            .map(|which| Self::following(layers, Some(which)))
            .collect();
        totals.retain(|own| own.size() <= MOST_DISTANCES);
        totals.into_iter().max_by_key(Self::size).unwrap_or_else(|| Self::following(layers, None))
    }

    fn following(layers: &Layers, main: Option<usize>) -> Self {
        let (mut reach, mut bands, mut first) = ((0_i16, 0_i16), Vec::new(), 0);
        for layer in &layers.layers {
            if let Some(main) = main {
                reach.0 = reach
                    .0
                    .max(layer.windows.iter().map(|window| window[0][main]).min().unwrap_or(0));
                reach.1 = reach
                    .1
                    .min(layer.windows.iter().map(|window| window[1][main]).max().unwrap_or(0))
                    .max(reach.0);
            }
            let width = (reach.1 - reach.0) as usize + 1;
            bands.push((reach.0, width, first));
            first += width * layer.arcs.len();
            let amounts =
                || layer.effects.iter().map(|effect| main.map_or(0, |main| effect.totals[main]));
            reach =
                (reach.0 + amounts().min().unwrap_or(0), reach.1 + amounts().max().unwrap_or(0));
        }
        Self { main, bands, multipliers: [0.0; MOST_TOTALS] }
    }

    fn size(&self) -> usize {
        self.bands.last().map_or(0, |band| band.1 + band.2)
    }

    #[inline]
    fn amount(&self, totals: &Totals) -> i16 {
        self.main.map_or(0, |main| totals[main])
    }

    #[inline]
    fn distance(&self, distances: &[f32], layer: usize, state: u16, amount: i16) -> f32 {
        let (least, width, first) = self.bands[layer];
        let step = (i32::from(amount) - i32::from(least)) as usize;
        if step < width {
            distances[first + usize::from(state) * width + step]
        } else {
            f32::INFINITY
        }
    }
}

impl PathSearch {
    /// The numbers of the values of a cheap row. `prices` is by position and value, and `scale` is
    /// a typical price. Fails if all of the `width` paths that it follows come to a dead end.
    pub fn cheapest(
        &mut self,
        layers: &Layers,
        guide: &mut Guide,
        prices: &[Vec<f32>],
        scale: f32,
        width: usize,
    ) -> Option<Vec<usize>> {
        self.costs.resize(self.costs.len().max(prices.len()), Vec::new());
        for ((costs, layer), prices) in self.costs.iter_mut().zip(&layers.layers).zip(prices) {
            costs.clear();
            costs.extend(layer.effects.iter().map(|effect| {
                let cost = effect.cost as f32 + prices[effect.value];
                let tolls = effect
                    .totals
                    .iter()
                    .zip(guide.multipliers)
                    .map(|(&amount, price)| f32::from(amount) * price);
                [cost, cost + tolls.take(layers.limits.len()).sum::<f32>()]
            }));
            self.work += 3 * costs.len() as u64;
        }
        self.measure(layers, guide);
        let found = self.beam(layers, guide, width);
        self.adapt_multipliers(layers, guide, scale);
        found
    }

    fn measure(&mut self, layers: &Layers, guide: &Guide) {
        self.distances.clear();
        self.distances.resize(guide.size(), f32::INFINITY);
        self.distances[guide.bands[guide.bands.len() - 1].2..].fill(0.0);
        for (at, layer) in layers.layers.iter().enumerate().rev().skip(1) {
            let ((least, width, first), (next_least, next_width, next_first)) =
                (guide.bands[at], guide.bands[at + 1]);
            let (own, next) = self.distances[first..].split_at_mut(next_first - first);
            for (own, arcs) in own.chunks_exact_mut(width).zip(&layer.arcs) {
                for arc in arcs {
                    let cost = self.costs[at][usize::from(arc.effect)][1];
                    let shift = i32::from(
                        least + guide.amount(&layer.effects[usize::from(arc.effect)].totals),
                    ) - i32::from(next_least);
                    let next = &next[usize::from(arc.to) * next_width..][..next_width];
                    let (Some(own), Some(next)) = (
                        own.get_mut((-shift).max(0) as usize..),
                        next.get(shift.max(0) as usize..),
                    ) else {
                        continue;
                    };
                    for (own, next) in own.iter_mut().zip(next) {
                        let through = cost + next;
                        *own = if through < *own { through } else { *own };
                    }
                }
                self.work += (arcs.len() * (2 + width / 16)) as u64;
            }
        }
    }

    fn beam(&mut self, layers: &Layers, guide: &Guide, width: usize) -> Option<Vec<usize>> {
        self.labels.clear();
        self.labels.push(Label {
            totals: [0; MOST_TOTALS],
            cost: 0.0,
            priced: 0.0,
            state: 0,
            value: 0,
            parent: 0,
        });
        self.table.clear();
        self.table.resize((4 * width).next_power_of_two(), 0);
        let mut first = 0;
        for (at, pair) in layers.layers.windows(2).enumerate() {
            let (layer, costs, end) = (&pair[0], &self.costs[at], self.labels.len());
            self.candidates.clear();
            for (parent, label) in self.labels.iter().enumerate().skip(first) {
                for (number, arc) in layer.arcs[usize::from(label.state)].iter().enumerate() {
                    let amount = guide.amount(&label.totals)
                        + guide.amount(&layer.effects[usize::from(arc.effect)].totals);
                    let estimate = label.priced
                        + costs[usize::from(arc.effect)][1]
                        + guide.distance(&self.distances, at + 1, arc.to, amount);
                    self.candidates.extend((estimate < f32::INFINITY).then_some((
                        estimate,
                        parent as u32,
                        number as u16,
                    )));
                }
            }
            self.work += 6 * self.candidates.len() as u64;
            self.candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for &(_, parent, number) in &self.candidates {
                let label = &self.labels[parent as usize];
                let arc = layer.arcs[usize::from(label.state)][usize::from(number)];
                let (effect, [low, high, level]) = (
                    &layer.effects[usize::from(arc.effect)],
                    &pair[1].windows[usize::from(arc.to)],
                );
                let mut totals: Totals =
                    std::array::from_fn(|at| label.totals[at] + effect.totals[at]);
                if !(0..MOST_TOTALS).fold(true, |fits, at| {
                    fits & (low[at] <= totals[at]) & (totals[at] <= high[at])
                }) {
                    continue;
                }
                let main = guide.amount(&totals);
                totals = std::array::from_fn(|at| totals[at].max(level[at]));
                guide.main.into_iter().for_each(|which| totals[which] = main);
                let [cost, priced] = costs[usize::from(arc.effect)];
                let new = Label {
                    totals,
                    cost: label.cost + cost,
                    priced: label.priced + priced,
                    state: arc.to,
                    value: effect.value as u16,
                    parent,
                };
                let hash = totals.iter().fold(u32::from(arc.to), |hash, &total| {
                    hash.wrapping_mul(31).wrapping_add(total as u32)
                });
                let slots = self.table.len();
                let slot =
                    &mut self.table[(hash.wrapping_mul(0x9E37_79B9) >> 12) as usize & (slots - 1)];
                self.work += 6;
                match self.labels.get_mut(*slot as usize).filter(|_| *slot as usize >= end) {
                    Some(twin) if (twin.state, twin.totals) == (new.state, new.totals) => {
                        *twin = if new.cost < twin.cost { new } else { *twin }
                    }
                    _ => {
                        *slot = self.labels.len() as u32;
                        self.labels.push(new);
                    }
                }
                if self.labels.len() - end == width {
                    break;
                }
            }
            first = end;
        }
        let last = self.labels[first..].iter().min_by(|a, b| a.cost.total_cmp(&b.cost))?;
        let back =
            std::iter::successors(Some(last), |label| Some(&self.labels[label.parent as usize]));
        let mut values: Vec<_> =
            back.take(layers.layers.len() - 1).map(|label| usize::from(label.value)).collect();
        values.reverse();
        Some(values)
    }

    /// One step along the subgradient, which the path of the distances alone gives.
    fn adapt_multipliers(&mut self, layers: &Layers, guide: &mut Guide, scale: f32) {
        let (mut state, mut totals) = (0, [0; MOST_TOTALS]);
        for (at, layer) in layers.layers.iter().enumerate() {
            let onward = |arc: &&super::layers::Arc| {
                let amount = guide.amount(&totals)
                    + guide.amount(&layer.effects[usize::from(arc.effect)].totals);
                self.costs[at][usize::from(arc.effect)][1]
                    + guide.distance(&self.distances, at + 1, arc.to, amount)
            };
            let Some(arc) = layer.arcs[state].iter().min_by(|a, b| onward(a).total_cmp(&onward(b)))
            else {
                break;
            };
            totals = std::array::from_fn(|at| {
                totals[at] + layer.effects[usize::from(arc.effect)].totals[at]
            });
            state = arc.to.into();
        }
        for ((multiplier, total), &(least, most)) in
            guide.multipliers.iter_mut().zip(totals).zip(&layers.limits)
        {
            let step = MULTIPLIER_STEPS.0 * multiplier.abs() + MULTIPLIER_STEPS.1 * scale;
            *multiplier = match *multiplier {
                own if total > most => own + step,
                own if total < least => own - step,
                own if own > 0.0 && total < most => (own - step).max(0.0),
                own if own < 0.0 && total > least => (own + step).min(0.0),
                own => own,
            };
        }
    }
}
