//! The product of a row's diagrams: a layered graph whose paths are the rows that keep every
//! pattern, and whose arcs carry what they add to the cost and to the totals.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Row;
use super::diagram::Branch;
use super::rules::{MOST_TOTALS, Purpose, Rules};
use crate::local_search::budget::Limit;

/// A row that needs more states at one position is not searched this way.
const MOST_STATES: usize = 1500;

pub(super) type Totals = [i16; MOST_TOTALS];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Arc {
    /// The state in the next layer, and the number of an effect of this one.
    pub to: u16,
    pub effect: u16,
}

/// The value that an arc gives its cell, by its number, and what follows from that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Effect {
    pub value: usize,
    pub cost: i64,
    pub totals: Totals,
}

#[derive(Default)]
pub(super) struct Layer {
    /// By state.
    pub arcs: Vec<Vec<Arc>>,
    pub effects: Vec<Effect>,
    /// By state: the least and the most that the totals may be there, if the row is to end within
    /// its limits; and a level below which they no longer matter.
    pub windows: Vec<[Totals; 3]>,
}

pub(super) struct Layers {
    /// One for each cell, and then one with a single state and no arcs. The first has one state too.
    pub layers: Vec<Layer>,
    pub limits: Vec<(i16, i16)>,
}

/// Numbers things in the order in which they are met.
fn number<T: Hash + Eq + Clone>(
    known: &mut FxHashMap<T, u16>,
    all: &mut Vec<T>,
    item: &T,
) -> Option<u16> {
    if let Some(&number) = known.get(item) {
        return Some(number);
    }
    known.insert(item.clone(), all.len().try_into().ok()?);
    all.push(item.clone());
    Some(all.len() as u16 - 1)
}

impl Layers {
    /// `None` if there are too many states, or no path.
    pub fn new(row: &Row, rules: &Rules, limit: &mut Limit) -> Option<Self> {
        let mut starting = vec![Vec::new(); row.cells.len()];
        for &(root, purpose) in &rules.functions {
            let position = if let Branch::Node(node) = root {
                rules.diagrams.nodes[node as usize].0
            } else {
                0
            };
            starting[position].push((root, purpose));
        }
        // A state is the functions that have begun and are not yet settled.
        let (mut states, mut layers) = (vec![Vec::new()], Vec::new());
        for (position, starting) in starting.iter().enumerate() {
            let (mut layer, mut next_states) = (Layer::default(), Vec::new());
            let (mut known_states, mut known_effects) = Default::default();
            let begun = |value: usize| {
                let mut effect =
                    Effect { value, cost: rules.costs[position][value], totals: [0; MOST_TOTALS] };
                rules.totals.iter().zip(&mut effect.totals).for_each(|(total, own)| {
                    *own = (total.by_cell[position][value] / total.unit) as i16
                });
                let mut pending = Vec::new();
                advance(rules, starting, position, &mut effect, &mut pending)
                    .map(|()| (effect, pending))
            };
            let begun: Vec<_> = (0..row.values[position].len()).filter_map(begun).collect();
            let mut pending = Vec::new();
            for state in &states {
                let mut arcs = Vec::new();
                for (effect, new) in &begun {
                    let mut effect = *effect;
                    pending.clone_from(new);
                    if advance(rules, state, position, &mut effect, &mut pending).is_some() {
                        pending.sort_unstable();
                        pending.dedup_by(|a, b| a == b && a.1 == Purpose::MustHold);
                        let to = number(&mut known_states, &mut next_states, &pending)?;
                        arcs.push(Arc {
                            to,
                            effect: number(&mut known_effects, &mut layer.effects, &effect)?,
                        });
                    }
                }
                limit
                    .spend((begun.len() * (30 + 6 * state.len())) as u64)
                    .filter(|()| next_states.len() <= MOST_STATES)?;
                layer.arcs.push(arcs);
            }
            layers.push(layer);
            states = next_states;
        }
        (states.len() == 1).then_some(())?;
        layers.push(Layer { arcs: vec![Vec::new()], ..Layer::default() });
        let limits = rules
            .totals
            .iter()
            .map(|total| (total.limits.0.min(9000) as i16, total.limits.1.max(-9000) as i16));
        let mut this = Self { layers, limits: limits.collect() };
        this.minimize()?;
        this.find_windows();
        Some(this)
    }

