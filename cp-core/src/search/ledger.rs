//! The record of one call, in the model's terms: its solutions, its effort and its limits.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Interruption, Observer, Running, Step};
use crate::kernel::Kernel;
use crate::stop::Stop;
use crate::{Engine, Error, Goal, Model, Options, Outcome, Progress, Solution, Stats, Status};

const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

pub(crate) type Visit<'a> = &'a mut (dyn FnMut(&Solution) -> ControlFlow<()> + Send);
pub(crate) type Report = dyn FnMut(&Progress) + Send;

/// Who wants to hear from the search.
#[derive(Default)]
pub(crate) struct Listeners<'a> {
    pub visit: Option<Visit<'a>>,
    pub report: Option<&'a mut Report>,
    pub observer: Option<&'a mut dyn Observer>,
}

pub(crate) struct Ledger<'a> {
    pub model: &'a Model,
    pub options: &'a Options,
    /// Also comes once the ledger is closed.
    pub stop: Stop,
    closed: Arc<AtomicBool>,
    started: Instant,
    is_observed: bool,
    entries: Mutex<Entries<'a>>,
}

struct Entries<'a> {
    listeners: Listeners<'a>,
    progress: Progress,
    last: Option<Solution>,
    error: Option<Error>,
    next_report: Duration,
}

/// What one search has done since it last told the ledger.
#[derive(Default)]
pub(super) struct Effort {
    pub nodes: u64,
    pub failures: u64,
    pub restarts: u64,
    /// Counted, and not yet recorded.
    pub solutions: u64,
    next_tally: u64,
}

impl<'a> Ledger<'a> {
    pub fn new(
        model: &'a Model,
        options: &'a Options,
        stop: &Stop,
        started: Instant,
        listeners: Listeners<'a>,
    ) -> Self {
        let closed = Arc::new(AtomicBool::new(options.solution_limit == Some(0)));
        let (is_observed, stop) = (listeners.observer.is_some(), stop.or_when(closed.clone()));
        let (progress, next_report) = (Progress::default(), BETWEEN_REPORTS);
        let entries = Entries { listeners, progress, last: None, error: None, next_report };
        Self { model, options, stop, closed, started, is_observed, entries: Mutex::new(entries) }
    }

    fn entries(&self) -> MutexGuard<'_, Entries<'a>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_observed(&self) -> bool {
        self.is_observed
    }

    pub(super) fn thread_count(&self) -> usize {
        if self.is_observed { 1 } else { self.options.thread_count() }
    }

    #[inline]
    pub(super) fn show(&self, step: Step<'_>, kernel: &Kernel) {
        if self.is_observed
            && let Some(observer) = &mut self.entries().listeners.observer
        {
            observer.see(step, kernel);
            if observer.has_seen_enough() {
                self.close();
            }
        }
    }

    pub(super) fn credit(&self, engine: Engine) {
        self.entries().progress.stats.engine = engine;
    }

    fn close(&self) -> Interruption {
        self.closed.store(true, Ordering::Relaxed);
        Interruption::Stopped
    }

    /// Ends the call with an error.
    pub(super) fn fail(&self, error: Error) -> Interruption {
        self.entries().error.get_or_insert(error);
        self.close()
    }

