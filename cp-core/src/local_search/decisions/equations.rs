//! `y = f(x)` defines `y`.

use rustc_hash::FxHashMap;

use super::{Definitions, Draft, cycles};
use crate::local_search::graph::{Global, Graph, Id, Linear, Op};

pub(super) fn define(draft: &mut Draft) -> Definitions {
    let graph = &mut draft.problem.graph;
    let is_shaped = shaped_decisions(graph);
    let mut equations: Vec<(Linear, Vec<usize>, Id)> = Vec::new();
    for &constraint in &draft.problem.constraints {
        if let Op::Member(term, set) = graph.op(constraint)
            && let (Op::Sum(..), 1, Some(value)) = (graph.op(*term), set.size(), set.min())
        {
            let mut linear = graph.linear(*term);
            linear.constant = linear.constant.wrapping_sub(value);
            let units = linear.terms.iter().filter(|term| matches!(term.0, 1 | -1));
            let decisions = units.filter_map(|term| graph.as_decision(term.1));
            let candidates = decisions.filter(|&at| draft.domains[at].size() > 1).collect();
            equations.push((linear, candidates, constraint));
        }
    }
    equations.sort_by_key(|equation| equation.1.len().min(4));

    let (mut definitions, mut used) = (vec![None; draft.domains.len()], FxHashMap::default());
    for (linear, mut candidates, constraint) in equations {
        let span = |decision: usize| graph.span(graph.node_of(decision));
        // In a sum of many alike, no term is the result of the others.
        if candidates.len() > 2 && candidates.iter().all(|&at| span(at) == span(candidates[0])) {
            let is_all_alike =
                linear.terms.iter().all(|term| graph.span(term.1) == span(candidates[0]));
            if is_all_alike && (candidates.len() > 3 || span(candidates[0]) == 1) {
                continue;
            }
        }
        let widest = candidates.iter().map(|&decision| span(decision)).max().unwrap_or(0);
        candidates.retain(|&at| definitions[at].is_none() && span(at) >= widest / 2);
        let Some(result) = candidates.into_iter().max_by_key(|&at| (!is_shaped[at], at)) else {
            continue;
        };
        let node = graph.node_of(result);
        let sign = linear.terms.iter().find(|term| term.1 == node).map_or(0, |term| -term.0);
        let others = linear.terms.iter().filter(|term| term.1 != node);
        let others = others.map(|&(weight, term)| (weight.wrapping_mul(sign), term));
        definitions[result] = Some(graph.sum(others, linear.constant.wrapping_mul(sign)));
        used.insert(constraint, result);
    }
    cycles::drop_few(graph, &mut definitions);
    draft
        .problem
        .constraints
        .retain(|id| used.get(id).is_none_or(|&result| definitions[result].is_none()));
    definitions
}

/// By decision: whether it is a successor, a start or a member of a permutation, and so had best
/// stay a decision.
fn shaped_decisions(graph: &Graph) -> Vec<bool> {
    let mut is_shaped = vec![false; graph.decision_count()];
    for id in graph.ids() {
        let terms: Vec<Id> = match graph.op(id) {
            Op::Global(Global::Circuit { .. } | Global::AllDifferent(_), terms) => terms.to_vec(),
            Op::Global(Global::Cumulative, terms) => {
                terms[1..].iter().step_by(3).copied().collect()
            }
            _ => continue,
        };
        for term in terms {
            let inner = match graph.op(term) {
                Op::Sum(terms, _) if terms.len() == 1 => terms[0].1,
                _ => term,
            };
            graph.as_decision(inner).into_iter().for_each(|decision| is_shaped[decision] = true);
        }
    }
    is_shaped
}
