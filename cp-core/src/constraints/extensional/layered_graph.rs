//! Pesant's layered graph (2004), explained as in Gange, Stuckey and Szymanek (2011).
//!
//! The terms spell a path through a decision diagram, such as an automaton unrolled over them. A
//! value stays while a whole path goes through it. Posting keeps each term to its layer's values.
//!
//! ```
//! use cp_core::{Automaton, Constraint, Model, Options, trace};
//! let mut model = Model::new();
//! let bits = model.ints(3, 0..=1);
//! let never_two_ones = Automaton::new(0, [(0, 0, 0), (0, 1, 1), (1, 0, 0)], [0, 1]);
//! model.post(Constraint::regular(&bits, &never_two_ones));
//! model.post(bits[0].equals(1));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[1], [0].into());
//! # Ok::<(), cp_core::Error>(())
//! ```

use super::diagram::{Diagram, Edge};
use crate::constraints::Poster;
use crate::constraints::common::sparse_set::SparseSet;
use crate::constraints::common::{are_independent, ones};
use crate::kernel::{
    Atom, Context, Past, Priority, Propagation, Propagator, Rule, Subscriptions, TrailedInt, View,
};

pub(crate) struct LayeredGraph {
    layers: Box<[Layer]>,
    /// A bit for each node that may still lie on a path. Each level starts a new word.
    nodes: Box<[TrailedInt]>,
    /// The first word of each level, and the end of the last.
    levels: Box<[usize]>,
    /// By layer: whether a term or a neighbouring node has changed.
    is_stale: Box<[bool]>,
    used_nodes: Box<[u64]>,
    /// By word of a layer's values: those that the term has, and those that an arc uses.
    values: Box<[(u64, u64)]>,
}

struct Layer {
    term: View,
    values: Box<[i64]>,
    arcs: Box<[Arc]>,
    live: SparseSet,
}

/// Joins two nodes by some of the values in one word.
#[derive(Clone, Copy)]
struct Arc {
    from: u32,
    to: u32,
    word: u32,
    values: u64,
}

const DEAD_END: Rule = Rule::new("path-support", "no accepted sequence has this value here");
const NO_PATH: Rule = Rule::new("path-none", "no accepted sequence is left");

impl LayeredGraph {
    pub fn new(post: &mut Poster, terms: &[View], diagram: &Diagram) -> Self {
        let (mut nodes, mut levels) = (Vec::new(), vec![0]);
        for &width in &diagram.widths {
            let word = |first: usize| u64::MAX >> (64 - (width - first).min(64));
            nodes.extend((0..width).step_by(64).map(|first| post.new_trailed(word(first))));
            levels.push(nodes.len());
        }
        let layer = |(at, &term): (usize, &View)| {
            let values: Box<[i64]> = diagram.values(at).iter().collect();
            let arc = |step: &Edge| {
                let value = values.partition_point(|&value| value < step.value);
                let [from, to] = [(at, step.from), (at + 1, step.to)];
                let [from, to] = [from, to].map(|(level, node)| levels[level] as u32 * 64 + node);
                Arc { from, to, word: value as u32 / 64, values: 1 << (value % 64) }
            };
            let mut arcs: Vec<_> = diagram.layers[at].iter().map(arc).collect();
            arcs.dedup_by(|next, kept| {
                let is_same = (next.from, next.to, next.word) == (kept.from, kept.to, kept.word);
                kept.values |= if is_same { next.values } else { 0 };
                is_same
            });
            Layer { term, values, live: SparseSet::full(post, arcs.len()), arcs: arcs.into() }
        };
        let layers: Box<[_]> = terms.iter().enumerate().map(layer).collect();
        let words = layers.iter().map(|layer| layer.values.len().div_ceil(64)).max().unwrap_or(0);
        Self {
            is_stale: vec![false; layers.len()].into(),
            used_nodes: vec![0; nodes.len()].into(),
            values: vec![(0, 0); words].into(),
            layers,
            nodes: nodes.into(),
            levels: levels.into(),
        }
    }