    /// Runs one thread's work. If it panics, the others stop and the call gives an error.
    pub(super) fn guard<T>(&self, work: impl FnOnce() -> Running<T>) -> Running<T> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Err(self.fail(Error::Internal(format!("a search failed: {text}"))))
        })
    }

    /// Checks values against the model.
    pub(super) fn check(&self, values: Vec<i64>) -> Running<Solution> {
        Solution::checked(self.model, values).map_err(|error| self.fail(error))
    }

    /// Whether solutions need only be counted, which a search may do in its own [`Effort`].
    pub(super) fn only_counts(&self) -> bool {
        !self.is_observed
            && self.options.solution_limit.is_none()
            && self.entries().listeners.visit.is_none()
    }

    /// Takes a solution, unless the model has goals and it is no better than the last.
    pub(super) fn record(&self, solution: Solution, kernel: &Kernel) -> Running {
        let entries = &mut *self.entries();
        if self.closed.load(Ordering::Relaxed) {
            return Err(Interruption::Stopped);
        }
        let has_goals = !self.model.goals().is_empty();
        let is_worse = |last: &Solution| self.costs(&solution).ge(self.costs(last));
        if has_goals && entries.last.as_ref().is_some_and(is_worse) {
            return Ok(());
        }
        entries.progress.solutions += 1;
        if let Some(observer) = &mut entries.listeners.observer {
            observer.see(Step::Solution(&solution), kernel);
        }
        let visit = entries.listeners.visit.as_mut();
        let is_enough = visit.is_some_and(|visit| visit(&solution).is_break())
            || self.options.solution_limit == Some(entries.progress.solutions);
        if has_goals {
            entries.progress.objective = solution.objective().to_vec();
            self.report(entries);
        }
        entries.last = Some(solution);
        if is_enough { Err(self.close()) } else { Ok(()) }
    }

    /// A solution's goals, each turned so that less is better.
    pub(super) fn costs<'s>(&'s self, solution: &'s Solution) -> impl Iterator<Item = i64> + 's {
        self.model.goals().iter().zip(solution.objective()).map(|(goal, &value)| turn(goal, value))
    }

    /// The costs of the best solution so far.
    pub(super) fn best_costs(&self) -> Option<Vec<i64>> {
        self.entries().last.as_ref().map(|best| self.costs(best).collect())
    }

    /// No solution has costs below these, in dictionary order.
    pub(super) fn bound(&self, costs: impl Iterator<Item = i64>) {
        let entries = &mut *self.entries();
        let turned = |costs: &mut dyn Iterator<Item = i64>| -> Vec<i64> {
            self.model.goals().iter().zip(costs).map(|(goal, cost)| turn(goal, cost)).collect()
        };
        let costs: Vec<_> = costs.collect();
        if costs > turned(&mut entries.progress.bound.iter().copied()) {
            entries.progress.bound = turned(&mut costs.into_iter());
            self.report(entries);
        }
    }

    /// Adds a search's effort now and then, and says if it is time to stop.
    #[inline]
    pub(super) fn tally(&self, effort: &mut Effort, kernel: &mut Kernel) -> Running {
        const WORK_BETWEEN_TALLIES: u64 = 1 << 20;
        let is_limited = effort.failures > 0 && self.options.failure_limit.is_some();
        if kernel.cx.work < effort.next_tally && !is_limited {
            return Ok(());
        }
        self.settle(effort, kernel);
        effort.next_tally = kernel.cx.work + WORK_BETWEEN_TALLIES;
        if self.closed.load(Ordering::Relaxed) { Err(Interruption::Stopped) } else { Ok(()) }
    }

    /// Adds a search's effort.
    #[cold]
    pub(super) fn settle(&self, effort: &mut Effort, kernel: &mut Kernel) {
        let entries = &mut *self.entries();
        let Effort { nodes, failures, restarts, solutions, .. } = std::mem::take(effort);
        let stats = &mut entries.progress.stats;
        stats.nodes += nodes;
        stats.failures += failures;
        stats.restarts += restarts;
        stats.propagations += std::mem::take(&mut kernel.propagations);
        entries.progress.solutions += solutions;
        if self.options.failure_limit.is_some_and(|limit| stats.failures > limit) {
            self.close();
        }
        if entries.listeners.report.is_some() && self.started.elapsed() >= entries.next_report {
            self.report(entries);
        }
    }

    fn report(&self, entries: &mut Entries<'_>) {
        if let Some(report) = &mut entries.listeners.report {
            entries.progress.stats.elapsed = self.started.elapsed();
            entries.next_report = entries.progress.stats.elapsed + BETWEEN_REPORTS;
            report(&entries.progress);
        }
    }

    /// `proved` is the status to give if the search was exhausted and found a solution.
    pub fn into_outcome(self, proved: Option<Status>) -> Result<Outcome, Error> {
        let entries = self.entries.into_inner().unwrap_or_else(PoisonError::into_inner);
        let Progress { solutions, objective, bound, stats } = entries.progress;
        let (status, bound) = match (proved, solutions) {
            (Some(_), 0) => (Status::Unsatisfiable, Vec::new()),
            (Some(status), _) => (status, objective),
            (None, 0) => (Status::Unknown, bound),
            (None, _) => (Status::Feasible, bound),
        };
        let stats = Stats { elapsed: self.started.elapsed(), ..stats };
        let outcome =
            Outcome { status, solution: entries.last, solutions, bound, core: Vec::new(), stats };
        entries.error.map_or(Ok(outcome), Err)
    }
}

fn turn(goal: &Goal, value: i64) -> i64 {
    if matches!(goal, Goal::Maximize(_)) { value.saturating_neg() } else { value }
}
