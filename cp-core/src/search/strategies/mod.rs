//! The ways of using a learning search that a portfolio takes turns between.

mod cores;
mod improve;
mod mend;
mod neighbourhoods;
mod probe;
mod prover;
mod relax;
mod schedule;
mod suggestion;

pub(super) use cores::Cores;
pub(super) use improve::Improve;
pub(super) use mend::Mend;
pub(super) use prover::Prover;
pub(super) use relax::Relax;
pub(super) use schedule::Schedule;

use super::Running;
use super::board::Board;
use super::learning::Searcher;

pub(super) trait Strategy: Send {
    /// Works until its kernel's count of work reaches `until_work`, or a little beyond, unless it
    /// has nothing to do. Says whether it made progress that deserves more turns.
    fn run(&mut self, searcher: &mut Searcher, board: &Board, until_work: u64) -> Running<bool>;

    /// Whether it has nothing more to give, and its kernel can be freed.
    fn is_spent(&self) -> bool {
        false
    }

    /// From 0 to 1: how well it seems to suit the problem, apart from its progress.
    fn promise(&self, _board: &Board) -> f64 {
        0.0
    }
}
