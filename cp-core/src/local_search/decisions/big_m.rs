//! `x + 4 ≤ y + 1000·b` says `b ∨ x + 4 ≤ y`.

use super::{Definitions, Draft, as_inequality};
use crate::local_search::graph::{Graph, Id, Op};

/// Rewrites the constraints, and defines nothing.
pub(super) fn split(draft: &mut Draft) -> Definitions {
    for constraint in &mut draft.problem.constraints {
        if let Some(clause) = as_clause(&mut draft.problem.graph, *constraint) {
            *constraint = clause;
        }
    }
    Definitions::new()
}

fn as_clause(graph: &mut Graph, constraint: Id) -> Option<Id> {
    let (sign, term, limit) = as_inequality(graph, constraint)?;
    let Op::Sum(terms, _) = graph.op(term) else { return None };
    let mut terms: Vec<_> = terms.iter().map(|t| (t.0.saturating_mul(sign), t.1)).collect();
    let wide = terms.iter().filter(|term| !graph.is_condition(term.1));
    let reaches: Vec<_> =
        wide.map(|t| t.0.saturating_abs().saturating_mul(graph.span(t.1))).collect();
    // People take the horizon for M, which is a little too small to switch a precedence off
    // entirely. What is left of it then is dropped.
    let big = (reaches.iter().max()? / 2).max(2);
    let is_big =
        |term: &mut (i64, Id)| graph.is_condition(term.1) && term.0.saturating_abs() >= big;
    let switches: Vec<_> = terms.extract_if(.., is_big).collect();
    let tight = switches.iter().try_fold(limit, |limit, term| limit.checked_sub(term.0.max(0)))?;
    let (_, most) = graph.sum_bounds(&terms, 0);
    let excess = most.checked_sub(tight)?;
    let needed = if reaches.len() > 1 { excess / 2 } else { excess };
    if switches.is_empty() || switches.iter().any(|t| t.0.saturating_abs() < needed) {
        return None;
    }
    let rest = graph.sum(terms, 0);
    let mut parts = vec![graph.member(rest, &(i64::MIN..=tight).into())];
    parts.extend(switches.iter().map(|&(weight, test)| graph.equals(test, (weight < 0).into())));
    Some(graph.or(parts))
}
