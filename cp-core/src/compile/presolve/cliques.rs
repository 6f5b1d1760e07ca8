//! Finds global constraints that were written as pairs: allDifferent from ≠, and disjunctive
//! resources from tasks that cannot overlap.

use rustc_hash::FxHashMap;

use super::Presolver;
use super::graph::Graph;
use crate::IntSet;
use crate::compile::Step;
use crate::flat::{FlatTask, Primitive};
use crate::kernel::{Atom, Signed, VarId, View};

/// Smaller cliques do as well as pairs.
const LEAST_CLIQUE: usize = 4;
const MOST_LOOKUPS_PER_EDGE: usize = 8;
const LEAST_LOOKUPS: usize = 200_000;
/// Within this, no sum of offsets or durations can overflow.
const MOST_OFFSET: u64 = 1 << 31;

/// A node, and an offset to add to it.
type Member = (u32, i64);

/// An undirected graph in which `(a, b, gap)` joins `a + k` to `b + k + gap`, for every `k`.
struct CliqueCover {
    graph: Graph<i64>,
    /// Whether each edge, named from its lesser node, is in a clique yet.
    covered: FxHashMap<(u32, u32, i64), bool>,
    lookups_left: usize,
}

fn edge(a: Member, b: Member) -> (u32, u32, i64) {
    let (a, b) = (a.min(b), a.max(b));
    (a.0, b.0, b.1 - a.1)
}

impl CliqueCover {
    fn new(nodes: usize, edges: &[(u32, u32, i64)]) -> Self {
        let both_ways = edges.iter().flat_map(|&(a, b, gap)| [(a, b, gap), (b, a, -gap)]);
        Self {
            graph: Graph::new(nodes, &both_ways.collect::<Vec<_>>()),
            covered: edges.iter().map(|&(a, b, gap)| (edge((a, 0), (b, gap)), false)).collect(),
            lookups_left: MOST_LOOKUPS_PER_EDGE * edges.len() + LEAST_LOOKUPS,
        }
    }

    /// Grows a clique greedily around an edge that is in none yet, and keeps it if it is worth it.
    fn grow(&mut self, (a, b, gap): (u32, u32, i64)) -> Option<Vec<Member>> {
        if self.lookups_left == 0 || self.covered[&edge((a, 0), (b, gap))] {
            return None;
        }
        let (mut clique, mut lookups) = (vec![(a, 0), (b, gap)], 0);
        let mut is_covered = |a: Member, b: Member| {
            lookups += 1;
            self.covered.get(&edge(a, b)).copied()
        };
        // Neighbours that bring the most new edges go first.
        let mut candidates = Vec::new();
        for &other in self.graph.edges(a) {
            if let Some(far) = is_covered(clique[1], other) {
                let near = is_covered(clique[0], other) == Some(true);
                candidates.push((u8::from(near) + u8::from(far), other));
            }
        }
        candidates.sort_by_key(|candidate| candidate.0);
        for (_, other) in candidates {
            if clique[2..].iter().all(|&member| is_covered(member, other).is_some()) {
                clique.push(other);
            }
        }
        self.lookups_left = self.lookups_left.saturating_sub(lookups);
        let edges = || (0..clique.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let edges = || edges().map(|(i, j)| edge(clique[i], clique[j]));
        let new = || edges().filter(|edge| !self.covered[edge]).count();
        if clique.len() < LEAST_CLIQUE || new() < clique.len() {
            return None;
        }
        self.covered.extend(edges().map(|edge| (edge, true)));
        Some(clique)
    }
}

/// `(x, y, c)` if the linear compares `x - y` with a small constant `c`.
fn as_difference(linear: &crate::flat::Linear) -> Option<(VarId, VarId, i64)> {
    let constant =
        i64::try_from(linear.constant).ok().filter(|c| c.unsigned_abs() <= MOST_OFFSET)?;
    let is_difference = |x: Signed, y: Signed| !x.is_negated() && y.is_negated();
    match linear.terms[..] {
        [(1, x), (1, y)] | [(1, y), (1, x)] if is_difference(x, y) => {
            Some((x.var(), y.var(), constant))
        }
        _ => None,
    }
}

impl Presolver<'_> {
    fn cliques(
        &mut self,
        cover: &mut CliqueCover,
        seeds: &[(u32, u32, i64)],
    ) -> Step<Vec<Vec<Member>>> {
        let mut cliques = Vec::new();
        for &seed in seeds {
            let before = cover.lookups_left;
            cliques.extend(cover.grow(seed));
            self.pace.spend(1 + before - cover.lookups_left)?;
        }
        Ok(cliques)
    }

