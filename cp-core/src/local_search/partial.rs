//! Partial evaluation: what is left of the graph once a few decisions have values.
//!
//! This is how the search learns what an arc or a choice of machine entails, however the model
//! says it: it assumes the choice, and reads off the inequalities that remain.

use std::cell::Cell;

use smallvec::SmallVec;

use super::graph::{Graph, Id, Op};

/// Deeper nodes stay as they are, so that the stack stays small.
const DEEPEST: u32 = 40;
/// So do the nodes beyond this many, since nothing is remembered and shared ones are read again.
const MOST_STEPS: u64 = 20_000;

/// `Σ weight · node + constant`, over distinct nodes that could not be reduced further.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Affine {
    pub terms: SmallVec<[(i64, Id); 4]>,
    pub constant: i64,
}

impl Affine {
    fn add(&mut self, weight: i64, node: Id) {
        match self.terms.iter().rposition(|term| term.1 == node) {
            None => self.terms.push((weight, node)),
            Some(at) if self.terms[at].0 == weight.wrapping_neg() => drop(self.terms.remove(at)),
            Some(at) => self.terms[at].0 = self.terms[at].0.wrapping_add(weight),
        }
    }
}

pub(super) struct Partial<'a> {
    graph: &'a Graph,
    /// By decision.
    pub values: Vec<Option<i64>>,
    /// The nodes visited so far, and the count at which the present question gives up.
    steps: Cell<u64>,
    last_step: Cell<u64>,
}

