//! The ways in which a model can state a tour: by each node's successor, or by the node at each
//! position. A tour of predecessors is the same tour, read backwards.

use rustc_hash::FxHashMap;

use crate::local_search::budget::Limit;
use crate::local_search::graph::{Dependence, Global, Graph, Id, Op};
use crate::local_search::partial::Partial;
use crate::local_search::problem::Problem;

/// The exact search is quicker with fewer nodes, and the matrices too large with more.
const NODES: std::ops::RangeInclusive<usize> =
    if cfg!(any(test, feature = "audit")) { 2..=3000 } else { 8..=3000 };
const NO_VALUE: i32 = i32::MIN;

pub(super) enum Encoding {
    Successors(Successors),
    Positions(Positions),
}

pub(super) struct Successors {
    /// By node. One whose successor is fixed has none, and nor has a depot that the model shares
    /// among its routes.
    pub decisions: Vec<Option<usize>>,
    /// By arc: the value of the decision that takes it.
    values: Vec<i32>,
    /// Whether a node may be its own successor, and so stay off the tour.
    pub is_partial: bool,
    /// Whether the model demands one tour in so many words, and not just one predecessor each.
    pub is_circuit: bool,
}

pub(super) struct Positions {
    /// In the order of the tour.
    pub decisions: Vec<usize>,
    /// By node, ascending. With no ring, one more node stands for the two ends of the path.
    pub values: Vec<i64>,
}

impl Encoding {
    /// Those that the constraints suggest. What the arcs entail decides whether one is a tour.
    pub fn candidates(problem: &Problem, limit: &mut Limit) -> Vec<Self> {
        let graph = &problem.graph;
        let longest = |is_wanted: fn(&Global) -> bool| {
            let terms = problem.constraints.iter().map(|&id| graph.op(graph.as_test(id).0));
            let globals = terms.filter_map(|op| match op {
                Op::Global(global, terms) if is_wanted(global) => Some((global, terms)),
                _ => None,
            });
            globals.rev().filter(|own| NODES.contains(&own.1.len())).max_by_key(|own| own.1.len())
        };
        if let Some((circuit, terms)) = longest(|global| matches!(global, Global::Circuit { .. })) {
            let is_partial = *circuit == Global::Circuit { partial: true };
            let own = Successors::of_terms(graph, terms, 0, limit);
            let own = own.map(|own| Successors { is_partial, is_circuit: true, ..own });
            return own.map(Self::Successors).into_iter().collect();
        }
        let mut found = Vec::new();
        if let Some((_, terms)) =
            longest(|own| matches!(own, Global::AllDifferent(e) if e.is_empty()))
        {
            found.extend(Positions::of_terms(graph, terms).map(Self::Positions));
            let first = terms.iter().map(|&term| graph.bounds(term).0).min().unwrap_or(0);
            found.extend(Successors::of_terms(graph, terms, first, limit).map(Self::Successors));
        }
        found.extend(Successors::of_degrees(problem).map(Self::Successors));
        found
    }
}

impl Successors {
    fn new(count: usize) -> Self {
        let (decisions, values) = (vec![None; count], vec![NO_VALUE; count * count]);
        Self { decisions, values, is_partial: false, is_circuit: false }
    }

    pub fn count(&self) -> usize {
        self.decisions.len()
    }

    /// The value that takes an arc, if the domain allows it.
    #[inline]
    pub fn value(&self, from: usize, to: usize) -> Option<i64> {
        Some(self.values[from * self.count() + to]).filter(|&own| own != NO_VALUE).map(i64::from)
    }

    fn allow(&mut self, from: usize, to: usize, value: i64) -> Option<()> {
        let count = self.count();
        self.values[from * count + to] = value.try_into().ok()?;
        Some(())
    }