    pub(super) fn gather_all_different(&mut self) -> Step {
        let (mut places, mut edges) = (Vec::new(), Vec::new());
        for (at, posted) in self.constraints.iter().enumerate() {
            if let (Atom::TRUE, None, Primitive::LinearNe(linear)) =
                (posted.guard, posted.strength, &posted.primitive)
                && let Some((x, y, gap)) = as_difference(linear)
                && self.is_modest(x)
                && self.is_modest(y)
            {
                places.push(at);
                edges.push((x.0, y.0, gap));
            }
        }
        if edges.len() < LEAST_CLIQUE {
            return Ok(());
        }
        // Plain `x ≠ y` goes first, since its cliques are the likeliest to have been meant.
        let mut seeds = edges.clone();
        seeds.sort_by_key(|edge| edge.2 != 0);
        let mut cover = CliqueCover::new(self.domains.len(), &seeds);
        let cliques = self.cliques(&mut cover, &seeds)?;
        for (at, (a, b, gap)) in places.into_iter().zip(edges) {
            if !cliques.is_empty() && cover.covered[&edge((a, 0), (b, gap))] {
                self.remove(at);
            }
        }
        self.heritage = (None, None);
        for clique in cliques {
            let terms = clique.into_iter().map(|(var, gap)| View::from(VarId(var)).plus(gap));
            let (terms, except) = (terms.collect(), IntSet::default());
            self.add(Atom::TRUE, Primitive::AllDifferent { terms, except });
        }
        Ok(())
    }

    /// Adds a redundant disjunctive for each clique of tasks that a Boolean keeps apart in pairs,
    /// and for the tasks of a cumulative of which no two fit together.
    pub(super) fn gather_disjunctive(&mut self) -> Step {
        let mut resources = self.ordered_cliques()?;
        for posted in self.constraints.iter().filter(|posted| posted.guard == Atom::TRUE) {
            if let Primitive::Cumulative { tasks, capacity } = &posted.primitive {
                resources.push(self.exclusive_tasks(tasks, self.domains.max(*capacity)));
            }
        }
        self.heritage = (None, None);
        for tasks in resources.into_iter().filter(|tasks| tasks.len() >= LEAST_CLIQUE) {
            self.add(Atom::TRUE, Primitive::Disjunctive { tasks });
        }
        Ok(())
    }

    fn ordered_cliques(&mut self) -> Step<Vec<Vec<FlatTask>>> {
        // For `guard → x + duration ≤ y`, the duration.
        let mut orders: FxHashMap<(Atom, VarId, VarId), i64> = FxHashMap::default();
        let (mut tasks, mut numbers, mut edges) = (Vec::new(), FxHashMap::default(), Vec::new());
        for posted in self.constraints.iter().filter(|posted| posted.guard != Atom::TRUE) {
            self.pace.spend(2)?;
            let Primitive::LinearLe(linear) = &posted.primitive else { continue };
            let Some((x, y, gap @ ..0)) = as_difference(linear) else { continue };
            let Some(&other) = orders.get(&(!posted.guard, y, x)) else {
                orders.insert((posted.guard, x, y), -gap);
                continue;
            };
            if self.is_modest(x) && self.is_modest(y) {
                let [a, b] = [(x, -gap), (y, other)].map(|task| {
                    *numbers.entry(task).or_insert_with(|| {
                        tasks.push(task);
                        tasks.len() as u32 - 1
                    })
                });
                edges.push((a, b, 0));
            }
        }
        let task = |(number, _): Member| FlatTask {
            start: tasks[number as usize].0.into(),
            duration: View::constant(tasks[number as usize].1),
            demand: View::constant(1),
            present: Atom::TRUE,
        };
        let cliques = self.cliques(&mut CliqueCover::new(tasks.len(), &edges), &edges)?;
        Ok(cliques.into_iter().map(|clique| clique.into_iter().map(task).collect()).collect())
    }

    fn exclusive_tasks(&self, tasks: &[FlatTask], capacity: i64) -> Vec<FlatTask> {
        let demand = |task: &FlatTask| self.domains.min(task.demand);
        let mut tasks = tasks.to_vec();
        tasks.sort_by_key(|task| std::cmp::Reverse(demand(task)));
        let clashes = |pair: &&[FlatTask]| demand(&pair[0]) + demand(&pair[1]) > capacity;
        let count = 1 + tasks.windows(2).take_while(clashes).count();
        tasks.truncate(count);
        tasks.retain(|task| demand(task) > 0);
        tasks.into_iter().map(|task| FlatTask { demand: View::constant(1), ..task }).collect()
    }
}
