//! A first solution by local search, which the engine then completes and checks.

use super::Strategy;
use super::suggestion::complete;
use crate::relaxation::Repair;
use crate::search::Running;
use crate::search::board::Board;
use crate::search::learning::Searcher;

/// It gives up after this many suggestions that could not be completed.
const MOST_SUGGESTIONS: u32 = 50;

pub(in crate::search) struct Mend {
    repair: Repair,
    suggestions: u32,
}

impl Mend {
    pub fn new(board: &Board, searcher: &mut Searcher) -> Running<Self> {
        searcher.become_local();
        searcher.restart(board, None)?;
        Ok(Self { repair: Repair::new(&board.problem.flat, &searcher.kernel.cx), suggestions: 0 })
    }
}

impl Strategy for Mend {
    fn run(&mut self, searcher: &mut Searcher, board: &Board, until_work: u64) -> Running<bool> {
        searcher.restart(board, None)?;
        let work = until_work.saturating_sub(searcher.kernel.cx.work);
        if let Some(atoms) = self.repair.run(work, &mut searcher.rng) {
            self.suggestions += 1;
            complete(atoms, searcher, board)?;
        }
        Ok(false)
    }

    fn is_spent(&self) -> bool {
        self.suggestions == MOST_SUGGESTIONS
    }
}
