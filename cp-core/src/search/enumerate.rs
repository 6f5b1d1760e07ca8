//! Every solution, each once.
//!
//! Plain search lists solutions fastest, but can be lost for ever in a part of the tree that has
//! none. So while it finds nothing it takes turns with a learning search.

use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::board::{Board, lock};
use super::learning::{Dive, End, Searcher};
use super::plain::Plain;
use super::problem::{Keep, Problem, value_of};
use super::strategies::Schedule;
use super::{Interruption, Ledger, Running, paced, split};
use crate::flat::Image;
use crate::kernel::{Atom, Kernel};
use crate::{Engine, SearchMode};

const FIRST_TURN: u64 = paced(2_000_000);
/// Once plain search has found this many solutions, it is left to finish alone.
const PROOF_OF_PLENTY: usize = paced(300) as usize;

/// The outputs of solutions that might be found again.
type Seen = FxHashSet<Box<[i64]>>;

/// The model must have no goals. Gives whether the ledger has every solution.
pub(crate) fn enumerate(ledger: &Ledger) -> bool {
    let options = ledger.options;
    let follows_model = options.search == SearchMode::Model;
    let as_written = follows_model || options.strength.is_some() || ledger.is_observed();
    let outcome = ledger.guard(|| {
        let keep = if as_written { Keep::Constraints } else { Keep::Solutions };
        let problem = Problem::compile(ledger, keep)?;
        let board = Board::new(ledger, &problem, &[], 0, None);
        let only_counts = ledger.only_counts();
        let threads = if follows_model && !only_counts { 1 } else { ledger.thread_count() };
        let mut seen = Seen::default();
        if options.engine == Engine::Learning {
            match Blocking::new(&board)?.run(&board, u64::MAX, &mut seen) {
                Err(Interruption::TrailFull) => {}
                outcome => return outcome.map(drop),
            }
        }
        ledger.credit(Engine::Plain);
        let begin = || split::begin(&board, true, threads);
        let mut search = begin()?;
        let may_learn = options.engine == Engine::Auto && !as_written;
        if may_learn && take_turns(&board, &mut search, &mut seen)? {
            return Ok(());
        }
        let repeats = Mutex::new(Seen::default());
        split::finish(&board, search, threads, begin, |search| {
            if search.may_repeat || !seen.is_empty() {
                let key = outputs(&board, &search.kernel);
                if seen.contains(&key) || search.may_repeat && !lock(&repeats).insert(key) {
                    return Ok(());
                }
            }
            let solution = ledger.check(problem.model_values(&search.kernel))?;
            search.effort.solutions += u64::from(only_counts);
            if only_counts { Ok(()) } else { ledger.record(solution, &search.kernel) }
        })
    });
    outcome.is_ok()
}

/// Gives whether the listing is complete.
fn take_turns(board: &Board, search: &mut Plain, seen: &mut Seen) -> Running<bool> {
    let (mut blocking, mut found, mut turn) = (None, 0, FIRST_TURN);
    while found < PROOF_OF_PLENTY {
        let (before, end) = (found, search.kernel.cx.work + turn);
        while found < PROOF_OF_PLENTY && search.kernel.cx.work < end {
            let until = search.kernel.cx.work + FIRST_TURN.div_ceil(100);
            let take = |search: &mut Plain| {
                found += 1;
                record_once(board, &search.kernel, seen)
            };
            if split::run_until(board, search, until, take)? {
                return Ok(true);
            }
        }
        if found == before {
            board.ledger.settle(&mut search.effort, &mut search.kernel);
            let learner = match &mut blocking {
                Some(learner) => learner,
                None => blocking.insert(Blocking::new(board)?),
            };
            match learner.run(board, 3 * turn, seen) {
                Err(Interruption::TrailFull) => break,
                Ok(false) => board.ledger.credit(Engine::Plain),
                outcome => return outcome,
            }
            turn += turn / 2;
        }
    }
    Ok(false)
}

fn outputs(board: &Board, kernel: &Kernel) -> Box<[i64]> {
    board.problem.flat.outputs.iter().map(|&output| value_of(output, kernel)).collect()
}

fn record_once(board: &Board, kernel: &Kernel, seen: &mut Seen) -> Running {
    if !seen.insert(outputs(board, kernel)) {
        return Ok(());
    }
    board.ledger.record(board.ledger.check(board.problem.model_values(kernel))?, kernel)
}

/// A learning search that forbids each solution with a clause.
struct Blocking {
    searcher: Searcher,
    schedule: Schedule,
}

impl Blocking {
    fn new(board: &Board) -> Running<Self> {
        Ok(Self { searcher: Searcher::new(board, 0)?, schedule: Schedule::new(board, 0) })
    }

    /// Gives whether the listing is complete.
    fn run(&mut self, board: &Board, work: u64, seen: &mut Seen) -> Running<bool> {
        board.ledger.credit(Engine::Learning);
        let until_work = self.searcher.kernel.cx.work.saturating_add(work);
        let outcome = self.list(board, until_work, seen);
        self.searcher.settle_effort(board);
        outcome
    }

    fn list(&mut self, board: &Board, until_work: u64, seen: &mut Seen) -> Running<bool> {
        let searcher = &mut self.searcher;
        while searcher.restart_alone(board, None)? {
            let dive = self.schedule.next(searcher, board);
            match searcher.dive(board, Dive { until_work, ..dive })? {
                End::OutOfWork => return Ok(false),
                End::Refuted => break,
                End::Core(_) | End::OutOfConflicts => {}
                End::Solution => {
                    record_once(board, &searcher.kernel, seen)?;
                    let clause = another_solution(&board.problem.flat.outputs, &searcher.kernel);
                    searcher.backtrack(0);
                    board.ledger.show(super::Step::Backtrack, &searcher.kernel);
                    searcher.witness.excuse(&clause);
                    searcher.kernel.add_clause(&clause, None);
                }
            }
        }
        Ok(true)
    }
}

/// A clause that just the solutions with other outputs satisfy.
fn another_solution(outputs: &[Image], kernel: &Kernel) -> Vec<Atom> {
    let differs = |&output: &Image| match output {
        Image::View(view) => view.differs_from(kernel.cx.min(view)),
        Image::Truth(atom) => {
            if kernel.cx.is_true(atom) {
                !atom
            } else {
                atom
            }
        }
    };
    outputs.iter().map(differs).collect()
}
