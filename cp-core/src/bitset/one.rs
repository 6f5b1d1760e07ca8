//! Explores the tree of one instance, on any number of threads.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::job::{Effort, Job, Limits, Record};
use super::lanes::Part;
use super::network::Network;
use super::{Count, Givens};
use crate::stop::Stop;
use crate::{Atom, Error, Solution};

/// A tree that is finished within this many polls, about half a millisecond, starts no threads.
const POLLS_ALONE: u64 = 5;
/// Solutions for a visitor are gathered for no more than this many rounds, so that they flow.
const ROUNDS_BETWEEN_VISITS: u64 = 16;

/// A listing gives up only before this many solutions, so that another engine can rule them out.
pub(crate) const FEW_SOLUTIONS: u64 = 64;

pub(crate) type Visit<'a> = &'a mut (dyn FnMut(Solution) -> ControlFlow<()> + Send);

/// A question about one instance.
pub(crate) struct Query<'a> {
    pub assumptions: &'a [Atom],
    pub limits: Limits,
    pub threads: usize,
    pub stop: &'a Stop,
    /// Takes each solution. Without it they are only counted.
    pub visit: Option<Visit<'a>>,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exhausted,
    /// By a limit, an interrupt or the visitor.
    Stopped,
    OutOfPatience,
}

impl Network {
    /// Searches, telling `report` often and on this thread how it stands.
    pub fn run(
        &self,
        query: Query,
        report: &mut dyn FnMut(Effort),
    ) -> Result<(Ending, Effort), Error> {
        let Query { assumptions, limits, threads, stop, visit } = query;
        let mut givens = Givens::new();
        givens.push(assumptions.iter().copied());
        givens.fit(&self.model)?;
        if limits.solutions == 0 || stop.is_due() {
            return Ok((Ending::Stopped, Effort::default()));
        }
        let crew = Crew {
            network: self,
            givens,
            limits,
            stop,
            lists: visit.is_some(),
            changed: Condvar::new(),
            shared: Mutex::new(Shared {
                visit: visit.map(|visit| visit as Visit), // Shortens its lifetime.
                effort: Effort::default(),
                ending: None,
                parcels: Vec::new(),
                working: 1,
                idle: 0,
            }),
        };
        thread::scope(|scope| {
            let (mut polls, mut helpers) = (0, Vec::new());
            let own = crew.work(true, &mut |effort| {
                report(effort);
                polls += 1;
                if polls == POLLS_ALONE {
                    // A thread that the system refuses is only less help.
                    let help = || crew.work(false, &mut |_| {});
                    let spawn = |_| thread::Builder::new().spawn_scoped(scope, help).ok();
                    helpers.extend((1..threads).map_while(spawn));
                }
            });
            let panicked = |_| Err(Error::Internal("a search thread failed".into()));
            helpers.into_iter().map(|h| h.join().unwrap_or_else(panicked)).fold(own, Result::and)
        })?;
        let shared = crew.lock();
        Ok((shared.ending.unwrap_or(Ending::Stopped), shared.effort))
    }
}

/// The threads that share a tree.
struct Crew<'a> {
    network: &'a Network,
    givens: Givens,
    limits: Limits,
    stop: &'a Stop,
    lists: bool,
    shared: Mutex<Shared<'a>>,
    /// Signals a parcel or the ending.
    changed: Condvar,
}

struct Shared<'a> {
    visit: Option<Visit<'a>>,
    effort: Effort,
    ending: Option<Ending>,
    /// Subtrees that wait for an idle thread.
    parcels: Vec<Vec<Part>>,
    working: usize,
    idle: usize,
}

/// However a thread leaves, the others must not wait for it.
struct EndOnExit<'a, 'b>(&'a Crew<'b>);

impl Drop for EndOnExit<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().ending.get_or_insert(Ending::Stopped);
        self.0.changed.notify_all();
    }
}

