//! What ties the rows together: functions of one sum over their cells, such as the cost of too few
//! or too many on a shift.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::diagram::Probe;
use crate::local_search::graph::{Dependence, Graph, Id, Linear, Op};

/// A sum has no more values than this, and lies no deeper in its term.
const MOST_VALUES: i64 = 1 << 14;
const DEEPEST: u32 = 6;

type Terms = Vec<(i64, Id)>;

pub(super) struct Coupling {
    /// By cell, what each of its values adds to the sum. The least is 0.
    pub amounts: Vec<(usize, Vec<usize>)>,
    /// By the sum: its cost, and whether the constraints allow it.
    pub costs: Vec<i64>,
    pub is_allowed: Vec<bool>,
    /// The model's sum is `least + unit · sum`.
    least: i64,
    unit: i64,
}

#[derive(Default)]
pub(super) struct Couplings {
    pub all: Vec<Coupling>,
    known: FxHashMap<Terms, usize>,
}

/// The sum inside a term, and by node that holds a multiple of it, the factor and the rest.
#[derive(Default)]
struct Core {
    terms: Terms,
    multiples: FxHashMap<Id, (i64, Linear)>,
}

impl Couplings {
    /// Takes in a term of the objective with its weight, or else a constraint. Gives `None` if it
    /// is no function of one sum of cells.
    pub fn add(
        &mut self,
        root: Id,
        weight: Option<i64>,
        is_cell: &dyn Fn(usize) -> bool,
        probe: &mut Probe,
    ) -> Option<()> {
        let mut core = Core::default();
        core.find(root, probe, is_cell, 0)?;
        if !self.known.contains_key(&core.terms) {
            self.all.push(Coupling::new(&core.terms, probe)?);
            self.known.insert(core.terms.clone(), self.all.len() - 1);
        }
        let coupling = &mut self.all[self.known[&core.terms]];
        for at in 0..coupling.costs.len() {
            let value = core.value(probe.graph, root, coupling.least + coupling.unit * at as i64);
            match weight {
                Some(weight) => {
                    coupling.costs[at] =
                        coupling.costs[at].saturating_add(weight.saturating_mul(value))
                }
                None => coupling.is_allowed[at] &= value != 0,
            }
        }
        Some(())
    }
}

impl Core {
    fn find(
        &mut self,
        node: Id,
        probe: &Probe,
        is_cell: &dyn Fn(usize) -> bool,
        depth: u32,
    ) -> Option<()> {
        match probe.dependence[node.index()] {
            Dependence::None => return Some(()),
            Dependence::Many if depth < DEEPEST => {}
            _ => return None,
        }
        let mut linear = probe.graph.linear(node);
        let is_on_cell = |term: &(i64, Id)| matches!(probe.dependence[term.1.index()], Dependence::One(cell) if is_cell(cell as usize));
        let others: Vec<_> = linear.terms.extract_if(.., |term| !is_on_cell(term)).collect();
        let mut operands: Vec<_> = others.iter().map(|term| term.1).collect();
        if linear.terms.is_empty() {
            operands.clear();
            probe.graph.op(node).for_each_operand(|operand| operands.push(operand));
        }
        operands.into_iter().try_for_each(|own| self.find(own, probe, is_cell, depth + 1))?;
        if linear.terms.is_empty() {
            return Some(());
        }
        let lead = linear.terms.first()?.0;
        let factor = if linear.terms.iter().all(|term| term.0.wrapping_rem(lead) == 0) {
            lead
        } else {
            lead.signum()
        };
        linear.terms.iter_mut().for_each(|term| term.0 = term.0.wrapping_div(factor));
        self.multiples.insert(node, (factor, Linear { terms: others, constant: linear.constant }));
        if self.terms.is_empty() {
            self.terms = linear.terms;
            return Some(());
        }
        (self.terms == linear.terms).then_some(())
    }

    fn value(&self, graph: &Graph, node: Id, sum: i64) -> i64 {
        match (self.multiples.get(&node), graph.op(node)) {
            (Some((factor, rest)), _) => {
                let each = rest
                    .terms
                    .iter()
                    .map(|term| term.0.wrapping_mul(self.value(graph, term.1, sum)));
                each.fold(factor.wrapping_mul(sum).wrapping_add(rest.constant), i64::wrapping_add)
            }
            (None, Op::Const(value)) => *value,
            (None, op) => graph.apply(op, |operand| self.value(graph, operand, sum)),
        }
    }
}

impl Coupling {
    fn new(terms: &Terms, probe: &mut Probe) -> Option<Self> {
        let mut by_cell: BTreeMap<usize, Vec<i64>> = BTreeMap::new();
        for &(weight, term) in terms {
            let Dependence::One(cell) = probe.dependence[term.index()] else { return None };
            let values = probe.tabulate(term, cell as usize);
            for (sum, value) in
                by_cell.entry(cell as usize).or_insert(vec![0; values.len()]).iter_mut().zip(values)
            {
                *sum = sum.checked_add(
                    weight.checked_mul(value).filter(|own| own.unsigned_abs() < 1 << 40)?,
                )?;
            }
        }
        let (mut least, mut span, mut unit) = (0, 0, 0);
        for amounts in by_cell.values_mut() {
            let low = *amounts.iter().min()?;
            amounts.iter_mut().for_each(|amount| *amount -= low);
            (least, span) = (least + low, span + amounts.iter().max()?);
            unit = amounts.iter().fold(unit, |unit, &amount| super::gcd(unit, amount));
        }
        let size = Some(span.checked_div(unit)? + 1).filter(|&size| size <= MOST_VALUES)? as usize;
        let amounts = by_cell.into_iter().map(|(cell, own)| {
            (cell, own.into_iter().map(|amount| (amount / unit) as usize).collect())
        });
        Some(Self {
            amounts: amounts.collect(),
            costs: vec![0; size],
            is_allowed: vec![true; size],
            least,
            unit,
        })
    }

    /// By the sum: its cost, where each step away from an allowed value costs `penalty` more.
    pub fn penalized(&self, penalty: f64) -> Vec<f64> {
        let mut distances: Vec<_> =
            self.is_allowed.iter().map(|&own| if own { 0 } else { self.costs.len() }).collect();
        (1..distances.len())
            .for_each(|at| distances[at] = distances[at].min(distances[at - 1] + 1));
        (1..distances.len())
            .rev()
            .for_each(|at| distances[at - 1] = distances[at - 1].min(distances[at] + 1));
        self.costs
            .iter()
            .zip(distances)
            .map(|(&cost, distance)| cost as f64 + penalty * distance as f64)
            .collect()
    }
}