    /// Drops the arcs that have lost a node or all their values, and then the nodes and values that
    /// have lost all their arcs.
    fn refresh(&mut self, at: usize, cx: &mut Context) -> Propagation {
        self.is_stale[at] = false;
        let Layer { term, values, arcs, live } = &mut self.layers[at];
        for (word, values) in self.values.iter_mut().zip(values.chunks(64)) {
            *word = (bits(values, |value| cx.contains(*term, value)), 0);
        }
        self.used_nodes[self.levels[at]..self.levels[at + 2]].fill(0);
        cx.spend(values.len() + live.len(cx))?;
        live.retain(cx, |cx, arc| {
            let Arc { from, to, word, values } = arcs[arc];
            let has_node = |node: u32| cx.get(self.nodes[node as usize / 64]) >> (node % 64) & 1;
            let (present, used) = &mut self.values[word as usize];
            let is_live = has_node(from) & has_node(to) & u64::from(values & *present != 0);
            *used |= values * is_live;
            self.used_nodes[from as usize / 64] |= is_live << (from % 64);
            self.used_nodes[to as usize / 64] |= is_live << (to % 64);
            is_live == 1
        });
        if live.len(cx) == 0 {
            return Err(cx.fail(NO_PATH.lazily(self.layers.len())));
        }
        for (level, neighbour) in [(at, at.wrapping_sub(1)), (at + 1, at + 1)] {
            for word in self.levels[level]..self.levels[level + 1] {
                if cx.get(self.nodes[word]) != self.used_nodes[word] {
                    cx.set(self.nodes[word], self.used_nodes[word]);
                    self.is_stale[neighbour] = true; // The two end nodes are never lost.
                }
            }
        }
        for (&(present, used), values) in self.values.iter().zip(values.chunks(64)) {
            for value in ones(present & !used) {
                cx.remove(*term, values[value], DEAD_END.lazily(at))?;
            }
        }
        Ok(())
    }
}

#[inline]
fn bits(values: &[i64], test: impl Fn(i64) -> bool) -> u64 {
    values.iter().rev().fold(0, |word, &value| word << 1 | u64::from(test(value)))
}

impl Propagator for LayeredGraph {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (at, layer) in self.layers.iter().enumerate() {
            on.tagged(at).any_change(layer.term);
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        self.is_stale.fill(false);
        while let Some(at) = cx.next_change() {
            self.is_stale[at] = true;
        }
        for at in (0..self.layers.len()).chain((0..self.layers.len()).rev()) {
            if self.is_stale[at] {
                self.refresh(at, cx)?;
            }
        }
        Ok(())
    }

    /// Supposes that the term had the value, and finds the nodes that could still reach the end.
    /// Then it walks from the start, and names only those lost values that would lead to one.
    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let mut allowed = Vec::new();
        let mut reaches_end = vec![false; self.nodes.len() * 64];
        reaches_end[self.levels[self.layers.len()] * 64] = true;
        for (at, Layer { term, values, arcs, .. }) in self.layers.iter().enumerate().rev() {
            let supposed = (at == cue as usize).then(|| then.removed_value(*term));
            let has = |value| supposed.map_or_else(|| then.contains(*term, value), |v| v == value);
            let first = allowed.len();
            allowed.extend(values.chunks(64).map(|values| bits(values, has)));
            for arc in arcs {
                let is_open = arc.values & allowed[first + arc.word as usize] != 0;
                reaches_end[arc.from as usize] |= is_open & reaches_end[arc.to as usize];
            }
        }
        let (mut is_reached, mut blocked) = (vec![false; reaches_end.len()], Vec::new());
        is_reached[0] = true;
        for (at, Layer { term, values, arcs, .. }) in self.layers.iter().enumerate() {
            let own = allowed.drain(allowed.len() - values.len().div_ceil(64)..);
            blocked.clear();
            blocked.extend(own.map(|word| if at == cue as usize { !word } else { 0 }));
            if at != cue as usize {
                for arc in arcs {
                    let must_block = is_reached[arc.from as usize] & reaches_end[arc.to as usize];
                    blocked[arc.word as usize] |= arc.values * u64::from(must_block);
                }
                for (&word, values) in blocked.iter().zip(values.chunks(64)) {
                    because.extend(ones(word).map(|value| term.differs_from(values[value])));
                }
            }
            for arc in arcs {
                let is_open = arc.values & !blocked[arc.word as usize] != 0;
                is_reached[arc.to as usize] |= is_open & is_reached[arc.from as usize];
            }
        }
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn is_idempotent(&self) -> bool {
        are_independent(self.layers.iter().map(|layer| layer.term))
    }
}

#[test]
fn nodes_and_values_span_words() {
    use crate::Automaton;
    use crate::constraints::harness::{self, Values};
    use crate::flat::Primitive;
    harness::check(|case| {
        let (x, y, shift) = (case.var(0..=65), case.var(0..=65), case.between(0, 65));
        let steps = |x| [(-1, x, x), (x, (x + shift) % 66, -2)];
        let automaton = Automaton::new(-1, (0..66).flat_map(steps), [-2]);
        (Primitive::Regular { terms: vec![x, y], automaton }, move |v: &Values| {
            (v.of(x) + i128::from(shift)) % 66 == v.of(y)
        })
    });
}

#[test]
fn agrees_with_its_meaning() {
    super::tests::check_rows(|post, terms, rows| {
        let propagator = LayeredGraph::new(post, terms, &Diagram::of_rows(rows).unwrap());
        post.propagator(propagator);
    });
}
