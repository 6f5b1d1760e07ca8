//! A multi-valued decision diagram of the solutions of some rows, built one row at a time
//! (Bergman, Cire, van Hoeve and Hooker), and its shortest path.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Pattern, Priced};
use crate::constraints::rows::Row;

/// The state of a path whose every continuation satisfies the row.
const SATISFIED: i64 = i64::MIN;
const DEAD: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    value: u32,
    to: u32,
}

pub(super) struct Diagram {
    /// By layer and value: the columns that it sets.
    values: Vec<Vec<Pattern>>,
    /// By column: its layer.
    layer_of: FxHashMap<u32, usize>,
    /// Each is sorted by `from` and then by `value`.
    layers: Vec<Vec<Edge>>,
    /// How many nodes come before each layer, and after the last.
    widths: Vec<u32>,
    /// The edges made since dead ends were last trimmed.
    untrimmed: usize,
}

impl Diagram {
    /// Allows every combination of values. Each column must be set by one layer only.
    pub fn new(values: Vec<Vec<Pattern>>, layer_of: FxHashMap<u32, usize>) -> Self {
        let edges = |values: &Vec<_>| {
            (0..values.len() as u32).map(|value| Edge { from: 0, value, to: 0 }).collect()
        };
        let (layers, widths) = (values.iter().map(edges).collect(), vec![1; values.len() + 1]);
        Self { values, layer_of, layers, widths, untrimmed: 0 }
    }

