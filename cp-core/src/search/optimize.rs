//! One solution: the best, if the model has goals. Each goal in turn gets a search of its own.

use super::board::Board;
use super::plain::Plain;
use super::problem::{Keep, Problem};
use super::{Ledger, Running, paced, portfolio, split};
use crate::{Atom, Engine, SearchMode};

/// Under the model's own search, learning only takes over from plain search after this much work:
/// it changes the domains that a dynamic order looks at, and so which solution comes first.
const WORK_BEFORE_LEARNING: u64 = paced(5_000_000);

/// Gives whether the answer in the ledger is proved.
pub(crate) fn optimize(ledger: &Ledger, assumptions: &[Atom]) -> bool {
    let options = ledger.options;
    let follows_model = options.search == SearchMode::Model;
    let keep = if follows_model || options.strength.is_some() || ledger.is_observed() {
        Keep::Constraints
    } else if assumptions.is_empty() && options.start.is_empty() {
        Keep::Optimum
    } else {
        Keep::Solutions
    };
    let by_goals =
        |keep, search: fn(&Board) -> Running| by_goals(ledger, assumptions, keep, search);
    let is_proved = ledger.guard(|| match options.engine {
        Engine::Plain => by_goals(keep, plain),
        Engine::Auto if follows_model => {
            let keep_then = if ledger.is_observed() { keep } else { Keep::Solutions };
            Ok(by_goals(keep, plain_briefly)? || by_goals(keep_then, learning)?)
        }
        _ => by_goals(keep, learning),
    });
    is_proved == Ok(true)
}

/// Gives `false` if a search gave up.
fn by_goals(
    ledger: &Ledger,
    assumptions: &[Atom],
    keep: Keep,
    search: fn(&Board) -> Running,
) -> Running<bool> {
    let problem = Problem::compile(ledger, keep)?;
    let mut best = None;
    for stage in 0..problem.flat.goals.len().max(1) {
        let board = Board::new(ledger, &problem, assumptions, stage, best);
        let outcome = search(&board);
        if !board.is_settled() {
            return outcome.map(|()| false);
        }
        if board.cost().is_none() {
            break;
        }
        best = board.best();
    }
    Ok(true)
}

fn learning(board: &Board) -> Running {
    board.ledger.credit(Engine::Learning);
    portfolio::run(board, |board| plain_on(board, 1))
}

fn plain(board: &Board) -> Running {
    let keeps_order = board.ledger.options.search == SearchMode::Model;
    plain_on(board, if keeps_order { 1 } else { board.ledger.thread_count() })
}

fn plain_on(board: &Board, threads: usize) -> Running {
    board.ledger.credit(Engine::Plain);
    let begin = || split::begin(board, false, threads);
    split::finish(board, begin()?, threads, begin, |search| search.offer(board))?;
    Err(board.settle())
}

fn plain_briefly(board: &Board) -> Running {
    board.ledger.credit(Engine::Plain);
    let mut search = Plain::new(board, false)?;
    let until = 2 * search.kernel.cx.work + WORK_BEFORE_LEARNING;
    if split::run_until(board, &mut search, until, |search| search.offer(board))? {
        return Err(board.settle());
    }
    board.ledger.settle(&mut search.effort, &mut search.kernel);
    Ok(())
}
