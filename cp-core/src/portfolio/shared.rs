//! The state that the workers share, and the delivery of their messages.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Response;
use super::worker::Setting;
use crate::engine::Monitor;
use crate::subsolvers::{Cube, Knowledge, Mailbox, Message, Port, Seen, Tree};

/// An idle worker looks at the limits this often.
const LONGEST_WAIT: Duration = Duration::from_millis(5);

/// How a question was settled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// Any solution would do, and there is one.
    Solution,
    /// Under the assumptions with these indices no solution is left, or no better one.
    Exhausted(Vec<usize>),
}

pub(super) struct SharedState {
    pub knowledge: Knowledge,
    pub answer: Option<Answer>,
    /// By [`Tree`].
    queues: [CubeQueue; 2],
    listed: Seen,
}

/// Every solution that is still wanted lies in a cube that waits here, or that a worker holds.
struct CubeQueue {
    waiting: Vec<Cube>,
    held: usize,
    /// By worker.
    is_wanted: Vec<bool>,
}

impl SharedState {
    pub fn new(knowledge: Knowledge, workers: usize) -> Self {
        // One subsolver begins with the whole space.
        let queue = |_| CubeQueue { waiting: Vec::new(), held: 1, is_wanted: vec![false; workers] };
        Self { knowledge, answer: None, queues: Tree::ALL.map(queue), listed: Seen::default() }
    }

    fn accept(&mut self, message: Message, setting: Setting, response: &mut Response) {
        let (cost, is_news) = (self.knowledge.cost, self.knowledge.take(&message));
        match message {
            Message::Solution(found, solution) if cost.is_none_or(|cost| found.cost < cost) => {
                response.record(solution);
                if setting.query.goal.is_none() {
                    self.answer = Some(Answer::Solution);
                }
            }
            Message::Listed(solution, outputs) => {
                let is_new = outputs.is_none_or(|outputs| self.listed.insert(outputs));
                if is_new {
                    response.record(solution);
                }
            }
            Message::Bound(bound) if is_news && !self.knowledge.is_optimal() => {
                response.bound(bound, setting.problem, setting.query.stage);
            }
            Message::Core(core) => self.answer = Some(Answer::Exhausted(core)),
            Message::Cube(tree, cube) => self.queues[tree as usize].waiting.push(cube),
            Message::CubeDone(tree) => {
                let queue = &mut self.queues[tree as usize];
                queue.held -= 1;
                if queue.held == 0 && queue.waiting.is_empty() {
                    self.answer = Some(Answer::Exhausted(Vec::new()));
                }
            }
            Message::Fault(error) => response.fail(error),
            _ => {}
        }
        if self.knowledge.is_optimal() && !response.is_sealed() {
            self.answer = Some(Answer::Exhausted(Vec::new()));
        }
    }

    fn deal_cubes(&mut self, mailbox: &mut Mailbox) {
        for (queue, cubes) in self.queues.iter_mut().zip(&mut mailbox.cubes) {
            let largest =
                (0..queue.waiting.len()).min_by_key(|&at| queue.waiting[at].subtree.path.len());
            if let Some(at) = largest.filter(|_| cubes.is_wanted && cubes.delivered.is_none()) {
                (cubes.delivered, cubes.is_wanted) = (Some(queue.waiting.swap_remove(at)), false);
                queue.held += 1;
            }
            queue.is_wanted[mailbox.worker] = cubes.is_wanted;
            let wanted = queue.is_wanted.iter().filter(|&&is_wanted| is_wanted).count();
            cubes.is_in_demand = wanted > queue.waiting.len();
        }
    }
}

/// The shared state and the response, while workers run.
pub(super) struct Hub<'a, 'r> {
    state: Mutex<(&'a mut SharedState, &'a mut Response<'r>)>,
    setting: Setting<'a>,
    /// Set once the question is answered or the call is over, which stops every search.
    pub is_over: Arc<AtomicBool>,
    cube_sent: Condvar,
}

impl<'a, 'r> Hub<'a, 'r> {
    pub fn new(
        shared: &'a mut SharedState,
        response: &'a mut Response<'r>,
        setting: Setting<'a>,
    ) -> Self {
        let is_over = Arc::new((shared.answer.is_some() || response.is_over()).into());
        Self { state: Mutex::new((shared, response)), setting, is_over, cube_sent: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, (&'a mut SharedState, &'a mut Response<'r>)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes a worker's effort and messages. Those that come after the caller has had enough stay
    /// where they are, in case the search is resumed.
    pub fn collect(&self, mailbox: &mut Mailbox, monitor: &mut Monitor) {
        let (shared, response) = &mut *self.lock();
        response.add_effort(std::mem::take(&mut monitor.effort));
        let mut messages = std::mem::take(&mut mailbox.outbox).into_iter();
        while shared.answer.is_none()
            && !response.is_sealed()
            && let Some(message) = messages.next()
        {
            if matches!(message, Message::Cube(..)) {
                self.cube_sent.notify_one();
            }
            shared.accept(message, self.setting, response);
        }
        mailbox.outbox.extend(messages);
        for (queue, cubes) in shared.queues.iter_mut().zip(&mailbox.cubes) {
            queue.is_wanted[mailbox.worker] = cubes.is_wanted;
        }
        if shared.answer.is_some() || response.is_over() {
            self.is_over.store(true, Relaxed);
            self.cube_sent.notify_all();
        }
    }

    /// Brings a worker up to date.
    pub fn deliver(&self, mailbox: &mut Mailbox, monitor: &mut Monitor) {
        let (shared, response) = &mut *self.lock();
        mailbox.is_closed = self.is_over.load(Relaxed);
        (mailbox.solutions, monitor.max_failures) =
            (response.solutions(), response.failures_left());
        if mailbox.is_closed {
            return;
        }
        mailbox.knowledge.catch_up(&shared.knowledge);
        for (author, clause) in shared.knowledge.clauses.read(&mut mailbox.clauses_read) {
            if super::worker::worker_of(*author) != mailbox.worker {
                mailbox.knowledge.clauses.push(*author, clause.clone());
            }
        }
        shared.deal_cubes(mailbox);
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    pub fn fail(&self, error: crate::Error) {
        self.lock().1.fail(error);
        self.is_over.store(true, Relaxed);
    }

    pub fn credit(&self, learns: bool) {
        self.lock().1.credit(learns);
    }

    /// Sleeps until there may be a cube.
    pub fn wait(&self) {
        let state = self.lock();
        if state.0.queues[Tree::Dfs as usize].waiting.is_empty() && !self.is_over.load(Relaxed) {
            drop(self.cube_sent.wait_timeout(state, LONGEST_WAIT));
        }
    }
}

impl Port for Hub<'_, '_> {
    fn exchange(&self, mailbox: &mut Mailbox, monitor: &mut Monitor) {
        self.collect(mailbox, monitor);
        self.deliver(mailbox, monitor);
    }
}