impl<'a> Crew<'a> {
    fn lock(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, has_root: bool, on_poll: &mut dyn FnMut(Effort)) -> Result<(), Error> {
        let _end = EndOnExit(self);
        let mut search = self.network.new_search();
        let mut job = Job {
            givens: &self.givens,
            waiting: 0..usize::from(has_root),
            adopted: Vec::new(),
            first: 0,
            limits: Limits { solutions: self.limits.solutions, ..Limits::NONE },
            counts: &mut [Count::default()],
            record: if self.lists { Record::All(Vec::new()) } else { Record::Nothing },
            origin: self.network.statement.least,
            effort: Effort::default(),
        };
        let mut has_work = has_root;
        while has_work || self.wait_for_parcel(&mut job) {
            has_work = !search.advance(self.network, &mut job, self.rounds())?;
            let solutions = self.take_solutions(&mut job)?;
            let mut shared = self.lock();
            self.account(&mut shared, std::mem::take(&mut job.effort), solutions, has_work);
            if shared.ending.is_some() {
                break;
            }
            if has_work && shared.idle > shared.parcels.len() {
                shared.parcels.extend(Some(search.donate()).filter(|rows| !rows.is_empty()));
                self.changed.notify_one();
            }
            let effort = shared.effort;
            drop(shared);
            on_poll(effort);
        }
        Ok(())
    }

    fn rounds(&self) -> u64 {
        let most = if self.lists { ROUNDS_BETWEEN_VISITS } else { u64::MAX };
        // A round can meet a failure in every lane.
        self.network.rounds_between_polls().min(most).min(self.limits.failures / 64 + 1)
    }

    /// Returns false if the search ends first.
    fn wait_for_parcel(&self, job: &mut Job) -> bool {
        let mut shared = self.lock();
        shared.idle += 1;
        let nothing_new =
            |shared: &mut Shared| shared.ending.is_none() && shared.parcels.is_empty();
        shared =
            self.changed.wait_while(shared, nothing_new).unwrap_or_else(PoisonError::into_inner);
        shared.idle -= 1;
        shared.working += 1;
        job.adopted = shared.parcels.pop().unwrap_or_default();
        shared.ending.is_none()
    }

    fn take_solutions(&self, job: &mut Job) -> Result<Vec<Solution>, Error> {
        let Record::All(bytes) = &mut job.record else { return Ok(Vec::new()) };
        let values = |row: &[u8]| row.iter().map(|&byte| job.origin + i64::from(byte)).collect();
        let rows = bytes.chunks(self.network.vars());
        let solutions =
            rows.map(|row| Solution::checked(&self.network.model, values(row))).collect();
        bytes.clear();
        solutions
    }

    /// Adds one thread's findings to the whole, and decides whether the search ends.
    fn account(&self, shared: &mut Shared, mut effort: Effort, found: Vec<Solution>, busy: bool) {
        if shared.ending.is_some() {
            return;
        }
        let wanted = self.limits.solutions - shared.effort.solutions;
        effort.solutions = effort.solutions.min(wanted);
        let mut enough = effort.solutions == wanted;
        if let Some(visit) = &mut shared.visit {
            let mut found = found.into_iter().take(effort.solutions as usize);
            if let Some(at) = found.position(|next| visit(next).is_break() || self.stop.is_due()) {
                (effort.solutions, enough) = (at as u64 + 1, true);
            }
        }
        shared.effort += effort;
        shared.working -= usize::from(!busy);
        let Effort { failures, solutions, .. } = shared.effort;
        shared.ending = if enough {
            Some(Ending::Stopped)
        } else if shared.working == 0 && shared.parcels.is_empty() {
            Some(Ending::Exhausted)
        } else if failures > self.limits.failures || self.stop.is_due() {
            Some(Ending::Stopped)
        } else {
            let may_give_up = !self.lists || solutions < FEW_SOLUTIONS;
            (may_give_up && failures > self.limits.allowance(solutions))
                .then_some(Ending::OutOfPatience)
        };
    }
}
