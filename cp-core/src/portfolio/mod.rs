//! Many subsolvers at one question: by turns on one worker, and side by side on more.
//!
//! Workers either run free, each on a thread of its own, or in rounds of work with their messages
//! delivered in between. Rounds make a run reproducible, and let few threads simulate many.

mod response;
mod rounds;
mod shared;
mod table;
mod threads;
mod worker;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) use response::{Record, Report, Response, Visit};
pub(crate) use shared::Answer;
pub(crate) use table::{Learns, Lineup};

use crate::Error;
use crate::engine::{Monitor, Observer, Problem, Query};
use crate::kernel::Atom;
use crate::subsolvers::{Found, Knowledge, Message, Port};
use shared::{Hub, SharedState};
use worker::{Setting, Worker};

pub(crate) struct Portfolio {
    pub query: Query,
    pub lineup: Lineup,
    workers: Vec<Worker>,
    shared: SharedState,
}

/// A worker while it runs.
struct Runner<'a> {
    worker: &'a mut Worker,
    monitor: Monitor<'a>,
}

impl Portfolio {
    /// `cost` is that of the best solution so far, and `best` has its values if they are known.
    pub fn new(
        query: Query,
        lineup: Lineup,
        workers: usize,
        cost: Option<i64>,
        best: Option<Found>,
    ) -> Self {
        let mut knowledge = Knowledge::new(&query.params);
        knowledge.cost = cost;
        best.inspect(|best| _ = knowledge.add_solution(best));
        let rows = table::table(lineup, workers, query.goal.is_some(), query.seed, &query.params);
        let worker = |(index, row)| Worker::new(index, row, knowledge.clone());
        let workers: Vec<_> = rows.into_iter().enumerate().map(worker).collect();
        Self { shared: SharedState::new(knowledge, workers.len()), query, lineup, workers }
    }

    pub fn answer(&self) -> Option<&Answer> {
        self.shared.answer.as_ref()
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.shared.knowledge
    }

    /// Whether a learning search should now take over from depth-first search.
    pub fn is_due_to_hand_over(&self) -> bool {
        hands_over(self.lineup, &self.workers[0], &self.query)
    }

    /// Poses the question again under other assumptions, and keeps all that was learned. Gives
    /// `false` if it cannot.
    pub fn assume(&mut self, assumptions: Vec<Atom>) -> bool {
        if self.lineup != Lineup::Learning
            || self.query.goal.is_some()
            || self.workers[0].has_fallen_back
        {
            return false;
        }
        (self.query.assumptions, self.shared.answer) = (assumptions, None);
        self.shared.knowledge.forget_solutions();
        for worker in &mut self.workers {
            worker.mailbox.outbox.retain(|message| matches!(message, Message::Clause(..)));
            worker.mailbox.knowledge.forget_solutions();
            worker.recover();
        }
        true
    }

    /// Runs until it has an answer, a limit comes, or it is due to hand over. It can be run again.
    pub fn run(
        &mut self,
        problem: &Problem,
        response: &mut Response,
        observer: Option<&mut dyn Observer>,
    ) {
        let Self { query, lineup, workers, shared } = self;
        let totals = |workers: &[Worker]| {
            let clock = workers.iter().map(|worker| worker.clock).max().unwrap_or(0);
            (workers.iter().map(|worker| worker.work).sum::<u64>(), clock)
        };
        let (work, start) = totals(workers);
        let (options, end) = (response.options, start.saturating_add(response.work_left()));
        let (stop, setting) =
            (response.stop.clone(), Setting { problem, query, workers: workers.len() });
        let hub = Hub::new(shared, response, setting);
        let stop = stop.or_when(hub.is_over.clone());
        let runner = |worker| Runner { worker, monitor: Monitor::new(&stop) };
        let mut runners: Vec<_> = workers.iter_mut().map(runner).collect();
        runners[0].monitor.observer = observer.map(|observer| observer as _);
        for runner in &mut runners {
            runner.worker.clock = start;
            runner.exchange(&hub);
        }

        hub.credit(runners[0].worker.learns);

        // Other workers start only after some steps, so that an easy model never pays for them.
        let (is_alone, mut steps) = (runners.len() == 1, 0..query.params.steps_alone);
        let mut is_done = false;
        runners[0].run_free(&hub, setting, |worker| {
            is_done = worker.clock >= end || hands_over(*lineup, worker, query);
            !is_done && (is_alone || steps.next().is_some())
        });
        let mut now = runners[0].worker.clock;
        if !(is_alone || is_done || stop.is_due()) {
            runners.iter_mut().for_each(|runner| runner.worker.clock = now);
            now = match options.runs_in_rounds() {
                true => rounds::run(&mut runners, &hub, setting, options.thread_count(), end),
                false => threads::run(&mut runners, &hub, setting, end),
            };
        }
        runners.iter_mut().for_each(|runner| runner.exchange(&hub));
        hub.credit(runners[0].worker.learns);
        drop((runners, hub));
        response.add_work(totals(workers).0 - work, now - start);
    }