impl<'a> Partial<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let values = vec![None; graph.decision_count()];
        Self { graph, values, steps: Cell::new(0), last_step: Cell::new(0) }
    }

    /// The work done since the last call.
    pub fn take_work(&self) -> u64 {
        3 * self.steps.take()
    }

    fn begin(&self) {
        self.last_step.set(self.steps.get() + MOST_STEPS);
    }

    #[inline]
    fn may_enter(&self, depth: u32) -> bool {
        self.steps.set(self.steps.get() + 1);
        depth < DEEPEST && self.steps.get() < self.last_step.get()
    }

    /// The node's value, if the values so far settle it.
    pub fn constant(&self, id: Id) -> Option<i64> {
        self.begin();
        self.value(id, 0)
    }

    pub fn affine(&self, id: Id) -> Affine {
        let mut affine = Affine::default();
        self.begin();
        self.gather(1, id, &mut affine, 0);
        affine
    }

    /// Reports inequalities `affine ≤ 0` that the condition implies, and says whether together they
    /// also imply it. A false condition gives one with no terms. No term with a positive weight is
    /// a maximum.
    pub fn inequalities(&self, condition: Id, report: &mut impl FnMut(&Affine)) -> bool {
        self.begin();
        self.implied(condition, report, 0)
    }

    fn value(&self, id: Id, depth: u32) -> Option<i64> {
        let op = self.graph.op(id);
        let of = |operand: &Id| self.value(*operand, depth + 1);
        match op {
            Op::Const(value) => Some(*value),
            Op::Decision(decision) => self.values[*decision],
            _ if !self.may_enter(depth) => None,
            Op::Sum(terms, constant) => terms.iter().try_fold(*constant, |sum, (weight, term)| {
                Some(sum.wrapping_add(weight.wrapping_mul(of(term)?)))
            }),
            Op::Binary(binary, a, b) => Some(binary.apply(of(a)?, of(b)?)),
            Op::Max(terms) => terms.iter().try_fold(i64::MIN, |most, id| Some(most.max(of(id)?))),
            Op::Element { array, index } => of(&self.graph.entry(*array, of(index)?)),
            Op::If(test, then, otherwise) => of(if of(test)? != 0 { then } else { otherwise }),
            Op::Member(term, set) => Some(set.contains(of(term)?).into()),
            Op::And(parts) | Op::Or(parts) => {
                let decisive = i64::from(matches!(op, Op::Or(_)));
                let mut is_open = false;
                for part in parts {
                    match of(part) {
                        Some(value) if value == decisive => return Some(decisive),
                        value => is_open |= value.is_none(),
                    }
                }
                (!is_open).then_some(1 - decisive)
            }
            Op::Global(global, terms) => {
                Some(global.measure(&terms.iter().map(of).collect::<Option<Vec<_>>>()?))
            }
            Op::Array(_) => None,
        }
    }

    fn gather(&self, weight: i64, id: Id, sum: &mut Affine, depth: u32) {
        let of = |operand: &Id| self.value(*operand, depth + 1);
        let chosen = match self.graph.op(id) {
            _ if !self.may_enter(depth) => None,
            Op::Sum(terms, constant) => {
                sum.constant = sum.constant.wrapping_add(weight.wrapping_mul(*constant));
                for &(factor, term) in terms {
                    self.gather(weight.wrapping_mul(factor), term, sum, depth + 1);
                }
                return;
            }
            Op::Element { array, index } => of(index).map(|at| self.graph.entry(*array, at)),
            Op::If(test, then, otherwise) => {
                of(test).map(|t| if t != 0 { *then } else { *otherwise })
            }
            _ => None,
        };
        match (chosen, chosen.is_none().then(|| self.value(id, depth)).flatten()) {
            (Some(chosen), _) => self.gather(weight, chosen, sum, depth + 1),
            (_, Some(value)) => {
                sum.constant = sum.constant.wrapping_add(weight.wrapping_mul(value))
            }
            _ => sum.add(weight, id),
        }
    }

    fn implied(&self, condition: Id, report: &mut impl FnMut(&Affine), depth: u32) -> bool {
        let (term, least, most, is_exact) = match self.graph.op(condition) {
            _ if !self.may_enter(depth) => return false,
            Op::And(parts) => {
                let each = parts.iter().map(|&part| self.implied(part, report, depth + 1));
                return each.filter(|is_exact| !is_exact).count() == 0;
            }
            Op::Or(parts) => {
                let (mut open, mut count) = (Id::FALSE, 0);
                for &part in parts {
                    match self.value(part, depth + 1) {
                        Some(0) => {}
                        Some(_) => return true,
                        None => (open, count) = (part, count + 1),
                    }
                }
                return count <= 1 && self.implied(open, report, depth + 1);
            }
            Op::Member(term, set)
                if set.ranges().len() == 1 || self.value(*term, depth).is_none() =>
            {
                (*term, set.min().unwrap_or(1), set.max().unwrap_or(0), set.ranges().len() == 1)
            }
            _ => (condition, 1, 1, true),
        };
        let mut sum = Affine::default();
        self.gather(1, term, &mut sum, depth + 1);
        if sum.terms.is_empty() {
            if !(least..=most).contains(&sum.constant) {
                report(&Affine { constant: 1, ..sum });
            }
            return true;
        }
        let (low, high) = self.graph.bounds(term);
        if least > low {
            let terms = sum.terms.iter().map(|&(weight, id)| (weight.wrapping_neg(), id)).collect();
            self.split(Affine { terms, constant: least.wrapping_sub(sum.constant) }, report, depth);
        }
        if most < high {
            sum.constant = sum.constant.wrapping_sub(most);
            self.split(sum, report, depth);
        }
        is_exact
    }

    /// `max(a, b) + c ≤ 0` is `a + c ≤ 0` and `b + c ≤ 0`.
    fn split(&self, mut sum: Affine, report: &mut impl FnMut(&Affine), depth: u32) {
        let is_max = |term: &(i64, Id)| term.0 > 0 && matches!(self.graph.op(term.1), Op::Max(_));
        let Some(at) = sum.terms.iter().position(is_max).filter(|_| self.may_enter(depth)) else {
            if !sum.terms.is_empty() || sum.constant > 0 {
                report(&sum);
            }
            return;
        };
        let (weight, max) = sum.terms.remove(at);
        self.graph.op(max).for_each_operand(|term| {
            let mut own = sum.clone();
            self.gather(weight, term, &mut own, depth + 1);
            self.split(own, report, depth + 1);
        });
    }
}
