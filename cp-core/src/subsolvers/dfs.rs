//! Depth-first search, which wins where learned clauses are of no use.
//!
//! Workers share its tree by work stealing: an idle one is given the largest subtree that a busy one
//! has left. The size of a tree is estimated from the share of all assignments seen, after Knuth.

use super::{Cube, Link, Message, Subsolver, Tree};
use crate::engine::{Dfs, Reached, Running};

/// Of its promise, this share is for an end in sight, and the rest for an end that is near.
const WEIGHT_OF_SIGHT: f64 = 1.0 / 6.0;
/// With no goal nothing else measures its progress, so even a distant end counts as half in sight.
const SIGHT_EXPONENT: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DfsTask {
    /// The whole tree, alone.
    Whole,
    /// Cubes, beginning with the whole tree.
    FirstCube,
    /// Cubes that others give away.
    Cubes,
}

pub(crate) struct DepthFirst {
    dfs: Dfs,
    task: DfsTask,
    has_cube: bool,
    /// Whether it competes with other subsolvers, and so must know how far it has come.
    measures: bool,
    /// Its work and the share of its cube done, at the last two doublings of its work in the cube.
    milestones: [(u64, f64); 2],
    work_at_cube: u64,
}

impl DepthFirst {
    pub fn new(link: &mut Link, task: DfsTask, measures: bool) -> Running<Self> {
        let dfs = Dfs::new(link.problem, link.query, false, link.monitor)?;
        let mut dfs = if measures { dfs.measuring_progress() } else { dfs };
        if task != DfsTask::Whole {
            dfs.prepare_to_share(link.monitor)?;
        }
        let has_cube = task != DfsTask::Cubes;
        Ok(Self { dfs, task, has_cube, measures, milestones: [(0, 0.0); 2], work_at_cube: 0 })
    }

    fn search(&mut self, link: &mut Link, until_work: u64) -> Running {
        while self.work() < until_work {
            if !self.has_cube {
                let Some(cube) = link.take_cube(Tree::Dfs) else { break };
                self.dfs.enter(cube.subtree);
                (self.has_cube, self.work_at_cube) = (true, self.work());
                self.milestones = [(0, 0.0); 2];
            }
            self.dfs.cutoff = link.cutoff();
            match self.dfs.step(link.problem, until_work, link.monitor)? {
                Reached::Pause => {}
                Reached::Solution => {
                    link.offer_from(&mut self.dfs.kernel, link.problem.flat.domains.len())?;
                }
                Reached::End if self.task == DfsTask::Whole => {
                    return Err(
                        link.close(Message::Core((0..link.query.assumptions.len()).collect()))
                    );
                }
                Reached::End => {
                    self.has_cube = false;
                    link.finish_cube(Tree::Dfs)?;
                }
            }
        }
        Ok(())
    }

    /// Its worker's work so far, over the work that its cube still needs, and at most 1.
    fn nearness(&self, link: &Link) -> f64 {
        let ([(work, done), _], now) = (self.milestones, self.dfs.share_done());
        let rate = (self.work() - self.work_at_cube - work) as f64 / (now - done).max(1e-18);
        (link.worker_work as f64 / ((1.0 - now) * rate)).clamp(0.0, 1.0)
    }
}

impl Subsolver for DepthFirst {
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        let before = link.account.improvements;
        self.search(link, self.work() + budget)?;
        if let Some(goal) = link.query.goal {
            // What is imposed at the root holds in every part of the tree that is left.
            let root = self.dfs.kernel.cx.root_lower(goal.signed).saturating_add(goal.offset);
            link.raise_bound(root)?;
        }
        let work = self.work() - self.work_at_cube;
        if work >= 2 * self.milestones[1].0 {
            self.milestones = [self.milestones[1], (work, self.dfs.share_done())];
        }
        // A tree that all the workers together cannot finish is not worth their time.
        let reach = link.params().dfs_horizon * link.workers as f64;
        if self.has_cube && (!self.measures || self.nearness(link) * reach >= 1.0) {
            let split = || Some(Cube { subtree: self.dfs.give_away()?, listed: None });
            link.share_cube(Tree::Dfs, split);
        }
        Ok(link.account.improvements > before)
    }

    fn work(&self) -> u64 {
        self.dfs.work()
    }

    fn size(&self) -> u64 {
        self.dfs.kernel.size()
    }

    fn needs_cube(&self) -> bool {
        !self.has_cube
    }

    fn promise(&self, link: &Link) -> f64 {
        let near = Some(self.nearness(link)).filter(|near| !near.is_nan()).unwrap_or(1.0);
        let sight = (link.params().dfs_horizon * near).min(1.0);
        let sight = if link.query.goal.is_some() { sight } else { sight.powf(SIGHT_EXPONENT) };
        WEIGHT_OF_SIGHT * sight + (1.0 - WEIGHT_OF_SIGHT) * near
    }

    fn learns(&self) -> bool {
        false
    }

    fn recover(&mut self) -> bool {
        true
    }
}
