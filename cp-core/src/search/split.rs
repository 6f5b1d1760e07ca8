//! Depth-first search on several threads: an idle thread is given part of a busy one's tree.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::board::{Board, lock};
use super::plain::{Plain, Reached, Subtree};
use super::{Interruption, Running, paced};

/// A search looks for idle threads this often, which is about every 50 microseconds.
const WORK_BETWEEN_OFFERS: u64 = paced(20_000);
/// A smaller tree is not worth the threads.
const WORK_ALONE: u64 = paced(1_000_000);

struct Pool {
    jobs: Mutex<Jobs>,
    changed: Condvar,
    /// Idle threads less waiting subtrees, readable without the lock.
    wanted: AtomicUsize,
}

struct Jobs {
    waiting: Vec<Subtree>,
    busy: usize,
    idle: usize,
}

/// Prepares a search that has not begun, so that [`finish`] can share it out later.
pub(super) fn begin(board: &Board, enumerates: bool, threads: usize) -> Running<Plain> {
    let mut search = Plain::new(board, enumerates)?;
    if threads > 1 {
        search.enter(Subtree::default())?;
    }
    Ok(search)
}

/// Searches the rest of the tree. `Ok` means that all of it was seen.
pub(super) fn finish(
    board: &Board,
    mut search: Plain,
    threads: usize,
    make: impl Fn() -> Running<Plain> + Sync,
    take_solution: impl Fn(&mut Plain) -> Running + Sync,
) -> Running {
    let alone = if threads > 1 { search.kernel.cx.work * 2 + WORK_ALONE } else { u64::MAX };
    if run_until(board, &mut search, alone, &take_solution)? {
        return Ok(());
    }
    let jobs = Mutex::new(Jobs { waiting: Vec::new(), busy: 1, idle: 0 });
    let pool = Pool { jobs, changed: Condvar::new(), wanted: AtomicUsize::new(0) };
    let work = |mut search: Plain, has_subtree| {
        let outcome = pool.work(board, &mut search, has_subtree, &take_solution);
        board.ledger.settle(&mut search.effort, &mut search.kernel);
        outcome
    };
    std::thread::scope(|scope| {
        let help = || board.ledger.guard(|| work(make()?, false));
        // If the system refuses a thread, the others do its share.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, help).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let own = board.ledger.guard(|| work(search, true));
        let joined = helpers.into_iter().map(|helper| helper.join());
        joined.fold(own, |all, one| all.and(one.unwrap_or(Err(Interruption::Stopped))))
    })
}

/// Gives whether the search's subtree is exhausted.
pub(super) fn run_until(
    board: &Board,
    search: &mut Plain,
    until_work: u64,
    mut take_solution: impl FnMut(&mut Plain) -> Running,
) -> Running<bool> {
    let outcome = (|| loop {
        match search.run(board, until_work)? {
            Reached::End => return Ok(true),
            Reached::Solution => take_solution(search)?,
            Reached::Pause => {}
        }
        if search.kernel.cx.work >= until_work {
            return Ok(false);
        }
    })();
    if outcome != Ok(false) {
        board.ledger.settle(&mut search.effort, &mut search.kernel);
    }
    outcome
}

impl Pool {
    fn work(
        &self,
        board: &Board,
        search: &mut Plain,
        mut has_subtree: bool,
        take_solution: impl Fn(&mut Plain) -> Running,
    ) -> Running {
        loop {
            if !has_subtree {
                let Some(subtree) = self.take(board)? else { return Ok(()) };
                search.enter(subtree)?;
            }
            let until = search.kernel.cx.work + WORK_BETWEEN_OFFERS;
            has_subtree = !run_until(board, search, until, &take_solution)?;
            if !has_subtree {
                self.change(|jobs| jobs.busy -= 1);
            } else if self.wanted.load(Relaxed) > 0 {
                self.change(|jobs| jobs.waiting.extend(search.give_away()));
            }
        }
    }

    fn change(&self, change: impl FnOnce(&mut Jobs)) {
        let mut jobs = lock(&self.jobs);
        change(&mut jobs);
        self.wanted.store(jobs.idle.saturating_sub(jobs.waiting.len()), Relaxed);
        self.changed.notify_all();
    }

    /// Waits for a subtree. Gives `None` once the whole tree is done.
    fn take(&self, board: &Board) -> Running<Option<Subtree>> {
        self.change(|jobs| jobs.idle += 1);
        let mut jobs = lock(&self.jobs);
        while jobs.waiting.is_empty() && jobs.busy > 0 {
            if board.stop.is_due() {
                return Err(Interruption::Stopped);
            }
            let woken = self.changed.wait_timeout(jobs, Duration::from_millis(5));
            jobs = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        let subtree = jobs.waiting.pop();
        jobs.idle -= 1;
        jobs.busy += usize::from(subtree.is_some());
        Ok(subtree)
    }
}
