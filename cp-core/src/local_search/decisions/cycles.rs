//! Finds the cycles among definitions, by Tarjan's strongly connected components.

use super::Definitions;
use crate::local_search::graph::{Graph, Id, Op};

const UNSEEN: u32 = u32::MAX;

pub(super) struct Components {
    /// The nodes that the roots need, each after its operands unless they share a cycle.
    pub order: Vec<Id>,
    /// The components that have a cycle, as ranges of `order`.
    cyclic: Vec<std::ops::Range<usize>>,
}

impl Components {
    pub fn find(graph: &Graph, definitions: &Definitions, roots: impl Iterator<Item = Id>) -> Self {
        let for_each_operand = |id: Id, visit: &mut dyn FnMut(Id)| match graph.op(id) {
            Op::Decision(decision) => definitions[*decision].into_iter().for_each(visit),
            op => op.for_each_operand(visit),
        };
        // A node's number is its place on the stack, and `UNSEEN - 1` once it has left it.
        let (mut numbers, mut stack) = (vec![UNSEEN; graph.len()], Vec::new());
        let mut this = Self { order: Vec::new(), cyclic: Vec::new() };
        let mut open: Vec<(Id, Option<u32>)> = roots.map(|root| (root, None)).collect();
        open.reverse();
        while let Some((id, entered_as)) = open.pop() {
            let Some(number) = entered_as else {
                if numbers[id.index()] == UNSEEN {
                    numbers[id.index()] = stack.len() as u32;
                    open.push((id, Some(stack.len() as u32)));
                    stack.push(id);
                    for_each_operand(id, &mut |operand| {
                        open.extend(
                            (numbers[operand.index()] == UNSEEN).then_some((operand, None)),
                        );
                    });
                }
                continue;
            };
            let mut lowest = number;
            for_each_operand(id, &mut |operand| lowest = lowest.min(numbers[operand.index()]));
            numbers[id.index()] = lowest;
            if lowest == number {
                let first = this.order.len();
                this.order.extend(stack.drain(number as usize..));
                this.order[first..].iter().for_each(|id| numbers[id.index()] = UNSEEN - 1);
                this.cyclic
                    .extend((this.order.len() > first + 1).then_some(first..this.order.len()));
            }
        }
        this
    }
}

/// The components of the definitions that have a cycle.
fn cycles(graph: &Graph, definitions: &Definitions) -> Vec<Vec<Id>> {
    let defined = (0..definitions.len()).filter(|&decision| definitions[decision].is_some());
    let Components { order, cyclic } =
        Components::find(graph, definitions, defined.map(|decision| graph.node_of(decision)));
    cyclic.into_iter().map(|range| order[range].to_vec()).collect()
}

/// Drops every definition that lies on a cycle.
pub(super) fn drop_all(graph: &Graph, definitions: &mut Definitions) {
    for id in cycles(graph, definitions).into_iter().flatten() {
        graph.as_decision(id).into_iter().for_each(|decision| definitions[decision] = None);
    }
}

/// Drops as few as it easily can. The entries of an array that is looked up go first, such as the
/// loads along a route: what is read from them can then stay defined.
pub(super) fn drop_few(graph: &Graph, definitions: &mut Definitions) {
    for _ in 0..3 {
        let cycles = cycles(graph, definitions);
        if cycles.is_empty() {
            return;
        }
        for mut cycle in cycles {
            cycle.sort_unstable();
            let entries = cycle.iter().flat_map(|&id| graph.entries(id));
            let on_cycle = entries.filter(|entry| cycle.binary_search(entry).is_ok());
            let mut cut: Vec<_> = on_cycle.filter_map(|&entry| graph.as_decision(entry)).collect();
            if cut.is_empty() {
                cut.extend(cycle.iter().find_map(|&id| graph.as_decision(id)));
            }
            cut.into_iter().for_each(|decision| definitions[decision] = None);
        }
    }
    drop_all(graph, definitions);
}
