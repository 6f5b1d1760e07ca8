//! Branch and bound with restarts: the loop that the learning subsolvers have in common.

use super::Link;
use super::probing::Probing;
use crate::engine::{End, Engine, RestartPolicy, Run, Running};
use crate::kernel::Atom;

pub(super) struct BranchAndBound {
    restarts: RestartPolicy,
    probing: Option<Probing>,
    /// The run under way, with the cost that it set out to beat.
    current: Option<(Run, Option<i64>)>,
    /// While solutions come easily, each is asked to gain twice as much as the last. Otherwise an
    /// objective with a wide range would be walked down one value at a time.
    stride: i64,
    conflicts_at_solution: u64,
}

/// Why [`BranchAndBound::search`] returned.
pub(super) enum Paused {
    OutOfWork,
    /// The engine holds one, which is not yet offered.
    Solution,
    /// The assumptions with these indices leave no better solution.
    Core(Vec<usize>),
}

impl BranchAndBound {
    pub fn new(restarts: RestartPolicy, probes: bool) -> Self {
        let probing = probes.then(Probing::default);
        Self { restarts, probing, current: None, stride: 0, conflicts_at_solution: 0 }
    }

    /// The assumptions have changed, or someone else is about to use the engine.
    pub fn abandon_run(&mut self) {
        self.current = None;
    }

    /// Searches with no assumptions, and offers what it finds. Gives whether that was any better.
    pub fn step(&mut self, engine: &mut Engine, link: &mut Link, until_work: u64) -> Running<bool> {
        let before = link.account.improvements;
        while let Paused::Solution = self.search(engine, link, &[], until_work)? {
            self.offer(engine, link)?;
        }
        Ok(link.account.improvements > before)
    }

    pub fn search(
        &mut self,
        engine: &mut Engine,
        link: &mut Link,
        assumptions: &[Atom],
        until_work: u64,
    ) -> Running<Paused> {
        loop {
            let Some((run, _)) = self.current.filter(|current| current.1 == link.cost()) else {
                self.begin_run(engine, link, assumptions)?;
                continue;
            };
            let end = engine.step(link.problem, Run { until_work, ..run }, link.monitor)?;
            if end == End::OutOfWork {
                return Ok(Paused::OutOfWork);
            }
            self.current = None;
            match end {
                End::Solution => return Ok(Paused::Solution),
                End::Refuted => return Err(link.refute()),
                End::Core(core) if core.contains(&assumptions.len()) => self.stride /= 2,
                End::Core(core) => return Ok(Paused::Core(core)),
                _ => self.stride = 0,
            }
        }
    }

    /// Offers the solution that the engine holds.
    pub fn offer(&mut self, engine: &mut Engine, link: &mut Link) -> Running {
        let (old, new) = (link.cost(), link.offer(engine)?.cost);
        let gain = old.map_or(0, |old| old.saturating_sub(new));
        let is_easy = engine.conflicts < self.conflicts_at_solution + engine.params.easy_conflicts;
        self.stride = if is_easy { gain.saturating_mul(2) } else { 0 };
        self.conflicts_at_solution = engine.conflicts;
        Ok(())
    }

    fn begin_run(&mut self, engine: &mut Engine, link: &mut Link, assumptions: &[Atom]) -> Running {
        link.restart_with_cutoff(engine)?;
        // If a better solution comes meanwhile, the run begins again.
        let cost = link.cost().filter(|_| engine.kernel.cx.is_true(link.cutoff()));
        engine.target = link.knowledge().best();
        if let Some(probing) = &mut self.probing {
            probing.run(engine, link)?;
        }
        let steps = self.stride > 1 && engine.params.objective_steps && !link.query.follows_model();
        let step = link.query.goal.zip(cost).filter(|_| steps).map(|(goal, cost)| {
            let halfway = cost.midpoint(engine.kernel.cx.min(goal));
            goal.at_most(cost.saturating_sub(self.stride).max(halfway))
        });
        engine.assume(assumptions.iter().copied().chain(step));
        self.current = Some((self.restarts.next(engine), cost));
        Ok(())
    }
}
