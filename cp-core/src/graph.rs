//! A directed graph, and its strongly connected components.

use fixedbitset::FixedBitSet;

/// Edges grouped by the node that they leave. Each carries a label.
pub(crate) struct Graph<L> {
    starts: Vec<u32>,
    edges: Vec<(u32, L)>,
}

impl<L: Copy + Default> Graph<L> {
    /// Takes `(from, to, label)`, and keeps each node's edges in the order given.
    pub fn new(nodes: usize, list: &[(u32, u32, L)]) -> Self {
        let mut starts = vec![0_u32; nodes + 1];
        list.iter().for_each(|edge| starts[edge.0 as usize] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        let mut edges = vec![Default::default(); list.len()];
        for &(from, to, label) in list.iter().rev() {
            starts[from as usize] -= 1;
            edges[starts[from as usize] as usize] = (to, label);
        }
        Self { starts, edges }
    }

    pub fn nodes(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn edges(&self, node: u32) -> &[(u32, L)] {
        &self.edges[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// The nodes that some path from this one leads to, itself included.
    pub fn reachable(&self, from: u32) -> FixedBitSet {
        let (mut reached, mut pending) =
            (FixedBitSet::with_capacity(self.starts.len() - 1), vec![from]);
        reached.insert(from as usize);
        while let Some(node) = pending.pop() {
            let next = self.edges(node).iter().map(|edge| edge.0);
            pending.extend(next.filter(|&next| !reached.put(next as usize)));
        }
        reached
    }

    /// For each node, one node of its component, by Tarjan's algorithm without recursion.
    pub fn components(&self) -> Vec<u32> {
        const NONE: u32 = u32::MAX;
        let len = self.nodes() as usize;
        let (mut component, mut low) = (vec![NONE; len], vec![NONE; len]);
        // `open` holds the nodes that have no component yet; `low` is a position in it.
        let (mut open, mut path) = (Vec::new(), Vec::new());
        for root in 0..self.nodes() {
            let mut entering = (low[root as usize] == NONE).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    low[node as usize] = open.len() as u32;
                    path.push((node, open.len(), self.edges(node)));
                    open.push(node);
                }
                let Some((node, position, rest)) = path.last_mut() else { break };
                if let Some(&(next, _)) = rest.first() {
                    if low[next as usize] == NONE {
                        entering = Some(next);
                        continue;
                    }
                    if component[next as usize] == NONE {
                        low[*node as usize] = low[*node as usize].min(low[next as usize]);
                    }
                    *rest = &rest[1..];
                    continue;
                }
                if low[*node as usize] as usize == *position {
                    open.drain(*position..).for_each(|member| component[member as usize] = *node);
                }
                path.pop();
            }
        }
        component
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn two_nodes_share_a_component_when_each_reaches_the_other() {
        const NODES: usize = 7;
        let pairs = || (0..NODES).flat_map(|a| (0..NODES).map(move |b| (a, b)));
        let mut rng = Rng::new(1);
        for _ in 0..500 {
            let edges = pairs().filter(|_| rng.chance(0.2)).map(|(a, b)| (a as u32, b as u32, ()));
            let edges: Vec<_> = edges.collect();
            let mut reaches = [[false; NODES]; NODES];
            (0..NODES).for_each(|node| reaches[node][node] = true);
            edges.iter().for_each(|edge| reaches[edge.0 as usize][edge.1 as usize] = true);
            for (via, (a, b)) in (0..NODES).flat_map(|via| pairs().map(move |pair| (via, pair))) {
                reaches[a][b] |= reaches[a][via] && reaches[via][b];
            }
            let component = Graph::new(NODES, &edges).components();
            for (a, b) in pairs() {
                assert_eq!(component[a] == component[b], reaches[a][b] && reaches[b][a]);
            }
        }
    }
}
