//! Finds global constraints that were written as pairs: allDifferent from ≠, at-most-one from
//! binary clauses, and disjunctive resources from tasks that cannot overlap.

use rustc_hash::FxHashMap;

use super::{Presolver, as_clause};
use crate::IntSet;
use crate::compile::{Pace, Step};
use crate::flat::{Atom, FlatTask, Linear, Primitive, Signed, Undo, VarId, View};
use crate::graph::Graph;

/// Smaller cliques do as well as pairs.
const LEAST_CLIQUE: usize = 4;
const LEAST_BOOLEAN_CLIQUE: usize = 5;
const MOST_LOOKUPS_PER_EDGE: usize = 8;
const LEAST_LOOKUPS: usize = 200_000;
/// Within this, no sum of offsets or durations can overflow.
const MOST_OFFSET: u64 = 1 << 31;

/// A node, and an offset to add to it.
type Member = (u32, i64);

/// `(a, b, gap)` joins `a + k` to `b + k + gap`, for every `k`.
type Edge = (u32, u32, i64);

struct CliqueCover {
    graph: Graph<i64>,
    /// Whether each edge, named from its lesser node, is in a clique yet.
    covered: FxHashMap<Edge, bool>,
    lookups_left: usize,
}

fn edge(a: Member, b: Member) -> Edge {
    let (a, b) = (a.min(b), a.max(b));
    (a.0, b.0, b.1 - a.1)
}

impl CliqueCover {
    fn new(nodes: usize, edges: &[Edge], pace: &mut Pace) -> Step<Self> {
        let mut covered = FxHashMap::with_capacity_and_hasher(edges.len(), Default::default());
        for &(a, b, gap) in edges {
            pace.spend(1)?;
            covered.insert(edge((a, 0), (b, gap)), false);
        }
        let both_ways = edges.iter().flat_map(|&(a, b, gap)| [(a, b, gap), (b, a, -gap)]);
        Ok(Self {
            graph: Graph::new(nodes, &both_ways.collect::<Vec<_>>()),
            covered,
            lookups_left: MOST_LOOKUPS_PER_EDGE * edges.len() + LEAST_LOOKUPS,
        })
    }

    /// Grows a clique greedily around an edge that is in none yet, and keeps it if it is worth it.
    fn grow(
        &mut self,
        (a, b, gap): Edge,
        least: usize,
        pace: &mut Pace,
    ) -> Step<Option<Vec<Member>>> {
        if self.lookups_left == 0 || self.covered[&edge((a, 0), (b, gap))] {
            return Ok(None);
        }
        let (mut clique, mut lookups) = (vec![(a, 0), (b, gap)], 0);
        let mut is_covered = |a: Member, b: Member| {
            lookups += 1;
            self.covered.get(&edge(a, b)).copied()
        };
        // Neighbours that bring the most new edges go first.
        let mut candidates = Vec::new();
        for &other in self.graph.edges(a) {
            pace.spend(1)?;
            if let Some(far) = is_covered(clique[1], other) {
                let near = is_covered(clique[0], other) == Some(true);
                candidates.push((u8::from(near) + u8::from(far), other));
            }
        }
        candidates.sort_by_key(|candidate| candidate.0);
        for (_, other) in candidates {
            pace.spend(clique.len())?;
            if clique[2..].iter().all(|&member| is_covered(member, other).is_some()) {
                clique.push(other);
            }
        }
        self.lookups_left = self.lookups_left.saturating_sub(lookups);
        let edges_of = |at: usize| {
            let member = clique[at];
            clique[..at].iter().map(move |&other| edge(member, other))
        };
        let new = (0..clique.len()).flat_map(edges_of).filter(|edge| !self.covered[edge]);
        if clique.len() < least || new.take(clique.len()).count() < clique.len() {
            return Ok(None);
        }
        for at in 0..clique.len() {
            pace.spend(at)?;
            edges_of(at).for_each(|edge| _ = self.covered.insert(edge, true));
        }
        Ok(Some(clique))
    }
}

