//! From atoms that a heuristic suggests to a solution.

use crate::kernel::{Atom, Claim, Kernel, View};
use crate::search::board::Board;
use crate::search::learning::{Dive, End, Searcher, Style};
use crate::search::{Running, is_consistent};

const CONFLICTS_TO_COMPLETE: u64 = 200;

/// Opens one level in which all the atoms hold. Gives `false` if they cannot.
pub(super) fn impose_together<'a>(
    atoms: impl Iterator<Item = &'a Atom>,
    searcher: &mut Searcher,
) -> Running<bool> {
    let kernel = &mut searcher.kernel;
    kernel.decide(Atom::TRUE);
    for &atom in atoms {
        if as_bounds(atom, kernel).into_iter().any(|part| kernel.impose(part).is_err()) {
            return Ok(false);
        }
    }
    is_consistent(kernel.propagate())
}

/// Says an equality with bounds, unless the variable's values have literals anyway.
fn as_bounds(atom: Atom, kernel: &Kernel) -> [Atom; 2] {
    let x = View::from(atom.var());
    match atom.claim == Claim::Equal && !kernel.cx.literals.has_equalities(atom.var()) {
        true => [x.at_least(atom.value), x.at_most(atom.value)],
        false => [atom, Atom::TRUE],
    }
}

/// Turns a suggestion into a solution: as it stands if it can, and else by following it loosely.
pub(super) fn complete(atoms: Vec<Atom>, searcher: &mut Searcher, board: &Board) -> Running {
    for is_strict in [true, false] {
        let key = searcher.kernel.open_subproblem();
        let demands = [key, board.demand().unwrap_or(Atom::TRUE)];
        let (fixed, wished) = atoms.split_at(if is_strict { atoms.len() } else { 0 });
        let wishes = wished.iter().flat_map(|&atom| as_bounds(atom, &searcher.kernel)).collect();
        searcher.brancher.wish(wishes, &mut searcher.kernel.cx);
        let mut end = End::Refuted;
        if impose_together(demands.iter().chain(fixed), searcher)? {
            searcher.kernel.set_root_level();
            let until_conflicts = searcher.conflicts + CONFLICTS_TO_COMPLETE;
            let (style, until_work) = (Style::Model, u64::MAX);
            let dive = Dive { assumptions: &[], style, steers: true, until_conflicts, until_work };
            end = searcher.dive(board, dive)?;
        }
        if end == End::Solution {
            searcher.offer(board)?;
        }
        searcher.kernel.close_subproblem();
        searcher.backtrack(0);
        searcher.brancher.wish(Vec::new(), &mut searcher.kernel.cx);
        if end == End::Solution {
            break;
        }
    }
    Ok(())
}
