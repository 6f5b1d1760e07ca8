//! A variable that some constraints push up, and that nothing else wants higher, is the greatest
//! of those bounds: a makespan, a tardiness, a slack, a Boolean that something implies.

use rustc_hash::FxHashSet;

use super::{Definitions, Draft, as_inequality, cycles};
use crate::local_search::graph::{Graph, Id, Op};

/// A longer sum or clause is not searched for the variables that it bounds, unless they are few.
const MOST_BOUNDED: usize = 8;

/// A constraint with a part that says `… ≤ direction · decision`.
#[derive(Clone, Copy)]
struct Bound {
    constraint: Id,
    part: Id,
    /// How many other decisions it bounds.
    rivals: usize,
}

pub(super) fn define_booleans(draft: &mut Draft) -> Definitions {
    define(draft, true)
}

pub(super) fn define_integers(draft: &mut Draft) -> Definitions {
    define(draft, false)
}

fn define(draft: &mut Draft, booleans: bool) -> Definitions {
    let problem = &mut draft.problem;
    let graph = &mut problem.graph;
    let by_goal = wishes(graph, [(problem.objective, [1, 0])]);
    let by_constraints = wishes(graph, problem.constraints.iter().map(|&id| (id, [0, 1])));
    let bounds = bounds(graph, &problem.constraints, booleans);
    let (mut definitions, mut chosen) = (vec![None; draft.domains.len()], Vec::new());
    for (decision, bounds) in bounds.iter().enumerate() {
        let (node, domain) = (graph.node_of(decision), &draft.domains[decision]);
        let goal = by_goal[node.index()];
        let is_sure = |bound: &Bound| bound.part == bound.constraint;
        let suits = |&up: &usize| {
            let (own, is_wanted) = (&bounds[up], goal[1 - up] > 0);
            // Times along a route are pushed only under guards, and are the route's business.
            let is_result = booleans || is_wanted || (up == 1 && own.iter().all(is_sure));
            let is_all = by_constraints[node.index()][up] as usize == own.len() && goal[up] == 0;
            !own.is_empty() && is_all && is_result && domain.ranges().len() == 1
        };
        let rivals = |&up: &usize| bounds[up].iter().map(|bound| bound.rivals).max();
        let Some(up) = [1, 0].into_iter().filter(suits).min_by_key(rivals) else { continue };
        let (direction, end) = if up == 1 { (1, domain.min()) } else { (-1, domain.max()) };
        let least = graph.constant(direction * end.unwrap_or(0));
        let mut terms = vec![least];
        terms.extend(bounds[up].iter().map(|bound| pushed_to(graph, *bound, node, least)));
        let most = graph.max(terms);
        definitions[decision] = Some(graph.sum([(direction, most)], 0));
        chosen.push((decision, up));
    }
    cycles::drop_all(graph, &mut definitions);
    // A definition meets its own bounds, which need no longer be checked.
    let defined = chosen.into_iter().filter(|&(decision, _)| definitions[decision].is_some());
    let met: FxHashSet<Id> =
        defined.flat_map(|(decision, up)| &bounds[decision][up]).map(|b| b.constraint).collect();
    problem.constraints.retain(|constraint| !met.contains(constraint));
    definitions
}

/// The part as `Σ terms ≤ limit`.
fn inequality(graph: &Graph, part: Id) -> Option<(Vec<(i64, Id)>, i64)> {
    let (sign, term, limit) = as_inequality(graph, part)?;
    let mut linear = graph.linear(term);
    linear.terms.iter_mut().for_each(|term| term.0 = term.0.wrapping_mul(sign));
    Some((linear.terms, limit.checked_sub(linear.constant.checked_mul(sign)?)?))
}

/// By decision: what pushes it down, and what pushes it up.
fn bounds(graph: &Graph, constraints: &[Id], booleans: bool) -> Vec<[Vec<Bound>; 2]> {
    let mut all = vec![[Vec::new(), Vec::new()]; graph.decision_count()];
    for constraint in constraints {
        let mut found = Vec::new();
        for &part in graph.alternatives(constraint) {
            for (weight, term) in inequality(graph, part).into_iter().flat_map(|both| both.0) {
                if let (Some(decision), 1 | -1) = (graph.as_decision(term), weight)
                    && graph.is_condition(term) == booleans
                {
                    found.push((decision, usize::from(weight < 0), part));
                }
            }
        }
        for &(decision, up, part) in found.iter().filter(|_| found.len() <= MOST_BOUNDED) {
            all[decision][up].push(Bound {
                constraint: *constraint,
                part,
                rivals: found.len() - 1,
            });
        }
    }
    all
}

/// The least that the bound allows `±node` to be.
fn pushed_to(graph: &mut Graph, bound: Bound, node: Id, least: Id) -> Id {
    let (mut terms, limit) = inequality(graph, bound.part).unwrap_or_default();
    terms.retain(|term| term.1 != node);
    let value = graph.sum(terms, limit.wrapping_neg());
    let others = graph.alternatives(&bound.constraint).iter().filter(|&&part| part != bound.part);
    let is_excused = graph.or(others.copied().collect());
    graph.choice(is_excused, least, value)
}

/// By node: along how many paths from the roots a lower value could help, and a higher one.
fn wishes(graph: &Graph, roots: impl IntoIterator<Item = (Id, [u32; 2])>) -> Vec<[u32; 2]> {
    let mut all = vec![[0_u32; 2]; graph.len()];
    let add = |all: &mut [[u32; 2]], id: Id, paths: [u32; 2]| {
        all[id.index()] = [0, 1].map(|way| all[id.index()][way].saturating_add(paths[way]));
    };
    roots.into_iter().for_each(|(root, paths)| add(&mut all, root, paths));
    for id in graph.ids().rev() {
        let same @ [lower, higher] = all[id.index()];
        let (reversed, either) = ([higher, lower], [lower.saturating_add(higher); 2]);
        let mut pass = |operand: Id, paths: [u32; 2]| add(&mut all, operand, paths);
        match graph.op(id) {
            _ if same == [0, 0] => {}
            Op::Sum(terms, _) => {
                terms.iter().for_each(|t| pass(t.1, if t.0 > 0 { same } else { reversed }));
            }
            op @ (Op::Max(_) | Op::And(_) | Op::Or(_) | Op::Array(_)) => {
                op.for_each_operand(|operand| pass(operand, same));
            }
            Op::Element { array, index } => {
                pass(*array, same);
                pass(*index, either);
            }
            Op::If(test, then, otherwise) => {
                pass(*test, either);
                pass(*then, same);
                pass(*otherwise, same);
            }
            Op::Member(term, _) => match as_inequality(graph, id) {
                Some((sign, ..)) => pass(*term, if sign < 0 { same } else { reversed }),
                None => pass(*term, either),
            },
            op => op.for_each_operand(|operand| pass(operand, either)),
        }
    }
    all
}
