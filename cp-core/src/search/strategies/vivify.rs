//! Shortening the best learned clauses: deny their atoms one by one, and see how few it takes.

use crate::kernel::Atom;
use crate::search::Running;
use crate::search::board::Board;
use crate::search::learning::Searcher;

/// Spends about `work` on the clauses learned since the last forgetting, the most useful first.
/// The searcher is at the root's fixpoint, before and after.
pub(super) fn vivify(searcher: &mut Searcher, board: &Board, work: u64) -> Running {
    let until_work = searcher.kernel.cx.work + work;
    let phases = searcher.kernel.cx.literals.phases().to_vec();
    let (mut tried, mut before, mut after) = (0, 0, 0);
    for clause in searcher.kernel.recent_clauses() {
        if searcher.kernel.cx.work >= until_work {
            break;
        }
        let atoms = searcher.kernel.atoms_of(clause);
        let needed = needed_atoms(&atoms, searcher, board)?;
        searcher.backtrack(0);
        (tried, before, after) = (tried + 1, before + atoms.len(), after + needed.len());
        if needed.len() < atoms.len() {
            searcher.kernel.replace_clause(clause, &needed);
            if !searcher.propagate(board)? {
                return Err(board.settle());
            }
        }
    }
    if knob!("LOG", 0) > 2.0 {
        eprintln!("% vivified {tried}: {before} -> {after}");
    }
    searcher.kernel.cx.literals.restore_phases(&phases);
    Ok(())
}

/// Some of a true clause's atoms, of which one must hold too.
fn needed_atoms(atoms: &[Atom], searcher: &mut Searcher, board: &Board) -> Running<Vec<Atom>> {
    let (mut denied, mut grounds, mut implied) = (Vec::new(), Vec::new(), None);
    for &atom in atoms {
        if searcher.kernel.cx.is_true(atom) {
            (grounds, implied) = (vec![atom], Some(atom));
        } else if searcher.kernel.cx.is_false(atom) {
            continue;
        } else {
            denied.push(atom);
            searcher.kernel.decide(!atom);
            if searcher.propagate(board)? {
                continue;
            }
            searcher.kernel.explain_failure(&mut grounds);
        }
        let levels = searcher.decisions_behind(&grounds);
        return Ok(levels.into_iter().map(|level| denied[level - 1]).chain(implied).collect());
    }
    Ok(denied)
}
