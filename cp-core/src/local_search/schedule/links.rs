//! Precedences, windows and the goal: the inequalities on one or two points in time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout::{LONGEST, Layout, Mode, Node, times_in};
use crate::local_search::budget::Limit;
use crate::local_search::graph::{Dependence, Graph, Id, Op};
use crate::local_search::partial::{Affine, Partial};
use crate::local_search::problem::Problem;

/// By node: the nodes at the other ends of its arcs, each with a length.
pub(super) type Arcs = Vec<Vec<(usize, i64)>>;

/// A constraint with more decisions is no precedence.
const WIDEST: usize = 4;

/// Spreads from the starts along the comparisons of two like decisions.
pub(super) fn add_linked_nodes(layout: &mut Layout, problem: &Problem) {
    let graph = &problem.graph;
    let pair = |&constraint: &Id| {
        let Op::Member(term, _) = graph.op(constraint) else { return None };
        let short = matches!(graph.op(*term), Op::Sum(terms, _) if terms.len() <= WIDEST);
        let mut times = short.then(|| times_in(graph, *term))?;
        let (a, b) = (times.next()?, times.next()?);
        let [wide, narrow] = [a.1, b.1].map(|decision| graph.span(graph.node_of(decision)));
        (a.0 != b.0 && narrow >= wide / 8).then_some([a.1, b.1])
    };
    let mut partners = vec![Vec::new(); graph.decision_count()];
    for [a, b] in problem.constraints.iter().filter_map(pair) {
        partners[a].push(b);
        partners[b].push(a);
    }
    let mut next = 0;
    while let Some(decision) = layout.nodes.get(next).and_then(|node| node.decision) {
        partners[decision].iter().for_each(|&partner| layout.add_node(partner));
        next += 1;
    }
}

/// The inequality as `from + gap ≤ to`, where either may be missing.
pub(super) fn as_link(
    layout: &Layout,
    graph: &Graph,
    affine: &Affine,
) -> Option<([Option<usize>; 2], i64)> {
    let mut ends = [None; 2];
    for &(weight, term) in &affine.terms {
        let node = *layout.node_of.get(&graph.as_decision(term)?)?;
        let end = ends.get_mut([1, -1].iter().position(|&own| own == weight)?)?;
        end.replace(node).is_none().then_some(())?;
    }
    Some((ends, affine.constant.clamp(-LONGEST << 18, LONGEST)))
}

/// The one or two nodes that a term is about, if it has no other decisions.
pub(super) fn nodes_in(layout: &Layout, graph: &Graph, term: Id) -> Option<[usize; 2]> {
    let support = Some(graph.support(term)).filter(|support| support.len() <= WIDEST)?;
    let nodes: Vec<_> = support.iter().filter_map(|at| layout.node_of.get(at).copied()).collect();
    let is_known = |at: &usize| {
        layout.node_of.contains_key(at)
            || nodes.iter().any(|&n| layout.nodes[n].chooser == Some(*at))
    };
    (nodes.len() <= 2 && support.iter().all(is_known)).then_some([*nodes.first()?, *nodes.last()?])
}

/// Adds the goal, and gives every mode its window and its successors. They have no cycle.
pub(super) fn read(layout: &mut Layout, problem: &Problem, limit: &mut Limit) -> Option<()> {
    let (graph, mut partial) = (&problem.graph, Partial::new(&problem.graph));
    let times = graph.dependence(|decision| layout.node_of.get(&decision).copied());
    let is_plain = |id: Id| match graph.op(id) {
        Op::Member(term, set) => {
            set.ranges().len() == 1 && !matches!(graph.op(*term), Op::Global(..))
        }
        Op::Or(parts) => {
            parts.iter().filter(|part| times[part.index()] != Dependence::None).count() == 1
        }
        _ => false,
    };
    for &constraint in problem
        .constraints
        .iter()
        .filter(|&&id| times[id.index()] != Dependence::None && is_plain(id))
    {
        let Some(nodes) = nodes_in(layout, graph, constraint) else { continue };
        let mut found = Vec::new();
        layout.for_each_modes(nodes, &mut partial, |modes, partial| {
            partial.inequalities(constraint, &mut |affine| {
                found.extend(as_link(layout, graph, affine).map(|link| (modes, link)))
            });
        });
        limit.spend(200 + partial.take_work())?;
        for (modes, (ends, gap)) in found {
            add_link(
                layout,
                ends.map(|end| end.map(|node| (node, modes[usize::from(node != nodes[0])]))),
                gap,
            );
        }
    }
    let goal = Mode { release: -LONGEST, deadline: LONGEST << 18, ..Mode::default() };
    layout.nodes.push(Node { decision: None, chooser: None, modes: vec![goal] });
    read_goal(layout, problem, &mut partial);
    // Maximal time lags close cycles. They are left to the side constraints.
    [i64::MIN, 0, 1].into_iter().find_map(|least| {
        let modes = layout.nodes.iter_mut().flat_map(|node| &mut node.modes);
        let goal = layout.node_of.len();
        modes.for_each(|mode| mode.successors.retain(|&(to, gap)| gap >= least || to >= goal));
        topological_order(&all_arcs(layout), |_| 0).map(drop)
    })
}

