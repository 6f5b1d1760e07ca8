//! Decision diagrams: a layer of steps for each term, so that the paths spell the solutions.

use rustc_hash::FxHashMap;

use crate::constraints::Poster;
use crate::kernel::{Atom, Domains, View};
use crate::{Automaton, IntSet};

/// From a node before a term, by a value of that term, to a node after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    pub value: i64,
}

/// Every node lies on a path, and no two have the same future. The nodes between two layers count
/// from 0, and there is one node at each end.
pub(crate) struct Diagram {
    /// Each is sorted.
    pub layers: Vec<Vec<Edge>>,
    /// How many nodes come before each layer, and after the last.
    pub widths: Vec<usize>,
}

impl Diagram {
    /// The words that the automaton accepts and the terms can spell, unless there are none.
    pub fn of_automaton(automaton: &Automaton, terms: &[View], domains: &Domains) -> Option<Self> {
        let (mut states, mut layers) = (vec![automaton.start], Vec::new());
        for &term in terms {
            let (mut nodes, mut next_states) = (FxHashMap::default(), Vec::new());
            let mut steps = Vec::new();
            for (from, &state) in (0..).zip(&states) {
                let first = automaton.transitions.partition_point(|t| t.0 < state);
                let exits = automaton.transitions[first..].iter().take_while(|t| t.0 == state);
                for &(_, value, next) in exits.filter(|t| domains.contains(term, t.1)) {
                    let to = *nodes.entry(next).or_insert_with(|| {
                        next_states.push(next);
                        next_states.len() as u32 - 1
                    });
                    steps.push(Edge { from, to, value });
                }
            }
            layers.push(steps);
            states = next_states;
        }
        Self::reduce(
            layers,
            states.iter().map(|&s| automaton.accept.contains(s).then_some(0)).collect(),
        )
    }

    /// The rows, which are sorted and different, unless there are none.
    pub fn of_rows(rows: &[&[i64]]) -> Option<Self> {
        let (mut nodes, mut layers) = (vec![0; rows.len()], Vec::new());
        for column in 0..rows.first()?.len() {
            let mut steps: Vec<Edge> = Vec::new();
            for (row, node) in rows.iter().zip(&mut nodes) {
                if steps.last().is_none_or(|step| (step.from, step.value) != (*node, row[column])) {
                    steps.push(Edge { from: *node, to: steps.len() as u32, value: row[column] });
                }
                *node = steps.len() as u32 - 1;
            }
            layers.push(steps);
        }
        Self::reduce(layers, vec![Some(0); rows.len()])
    }

    /// Works back from the end. `merged` gives each node's new number, or none at a dead end.
    fn reduce(mut layers: Vec<Vec<Edge>>, mut merged: Vec<Option<u32>>) -> Option<Self> {
        let mut widths = vec![1; layers.len() + 1];
        for (layer, width) in layers.iter_mut().zip(&mut widths).rev() {
            let (mut futures, mut kept) = (FxHashMap::default(), Vec::new());
            let mut earlier = vec![None; layer.last().map_or(0, |step| step.from as usize + 1)];
            for exits in layer.chunk_by(|a, b| a.from == b.from) {
                let live = |step: &Edge| Some(((*merged.get(step.to as usize)?)?, step.value));
                let future: Vec<_> = exits.iter().filter_map(live).collect();
                if !future.is_empty() {
                    let from = futures.len() as u32;
                    let node = futures.entry(future).or_insert_with_key(|future| {
                        kept.extend(future.iter().map(|&(to, value)| Edge { from, to, value }));
                        from
                    });
                    earlier[exits[0].from as usize] = Some(*node);
                }
            }
            kept.sort_unstable();
            (*layer, *width, merged) = (kept, futures.len(), earlier);
        }
        (*merged.first()?).map(|_| Self { layers, widths })
    }

    /// A layer's steps, grouped by the two nodes that they join.
    pub fn arcs(&self, layer: usize) -> impl Iterator<Item = &[Edge]> {
        self.layers[layer].chunk_by(|a, b| (a.from, a.to) == (b.from, b.to))
    }

    pub fn arc_count(&self) -> usize {
        (0..self.layers.len()).map(|layer| self.arcs(layer).count()).sum()
    }

    pub fn values(&self, layer: usize) -> IntSet {
        self.layers[layer].iter().map(|step| step.value).collect()
    }
}

impl Poster<'_> {
    /// An atom for each node and arc says that the path goes through it, and lets nogoods speak of
    /// states. Unit propagation on these clauses is domain consistent.
    pub(super) fn diagram_clauses(&mut self, terms: &[View], diagram: &Diagram) {
        let guard = self.guard;
        let mut nodes = vec![guard];
        for (layer, &term) in terms.iter().enumerate() {
            let values: Vec<_> = diagram.values(layer).iter().collect();
            let mut entries = vec![Vec::new(); diagram.widths[layer + 1]];
            let mut supports = vec![Vec::new(); values.len()];
            let arcs: Vec<_> = diagram.arcs(layer).collect();
            for exits in arcs.chunk_by(|a, b| a[0].from == b[0].from) {
                let from = nodes[exits[0][0].from as usize];
                let atoms = self.always().exits(from, term, &values, exits);
                for (arc, atom) in exits.iter().zip(atoms) {
                    entries[arc[0].to as usize].push(atom);
                    for step in *arc {
                        supports[values.partition_point(|&value| value < step.value)].push(atom);
                    }
                }
            }
            for (&value, arcs) in values.iter().zip(supports) {
                self.clause(arcs.into_iter().chain([term.differs_from(value)]));
            }
            nodes = match &entries[..] {
                [_] => vec![guard],
                _ => entries.iter().map(|arcs| self.disjunction(arcs)).collect(),
            };
        }
    }

    /// An atom for each arc that leaves a node: the path takes one of them if it gets there.
    fn exits(&mut self, from: Atom, term: View, values: &[i64], arcs: &[&[Edge]]) -> Vec<Atom> {
        let mut atoms = Vec::new();
        for arc in arcs {
            let atom = match arc {
                _ if arcs.len() == 1 => from,
                [step] if self.is_true(from) => term.equals(step.value),
                _ => self.new_bool(),
            };
            self.clause([!atom, from]);
            if arc.len() > 1 && values.len() - arc.len() <= 2 {
                for &value in values.iter().filter(|&&v| arc.iter().all(|step| step.value != v)) {
                    self.clause([!atom, term.differs_from(value)]);
                }
            }
            if arc.len() < values.len() {
                self.clause(arc.iter().map(|step| term.equals(step.value)).chain([!atom]));
            }
            atoms.push(atom);
        }
        self.clause(atoms.iter().copied().chain([!from]));
        atoms
    }
}
