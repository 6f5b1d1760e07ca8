//! Reduced multi-valued decision diagrams (MDDs): a layer of edges for each term, so that the
//! paths spell the solutions.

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

pub(crate) struct TooLarge;

impl Diagram {
    /// The words that the automaton accepts and the terms can spell, unless there are none.
    /// It gives up once it has made more than `most` edges.
    pub fn of_automaton(
        automaton: &Automaton,
        terms: &[View],
        domains: &Domains,
        most: usize,
    ) -> Result<Option<Self>, TooLarge> {
        // A transition that a term rules out costs a fraction of one that becomes an edge.
        const LOOKS_PER_EDGE: usize = 16;
        let mut budget = most * LOOKS_PER_EDGE;
        let (mut states, mut layers) = (vec![automaton.start], Vec::new());
        for &term in terms {
            let (mut nodes, mut next_states) = (FxHashMap::default(), Vec::new());
            let mut edges = Vec::new();
            for (from, &state) in (0..).zip(&states) {
                let first = automaton.transitions.partition_point(|t| t.0 < state);
                let exits = automaton.transitions[first..].iter().take_while(|t| t.0 == state);
                let (looks, before) = (exits.clone().count(), edges.len());
                for &(_, value, next) in exits.filter(|t| domains.contains(term, t.1)) {
                    let to = *nodes.entry(next).or_insert_with(|| {
                        next_states.push(next);
                        next_states.len() as u32 - 1
                    });
                    edges.push(Edge { from, to, value });
                }
                let cost = looks + LOOKS_PER_EDGE * (edges.len() - before);
                budget = budget.checked_sub(cost).ok_or(TooLarge)?;
            }
            layers.push(edges);
            states = next_states;
        }
        let ends = states.iter().map(|&state| automaton.accept.contains(state).then_some(0));
        Ok(Self::reduce(layers, ends.collect()))
    }

    /// The rows, which are sorted and different, unless there are none.
    pub fn of_rows(rows: &[&[i64]]) -> Option<Self> {
        let (mut nodes, mut layers) = (vec![0; rows.len()], Vec::new());
        for column in 0..rows.first()?.len() {
            let mut edges: Vec<Edge> = Vec::new();
            for (row, node) in rows.iter().zip(&mut nodes) {
                if edges.last().is_none_or(|edge| (edge.from, edge.value) != (*node, row[column])) {
                    edges.push(Edge { from: *node, to: edges.len() as u32, value: row[column] });
                }
                *node = edges.len() as u32 - 1;
            }
            layers.push(edges);
        }
        Self::reduce(layers, vec![Some(0); rows.len()])
    }

    /// Works back from the end. `merged` gives each node's new number, or none at a dead end.
    fn reduce(mut layers: Vec<Vec<Edge>>, mut merged: Vec<Option<u32>>) -> Option<Self> {
        let mut widths = vec![1; layers.len() + 1];
        for (layer, width) in layers.iter_mut().zip(&mut widths).rev() {
            let (mut futures, mut kept) = (FxHashMap::default(), Vec::new());
            let mut earlier = vec![None; layer.last().map_or(0, |edge| edge.from as usize + 1)];
            for exits in layer.chunk_by(|a, b| a.from == b.from) {
                let live = |edge: &Edge| Some(((*merged.get(edge.to as usize)?)?, edge.value));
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

    /// A layer's edges, grouped by the two nodes that they join.
    pub fn arcs(&self, layer: usize) -> impl Iterator<Item = &[Edge]> {
        self.layers[layer].chunk_by(|a, b| (a.from, a.to) == (b.from, b.to))
    }

    pub fn arc_count(&self) -> usize {
        (0..self.layers.len()).map(|layer| self.arcs(layer).count()).sum()
    }

    pub fn values(&self, layer: usize) -> IntSet {
        self.layers[layer].iter().map(|edge| edge.value).collect()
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
                    for edge in *arc {
                        supports[values.partition_point(|&value| value < edge.value)].push(atom);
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
                [edge] if self.is_true(from) => term.equals(edge.value),
                _ => self.new_bool(),
            };
            self.clause([!atom, from]);
            if arc.len() > 1 && values.len() - arc.len() <= 2 {
                for &value in values.iter().filter(|&&v| arc.iter().all(|edge| edge.value != v)) {
                    self.clause([!atom, term.differs_from(value)]);
                }
            }
            if arc.len() < values.len() {
                self.clause(arc.iter().map(|edge| term.equals(edge.value)).chain([!atom]));
            }
            atoms.push(atom);
        }
        self.clause(atoms.iter().copied().chain([!from]));
        atoms
    }
}
