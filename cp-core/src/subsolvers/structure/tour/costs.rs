//! Reads a travelling salesperson's problem in a flat model: the cost of each arc, and how to state
//! a tour. A model may choose each node's successor, or the node at each position.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::super::objective;
use super::functions::Functions;
use crate::flat::{Flat, Primitive};
use crate::kernel::{Atom, Signed, VarId, View};

/// The cost of an arc that the model rules out. All others stay far below it.
const FORBIDDEN: i64 = 1 << 50;
const DEAREST: i128 = 1 << 38;
/// The engine is quicker with fewer nodes, and the matrix too large with more.
const NODES: RangeInclusive<usize> = 8..=3000;

enum Encoding {
    Successors(Vec<View>),
    /// `values` has each node's, ascending. With one node more than there are positions, the last
    /// is where the path begins and ends.
    Positions {
        at: Vec<View>,
        values: Vec<i64>,
    },
}

pub(super) struct Costs {
    pub count: usize,
    matrix: Vec<i64>,
    encoding: Encoding,
}

type Terms = Vec<(i64, Signed)>;

fn cost(functions: &Functions, terms: &Terms, root: impl Fn(usize) -> i64) -> i64 {
    let total = functions.least_sum(terms, root);
    total.map_or(FORBIDDEN, |total| total.clamp(-DEAREST, DEAREST) as i64)
}

