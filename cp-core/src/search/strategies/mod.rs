//! The ways of using a learning search that a portfolio takes turns between.

mod prover;
mod schedule;

pub(super) use prover::Prover;
pub(super) use schedule::Schedule;

use super::Running;
use super::board::Board;
use super::learning::Searcher;

pub(super) trait Strategy: Send {
    /// Works until its kernel's count of work reaches `until_work`, or a little beyond.
    fn run(&mut self, searcher: &mut Searcher, board: &Board, until_work: u64) -> Running;
}
