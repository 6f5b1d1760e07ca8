//! Several strategies at one board: by turns on one thread, and side by side on more.

use super::Running;
use super::board::Board;
use super::learning::Searcher;
use super::strategies::{Prover, Strategy};
use crate::SearchMode;

/// One turn: a few milliseconds.
const TURN: u64 = 1_000_000;

/// Runs until the board is settled or a limit comes.
pub(super) fn run(board: &Board) -> Running {
    let mut searcher = Searcher::new(board, 0)?;
    let mut prover = Prover::new(board, 0);
    let outcome = loop {
        let until = searcher.kernel.cx.work + TURN;
        if let Err(interruption) = prover.run(&mut searcher, board, until) {
            break Err(interruption);
        }
    };
    let _ = SearchMode::Auto;
    searcher.settle_effort(board);
    outcome
}
