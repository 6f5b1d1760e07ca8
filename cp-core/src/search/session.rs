//! A learning search that lives from call to call, so that each set of assumptions builds on what
//! the earlier ones taught.

use super::board::Board;
use super::learning::{Dive, End, Searcher};
use super::problem::{Keep, Problem};
use super::strategies::Schedule;
use super::{Interruption, Ledger, Running};
use crate::{Atom, Engine, SearchMode};

#[derive(Default)]
pub(crate) struct Session {
    problem: Option<Problem>,
    searcher: Option<Searcher>,
}

impl Session {
    /// Looks for a solution of a model without goals. If there is none, gives a core.
    pub fn solve(&mut self, ledger: &Ledger, assumptions: &[Atom]) -> Option<Vec<Atom>> {
        ledger.credit(Engine::Learning);
        let outcome = ledger.guard(|| self.find_core(ledger, assumptions));
        if outcome == Err(Interruption::TrailFull) {
            return super::optimize(ledger, assumptions).then(|| assumptions.to_vec());
        }
        outcome.ok()
    }

    fn find_core(&mut self, ledger: &Ledger, assumptions: &[Atom]) -> Running<Vec<Atom>> {
        let options = ledger.options;
        let as_written = options.search == SearchMode::Model || options.strength.is_some();
        let keep = if as_written { Keep::Constraints } else { Keep::Solutions };
        let problem = match &mut self.problem {
            Some(problem) => problem,
            none => none.insert(Problem::compile(ledger, keep)?),
        };
        let board = Board::new(ledger, problem, &[], 0, None);
        // It is put back only if the search does not panic.
        let mut searcher = self.searcher.take().map_or_else(|| Searcher::new(&board, 0), Ok)?;
        searcher.kernel.cx.stop = board.stop.clone();
        let atoms: Vec<_> = assumptions.iter().map(|&atom| problem.atom(atom)).collect();
        let mut schedule = Schedule::new(&board, 0);
        let outcome = (|| {
            while searcher.restart_alone(&board, None)? {
                let dive = schedule.next(&mut searcher, &board);
                match searcher.dive(&board, Dive { assumptions: &atoms, ..dive })? {
                    End::Solution => drop(searcher.offer(&board)?),
                    End::Refuted => break,
                    End::Core(core) => return Ok(core.iter().map(|&at| assumptions[at]).collect()),
                    End::OutOfConflicts | End::OutOfWork => {}
                }
            }
            Ok(Vec::new())
        })();
        searcher.settle_effort(&board);
        self.searcher = Some(searcher).filter(|_| outcome != Err(Interruption::TrailFull));
        outcome
    }
}