    pub fn columns(&self) -> impl Iterator<Item = u32> + '_ {
        self.layer_of.keys().copied()
    }

    /// The layers from the first to the last that a row speaks of.
    pub fn span(&self, row: &Row) -> Range<usize> {
        let layers = || row.terms.iter().map(|term| self.layer_of[&term.0]);
        layers().min().unwrap_or(0)..layers().max().map_or(0, |last| last + 1)
    }

    fn edge_count(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }

    /// Keeps the paths that satisfy the row. Gives `false`, and changes nothing, if that takes
    /// more than `most` edges.
    pub fn intersect(&mut self, row: &Row, most: usize, work: &mut u64) -> bool {
        let (span, total) = (self.span(row), self.edge_count());
        let weight = |column| {
            row.terms.binary_search_by_key(&column, |t| t.0).map_or(0, |at| row.terms[at].1)
        };
        let amount =
            |pattern: &Pattern| pattern.iter().map(|&(at, value)| weight(at) * value).sum();
        let amounts: Vec<Vec<i64>> =
            span.clone().map(|at| self.values[at].iter().map(amount).collect()).collect();
        let rests = self.rests(span.clone(), &amounts);
        let (low, high) = (row.low.unwrap_or(i64::MIN), row.high.unwrap_or(i64::MAX));
        let mut count = total - self.layers[span.clone()].iter().map(Vec::len).sum::<usize>();
        *work += (100 + self.layers.len() + 3 * (total - count)) as u64;

        // A new node is an old one with the row's sum so far. Those at both ends keep their numbers.
        let mut states: Vec<_> = (0..self.widths[span.start]).map(|node| (node, 0)).collect();
        let (mut layers, mut widths) = (Vec::new(), Vec::new());
        for (step, layer) in span.clone().enumerate() {
            let (mut edges, mut next, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
            let (old, starts) = (&self.layers[layer], self.starts(layer));
            for (from, &(node, sum)) in (0..).zip(&states) {
                for edge in &old[starts[node as usize]..starts[node as usize + 1]] {
                    let Some((min, max)) = rests[step + 1][edge.to as usize] else { continue };
                    let sum = match (sum != SATISFIED)
                        .then(|| sum + amounts[step][edge.value as usize])
                    {
                        Some(sum) if sum + min > high || sum + max < low => continue,
                        Some(sum) if sum + min < low || sum + max > high => sum,
                        _ => SATISFIED,
                    };
                    let number = || {
                        next.push((edge.to, sum));
                        next.len() as u32 - 1
                    };
                    let is_last = layer + 1 == span.end;
                    let to = if is_last {
                        edge.to
                    } else {
                        *numbers.entry((edge.to, sum)).or_insert_with(number)
                    };
                    edges.push(Edge { from, value: edge.value, to });
                }
            }
            (count, self.untrimmed) = (count + edges.len(), self.untrimmed + edges.len());
            *work += 50 + 25 * edges.len() as u64;
            if count > most {
                return false;
            }
            widths.push(states.len() as u32);
            layers.push(edges);
            states = next;
        }
        self.layers.splice(span.clone(), layers);
        self.widths.splice(span.clone(), widths);
        self.merge(span.start + 1..span.end);
        if self.untrimmed > 2 * count {
            self.trim(work);
        }
        true
    }

    /// By node before a layer, and one more: where its edges start.
    fn starts(&self, layer: usize) -> Vec<usize> {
        let mut starts = vec![0; self.widths[layer] as usize + 1];
        self.layers[layer].iter().for_each(|edge| starts[edge.from as usize + 1] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        starts
    }

    /// By layer of the span and node: the least and the most that the rest of the span can add.
    fn rests(&self, span: Range<usize>, amounts: &[Vec<i64>]) -> Vec<Vec<Option<(i64, i64)>>> {
        let mut rests = vec![vec![Some((0, 0)); self.widths[span.end] as usize]];
        for (layer, amounts) in span.zip(amounts).rev() {
            let mut own = vec![None; self.widths[layer] as usize];
            for edge in &self.layers[layer] {
                if let Some((min, max)) = rests[rests.len() - 1][edge.to as usize] {
                    let amount = amounts[edge.value as usize];
                    let old = own[edge.from as usize].get_or_insert((i64::MAX, i64::MIN));
                    *old = (old.0.min(min + amount), old.1.max(max + amount));
                }
            }
            rests.push(own);
        }
        rests.reverse();
        rests
    }

    /// Before each of these layers, from the last: makes one node of those with the same edges,
    /// and drops those that have none.
    fn merge(&mut self, layers: Range<usize>) {
        for layer in layers.rev() {
            let old = std::mem::take(&mut self.layers[layer]);
            let futures: Vec<_> = old.iter().map(|edge| (edge.value, edge.to)).collect();
            let (mut numbers, mut renamed) =
                (FxHashMap::default(), vec![DEAD; self.widths[layer] as usize]);
            let mut rest = &futures[..];
            for edges in old.chunk_by(|a, b| a.from == b.from) {
                let (future, from);
                ((future, rest), from) = (rest.split_at(edges.len()), numbers.len() as u32);
                renamed[edges[0].from as usize] = *numbers.entry(future).or_insert_with(|| {
                    self.layers[layer].extend(edges.iter().map(|&edge| Edge { from, ..edge }));
                    from
                });
            }
            self.widths[layer] = numbers.len() as u32;
            self.layers[layer - 1].retain_mut(|edge| {
                edge.to = renamed[edge.to as usize];
                edge.to != DEAD
            });
        }
    }

    /// Drops what lies on no path. Gives whether there is a path.
    pub fn trim(&mut self, work: &mut u64) -> bool {
        *work += (15 * self.edge_count() + 100 * self.layers.len()) as u64;
        self.untrimmed = 0;
        let mut is_reached = vec![true];
        for (edges, &width) in self.layers.iter_mut().zip(&self.widths[1..]) {
            edges.retain(|edge| is_reached[edge.from as usize]);
            is_reached = vec![false; width as usize];
            edges.iter().for_each(|edge| is_reached[edge.to as usize] = true);
        }
        self.merge(1..self.layers.len());
        !self.layers[0].is_empty()
    }

    /// The diagram must be trimmed, and have a path.
    pub fn shortest_path(&self, weights: &[i64], work: &mut u64) -> Priced {
        let cost =
            |pattern: &Pattern| pattern.iter().map(|&(at, x)| weights[at as usize] * x).sum();
        let costs: Vec<Vec<i64>> =
            self.values.iter().map(|own| own.iter().map(cost).collect()).collect();
        // By layer and node: the distance to the end.
        let mut distances = vec![vec![0]];
        for (layer, edges) in self.layers.iter().enumerate().rev() {
            let mut own = vec![i64::MAX; self.widths[layer] as usize];
            let (costs, later) = (&costs[layer], &distances[distances.len() - 1]);
            for edge in edges {
                let own = &mut own[edge.from as usize];
                *own = (*own).min(costs[edge.value as usize] + later[edge.to as usize]);
            }
            distances.push(own);
            *work += 60 + 2 * edges.len() as u64;
        }
        distances.reverse();
        let (mut node, mut pattern) = (0, Vec::new());
        for (layer, edges) in self.layers.iter().enumerate() {
            let exits = edges[edges.partition_point(|edge| edge.from < node)..].iter();
            let length = |edge: &&Edge| {
                costs[layer][edge.value as usize] + distances[layer + 1][edge.to as usize]
            };
            let best = exits.take_while(|edge| edge.from == node).min_by_key(length);
            let best = best.expect("every node lies on a path");
            pattern.extend(&self.values[layer][best.value as usize]);
            node = best.to;
        }
        Priced { least: distances[0][0].into(), patterns: vec![pattern] }
    }
}
