//! Conflict-driven search with restarts: the subsolver that proves most answers.
//!
//! With many workers, some split the space between them by guiding paths (Zhang, Bonacina and
//! Hsiang). Each assumes its cube, and gives half of it away when another has none. A refuted cube
//! becomes a clause, which refutes every other cube that fails for the same reason.

use super::branch_and_bound::{BranchAndBound, Paused};
use super::{Cube, Knowledge, Link, Message, Subsolver, Tree};
use crate::SearchMode;
use crate::engine::{Branching, Engine, RestartPolicy, Running, Subtree};
use crate::kernel::Atom;

/// What makes one such search differ from another, besides its seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CdclConfig {
    /// What takes turns with VSIDS. The model's branches do only if it has some.
    pub partner: Option<Branching>,
    /// The restart unit is doubled this many times.
    pub restart_shift: u32,
    pub solution_phase: bool,
    /// Whether its default branching begins in a random order.
    pub shuffles: bool,
}

impl CdclConfig {
    /// The best on its own.
    pub const MAIN: Self = Self {
        partner: Some(Branching::Model),
        restart_shift: 0,
        solution_phase: true,
        shuffles: false,
    };

    pub(super) fn restarts(self, link: &Link) -> RestartPolicy {
        let is_advised =
            link.query.search == SearchMode::Auto && !link.problem.flat.branches.is_empty();
        let branchings = match self.partner {
            _ if link.query.follows_model() => return RestartPolicy::fixed_order(),
            Some(Branching::Model) if is_advised => vec![Branching::Model, Branching::Vsids],
            None | Some(Branching::Model) => vec![Branching::Vsids],
            Some(partner) => vec![Branching::Vsids, partner],
        };
        let unit = link.params().restart_unit << self.restart_shift;
        RestartPolicy::luby(&branchings, unit, self.solution_phase)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CdclTask {
    /// The whole space, under the query's assumptions.
    Whole,
    /// The same, but it gives up at a solution, since another search must choose the first.
    RefuteOnly,
    /// Cubes, beginning with the whole space.
    FirstCube,
    /// Cubes that others give away, and the whole space while there are none.
    Cubes,
}

pub(crate) struct Cdcl {
    engine: Engine,
    search: BranchAndBound,
    task: CdclTask,
    cube: Option<Vec<Atom>>,
    /// The count of conflicts when it last took or split its cube.
    conflicts_at_cube: u64,
    has_given_up: bool,
}

impl Cdcl {
    pub fn new(link: &mut Link, config: CdclConfig, task: CdclTask) -> Running<Self> {
        let mut engine = link.new_engine()?;
        if config.shuffles {
            engine.shuffle();
        }
        // Probing would take the time of many short questions under assumptions.
        let is_free = !link.query.follows_model() && link.query.assumptions.is_empty();
        let probes = is_free && engine.params.probing;
        Ok(Self {
            engine,
            search: BranchAndBound::new(config.restarts(link), probes),
            task,
            cube: (task == CdclTask::FirstCube).then(Vec::new),
            conflicts_at_cube: 0,
            has_given_up: false,
        })
    }

    /// Takes a cube if it has none, or splits its own if that is wanted.
    fn trade_cubes(&mut self, link: &mut Link) {
        let engine = &self.engine;
        let has_changed = match &mut self.cube {
            _ if !matches!(self.task, CdclTask::FirstCube | CdclTask::Cubes) => false,
            None => {
                self.cube = link.take_cube(Tree::Cdcl).map(|cube| cube.subtree.path);
                self.cube.is_some()
            }
            Some(cube) => link.share_cube(Tree::Cdcl, || {
                let conflicts = engine.conflicts - self.conflicts_at_cube;
                let is_ripe = conflicts >= engine.params.conflicts_to_split;
                let atom = engine.splitting_atom().filter(|_| is_ripe)?;
                let path = [&cube[..], &[!atom]].concat();
                cube.push(atom);
                Some(Cube { subtree: Subtree { path, may_repeat: false }, listed: None })
            }),
        };
        if has_changed {
            self.conflicts_at_cube = engine.conflicts;
            self.search.abandon_run();
        }
    }
}

impl Subsolver for Cdcl {
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        let (until_work, before) = (self.work() + budget, link.account.improvements);
        let query = link.query;
        while self.work() < until_work && !self.has_given_up {
            self.trade_cubes(link);
            let assumptions = self.cube.as_ref().unwrap_or(&query.assumptions);
            match self.search.search(&mut self.engine, link, assumptions, until_work)? {
                Paused::OutOfWork => break,
                Paused::Solution if self.task == CdclTask::RefuteOnly => self.has_given_up = true,
                Paused::Solution => self.search.offer(&mut self.engine, link)?,
                Paused::Core(core) => {
                    let Some(cube) = self.cube.take() else {
                        return Err(link.close(Message::Core(core)));
                    };
                    self.engine.restart(link.monitor);
                    self.engine.publish(&core.iter().map(|&at| !cube[at]).collect::<Vec<_>>());
                    link.finish_cube(Tree::Cdcl)?;
                }
            }
        }
        Ok(link.account.improvements > before)
    }

    fn work(&self) -> u64 {
        self.engine.work()
    }

    fn size(&self) -> u64 {
        self.engine.kernel.size()
    }

    fn is_spent(&self, knowledge: &Knowledge) -> bool {
        self.has_given_up || self.task == CdclTask::RefuteOnly && knowledge.cost.is_some()
    }

    fn recover(&mut self) -> bool {
        self.search.abandon_run();
        true
    }

    fn engine(&self) -> Option<&Engine> {
        Some(&self.engine)
    }
}
