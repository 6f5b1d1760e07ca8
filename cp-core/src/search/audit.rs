//! The checking build (the `audit` feature): every learned clause is tested against a known solution.

use super::board::Board;
use super::branching::Brancher;
use super::problem::values;
use crate::constraints;
use crate::kernel::{Atom, Kernel, Mode};

/// The search for a witness gives up after this many nodes.
const NODES: usize = 2_000;

/// A solution found without learning, with the values of a learning kernel's helpers too.
#[derive(Default)]
pub(super) struct Witness(Option<Vec<i64>>);

impl Witness {
    /// The best solution that a short depth-first search finds. It is of use in the checking build only.
    pub fn find(board: &Board) -> Self {
        let flat = &board.problem.flat;
        let kernel = cfg!(feature = "audit")
            .then(|| constraints::build(flat, Mode::Plain, true, &board.stop));
        Self(kernel.flatten().and_then(|kernel| best_solution(kernel, board)))
    }

    /// # Panics
    /// If the clause excludes the witness, while that is still better than the best solution.
    pub fn test(&self, clause: impl Iterator<Item = Atom> + Clone, board: &Board) {
        let is_wanted = board.demand().is_none_or(|demand| self.satisfies([demand].into_iter()));
        let is_sound = !is_wanted || self.satisfies(clause.clone());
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

fn best_solution(mut kernel: Kernel, board: &Board) -> Option<Vec<i64>> {
    let mut brancher = Brancher::new(board, &mut kernel, 1);
    let (mut best, mut demands, mut path) = (None, board.facts.clone(), Vec::new());
    for _ in 0..NODES {
        if demands.iter().all(|&atom| kernel.impose(atom).is_ok()) && kernel.propagate().is_ok() {
            if let Some(atom) = brancher.next(board.problem, &mut kernel) {
                kernel.decide(atom);
                path.push(atom);
                continue;
            }
            best = Some(values(&kernel, kernel.cx.var_count()));
            demands.push(
                board.goal().map_or(Atom::FALSE, |goal| goal.at_most(kernel.cx.min(goal) - 1)),
            );
        }
        let Some(failed) = path.pop() else { break };
        kernel.backtrack(path.len());
        kernel.impose(!failed).ok()?;
    }
    best
}
