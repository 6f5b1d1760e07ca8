//! Reduced decision diagrams for the functions of a few cells of one row.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Row;
use crate::Automaton;
use crate::local_search::graph::{Dependence, Graph, Id};
use crate::local_search::partial::Partial;

/// A function is given up after this many assignments have been tried.
const MOST_BRANCHES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Branch {
    Value(i64),
    Node(u32),
}

/// Equal functions are one node.
#[derive(Default)]
pub(super) struct Diagrams {
    /// Each tests the cell at a position, and has a branch for each of its values.
    pub nodes: Vec<(usize, Box<[Branch]>)>,
    known: FxHashMap<(usize, Box<[Branch]>), u32>,
}

/// What is needed to evaluate parts of the graph on a row.
pub(super) struct Probe<'a> {
    pub graph: &'a Graph,
    pub partial: Partial<'a>,
    /// By node: the decisions that it depends on.
    pub dependence: &'a [Dependence],
}

impl Probe<'_> {
    /// The node's value at each value of the one cell that it depends on.
    pub fn tabulate(&mut self, node: Id, decision: usize) -> Vec<i64> {
        let each = self.graph.domain(decision).iter().map(|value| {
            self.partial.values[decision] = Some(value);
            self.partial.constant(node).unwrap_or(0)
        });
        let values = each.collect();
        self.partial.values[decision] = None;
        values
    }

    /// For each value of each cell, the first value that the function cannot tell it from.
    fn classes(&mut self, function: Id, cells: &[usize]) -> Vec<Vec<usize>> {
        let mut classes: Vec<_> =
            cells.iter().map(|&cell| vec![0; self.graph.domain(cell).size() as usize]).collect();
        let (mut open, mut seen) = (vec![function], FxHashSet::default());
        while let Some(node) = open.pop() {
            match self.dependence[node.index()] {
                Dependence::None => {}
                Dependence::Many => self
                    .graph
                    .op(node)
                    .for_each_operand(|id| open.extend(seen.insert(id).then_some(id))),
                Dependence::One(cell) => {
                    let own = &mut classes[cells.partition_point(|&other| other < cell as usize)];
                    let entries = self.graph.entries(node);
                    let keys: Vec<_> = self
                        .tabulate(node, cell as usize)
                        .into_iter()
                        .zip(own.iter().copied())
                        .collect();
                    open.extend(entries);
                    *own = keys
                        .iter()
                        .map(|key| keys.iter().position(|other| other == key).unwrap_or(0))
                        .collect();
                }
            }
        }
        classes
    }
}

impl Diagrams {
    fn node(&mut self, position: usize, branches: Vec<Branch>) -> Branch {
        if branches.iter().all(|&branch| branch == branches[0]) {
            return branches[0];
        }
        let key = (position, branches.into_boxed_slice());
        Branch::Node(*self.known.entry(key).or_insert_with_key(|key| {
            self.nodes.push(key.clone());
            self.nodes.len() as u32 - 1
        }))
    }

    /// `cells` is the function's support.
    pub fn of_function(
        &mut self,
        function: Id,
        cells: &[usize],
        row: &Row,
        probe: &mut Probe,
    ) -> Option<Branch> {
        let (classes, mut branches_left) = (probe.classes(function, cells), MOST_BRANCHES);
        let root = self.expand(function, (cells, &classes), row, probe, &mut branches_left);
        cells.iter().for_each(|&cell| probe.partial.values[cell] = None);
        root
    }

    fn expand(
        &mut self,
        function: Id,
        (cells, classes): (&[usize], &[Vec<usize>]),
        row: &Row,
        probe: &mut Probe,
        left: &mut usize,
    ) -> Option<Branch> {
        *left = left.checked_sub(1)?;
        if let Some(value) = probe.partial.constant(function) {
            return Some(Branch::Value(value));
        }
        let (position, mut branches) = (row.position(*cells.first()?), Vec::new());
        for (at, &class) in classes[0].iter().enumerate() {
            probe.partial.values[cells[0]] = Some(row.values[position][at]);
            branches.push(match branches.get(class) {
                Some(&same) => same,
                None => self.expand(function, (&cells[1..], &classes[1..]), row, probe, left)?,
            });
        }
        probe.partial.values[cells[0]] = None;
        Some(self.node(position, branches))
    }

    /// 1 where the automaton accepts. Each term is a constant, or a function of the next cell.
    pub fn of_automaton(
        &mut self,
        automaton: &Automaton,
        terms: &[Id],
        row: &Row,
        probe: &mut Probe,
    ) -> Option<Branch> {
        let targets = automaton.transitions.iter().map(|step| step.2).chain([automaton.start]);
        let mut onward: FxHashMap<i64, Branch> = targets
            .map(|state| (state, Branch::Value(automaton.accept.contains(state).into())))
            .collect();
        let mut last = usize::MAX;
        (onward.len() <= MOST_BRANCHES / 8).then_some(())?;
        for &term in terms.iter().rev() {
            let (position, values) = match probe.dependence[term.index()] {
                Dependence::None => (last, vec![probe.partial.constant(term)?]),
                Dependence::One(cell) if row.position(cell as usize) < last => {
                    (row.position(cell as usize), probe.tabulate(term, cell as usize))
                }
                _ => return None,
            };
            let branch = |state: i64, value: i64| {
                automaton.step(state, value).map_or(Branch::Value(0), |to| onward[&to])
            };
            let each = onward.keys().map(|&state| {
                (state, self.node(position, values.iter().map(|&v| branch(state, v)).collect()))
            });
            (onward, last) = (each.collect(), position);
        }
        Some(onward[&automaton.start])
    }
}
