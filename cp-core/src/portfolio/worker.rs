//! One worker: its subsolvers, and the scheduler that shares its work between them.
//!
//! This is deficit round robin, with weights that follow success. Steps are measured in work, not
//! time, so a worker does the same thing in every run in which it hears the same news.

use super::table::{Entry, Kind};
use crate::engine::{Engine, Interruption, Monitor, Problem, Query, Running};
use crate::params::{Params, Share};
use crate::subsolvers::{Account, DfsTask, Knowledge, Link, Mailbox, Port, Subsolver, Tree};

/// No worker has more subsolvers, so that each gets its own number.
const MOST_SUBSOLVERS: usize = 8;

/// The worker that runs the subsolver with this number.
pub(super) fn worker_of(id: usize) -> usize {
    id / MOST_SUBSOLVERS
}

struct Slot {
    entry: Entry,
    /// It is built at its first step.
    subsolver: Option<Box<dyn Subsolver>>,
    account: Account,
    /// The steps that it is owed. The one owed most goes next.
    owed: f64,
    /// 1 just after it has made progress, and fading while it makes none.
    success: f64,
    /// The work that it was given, whether or not it had a use for it.
    given: u64,
}

pub(super) struct Worker {
    pub mailbox: Mailbox,
    /// The work done, and the same with its waits added, which stands for the time.
    pub work: u64,
    pub clock: u64,
    /// Whether the first subsolver learns.
    pub learns: bool,
    /// Learning failed, and depth-first search took its place.
    pub has_fallen_back: bool,
    slots: Vec<Slot>,
    given: u64,
    /// The size of the first kernel, once that is built.
    size: u64,
}

/// What all the workers of a run have in common.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub problem: &'a Problem,
    pub query: &'a Query,
    pub workers: usize,
}

impl Slot {
    fn new(entry: Entry, id: usize) -> Self {
        let account = Account { id, ..Account::default() };
        Self { entry, subsolver: None, account, owed: -entry.delay, success: 1.0, given: 0 }
    }

    fn is_ready(&self, mailbox: &Mailbox) -> bool {
        let needs_cube =
            self.subsolver.as_ref().map_or(self.entry.kind.needs_cube(), |s| s.needs_cube());
        !needs_cube || mailbox.cubes[Tree::Dfs as usize].delivered.is_some()
    }
}

