//! A variable that is given case by case, such as a duration for each choice of machine, or by a
//! table of two columns, is a lookup.

use std::collections::BTreeMap;

use super::{Definitions, Draft, cycles};
use crate::local_search::graph::{Global, Graph, Id, Op};

/// By result and the decision that chooses: the result's value in each case.
type Cases = BTreeMap<(usize, usize), BTreeMap<i64, Id>>;

/// The decision that chooses has no more values than this.
const MOST_CASES: i64 = 256;

pub(super) fn define(draft: &mut Draft) -> Definitions {
    let graph = &mut draft.problem.graph;
    let mut uses = vec![[0_u32; 2]; graph.len()];
    for id in graph.ids() {
        let is_resource = matches!(graph.op(id), Op::Global(Global::Cumulative, _));
        graph
            .op(id)
            .for_each_operand(|operand| uses[operand.index()][usize::from(is_resource)] += 1);
    }
    let (mut cases, mut definitions) = (Cases::new(), vec![None; draft.domains.len()]);
    for &constraint in &draft.problem.constraints {
        read_table(graph, constraint, &mut cases);
        let Op::Or(parts) = graph.op(constraint) else { continue };
        let [a, b] = parts[..] else { continue };
        for (unless, equation) in [(a, b), (b, a)] {
            let Some((chooser, case)) = excluded_value(graph, unless) else { continue };
            for (result, value) in solutions(graph, equation) {
                // The start of an optional task that nothing else reads may as well always follow.
                if uses[graph.node_of(result).index()] == [1, 1] {
                    definitions[result] = Some(value);
                } else if result != chooser {
                    cases.entry((result, chooser)).or_default().insert(case, value);
                }
            }
        }
    }
    for ((result, chooser), values) in cases {
        let (node, mut domain) = (graph.node_of(chooser), draft.domains[chooser].iter());
        let is_copied =
            |id: &Id| graph.as_decision(*id).is_some_and(|at| definitions[at].is_some());
        if graph.span(node) < MOST_CASES
            && definitions[result].is_none()
            && domain.all(|case| values.contains_key(&case))
            && !values.values().any(is_copied)
        {
            let (low, high) = graph.bounds(node);
            let nearest =
                |case| values.range(case..).chain(&values).next().map_or(Id::FALSE, |own| *own.1);
            let (array, index) =
                (graph.array((low..=high).map(nearest).collect()), graph.sum([(1, node)], -low));
            definitions[result] = Some(graph.element(array, index));
        }
    }
    cycles::drop_all(graph, &mut definitions);
    definitions
}

/// The decision and its value, if the condition fails for just that one.
fn excluded_value(graph: &Graph, condition: Id) -> Option<(usize, i64)> {
    let (term, set) = graph.as_test(condition);
    let decision = graph.as_decision(term)?;
    let outside = graph.domain(decision).difference(&set);
    Some((decision, outside.min().filter(|_| outside.size() == 1)?))
}

/// The decisions that an equation can be solved for, each with what it then equals.
fn solutions(graph: &mut Graph, equation: Id) -> Vec<(usize, Id)> {
    let (term, set) = graph.as_test(equation);
    let (Some(value), 1) = (set.min(), set.size()) else { return Vec::new() };
    let linear = graph.linear(term);
    let mut found = Vec::new();
    for &(weight, node) in linear.terms.iter().filter(|_| linear.terms.len() <= 3) {
        if let (Some(decision), 1 | -1, false) =
            (graph.as_decision(node), weight, graph.is_condition(node))
        {
            let others = linear.terms.iter().filter(|term| term.1 != node);
            let others = others.map(|term| (term.0.wrapping_mul(-weight), term.1));
            found.push((
                decision,
                graph.sum(others, value.wrapping_sub(linear.constant).wrapping_mul(weight)),
            ));
        }
    }
    // Of two times, the one declared later is the result.
    found.split_off(found.len().saturating_sub(1))
}

fn read_table(graph: &mut Graph, constraint: Id, cases: &mut Cases) -> Option<()> {
    let Op::Global(Global::Allowed(table), terms) = graph.op(graph.as_test(constraint).0).clone()
    else {
        return None;
    };
    let [a, b] = terms[..] else { return None };
    let mut values = BTreeMap::new();
    let key = (graph.as_decision(b)?, graph.as_decision(a)?);
    let is_function =
        table.0.0.iter().all(|row| values.insert(row[0], graph.constant(row[1])).is_none());
    is_function.then(|| drop(cases.insert(key, values)))
}