    /// Each term is a constant, or a function of a decision of its own.
    fn of_terms(graph: &Graph, terms: &[Id], first: i64, limit: &mut Limit) -> Option<Self> {
        let (mut this, mut partial) = (Self::new(terms.len()), Partial::new(graph));
        let (dependence, mut is_taken) =
            (graph.dependence(Some), vec![false; graph.decision_count()]);
        let node = |value: i64| {
            usize::try_from(value.checked_sub(first)?).ok().filter(|&to| to < terms.len())
        };
        for (from, &term) in terms.iter().enumerate() {
            let Dependence::One(decision) = dependence[term.index()] else {
                this.allow(from, node(graph.as_const(term)?)?, 0)?;
                continue;
            };
            let (decision, domain) = (decision as usize, graph.domain(decision as usize));
            if std::mem::replace(&mut is_taken[decision], true)
                || domain.size() > terms.len() as u64
            {
                return None;
            }
            this.decisions[from] = Some(decision);
            for value in domain.iter() {
                partial.values[decision] = Some(value);
                this.allow(from, node(partial.constant(term)?)?, value)?;
            }
            limit.spend(partial.take_work() + domain.size())?;
        }
        Some(this)
    }

    /// Booleans for the arcs: those that leave a node have become one decision, and a sum says that
    /// one arc enters it. The arcs that no such sum counts lead to a depot that all routes share.
    fn of_degrees(problem: &Problem) -> Option<Self> {
        let graph = &problem.graph;
        let arc = |&(weight, term): &(i64, Id)| match graph.op(term) {
            Op::Member(inner, set) if weight == 1 && set.size() == 1 => {
                graph.as_decision(*inner).zip(set.min())
            }
            _ => None,
        };
        let column = |&constraint: &Id| {
            let Op::Member(term, set) = graph.op(constraint) else { return None };
            let Op::Sum(terms, _) = graph.op(*term) else { return None };
            let arcs: Vec<_> = terms.iter().filter_map(arc).collect();
            (set.max() == Some(1) && arcs.len() + 1 >= terms.len() && arcs.len() > 1)
                .then_some(arcs)
        };
        let mut columns: Vec<_> = problem.constraints.iter().filter_map(column).collect();
        let mut decisions: Vec<_> = columns.iter().flatten().map(|arc| arc.0).collect();
        decisions.sort_unstable();
        decisions.dedup();
        let customers =
            Some(decisions.len()).filter(|&n| NODES.contains(&n) && n == columns.len())?;
        // The arcs of a node are declared in the order of the nodes that they lead to.
        columns.sort_by_key(|arcs| {
            arcs.iter().map(|arc| i128::from(arc.1)).sum::<i128>() * 4096 / arcs.len() as i128
        });
        let node_of: FxHashMap<usize, usize> = decisions.iter().copied().zip(0..).collect();
        let mut spare: Vec<_> = decisions.iter().map(|&at| graph.domain(at).clone()).collect();
        for (decision, value) in columns.iter().flatten() {
            spare[node_of[decision]] = spare[node_of[decision]].difference(&[*value].into());
        }
        let has_depot = spare.iter().filter(|values| !values.is_empty()).count() > customers / 2;
        let mut this = Self::new(customers + if has_depot { customers.div_ceil(2) } else { 0 });
        for (to, arcs) in columns.iter().enumerate() {
            arcs.iter()
                .try_for_each(|(decision, value)| this.allow(node_of[decision], to, *value))?;
        }
        for from in 0..this.count() {
            this.decisions[from] = decisions.get(from).copied();
            let (first, value) = spare.get(from).map_or((0, Some(0)), |own| (customers, own.min()));
            (first..this.count())
                .try_for_each(|to| value.map_or(Some(()), |v| this.allow(from, to, v)))?;
        }
        Some(this)
    }
}

impl Positions {
    /// The terms that are not fixed are decisions, with just enough values among them.
    fn of_terms(graph: &Graph, terms: &[Id]) -> Option<Self> {
        let taken: Vec<_> = terms.iter().filter_map(|&term| graph.as_const(term)).collect();
        let open = terms.iter().filter(|&&term| graph.as_const(term).is_none());
        let decisions: Vec<_> = open.map(|&term| graph.as_decision(term)).collect::<Option<_>>()?;
        let all = decisions.iter().flat_map(|&decision| graph.domain(decision).ranges());
        let values = crate::IntSet::from_ranges(all).difference(&taken.into_iter().collect());
        let fits = values.size() == decisions.len() as u64 && NODES.contains(&decisions.len());
        fits.then(|| Self { decisions, values: values.iter().collect() })
    }
}
