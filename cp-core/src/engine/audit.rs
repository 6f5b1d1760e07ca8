//! The checking build (the `audit` feature): every learned clause is tested against a known solution.

use super::branching::Brancher;
use super::{Problem, Query, values};
use crate::constraints;
use crate::kernel::{Atom, Kernel, Mode};
use crate::stop::Stop;

/// The search for a witness gives up after this many nodes.
const NODES: usize = 2_000;

/// A solution found without learning, with the values of a learning kernel's helpers too.
#[derive(Default)]
pub(super) struct Witness(Option<Vec<i64>>);

impl Witness {
    /// The best solution that a short depth-first search finds. It is of use in the checking build only.
    pub fn find(problem: &Problem, query: &Query, stop: &Stop) -> Self {
        let build = || constraints::build(&problem.flat, Mode::Plain, true, stop);
        let kernel = cfg!(feature = "audit").then(build).flatten();
        Self(kernel.and_then(|mut kernel| {
            problem.break_symmetries(&mut kernel, stop);
            best_solution(kernel, problem, query)
        }))
    }

    /// # Panics
    /// If the clause excludes the witness.
    pub fn test(&self, clause: impl Iterator<Item = Atom> + Clone) {
        let is_sound = self.satisfies(clause.clone());
        assert!(is_sound, "{:?} loses the solution {:?}", clause.collect::<Vec<_>>(), self.0);
    }

    /// The search excludes solutions on purpose with this clause.
    pub fn excuse(&mut self, clause: &[Atom]) {
        if !self.satisfies(clause.iter().copied()) {
            self.0 = None;
        }
    }

    /// An atom about a variable that the search added later could be true.
    fn satisfies(&self, mut clause: impl Iterator<Item = Atom>) -> bool {
        let Some(values) = &self.0 else { return true };
        clause.any(|atom| values.get(atom.var().index()).is_none_or(|&value| atom.admits(value)))
    }
}

fn best_solution(mut kernel: Kernel, problem: &Problem, query: &Query) -> Option<Vec<i64>> {
    let mut brancher = Brancher::new(problem, query, &mut kernel, 1);
    let mut facts: Vec<_> = query.facts.iter().map(|fact| fact.atom).collect();
    let (mut best, mut path) = (None, Vec::new());
    for _ in 0..NODES {
        if facts.iter().all(|&atom| kernel.impose(atom).is_ok()) && kernel.propagate().is_ok() {
            if let Some(atom) = brancher.next(problem, &mut kernel).ok()? {
                kernel.decide(atom);
                path.push(atom);
                continue;
            }
            best = Some(values(&kernel, kernel.cx.var_count()));
            facts
                .push(query.goal.map_or(Atom::FALSE, |goal| goal.at_most(kernel.cx.min(goal) - 1)));
        }
        let Some(failed) = path.pop() else { break };
        kernel.backtrack(path.len());
        kernel.impose(!failed).ok()?;
    }
    best
}