/// `(x, y, c)` if the linear compares `x - y` with a small constant `c`.
pub(super) fn as_difference(linear: &Linear) -> Option<(VarId, VarId, i64)> {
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
    /// Covers the edges with cliques of at least this size, and says which edges are in one.
    fn cliques(&mut self, edges: &[Edge], least: usize) -> Step<(Vec<Vec<Member>>, Vec<bool>)> {
        let nodes = edges.iter().map(|edge| edge.0.max(edge.1) as usize + 1).max().unwrap_or(0);
        let mut degrees = vec![0; nodes];
        edges.iter().flat_map(|edge| [edge.0, edge.1]).for_each(|node| degrees[node as usize] += 1);
        let is_busy = |node: u32| degrees[node as usize] + 1 >= least;
        let mut seeds: Vec<Edge> =
            edges.iter().copied().filter(|edge| is_busy(edge.0) && is_busy(edge.1)).collect();
        // Plain `x ≠ y` goes first, since its cliques are the likeliest to have been meant.
        seeds.sort_by_key(|edge| edge.2 != 0);
        let (mut cover, mut cliques) =
            (CliqueCover::new(nodes, &seeds, &mut self.pace)?, Vec::new());
        for seed in seeds {
            self.pace.spend(1)?;
            cliques.extend(cover.grow(seed, least, &mut self.pace)?);
        }
        let is_covered = |&(a, b, gap): &Edge| {
            self.pace.spend(1)?;
            Ok(!cliques.is_empty() && cover.covered.get(&edge((a, 0), (b, gap))) == Some(&true))
        };
        let covered = edges.iter().map(is_covered).collect::<Step<_>>()?;
        Ok((cliques, covered))
    }

    /// Takes constraints with their edges, and removes those that the cliques cover.
    fn replace_pairs(&mut self, pairs: Vec<(usize, Edge)>, least: usize) -> Step<Vec<Vec<Member>>> {
        let (places, edges): (Vec<usize>, Vec<Edge>) = pairs.into_iter().unzip();
        let (cliques, covered) = self.cliques(&edges, least)?;
        places
            .into_iter()
            .zip(covered)
            .filter(|pair| pair.1)
            .for_each(|(at, _)| _ = self.remove(at));
        self.heritage = (None, None);
        Ok(cliques)
    }

    pub(super) fn gather_all_different(&mut self) -> Step {
        let mut pairs = Vec::new();
        for (at, posted) in self.constraints.iter().enumerate() {
            if let (Atom::TRUE, None, Primitive::LinearNe(linear)) =
                (posted.guard, posted.strength, &posted.primitive)
                && let Some((x, y, gap)) = as_difference(linear)
                && self.is_modest(x)
                && self.is_modest(y)
            {
                pairs.push((at, (x.0, y.0, gap)));
            }
        }
        for clique in self.replace_pairs(pairs, LEAST_CLIQUE)? {
            let terms = clique.into_iter().map(|(var, gap)| View::from(VarId(var)).plus(gap));
            let (terms, except) = (terms.collect(), IntSet::default());
            self.add(Atom::TRUE, Primitive::AllDifferent { terms, except });
        }
        Ok(())
    }

    pub(super) fn gather_at_most_one(&mut self) -> Step {
        let is_boolean =
            |atom: Atom| self.domains.is_binary(atom.var()) && self.is_modest(atom.var());
        let pair = |(at, posted)| match as_clause(posted)? {
            &[a, b] if is_boolean(a) && is_boolean(b) => {
                Some((at, ((-a.signed).0, (-b.signed).0, 0)))
            }
            _ => None,
        };
        let pairs = self.constraints.iter().enumerate().filter_map(pair).collect();
        for clique in self.replace_pairs(pairs, LEAST_BOOLEAN_CLIQUE)? {
            let terms = clique.into_iter().map(|(x, _)| (1, Signed(x))).collect();
            let mut linear = Linear { terms, constant: 1 };
            linear.constant += linear.bounds(&self.domains).0;
            self.add(Atom::TRUE, Primitive::LinearLe(linear));
        }
        self.revise_all()
    }

    /// Replaces the Booleans that do nothing but put two tasks in order.
    pub(super) fn gather_disjunctive(&mut self) -> Step {
        let orders = self.orders()?;
        let (mut tasks, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut number = |order: &Order| {
            *numbers.entry((order.first, order.duration)).or_insert_with(|| {
                let (start, duration) = (order.first.into(), View::constant(order.duration));
                tasks.push(FlatTask {
                    start,
                    duration,
                    demand: View::constant(1),
                    present: Atom::TRUE,
                });
                tasks.len() as u32 - 1
            })
        };
        let edges: Vec<Edge> = orders.iter().map(|[a, b]| (number(a), number(b), 0)).collect();
        let (cliques, covered) = self.cliques(&edges, LEAST_CLIQUE)?;
        for order in orders.iter().zip(covered).filter(|pair| pair.1).flat_map(|pair| pair.0) {
            let posted = self.remove(order.at);
            self.undos.push(Undo::Escape(!posted.guard, posted.primitive.into()));
        }
        self.heritage = (None, None);
        for clique in cliques {
            let tasks = clique.into_iter().map(|(number, _)| tasks[number as usize]).collect();
            self.add(Atom::TRUE, Primitive::Disjunctive { tasks });
        }
        Ok(())
    }

    /// The pairs `b → x + d ≤ y` and `¬b → y + e ≤ x` whose Boolean has no other use.
    fn orders(&mut self) -> Step<Vec<[Order; 2]>> {
        let mut orders = Vec::new();
        for (at, posted) in self.constraints.iter().enumerate() {
            self.pace.spend(1)?;
            if let Primitive::LinearLe(linear) = &posted.primitive
                && self.domains.is_binary(posted.guard.var())
                && let Some((first, second, gap @ ..0)) = as_difference(linear)
                && self.is_modest(first)
            {
                orders.push(Order { guard: posted.guard, first, second, duration: -gap, at });
            }
        }
        if orders.is_empty() {
            return Ok(Vec::new());
        }
        let (is_needed, uses) = (self.needed_vars(), self.count_uses());
        orders.retain(|o| uses[o.guard.var().index()] == 2 && !is_needed[o.guard.var().index()]);
        orders.sort_by_key(|order| order.guard.var());
        let are_opposite = |&[a, b]: &[Order; 2]| {
            a.guard == !b.guard && (a.first, a.second) == (b.second, b.first)
        };
        Ok(orders.windows(2).map(|pair| [pair[0], pair[1]]).filter(are_opposite).collect())
    }
}

/// The constraint `guard → first + duration ≤ second`, and its place.
#[derive(Clone, Copy)]
struct Order {
    guard: Atom,
    first: VarId,
    second: VarId,
    duration: i64,
    at: usize,
}
