//! Neighbourhoods that suit any model. Each ranks the decision variables, and frees the first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::Query;
use crate::flat::{Flat, Image, Primitive};
use crate::kernel::{Atom, Signed, VarId, View};
use crate::rng::Rng;
use crate::subsolvers::message;

/// A way to choose the part of a solution that a large-neighbourhood search leaves as it is.
pub(super) trait Neighbourhood: Send {
    /// `freedom`, between 0 and 1, is about the share of the solution to set free.
    fn keep(&mut self, solution: &[i64], freedom: f64, rng: &mut Rng) -> Kept;
}

#[derive(Default)]
pub(super) struct Kept {
    /// These all hold in the neighbourhood.
    pub atoms: Vec<Atom>,
    /// Each `(a, b)` keeps `a ≤ b`.
    pub orders: Vec<(View, View)>,
}

/// In RINS, the weight of a variable on which the two agree, where a disagreement adds up to 1.
const WEIGHT_OF_AGREEMENT: f64 = 0.02;

/// The optimum of the linear relaxation, once the neighbourhoods have been told it.
#[derive(Clone, Default)]
pub(super) struct RelaxedSolution(Arc<Mutex<Option<message::RelaxedSolution>>>);

impl RelaxedSolution {
    pub fn set(&self, solution: Option<message::RelaxedSolution>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = solution;
    }

    fn get(&self) -> message::RelaxedSolution {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Scattered,
    /// Runs of variables in the order declared, which are often the rows of an array.
    Adjacent,
    /// Variables with neighbouring values, such as the tasks of one period.
    NearValues,
    /// All the variables with a few values, such as the items of a few bins.
    SameValues,
    /// Variables close to a random one in the constraint graph.
    Connected,
    /// The same, around a term of the objective that costs much.
    Costly,
    /// Variables on which the solution and the linear relaxation disagree: RINS (Danna et al.).
    Rins,
}

/// The constraint graph, and the variables whose values determine the others'.
struct Graph {
    decisions: Vec<Image>,
    /// By variable.
    decision_at: Vec<Option<u32>>,
    constraints_of: Vec<Vec<u32>>,
    scopes: Vec<Vec<VarId>>,
    /// The objective's terms, each with its least value.
    costs: Vec<(i64, Signed, i64)>,
    relaxed: RelaxedSolution,
}

struct Generic {
    kind: Kind,
    graph: Arc<Graph>,
}

pub(super) fn generic(
    flat: &Flat,
    query: &Query,
    relaxed: &RelaxedSolution,
) -> impl Iterator<Item = Box<dyn Neighbourhood>> + use<> {
    use Kind::*;
    let graph = Arc::new(Graph::new(flat, query, relaxed.clone()));
    let domains = &flat.domains;
    let is_wide =
        |term: &Image| matches!(term, Image::View(x) if domains[x.var().index()].size() > 2);
    let has_values =
        2 * graph.decisions.iter().filter(|term| is_wide(term)).count() > graph.decisions.len();
    let kinds = [Scattered, Adjacent, Connected].into_iter();
    let kinds = kinds.chain([NearValues, SameValues].into_iter().filter(move |_| has_values));
    let kinds =
        kinds.chain((graph.costs.len() > 1).then_some([Costly, Rins]).into_iter().flatten());
    let is_useful = graph.decisions.len() > 2;
    kinds
        .filter(move |_| is_useful)
        .map(move |kind| Box::new(Generic { kind, graph: graph.clone() }) as _)
}

impl Neighbourhood for Generic {
    fn keep(&mut self, solution: &[i64], freedom: f64, rng: &mut Rng) -> Kept {
        let decisions = &self.graph.decisions;
        let count = decisions.len();
        let wanted = ((freedom * count as f64) as usize + 2).min(count - 1);
        let value = |&at: &usize| decisions[at].value(solution);
        let mut ranked: Vec<_> = (0..count).collect();
        match self.kind {
            Kind::Scattered => rng.shuffle(&mut ranked),
            Kind::Adjacent => {
                ranked.rotate_left(rng.below(count));
                let first_run = wanted / (1 + rng.below(2));
                ranked[first_run..].rotate_left(rng.below(count - first_run));
            }
            Kind::NearValues => {
                rng.shuffle(&mut ranked);
                ranked.sort_by_key(value);
                ranked.rotate_left(rng.below(count));
            }
            Kind::SameValues => {
                let salt = rng.next();
                rng.shuffle(&mut ranked);
                ranked.sort_by_cached_key(|at| Rng::new(salt ^ value(at) as u64).next());
            }
            Kind::Rins => {
                let mut weights = vec![WEIGHT_OF_AGREEMENT; count];
                for &(term, relaxed) in self.graph.relaxed.get().iter() {
                    if let Some(at) = self.graph.decision_at[term.var().index()] {
                        weights[at as usize] +=
                            (term.value(solution) as f64 - relaxed).abs().min(1.0);
                    }
                }
                ranked.sort_by_cached_key(|&at| (rng.fraction() / weights[at]).to_bits());
            }
            Kind::Connected | Kind::Costly => {
                let costly =
                    matches!(self.kind, Kind::Costly).then(|| self.graph.costly(solution, rng));
                let centre = costly.flatten().unwrap_or(decisions[rng.below(count)].var());
                let is_near = self.graph.around(centre, wanted, rng);
                rng.shuffle(&mut ranked);
                ranked.sort_by_key(|&at| !is_near[at]);
            }
        }
        let atom = |&at: &usize| decisions[at].as_in(solution);
        Kept { atoms: ranked[wanted..].iter().map(atom).collect(), ..Kept::default() }
    }
}

impl Graph {
    fn new(flat: &Flat, query: &Query, relaxed: RelaxedSolution) -> Self {
        let mut constraints_of = vec![Vec::new(); flat.domains.len()];
        let mut scopes = Vec::new();
        for posted in &flat.constraints {
            let mut scope = Vec::new();
            posted.clone().for_each_var(|var| scope.push(var));
            scope.sort_unstable();
            scope.dedup();
            scope.retain(|&var| var != VarId::ZERO && Some(var) != query.goal.map(View::var));
            scope.iter().for_each(|var| constraints_of[var.index()].push(scopes.len() as u32));
            scopes.push(scope);
        }
        let decisions = decisions(flat, query.goal);
        let mut decision_at = vec![None; flat.domains.len()];
        for (at, term) in decisions.iter().enumerate() {
            decision_at[term.var().index()] = Some(at as u32);
        }
        let least = |x: Signed| {
            let domain = &flat.domains[x.var().index()];
            x.orient(if x.is_negated() { domain.max() } else { domain.min() }.unwrap_or(0))
        };
        let terms = query.objective.iter().flat_map(|sum| &sum.terms);
        let costs = terms.map(|&(weight, x)| (weight, x, least(x))).collect();
        Self { decisions, decision_at, constraints_of, scopes, costs, relaxed }
    }