    /// What was learned, as clauses that the constraints alone imply.
    pub fn lessons(&self) -> Vec<Vec<Atom>> {
        let (query, knowledge) = (&self.query, &self.shared.knowledge);
        let facts = || query.facts.iter().map(|fact| !fact.atom);
        let no_better = query.goal.zip(knowledge.cost).map(|(goal, cost)| goal.at_least(cost));
        let weakened =
            |clause: &[Atom]| clause.iter().copied().chain(facts()).chain(no_better).collect();
        let mut lessons: Vec<Vec<Atom>> = Vec::new();
        lessons.extend(knowledge.clauses.read(&mut 0).map(|(_, clause)| weakened(clause)));
        lessons.extend(
            self.workers.iter().flat_map(Worker::engines).flat_map(|engine| engine.lessons()),
        );
        if let Some(Answer::Exhausted(core)) = &self.shared.answer {
            // The proof that there is no better solution subsumes all that rests on wanting one.
            lessons.retain(|clause| no_better.is_none_or(|atom| !clause.contains(&atom)));
            lessons
                .push(weakened(&core.iter().map(|&at| !query.assumptions[at]).collect::<Vec<_>>()));
        } else if let Some(goal) = query.goal {
            let bound = knowledge.bound.min(knowledge.cost.unwrap_or(i64::MAX));
            lessons.push(facts().chain([goal.at_least(bound)]).collect());
        }
        lessons
    }
}

fn hands_over(lineup: Lineup, first: &Worker, query: &Query) -> bool {
    let Lineup::DfsFirst { until_solution } = lineup else { return false };
    first.has_searched(query.params.work_before_learning)
        && (!until_solution || first.mailbox.knowledge.cost.is_some())
}

impl Runner<'_> {
    fn exchange(&mut self, hub: &Hub) {
        guard(hub, || hub.exchange(&mut self.worker.mailbox, &mut self.monitor));
    }

    /// Steps for as long as `goes_on`, and exchanges messages as they come.
    fn run_free(&mut self, hub: &Hub, setting: Setting, mut goes_on: impl FnMut(&Worker) -> bool) {
        let Self { worker, monitor } = self;
        guard(hub, || {
            while !worker.mailbox.is_closed && !worker.is_empty() && goes_on(worker) {
                let budget = worker.step_length(&setting.query.params);
                let outcome = worker.step(setting, budget, monitor, Some(hub));
                if worker.mailbox.worker == 0 {
                    hub.credit(worker.learns);
                }
                if outcome == Ok(false) {
                    hub.wait();
                }
                hub.exchange(&mut worker.mailbox, monitor);
                if outcome.is_err() {
                    break;
                }
            }
        });
    }
}

/// If the work panics, every worker stops and the call gives an error.
fn guard(hub: &Hub, work: impl FnOnce()) {
    if let Err(error) = catching(work) {
        hub.fail(error);
    }
}

/// Turns a panic into an error.
pub(crate) fn catching<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Error::Internal(format!("a search failed: {text}"))
    })
}