impl Costs {
    pub fn read(flat: &Flat, goal: Option<View>) -> Option<Self> {
        let always = || flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE);
        let circuit = always().find_map(|posted| match &posted.primitive {
            Primitive::Circuit { next, partial: false } => Some(next),
            _ => None,
        });
        if let Some(next) = circuit {
            return Self::of_successors(flat, goal, next);
        }
        let permutations = always().filter_map(|posted| match &posted.primitive {
            Primitive::AllDifferent { terms, except } if except.is_empty() => Some(terms),
            _ => None,
        });
        Self::of_positions(flat, goal?, permutations.max_by_key(|terms| terms.len())?)
    }

    fn of_successors(flat: &Flat, goal: Option<View>, next: &[View]) -> Option<Self> {
        let count = Some(next.len()).filter(|count| NODES.contains(count))?;
        let functions = Functions::new(flat, next, 1);
        let mut terms = vec![Terms::new(); count];
        for term in objective::terms(flat, goal, |var| functions.support(var).is_some()) {
            terms[functions.support(term.1.var())?[0]].push(term);
        }
        let arc = |from: usize, to: usize| match flat.allows(next[from], to as i64) {
            true => cost(&functions, &terms[from], |_| to as i64),
            false => FORBIDDEN,
        };
        let matrix = (0..count * count).map(|at| arc(at / count, at % count)).collect();
        Some(Self { count, matrix, encoding: Encoding::Successors(next.into()) })
    }

    /// The goal must tie the positions into a path or a ring, with the same costs all along it.
    fn of_positions(flat: &Flat, goal: View, all: &[View]) -> Option<Self> {
        let (roots, taken): (Vec<View>, Vec<_>) = all.iter().partition(|x| x.var() != VarId::ZERO);
        let length = Some(roots.len()).filter(|count| NODES.contains(count))?;

        // By position: the terms about it alone, and those about it and the one after.
        let functions = Functions::new(flat, &roots, 2);
        let (mut alone, mut onward) = (vec![Terms::new(); length], vec![Terms::new(); length]);
        for term in objective::terms(flat, Some(goal), |var| functions.support(var).is_some()) {
            match functions.support(term.1.var())?[..] {
                [at] if at == 0 || at == length - 1 => alone[at].push(term),
                [a, b] if b == a + 1 => onward[a].push(term),
                [0, b] if b == length - 1 => onward[b].push(term),
                _ => return None,
            }
        }
        if onward[..length - 1].iter().any(Vec::is_empty) {
            return None;
        }
        let values_of = |&root: &View| {
            let domain = flat.domains[root.var().index()].iter().take(all.len() + 1);
            domain.map(move |value| root.value_at(value))
        };
        let values = roots.iter().flat_map(values_of).collect::<BTreeSet<_>>().into_iter();
        let values: Vec<_> = values.filter(|&v| !taken.contains(&View::constant(v))).collect();
        let step = |at: usize, from: usize, to: usize| {
            cost(&functions, &onward[at], |place| values[if place == at { from } else { to }])
        };
        let middle = length / 2;
        let agrees = |at: usize| {
            let costs = [at, middle].map(|place| step(place, at, (3 * at + 1) % length));
            costs[0] == costs[1] || costs.contains(&FORBIDDEN)
        };
        if values.len() != length || !(0..length - 1).all(agrees) {
            return None;
        }
        let count = length + usize::from(onward[length - 1].is_empty());
        let end = |at: usize, node: usize| match flat.allows(roots[at], values[node]) {
            true => cost(&functions, &alone[at], |_| values[node]),
            false => FORBIDDEN,
        };
        let arc = |from: usize, to: usize| match (from == length, to == length) {
            _ if from == to => FORBIDDEN,
            (true, _) => end(0, to),
            (_, true) => end(length - 1, from),
            _ => step(middle, from, to),
        };
        let matrix = (0..count * count).map(|at| arc(at / count, at % count)).collect();
        Some(Self { count, matrix, encoding: Encoding::Positions { at: roots, values } })
    }

    #[inline]
    pub fn arc(&self, from: usize, to: usize) -> i64 {
        self.matrix[from * self.count + to]
    }

    fn arcs<'a>(&'a self, tour: &'a [usize]) -> impl Iterator<Item = i64> + 'a {
        let closing = self.arc(tour[self.count - 1], tour[0]);
        tour.windows(2).map(|pair| self.arc(pair[0], pair[1])).chain([closing])
    }

    pub fn of_tour(&self, tour: &[usize]) -> i64 {
        self.arcs(tour).sum()
    }

    pub fn is_allowed(&self, tour: &[usize]) -> bool {
        self.arcs(tour).all(|cost| cost < FORBIDDEN)
    }

    /// Whether a stretch costs the same in both directions. A few forbidden arcs do not count.
    pub fn is_symmetric(&self) -> bool {
        let pairs = (0..self.count).flat_map(|a| (0..a).map(move |b| (a, b)));
        let costs = pairs.map(|(a, b)| (self.arc(a, b), self.arc(b, a)));
        let mut uneven = costs.filter(|(forth, back)| forth != back).enumerate();
        uneven.all(|(seen, (forth, back))| seen < 4 && forth.max(back) == FORBIDDEN)
    }

    /// The nodes in the order in which a solution visits them.
    pub fn decode(&self, solution: &[i64]) -> Vec<usize> {
        let value = |view: &View| view.value_at(solution[view.var().index()]);
        match &self.encoding {
            Encoding::Successors(next) => {
                let walk = std::iter::successors(Some(0), |&at| Some(value(&next[at]) as usize));
                walk.take(self.count).collect()
            }
            Encoding::Positions { at, values } => {
                let nodes = at.iter().map(|view| values.partition_point(|&v| v < value(view)));
                nodes.chain(at.len()..self.count).collect()
            }
        }
    }

    pub fn encode(&self, tour: &[usize]) -> Vec<Atom> {
        let node = |at: usize| tour[at % self.count];
        match &self.encoding {
            Encoding::Successors(next) => {
                (0..self.count).map(|at| next[node(at)].equals(node(at + 1) as i64)).collect()
            }
            Encoding::Positions { at, values } => {
                let place = |node| tour.iter().position(|&other| other == node);
                let first = place(at.len()).map(|depot| depot + 1).or(place(0)).unwrap_or(0);
                at.iter().zip(first..).map(|(view, at)| view.equals(values[node(at)])).collect()
            }
        }
    }
}