    /// A term of the objective, the likelier the more it costs.
    fn costly(&self, solution: &[i64], rng: &mut Rng) -> Option<VarId> {
        let cost = |&(weight, x, least): &(i64, Signed, i64)| {
            (weight as f64 * x.orient(solution[x.var().index()]).abs_diff(least) as f64).sqrt()
        };
        let mut left = self.costs.iter().map(cost).sum::<f64>() * rng.fraction();
        let reached = self.costs.iter().find(|term| {
            left -= cost(term);
            left < 0.0
        });
        reached.map(|term| term.1.var())
    }

    /// Marks the decisions nearest to a variable. A step through a constraint is longer the wider
    /// the constraint is, and partly random.
    fn around(&self, centre: VarId, mut wanted: usize, rng: &mut Rng) -> Vec<bool> {
        let mut is_near = vec![false; self.decisions.len()];
        let mut is_reached = vec![false; self.decision_at.len()];
        let mut is_crossed = vec![false; self.scopes.len()];
        let mut frontier = BinaryHeap::from([Reverse((0, centre))]);
        while let Some(Reverse((distance, var))) = frontier.pop().filter(|_| wanted > 0) {
            if std::mem::replace(&mut is_reached[var.index()], true) {
                continue;
            }
            if let Some(at) = self.decision_at[var.index()] {
                is_near[at as usize] = true;
                wanted -= 1;
            }
            for &constraint in &self.constraints_of[var.index()] {
                let scope = &self.scopes[constraint as usize];
                if !std::mem::replace(&mut is_crossed[constraint as usize], true) {
                    for &next in scope.iter().filter(|next| !is_reached[next.index()]) {
                        frontier.push(Reverse((distance + 1 + rng.below(16 * scope.len()), next)));
                    }
                }
            }
        }
        is_near
    }
}

/// What the model branches on; failing that, its outputs or variables that nothing computes.
pub(super) fn decisions(flat: &Flat, goal: Option<View>) -> Vec<Image> {
    let mut is_computed = vec![false; flat.domains.len()];
    for posted in &flat.constraints {
        use Primitive::*;
        if let Times { result, .. }
        | Div { result, .. }
        | Mod { result, .. }
        | Pow { result, .. }
        | Abs { result, .. }
        | Max { result, .. }
        | Element { result, .. }
        | MatrixEntry { result, .. }
        | DistinctValues { result, .. } = &posted.primitive
        {
            is_computed[result.var().index()] = true;
        }
    }
    let open = |terms: &mut dyn Iterator<Item = &Image>, skips_computed: bool| -> Vec<Image> {
        let mut seen = rustc_hash::FxHashSet::default();
        let is_open = |term: &&Image| {
            let var = term.var();
            flat.domains[var.index()].size() > 1
                && Some(var) != goal.map(View::var)
                && !(skips_computed && is_computed[var.index()])
                && seen.insert(match term {
                    Image::View(_) => View::from(var).at_least(i64::MAX),
                    Image::Truth(atom) => *atom.min(&!*atom),
                })
        };
        terms.filter(is_open).copied().collect()
    };
    let choices = [
        open(&mut flat.branches.iter().flat_map(|branch| &branch.terms), false),
        open(&mut flat.outputs.iter(), true),
        open(&mut flat.model_vars.iter(), true),
    ];
    choices.into_iter().find(|terms| terms.len() > 3).unwrap_or_default()
}