    /// Drops the dead ends, and merges the states that have the same future.
    fn minimize(&mut self) -> Option<()> {
        let mut renamed = vec![Some(0)];
        for layer in self.layers.iter_mut().rev().skip(1) {
            let (mut known, mut kept) = Default::default();
            let rename = |mut arcs: Vec<Arc>| {
                arcs.retain_mut(|arc| renamed[usize::from(arc.to)].map(|to| arc.to = to).is_some());
                (!arcs.is_empty()).then(|| number(&mut known, &mut kept, &arcs))?
            };
            renamed = std::mem::take(&mut layer.arcs).into_iter().map(rename).collect();
            layer.arcs = kept;
        }
        renamed[0].map(drop)
    }

    fn find_windows(&mut self) {
        let limit = |which: usize| self.limits.get(which).copied().unwrap_or((0, 0));
        // By state: the least and the most that the rest of the row can add.
        let mut rests = vec![[[0_i16; MOST_TOTALS]; 2]];
        for (depth, layer) in self.layers.iter_mut().rev().enumerate() {
            let rest = |arcs: &Vec<Arc>| {
                let mut own = [[i16::MAX; MOST_TOTALS], [i16::MIN; MOST_TOTALS]];
                for arc in arcs {
                    let (totals, onward) =
                        (layer.effects[usize::from(arc.effect)].totals, rests[usize::from(arc.to)]);
                    own[0] = std::array::from_fn(|at| own[0][at].min(totals[at] + onward[0][at]));
                    own[1] = std::array::from_fn(|at| own[1][at].max(totals[at] + onward[1][at]));
                }
                own
            };
            if depth > 0 {
                rests = layer.arcs.iter().map(rest).collect();
            }
            let window = |[least, most]: &[Totals; 2]| {
                let low: Totals = std::array::from_fn(|at| limit(at).0 - most[at]);
                let high: Totals = std::array::from_fn(|at| limit(at).1 - least[at]);
                [low, high, std::array::from_fn(|at| limit(at).1 - most[at])]
            };
            layer.windows = rests.iter().map(window).collect();
        }
        // Only a total whose lower limit always holds may be raised to that level.
        let first = self.layers[0].windows[0];
        let is_free = |at: usize| limit(at).0 <= limit(at).1 - first[1][at];
        for window in self.layers.iter_mut().flat_map(|layer| &mut layer.windows) {
            window[2] =
                std::array::from_fn(|at| if is_free(at) { window[2][at] } else { i16::MIN });
        }
    }

    /// The cost of a row, given by the numbers of its values, if it keeps all the rules.
    pub fn cost_of(&self, values: &[usize]) -> Option<i64> {
        let (mut state, mut cost, mut totals) = (0, 0_i64, [0; MOST_TOTALS]);
        for (layer, &value) in self.layers.iter().zip(values) {
            let effect = |arc: &Arc| &layer.effects[usize::from(arc.effect)];
            let arc = layer.arcs[state].iter().find(|arc| effect(arc).value == value)?;
            (state, cost) = (arc.to.into(), cost.saturating_add(effect(arc).cost));
            totals = std::array::from_fn(|at| totals[at] + effect(arc).totals[at]);
        }
        self.limits
            .iter()
            .zip(totals)
            .all(|(limits, total)| (limits.0..=limits.1).contains(&total))
            .then_some(cost)
    }
}

/// Gives the functions the effect's value at a position. Fails if one that must hold does not.
fn advance(
    rules: &Rules,
    functions: &[(Branch, Purpose)],
    position: usize,
    effect: &mut Effect,
    pending: &mut Vec<(Branch, Purpose)>,
) -> Option<()> {
    for &(mut branch, purpose) in functions {
        if let Branch::Node(node) = branch
            && rules.diagrams.nodes[node as usize].0 == position
        {
            branch = rules.diagrams.nodes[node as usize].1[effect.value];
        }
        match (branch, purpose) {
            (Branch::Node(_), _) => pending.push((branch, purpose)),
            (Branch::Value(0), Purpose::MustHold) => return None,
            (_, Purpose::MustHold) => {}
            (Branch::Value(value), Purpose::Cost { weight }) => {
                effect.cost = effect.cost.saturating_add(weight.saturating_mul(value))
            }
            (Branch::Value(value), Purpose::Total { which, weight }) => {
                effect.totals[which] += (weight * value / rules.totals[which].unit) as i16
            }
        }
    }
    Some(())
}
