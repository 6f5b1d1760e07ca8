//! Branch and bound with restarts: the strategy that proves most answers.

use super::probe::Probe;
use super::{Schedule, Strategy};
use crate::SearchMode;
use crate::kernel::Atom;
use crate::search::Running;
use crate::search::board::Board;
use crate::search::learning::{Dive, End, Searcher};

/// A solution that took fewer conflicts than this came easily.
const EASY: u64 = 20;

pub(in crate::search) struct Prover {
    schedule: Schedule,
    probe: Option<Probe>,
    /// The dive under way, with the cost that it set out to beat and its hope of beating it well.
    current: Option<(Dive<'static>, Option<i64>, Option<Atom>)>,
    /// While solutions come easily, each is asked to gain twice as much as the last. Otherwise an
    /// objective with a wide range would be walked down one step at a time.
    stride: i64,
    conflicts_at_solution: u64,
}

impl Prover {
    pub fn new(board: &Board, variant: usize) -> Self {
        let is_free = board.ledger.options.search != SearchMode::Model;
        Self::with(Schedule::new(board, variant), is_free && !board.ledger.is_observed())
    }

    pub fn with(schedule: Schedule, probes: bool) -> Self {
        let probe = probes.then(Probe::default);
        Self { schedule, probe, current: None, stride: 0, conflicts_at_solution: 0 }
    }

    /// Someone else is about to use the searcher.
    pub fn abandon_dive(&mut self) {
        self.current = None;
    }

    fn begin_dive(&mut self, searcher: &mut Searcher, board: &Board) -> Running {
        let cost = board.cost();
        searcher.restart(board, board.demand())?;
        searcher.target = board.best();
        let is_free = board.ledger.options.search != SearchMode::Model;
        if let Some(probe) = &mut self.probe {
            probe.run(searcher, board)?;
        }
        let hope =
            board.goal().zip(cost).filter(|_| is_free && self.stride > 1).map(|(goal, cost)| {
                let halfway = cost.midpoint(searcher.kernel.cx.min(goal));
                goal.at_most(cost.saturating_sub(self.stride).max(halfway))
            });
        self.current = Some((self.schedule.next(searcher, board), cost, hope));
        Ok(())
    }
}

impl Strategy for Prover {
    fn run(&mut self, searcher: &mut Searcher, board: &Board, until_work: u64) -> Running<bool> {
        let found = searcher.improvements;
        loop {
            let Some((dive, cost, hope)) = self.current.filter(|current| current.1 == board.cost())
            else {
                self.begin_dive(searcher, board)?;
                continue;
            };
            match searcher.dive(board, Dive { assumptions: hope.as_slice(), until_work, ..dive })? {
                End::OutOfWork => return Ok(searcher.improvements > found),
                End::Refuted => return Err(board.settle()),
                End::Core(_) => self.stride /= 2,
                End::OutOfConflicts => self.stride = 0,
                End::Solution => {
                    let gain = cost.zip(Some(searcher.offer(board)?.1));
                    let gain = gain.map_or(0, |(old, new)| old.saturating_sub(new));
                    let is_easy = searcher.conflicts < self.conflicts_at_solution + EASY;
                    self.stride = if is_easy { gain.saturating_mul(2) } else { 0 };
                    self.conflicts_at_solution = searcher.conflicts;
                }
            }
            self.current = None;
        }
    }
}