impl Worker {
    pub fn new(index: usize, entries: Vec<Entry>, knowledge: Knowledge) -> Self {
        let mut mailbox = Mailbox::new(index, knowledge);
        mailbox.cubes[Tree::Dfs as usize].is_wanted = entries.iter().any(|e| e.kind.needs_cube());
        let learns = !matches!(entries[0].kind, Kind::Dfs(..));
        let ids = MOST_SUBSOLVERS * index..;
        let slots = entries.into_iter().zip(ids).map(|(entry, id)| Slot::new(entry, id)).collect();
        Self {
            mailbox,
            work: 0,
            clock: 0,
            learns,
            has_fallen_back: false,
            slots,
            given: 0,
            size: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Whether it has done this much work, apart from building kernels.
    pub fn has_searched(&self, work: u64) -> bool {
        self.given >= work
    }

    pub fn engines(&self) -> impl Iterator<Item = &Engine> {
        self.slots.iter().filter_map(|slot| slot.subsolver.as_ref()?.engine())
    }

    /// Building a kernel must not cost much more than a step does.
    pub fn step_length(&self, params: &Params) -> u64 {
        let usual = (self.given / params.steps_per_run.max(1)).min(params.max_step);
        usual.max(self.shortest_step(params))
    }

    fn shortest_step(&self, params: &Params) -> u64 {
        params.min_step.max(params.work_per_part * self.size).max(1)
    }

    /// Has every subsolver drop what rests on the old assumptions.
    pub fn recover(&mut self) {
        (0..self.slots.len()).for_each(|at| self.recover_slot(at));
    }

    fn recover_slot(&mut self, at: usize) {
        let slot = &mut self.slots[at];
        if slot.subsolver.take_if(|subsolver| !subsolver.recover()).is_some() {
            slot.account.clauses_read = 0;
        }
    }

    /// Gives one subsolver a step. Gives `false` if none has anything to do.
    pub fn step(
        &mut self,
        setting: Setting,
        budget: u64,
        monitor: &mut Monitor,
        port: Option<&dyn Port>,
    ) -> Running<bool> {
        monitor.check_time()?;
        let (knowledge, slots) = (&self.mailbox.knowledge, &mut self.slots);
        slots.retain(|slot| !slot.subsolver.as_ref().is_some_and(|s| s.is_spent(knowledge)));
        let ready = (0..slots.len()).filter(|&at| slots[at].is_ready(&self.mailbox));
        let Some(at) = ready.min_by(|&a, &b| slots[b].owed.total_cmp(&slots[a].owed)) else {
            return Ok(false);
        };
        match self.run(at, setting, budget, monitor, port) {
            Ok(Some((work, has_progressed))) => {
                self.account(at, work.max(budget), has_progressed, setting, monitor);
            }
            Ok(None) => drop(self.slots.remove(at)),
            Err(Interruption::TrailFull) => self.replace(at),
            Err(Interruption::Stopped) => {
                self.recover_slot(at);
                return Err(Interruption::Stopped);
            }
        }
        Ok(true)
    }

    /// Gives its work and whether it made progress, or `None` if it does not suit the problem.
    fn run(
        &mut self,
        at: usize,
        setting: Setting,
        budget: u64,
        monitor: &mut Monitor,
        port: Option<&dyn Port>,
    ) -> Running<Option<(u64, bool)>> {
        let (Setting { problem, query, workers }, worker_work) = (setting, self.given);
        let Slot { entry, subsolver, account, .. } = &mut self.slots[at];
        let mailbox = &mut self.mailbox;
        let link =
            &mut Link { problem, query, monitor, mailbox, account, port, workers, worker_work };
        let mut building = 0;
        if subsolver.is_none() {
            *subsolver = entry.kind.build(link)?;
            building =
                subsolver.as_ref().map_or(0, |s| s.work() + query.params.work_per_part * s.size());
        }
        let Some(subsolver) = subsolver else { return Ok(None) };
        if at == 0 {
            self.learns = subsolver.learns();
        }
        let before = subsolver.work();
        let outcome = subsolver.step(link, budget);
        let work = subsolver.work() - before;
        // A step with nothing to do still moves the clock, so that a round ends.
        let elapsed = building + work.max(1 + budget / 100);
        (self.work, self.clock) = (self.work + elapsed, self.clock + elapsed);
        Ok(Some((work, outcome?)))
    }

    /// Drops a subsolver whose reasons outgrew the memory. If that is the main search, depth-first
    /// search, which keeps no reasons, takes over the worker.
    fn replace(&mut self, at: usize) {
        let Slot { account, entry, .. } = self.slots.remove(at);
        if account.id == 0 && matches!(entry.kind, Kind::Cdcl(..)) {
            let entry =
                Entry { kind: Kind::Dfs(DfsTask::Whole, false), share: Share::MAIN, delay: 0.0 };
            (self.slots, self.has_fallen_back) = (vec![Slot::new(entry, 0)], true);
            self.mailbox.cubes = Default::default();
        }
    }

    fn account(
        &mut self,
        at: usize,
        given: u64,
        has_progressed: bool,
        setting: Setting,
        monitor: &mut Monitor,
    ) {
        let params = &setting.query.params;
        let (step, steps) =
            (self.step_length(params), given as f64 / self.shortest_step(params) as f64);
        let fading = |total: u64| {
            let memory = (total as f64 * params.success_memory).max(2.0 * step as f64);
            (-(given as f64) / memory).exp()
        };
        let slot = &mut self.slots[at];
        (slot.given, self.given) = (slot.given + given, self.given + given);
        slot.success = if has_progressed { 1.0 } else { slot.success * fading(slot.given) };
        slot.owed -= steps;
        if self.size == 0 {
            self.size = slot.subsolver.as_ref().map_or(0, |subsolver| subsolver.size());
        }
        if self.slots.len() == 1 {
            return self.slots[0].owed = 0.0;
        }
        // Gains fade towards nothing, and never reach it: the last to gain stays the leader.
        let kept = fading(self.given);
        self.slots.iter_mut().for_each(|slot| slot.account.gain *= kept);
        let gains: f64 = self.slots.iter().map(|slot| slot.account.gain).sum();
        let shares: Vec<_> =
            (0..self.slots.len()).map(|at| self.share(at, gains, setting, monitor)).collect();
        let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for (slot, share) in self.slots.iter_mut().zip(shares) {
            slot.owed += steps * share / total;
        }
        if self.size > params.huge_kernel {
            let is_needed = |slot: &Slot| {
                let is_main = slot.entry.share == Share::MAIN;
                slot.subsolver.is_some() || is_main || slot.entry.kind.is_vital()
            };
            self.slots.retain(is_needed);
            let has_dfs = self.slots.iter().any(|slot| slot.entry.kind.needs_cube());
            self.mailbox.cubes[Tree::Dfs as usize].is_wanted &= has_dfs;
        }
    }

    /// A subsolver's claim on the worker.
    fn share(&mut self, at: usize, gains: f64, setting: Setting, monitor: &mut Monitor) -> f64 {
        if !self.slots[at].is_ready(&self.mailbox) {
            return 0.0;
        }
        let (Setting { problem, query, workers }, worker_work) = (setting, self.given);
        let Slot { entry, subsolver, account, success, .. } = &mut self.slots[at];
        let lead = account.gain / gains.max(f64::MIN_POSITIVE);
        let (mailbox, port) = (&mut self.mailbox, None);
        let link = Link { problem, query, monitor, mailbox, account, port, workers, worker_work };
        let promise = subsolver.as_ref().map_or(0.0, |subsolver| subsolver.promise(&link));
        let (params, weights) = (&query.params, entry.share);
        let age = (worker_work as f64 / params.old_age).min(1.0);
        let usual = weights.base
            + weights.success * *success
            + weights.promise * promise
            + weights.age * age;
        // One that makes nearly all the gains takes most of the work while it goes on making them. A
        // heuristic keeps some of that as the run ages, since its gains come ever more seldom.
        let leader = lead.powi(3) * (worker_work as f64 / params.leader_delay).min(1.0);
        usual + params.leader_share * leader * success.max(weights.age * age / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::{Settings, compile};
    use crate::portfolio::table::{Lineup, table};
    use crate::stop::Stop;
    use crate::{Model, WORK_PER_SECOND};

    struct Steady {
        gains: bool,
        work: u64,
    }

    impl Subsolver for Steady {
        fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
            self.work += budget;
            link.account.gain += f64::from(u8::from(self.gains));
            Ok(self.gains)
        }

        fn work(&self) -> u64 {
            self.work
        }

        fn size(&self) -> u64 {
            0
        }
    }

    #[test]
    fn the_one_subsolver_that_keeps_gaining_gets_most_of_the_work() {
        let (model, params, stop) = (Model::new(), Params::default(), Stop::default());
        let flat = compile(&model, &Settings::default()).unwrap();
        let problem = &Problem::new(model, flat);
        let setting = Setting { problem, query: &Query::new(problem, 0, params), workers: 1 };
        let entries = table(Lineup::Full { has_dfs: true }, 1, true, 0, &params).remove(0);
        for leader in 0..entries.len() {
            let mut worker = Worker::new(0, entries.clone(), Knowledge::new(&params));
            for (at, slot) in worker.slots.iter_mut().enumerate() {
                slot.subsolver = Some(Box::new(Steady { gains: at == leader, work: 0 }));
            }
            while worker.given < 10 * WORK_PER_SECOND {
                let budget = worker.step_length(&params);
                worker.step(setting, budget, &mut Monitor::new(&stop), None).unwrap();
            }
            assert!(2 * worker.slots[leader].given > worker.given, "{:?}", entries[leader].kind);
        }
    }
}
