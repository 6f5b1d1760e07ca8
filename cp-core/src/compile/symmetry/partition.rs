//! An ordered partition of a graph's nodes, refined until the nodes of a cell have like neighbours.
//!
//! Every step depends only on positions, never on the nodes' numbers. So two runs that an
//! automorphism maps to each other split their cells at the same positions.

use std::collections::VecDeque;

use crate::graph::Graph;
use crate::rng::Rng;

fn mix(a: u64, b: u64) -> u64 {
    Rng::new(a.rotate_left(29) ^ b).next()
}

/// A cell is a stretch of `order`, and goes by its first position.
pub(super) struct Partition<'a> {
    graph: &'a Graph<u32>,
    pub order: Vec<u32>,
    /// By node: its position, and its cell.
    places: Vec<u32>,
    pub cell_of: Vec<u32>,
    /// By cell.
    lens: Vec<u32>,
    /// The cells that were split off, in order. Each came from the cell just before it.
    pub splits: Vec<u32>,
    /// The cells that have yet to split others.
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// By node: a hash of its edges into the cell in hand, which is never 0 if it has any.
    keys: Vec<u64>,
    pub work: usize,
}

impl<'a> Partition<'a> {
    /// One cell for each colour, not yet refined.
    pub fn new(graph: &'a Graph<u32>, colours: &[u32]) -> Self {
        let count = colours.len();
        let mut order: Vec<_> = (0..count as u32).collect();
        order.sort_by_key(|&node| colours[node as usize]);
        let (mut places, mut cell_of, mut lens) = (vec![0; count], vec![0; count], vec![0; count]);
        let (mut queue, mut is_queued, mut start) = (VecDeque::new(), vec![false; count], 0);
        for cell in order.chunk_by(|&a, &b| colours[a as usize] == colours[b as usize]) {
            for (place, &node) in (start..).zip(cell) {
                (places[node as usize], cell_of[node as usize]) = (place, start);
            }
            (lens[start as usize], is_queued[start as usize]) = (cell.len() as u32, true);
            queue.push_back(start);
            start += cell.len() as u32;
        }
        let (splits, keys) = (Vec::new(), vec![0; count]);
        Self { graph, order, places, cell_of, lens, splits, queue, is_queued, keys, work: 0 }
    }

    pub fn range(&self, cell: u32) -> std::ops::Range<usize> {
        cell as usize..(cell + self.lens[cell as usize]) as usize
    }

    pub fn members(&self, cell: u32) -> &[u32] {
        &self.order[self.range(cell)]
    }

    fn move_to(&mut self, node: u32, place: u32) {
        let (old, other) = (self.places[node as usize], self.order[place as usize]);
        self.order.swap(old as usize, place as usize);
        (self.places[other as usize], self.places[node as usize]) = (old, place);
    }

    /// Makes a cell of the last `len` nodes of this one.
    fn split_off(&mut self, cell: u32, len: u32) -> u32 {
        self.lens[cell as usize] -= len;
        let new = cell + self.lens[cell as usize];
        self.lens[new as usize] = len;
        for place in self.range(new) {
            self.cell_of[self.order[place] as usize] = new;
        }
        self.splits.push(new);
        new
    }

    fn enqueue(&mut self, cell: u32) {
        if !std::mem::replace(&mut self.is_queued[cell as usize], true) {
            self.queue.push_back(cell);
        }
    }

    /// Gives the node a cell of its own, and refines.
    pub fn individualise(&mut self, node: u32) -> u64 {
        let cell = self.cell_of[node as usize];
        self.move_to(node, self.range(cell).end as u32 - 1);
        let own = self.split_off(cell, 1);
        self.enqueue(own);
        self.refine()
    }

    /// Gives a hash of the splits that it made.
    pub fn refine(&mut self) -> u64 {
        let (mut trace, mut touched) = (0, Vec::new());
        while let Some(splitter) = self.queue.pop_front() {
            self.is_queued[splitter as usize] = false;
            for place in self.range(splitter) {
                let edges = self.graph.edges(self.order[place]);
                self.work += 1 + edges.len();
                for &(node, label) in edges {
                    let (cell, key) = (self.cell_of[node as usize], &mut self.keys[node as usize]);
                    if self.lens[cell as usize] > 1 {
                        touched.extend((*key == 0).then_some((cell, 0, node)));
                        // Sums of fewer than 2²⁴ numbers below 2⁴⁰ do not wrap.
                        *key += mix(0, label.into()) >> 24 | 1;
                    }
                }
            }
            touched.iter_mut().for_each(|t| t.1 = std::mem::take(&mut self.keys[t.2 as usize]));
            touched.sort_unstable();
            self.work += 4 * touched.len();
            for nodes in touched.chunk_by(|a, b| a.0 == b.0) {
                trace = self.split(nodes, trace);
            }
            touched.clear();
        }
        trace
    }

    /// Splits a cell by the keys of these nodes. Those of its nodes that have none stay in front.
    fn split(&mut self, nodes: &[(u32, u64, u32)], mut trace: u64) -> u64 {
        let (cell, first_split) = (nodes[0].0, self.splits.len());
        for same in nodes.chunk_by(|a, b| a.1 == b.1) {
            trace = mix(mix(trace, same[0].1), u64::from(cell) << 32 | same.len() as u64);
            let left = self.range(cell);
            if same.len() < left.len() {
                for (place, node) in left.rev().zip(same) {
                    self.move_to(node.2, place as u32);
                }
                self.split_off(cell, same.len() as u32);
            }
        }
        // As in Hopcroft's algorithm, the largest piece can split nothing that the others do not.
        let pieces = || self.splits[first_split..].iter().copied().chain([cell]);
        let largest = pieces().max_by_key(|&piece| self.lens[piece as usize]);
        let spared = largest.filter(|_| !self.is_queued[cell as usize]);
        let wanted: Vec<_> = pieces().filter(|&piece| Some(piece) != spared).collect();
        wanted.into_iter().for_each(|piece| self.enqueue(piece));
        trace
    }

    /// Merges cells again, until only this many splits are left.
    pub fn undo(&mut self, splits: usize) {
        while self.splits.len() > splits {
            let cell = self.splits.pop().expect("there are more");
            let before = self.cell_of[self.order[cell as usize - 1] as usize];
            for place in self.range(cell) {
                self.cell_of[self.order[place] as usize] = before;
            }
            self.lens[before as usize] += self.lens[cell as usize];
        }
    }
}