/// Each end is a node with one of its modes. A gap that depends on the later node's mode is taken
/// at its longest.
fn add_link(layout: &mut Layout, ends: [Option<(usize, usize)>; 2], gap: i64) {
    let [early, late] =
        ends.map(|end| end.map_or(0, |(node, mode)| layout.nodes[node].modes[mode].shift));
    let gap = gap - early + late;
    let Some((node, mode)) = ends[0].or(ends[1]) else { return };
    let mode = &mut layout.nodes[node].modes[mode];
    match ends {
        [None, _] => mode.release = mode.release.max(gap),
        [_, None] => mode.deadline = mode.deadline.min(-gap),
        [_, Some((to, _))] => {
            match mode.successors.iter_mut().rev().take(8).find(|arc| arc.0 == to) {
                Some(known) => known.1 = known.1.max(gap),
                None => mode.successors.push((to, gap.max(-LONGEST))),
            }
        }
    }
}

fn read_goal(layout: &mut Layout, problem: &Problem, partial: &mut Partial) {
    let (graph, goal) = (&problem.graph, layout.goal());
    layout.other_terms = graph.linear(problem.objective).terms;
    let has_one_time = |terms: &[(i64, Id)]| {
        terms.iter().filter(|t| graph.as_decision(t.1).is_some()).count() == 1
    };
    let candidates = layout.other_terms.iter().enumerate().filter(|(_, term)| term.0 > 0);
    let mut maxima = candidates.filter_map(|(at, term)| {
        let is_candidate = matches!(graph.op(term.1), Op::Max(terms) if terms.len() > 2 || layout.other_terms.len() == 1);
        let is_time = graph.as_decision(term.1).is_some() && has_one_time(&layout.other_terms);
        Some((at, (is_candidate || is_time).then(|| ends_of(layout, graph, term.1, partial))??))
    });
    if let (Some((at, ends)), None) = (maxima.next(), maxima.next()) {
        layout.goal_weight = layout.other_terms.remove(at).0;
        ends.into_iter().for_each(|(end, gap)| add_link(layout, [Some(end), Some((goal, 0))], gap));
    }
}

/// The modes that bound a maximum from below, each with its gap. `None` if anything else does.
fn ends_of(
    layout: &Layout,
    graph: &Graph,
    maximum: Id,
    partial: &mut Partial,
) -> Option<Vec<((usize, usize), i64)>> {
    let (mut open, mut ends) = (vec![(maximum, 0_i64)], Vec::new());
    while let Some((term, offset)) = open.pop() {
        let linear = graph.linear(term);
        if let [(1, only)] = linear.terms[..]
            && let Op::Max(terms) = graph.op(only)
        {
            open.extend(terms.iter().map(|&term| (term, offset.saturating_add(linear.constant))));
        } else if !linear.terms.is_empty() {
            let [node, _] = nodes_in(layout, graph, term).filter(|nodes| nodes[0] == nodes[1])?;
            let mut is_read = ends.len() + open.len() < 1 << 22;
            layout.for_each_modes([node; 2], partial, |[mode, _], partial| {
                let mut affine = partial.affine(term);
                affine.constant = affine.constant.saturating_add(offset);
                match as_link(layout, graph, &affine) {
                    Some(([Some(_), None], gap)) => ends.push(((node, mode), gap)),
                    own => is_read &= matches!(own, Some(([None, None], _))),
                }
            });
            is_read.then_some(())?;
        }
    }
    Some(ends)
}

/// The arcs of every mode.
pub(super) fn all_arcs(layout: &Layout) -> Arcs {
    layout
        .nodes
        .iter()
        .map(|node| node.modes.iter().flat_map(|mode| mode.successors.iter().copied()).collect())
        .collect()
}

pub(super) fn reversed(arcs: &Arcs) -> Arcs {
    let mut reversed = vec![Vec::new(); arcs.len()];
    for (from, arcs) in arcs.iter().enumerate() {
        arcs.iter().for_each(|&(to, length)| reversed[to].push((from, length)));
    }
    reversed
}

pub(super) fn in_degrees(arcs: &Arcs) -> Vec<u32> {
    let mut degrees = vec![0; arcs.len()];
    arcs.iter().flatten().for_each(|arc| degrees[arc.0] += 1);
    degrees
}

/// The nodes by their keys, but each after those with an arc to it. `None` if there is a cycle.
pub(super) fn topological_order(arcs: &Arcs, key: impl Fn(usize) -> i64) -> Option<Vec<usize>> {
    let (mut waits, mut order) = (in_degrees(arcs), Vec::with_capacity(arcs.len()));
    let entry = |node: usize| Reverse((key(node), node));
    let mut ready: BinaryHeap<_> = (0..arcs.len()).filter(|&n| waits[n] == 0).map(entry).collect();
    while let Some(Reverse((_, node))) = ready.pop() {
        order.push(node);
        for &(to, _) in &arcs[node] {
            waits[to] -= 1;
            if waits[to] == 0 {
                ready.push(entry(to));
            }
        }
    }
    (order.len() == arcs.len()).then_some(order)
}
