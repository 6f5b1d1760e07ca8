//! Clique inequalities (Padberg) from the conflict graph (Atamtürk, Nemhauser and Savelsbergh): of
//! literals that exclude each other in pairs, one holds at most.

use std::cmp::Reverse;

use super::{Literal, Separation, WORK_PER_FAMILY};

/// The edges are kept as the cliques that single rows state.
struct ConflictGraph {
    cliques: Vec<Vec<Literal>>,
    /// By literal: its cliques, and the last literal that was found to be its neighbour.
    memberships: Vec<Vec<u32>>,
    marks: Vec<u32>,
}

impl ConflictGraph {
    fn neighbours(&self, literal: Literal) -> impl Iterator<Item = Literal> + '_ {
        let cliques = self.memberships[literal.0 as usize].iter();
        let members = cliques.flat_map(|&clique| &self.cliques[clique as usize]);
        members.copied().filter(move |&other| other != literal)
    }

    /// Gives the work that it took.
    fn keep_neighbours(&mut self, literal: Literal, candidates: &mut Vec<Literal>) -> u64 {
        let mut work = candidates.len();
        for &clique in &self.memberships[literal.0 as usize] {
            let members = &self.cliques[clique as usize];
            members.iter().for_each(|other| self.marks[other.0 as usize] = literal.0);
            work += members.len();
        }
        candidates.retain(|other| self.marks[other.0 as usize] == literal.0);
        work as u64
    }
}

impl Separation<'_> {
    /// Grows a clique greedily from each fractional literal, taking the largest values first.
    pub(super) fn clique_cuts(&mut self, model_rows: usize) {
        let mut graph = self.conflict_graph(model_rows);
        let (until, mut is_used) = (self.work + WORK_PER_FAMILY, vec![false; graph.marks.len()]);
        for seed in (0..graph.marks.len() as u32).map(Literal) {
            let is_fractional = (0.05..0.95).contains(&self.value_of(seed));
            if !is_fractional || is_used[seed.0 as usize] || self.work > until {
                continue;
            }
            let mut candidates: Vec<_> = graph.neighbours(seed).collect();
            self.work += 10 * candidates.len() as u64;
            candidates
                .sort_by(|&a, &b| self.value_of(a).total_cmp(&self.value_of(b)).then(a.cmp(&b)));
            candidates.dedup();
            let (mut clique, mut total) = (vec![seed], self.value_of(seed));
            // Literals at 0 strengthen a cut, but cannot make one.
            while let Some(next) =
                candidates.pop_if(|&mut c| total > 1.01 || self.value_of(c) > 1e-6)
            {
                total += self.value_of(next);
                clique.push(next);
                self.work += graph.keep_neighbours(next, &mut candidates);
            }
            if total > 1.01 {
                clique.iter().for_each(|literal| is_used[literal.0 as usize] = true);
                self.offer_literals(clique.into_iter().map(|literal| (1, literal)), 1);
            }
        }
    }

    fn conflict_graph(&mut self, model_rows: usize) -> ConflictGraph {
        let (mut cliques, mut memberships) = (Vec::new(), vec![Vec::new(); 2 * self.values.len()]);
        for row in &self.rows[..model_rows] {
            for side in row.sides() {
                let (mut items, capacity) = self.knapsack(row, side);
                items.sort_unstable_by_key(|item| Reverse(item.0));
                let pairs = items.windows(2).take_while(|pair| pair[0].0 + pair[1].0 > capacity);
                let size = pairs.count() + 1;
                if size > 1 {
                    let clique: Vec<_> = items[..size].iter().map(|item| item.1).collect();
                    clique
                        .iter()
                        .for_each(|l| memberships[l.0 as usize].push(cliques.len() as u32));
                    cliques.push(clique);
                }
                self.work += 20 + 8 * row.terms.len() as u64;
            }
        }
        ConflictGraph { cliques, marks: vec![u32::MAX; memberships.len()], memberships }
    }
}
