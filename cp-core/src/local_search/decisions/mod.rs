//! Finds the decisions. Most variables are defined by others, and each such definition becomes a
//! one-way evaluation.
//!
//! A definition may lose solutions, or admit a few too many. Every candidate is checked against
//! the model, so that can only weaken the search.

mod big_m;
mod bounded;
mod cases;
mod cycles;
mod equations;
mod one_hot;

use rustc_hash::FxHashSet;

use super::budget::Limit;
use super::graph::{Graph, Id, Op, translate};
use super::problem::{Origin, Problem};
use crate::{Expr, IntSet, Model};

/// By decision: the node that it is to be replaced by.
type Definitions = Vec<Option<Id>>;

/// A problem between two rounds of substitution.
struct Draft {
    problem: Problem,
    /// By decision: its domain, less what the constraints on it alone rule out.
    domains: Vec<IntSet>,
}

/// `None` if the limit is reached, or if the model plainly has no solution.
pub(super) fn read(model: &Model, objective: &Expr, limit: &mut Limit) -> Option<Problem> {
    let (graph, constraints, objective) = translate(model, objective, limit)?;
    let vars = (0..graph.decision_count()).map(|var| graph.node_of(var)).collect();
    let origins = (0..graph.decision_count()).map(Origin::Var).collect();
    let mut draft = Draft::new(Problem { graph, constraints, objective, vars, origins })?;
    let rounds: [fn(&mut Draft) -> Definitions; 9] = [
        equations::define,
        one_hot::define,
        equations::define,
        cases::define,
        big_m::split,
        bounded::define_booleans,
        bounded::define_integers,
        equations::define,
        bounded::define_integers,
    ];
    for round in rounds {
        limit.spend(20 * draft.problem.graph.len() as u64)?;
        let mut definitions = round(&mut draft);
        definitions.resize(draft.domains.len(), None);
        if definitions.iter().any(Option::is_some) || draft.has_narrowed() {
            draft = draft.substituted(&definitions, limit)?;
        }
    }
    // A narrower domain can make another constraint a test of one decision, but seldom for long.
    for _ in 0..8 {
        if !draft.has_narrowed() {
            return Some(draft.problem);
        }
        let none = vec![None; draft.domains.len()];
        draft = draft.substituted(&none, limit)?;
    }
    None
}

impl Draft {
    /// Takes conjunctions apart, and moves the tests of one decision into its domain.
    fn new(mut problem: Problem) -> Option<Self> {
        let graph = &mut problem.graph;
        let mut domains: Vec<_> =
            (0..graph.decision_count()).map(|decision| graph.domain(decision).clone()).collect();
        let mut open = std::mem::take(&mut problem.constraints);
        let mut seen = FxHashSet::from_iter([Id::TRUE]);
        open.reverse();
        while let Some(constraint) = open.pop() {
            let (term, set) = graph.as_test(constraint);
            if !seen.insert(constraint) {
                continue;
            } else if constraint == Id::FALSE {
                return None;
            } else if let Some(decision) = graph.as_decision(term) {
                domains[decision] = domains[decision].intersection(&set);
                domains[decision].min()?;
            } else if let Some(parts) = conjuncts(graph, constraint) {
                open.extend(parts.into_iter().rev());
            } else {
                problem.constraints.push(constraint);
            }
        }
        Some(Self { problem, domains })
    }

    fn has_narrowed(&self) -> bool {
        let graph = &self.problem.graph;
        let is_stale =
            |(at, domain): (usize, &IntSet)| domain != graph.domain(at) || domain.size() == 1;
        let is_unary =
            |&id: &Id| id == Id::FALSE || graph.as_decision(graph.as_test(id).0).is_some();
        self.domains.iter().enumerate().any(is_stale)
            || self.problem.constraints.iter().any(is_unary)
    }

    /// The definitions have no cycle.
    fn substituted(self, definitions: &Definitions, limit: &mut Limit) -> Option<Self> {
        let Problem { graph: old, mut constraints, objective, mut vars, origins } = self.problem;
        let (mut graph, mut new) = (Graph::new(), vec![Id::FALSE; old.len()]);
        let mut kept: Vec<_> = (0..origins.len()).filter(|&at| definitions[at].is_none()).collect();
        kept.sort_by_key(|&decision| origins[decision].first_var());
        kept.retain(|&decision| {
            let domain = &self.domains[decision];
            let fixed = domain.min().filter(|_| domain.size() == 1);
            new[old.node_of(decision).index()] = match fixed {
                Some(value) => graph.constant(value),
                None => graph.decision(domain.clone()),
            };
            fixed.is_none()
        });
        let roots = constraints.iter().chain(&vars).copied().chain([objective]);
        let mut within_domains = Vec::new();
        for id in cycles::Components::find(&old, definitions, roots).order {
            limit.allows(graph.size)?;
            match *old.op(id) {
                Op::Decision(decision) => {
                    let Some(definition) = definitions[decision] else { continue };
                    new[id.index()] = new[definition.index()];
                    within_domains.push(graph.member(new[id.index()], &self.domains[decision]));
                }
                ref op => new[id.index()] = graph.rebuild(op, |operand| new[operand.index()]),
            }
        }
        constraints.iter_mut().chain(&mut vars).for_each(|id| *id = new[id.index()]);
        constraints.append(&mut within_domains);
        let origins = kept.into_iter().map(|decision| origins[decision].clone()).collect();
        Self::new(Problem { graph, constraints, objective: new[objective.index()], vars, origins })
    }
}

/// Simpler conditions that together say the same, if there are any.
fn conjuncts(graph: &mut Graph, constraint: Id) -> Option<Vec<Id>> {
    match graph.op(constraint).clone() {
        Op::And(parts) => Some(parts.into()),
        Op::Or(parts) => {
            let is_and = |part: &Id| matches!(graph.op(*part), Op::And(_));
            let (ands, others): (Vec<Id>, Vec<Id>) = parts.iter().partition(|part| is_and(part));
            let (&[and], ..=4) = (&ands[..], others.len()) else { return None };
            let Op::And(all) = graph.op(and).clone() else { return None };
            Some(all.iter().map(|&part| graph.or([&others[..], &[part]].concat())).collect())
        }
        Op::Member(term, set) => {
            let ((low, high), least, most) = (graph.bounds(term), set.min()?, set.max()?);
            match graph.op(term).clone() {
                Op::And(_) | Op::Or(_) => Some(vec![graph.not(term)]),
                _ if set.ranges().len() > 1 => None,
                Op::Max(terms) if least == low => Some(
                    terms.iter().map(|&id| graph.member(id, &(i64::MIN..=most).into())).collect(),
                ),
                Op::Sum(terms, _) if most == low || least == high => {
                    let at_its_end = |&(weight, id): &(i64, Id)| {
                        let ends = graph.bounds(id);
                        graph
                            .equals(id, if (weight > 0) == (most == low) { ends.0 } else { ends.1 })
                    };
                    Some(terms.iter().map(at_its_end).collect())
                }
                _ if low < least && least < most && most < high => {
                    let halves = [least..=high, low..=most];
                    Some(halves.map(|half| graph.member(term, &half.into())).into())
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// The comparison as `sign · term ≤ limit`, if it is bounded on one side only.
fn as_inequality(graph: &Graph, condition: Id) -> Option<(i64, Id, i64)> {
    let (term, set) = graph.as_test(condition);
    let ((low, high), least, most) = (graph.bounds(term), set.min()?, set.max()?);
    match set.ranges().len() {
        1 if least == low => Some((1, term, most)),
        1 if most == high => Some((-1, term, least.checked_neg()?)),
        _ => None,
    }
}
