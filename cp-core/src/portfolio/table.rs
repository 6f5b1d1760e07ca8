//! Which subsolvers each worker runs, and how they are configured.

use crate::engine::{Branching, Running};
use crate::params::{Params, Share};
use crate::rng::Rng;
use crate::subsolvers::{
    BranchAndCut, Cdcl, CdclConfig, CdclTask, CoreGuided, DepthFirst, DfsTask, Enumeration,
    FeasibilityJump, Link, Lns, LocalSearch, Subsolver,
};

/// What a portfolio is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lineup {
    /// Everything that may help, with or without depth-first search.
    Full {
        has_dfs: bool,
    },
    /// Learning searches only, which can say what assumptions are to blame.
    Learning,
    Dfs,
    /// Depth-first search in the model's order, until a learning search should take over. If that
    /// must wait for the first solution, one looks for a refutation meanwhile.
    DfsFirst {
        until_solution: bool,
    },
    /// Every solution. Learning does all of it, some or none.
    Enumeration {
        only_counts: bool,
        learns: Learns,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Learns {
    Always,
    WhileStuck,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Cdcl(CdclConfig, CdclTask),
    /// With whether it has to compete for its worker.
    Dfs(DfsTask, bool),
    Lns(usize),
    LocalSearch,
    BranchAndCut,
    CoreGuided,
    FeasibilityJump,
    Enumeration(DfsTask, bool, Learns),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub kind: Kind,
    pub share: Share,
    /// How many steps it lets pass before its first.
    pub delay: f64,
}

/// Beyond the first six workers, one in this many runs LNS, and one a search of the whole space.
/// The rest work on cubes.
const CYCLE: usize = 6;

/// The subsolvers of each worker. The first worker's first is a search of the whole space.
pub(super) fn table(
    lineup: Lineup,
    workers: usize,
    has_goal: bool,
    seed: u64,
    params: &Params,
) -> Vec<Vec<Entry>> {
    let mut dealer = Dealer { workers, has_goal, params, rng: Rng::new(seed), dealt: [0; 3] };
    let row = |worker| {
        let tree = match worker {
            _ if workers == 1 => DfsTask::Whole,
            0 => DfsTask::FirstCube,
            _ => DfsTask::Cubes,
        };
        let main = |kind| Entry { kind, share: Share::MAIN, delay: 0.0 };
        match lineup {
            Lineup::Full { has_dfs } => dealer.full(worker, has_dfs && params.dfs),
            Lineup::Learning => vec![main(dealer.cdcl(CdclTask::Whole))],
            Lineup::Dfs | Lineup::DfsFirst { until_solution: false } => {
                vec![main(Kind::Dfs(tree, false))]
            }
            Lineup::DfsFirst { until_solution: true } => {
                let delay = params.work_before_learning as f64 / params.min_step as f64;
                let refuter = main(dealer.cdcl(CdclTask::RefuteOnly));
                vec![main(Kind::Dfs(tree, false)), Entry { delay, ..refuter }]
            }
            Lineup::Enumeration { only_counts, learns } => {
                let learns = if worker == 0 { learns } else { Learns::Never };
                vec![main(Kind::Enumeration(tree, only_counts, learns))]
            }
        }
    };
    (0..workers).map(row).collect()
}

/// Deals out configurations, so that no two subsolvers of a kind get the same.
struct Dealer<'a> {
    workers: usize,
    has_goal: bool,
    params: &'a Params,
    rng: Rng,
    /// How many learning searches, how many of them on cubes, and how many LNS.
    dealt: [usize; 3],
}

impl Dealer<'_> {
    fn full(&mut self, worker: usize, has_dfs: bool) -> Vec<Entry> {
        use Kind::*;
        let (workers, params) = (self.workers, self.params);
        let tree = if workers == 1 { DfsTask::Whole } else { DfsTask::FirstCube };
        let (dfs, jump) = (Dfs(tree, true), FeasibilityJump);
        // On a worker of their own, heuristics and bounds leave spare time for a learning search.
        let mut kinds = match (self.has_goal, worker, workers) {
            (false, 0, 1) => vec![self.whole(), dfs, jump, LocalSearch, BranchAndCut],
            (true, 0, 1) => {
                vec![self.whole(), LocalSearch, self.lns(), BranchAndCut, CoreGuided, dfs, jump]
            }
            (_, 0, _) => vec![self.whole()],
            (false, 1, _) => vec![self.whole(), dfs, jump, LocalSearch, BranchAndCut],
            (true, 1, 2) => {
                vec![self.lns(), LocalSearch, BranchAndCut, CoreGuided, dfs, self.whole(), jump]
            }
            (true, 1, 3) => vec![self.lns(), LocalSearch, self.whole()],
            (true, 2, 3..=5) => vec![BranchAndCut, CoreGuided, dfs, self.cubes(), jump],
            (true, 1, _) => vec![self.lns(), self.whole()],
            (true, 2, _) => vec![BranchAndCut, self.cubes()],
            (true, 3, _) => vec![LocalSearch, self.cubes()],
            (true, 4, 6..) => vec![CoreGuided, self.cubes()],
            (true, 5, _) => vec![dfs, self.cubes(), jump],
            (true, ..) if worker % CYCLE == 1 => vec![self.lns(), LocalSearch, self.cubes()],
            _ if worker % CYCLE == 3 => vec![self.whole()],
            _ => vec![self.cubes()],
        };
        let is_filler = !matches!(kinds[0], Cdcl(..));
        if workers > 1 && !kinds.contains(&dfs) {
            kinds.push(Dfs(DfsTask::Cubes, true));
        }
        let entry = |kind| {
            let (is_on, share) = match kind {
                Cdcl(..) if is_filler => (true, params.share_of_filler),
                Cdcl(..) | Enumeration(..) => (true, Share::MAIN),
                Dfs(..) if self.has_goal => (has_dfs, params.share_of_optimising_dfs),
                Dfs(..) => (has_dfs, params.share_of_dfs),
                Lns(_) => (params.lns, params.share_of_lns),
                LocalSearch => (params.local_search, params.share_of_local_search),
                BranchAndCut => (params.branch_and_cut, params.share_of_branch_and_cut),
                CoreGuided => (params.core_guided, params.share_of_core_guided),
                FeasibilityJump => (params.feasibility_jump, params.share_of_feasibility_jump),
            };
            is_on.then_some((kind, share))
        };
        // Each starts later than the one before, by which time an easy model is solved.
        let delayed = |(index, (kind, share)): (usize, (Kind, Share))| {
            let delay = if kind.needs_cube() { -1.0 } else { index as f64 };
            Entry { kind, share, delay }
        };
        kinds.into_iter().filter_map(entry).enumerate().map(delayed).collect()
    }

    fn whole(&mut self) -> Kind {
        self.cdcl(CdclTask::Whole)
    }

    /// It takes two workers to split a space.
    fn cubes(&mut self) -> Kind {
        if !self.params.cubes || self.workers < 4 {
            return self.whole();
        }
        self.dealt[1] += 1;
        self.cdcl(if self.dealt[1] == 1 { CdclTask::FirstCube } else { CdclTask::Cubes })
    }

    fn lns(&mut self) -> Kind {
        self.dealt[2] += 1;
        Kind::Lns(self.dealt[2] - 1)
    }

    /// The first few are chosen to complement each other, and the seed draws the rest.
    fn cdcl(&mut self, task: CdclTask) -> Kind {
        let (main, variables) = (CdclConfig::MAIN, Some(Branching::VariableActivity));
        let config = match self.dealt[0] {
            0 => main,
            1 => CdclConfig { partner: variables, ..main },
            2 => CdclConfig { partner: None, restart_shift: 1, ..main },
            3 => CdclConfig { partner: variables, restart_shift: 1, solution_phase: false, ..main },
            _ => CdclConfig {
                partner: [None, None, main.partner, variables][self.rng.below(4)],
                restart_shift: self.rng.below(3) as u32,
                solution_phase: self.rng.chance(0.75),
                shuffles: self.rng.chance(0.5),
            },
        };
        self.dealt[0] += 1;
        Kind::Cdcl(config, task)
    }
}

impl Kind {
    /// Gives `None` if this kind does not suit the problem.
    pub fn build(self, link: &mut Link) -> Running<Option<Box<dyn Subsolver>>> {
        fn boxed(subsolver: Option<impl Subsolver + 'static>) -> Option<Box<dyn Subsolver>> {
            subsolver.map(|subsolver| Box::new(subsolver) as _)
        }
        Ok(match self {
            Self::Cdcl(config, task) => boxed(Some(Cdcl::new(link, config, task)?)),
            Self::Dfs(task, competes) => boxed(Some(DepthFirst::new(link, task, competes)?)),
            Self::Lns(variant) => boxed(Lns::new(link, variant)?),
            Self::LocalSearch => boxed(Some(LocalSearch::default())),
            Self::BranchAndCut => boxed(BranchAndCut::new(link)),
            Self::CoreGuided => boxed(CoreGuided::new(link)?),
            Self::FeasibilityJump => boxed(FeasibilityJump::new(link)?),
            Self::Enumeration(task, only_counts, learns) => {
                let (search, turn) = (
                    Enumeration::depth_first(task, only_counts),
                    link.params().enumeration_patience,
                );
                boxed(Some(match learns {
                    Learns::Always => search.with_learning(None),
                    Learns::WhileStuck => search.with_learning(Some(turn)),
                    Learns::Never => search,
                }))
            }
        })
    }

    /// Whether it is not even built until it is given a cube.
    pub fn needs_cube(self) -> bool {
        matches!(self, Self::Dfs(DfsTask::Cubes, _) | Self::Enumeration(DfsTask::Cubes, ..))
    }

    /// Whether it is worth one more copy of a kernel that is huge.
    pub fn is_vital(self) -> bool {
        matches!(self, Self::Lns(_) | Self::LocalSearch)
    }
}

#[test]
fn every_worker_has_a_complete_search_and_every_tree_has_one_root() {
    for (workers, has_goal) in (1..=64).flat_map(|workers| [(workers, false), (workers, true)]) {
        let rows = table(Lineup::Full { has_dfs: true }, workers, has_goal, 7, &Params::default());
        let count =
            |test: fn(&Kind) -> bool| rows.iter().flatten().filter(|e| test(&e.kind)).count();
        assert!(rows.iter().all(|row| row.iter().any(|e| matches!(e.kind, Kind::Cdcl(..)))));
        assert_eq!(rows[0][0].kind, Kind::Cdcl(CdclConfig::MAIN, CdclTask::Whole));
        assert_eq!(
            count(|kind| matches!(kind, Kind::Dfs(DfsTask::Whole | DfsTask::FirstCube, _))),
            1
        );
        let roots = count(|kind| matches!(kind, Kind::Cdcl(_, CdclTask::FirstCube)));
        assert_eq!(roots, usize::from(workers >= 4));
        assert_eq!(count(|kind| *kind == Kind::BranchAndCut), 1);
        assert_eq!(count(|kind| *kind == Kind::CoreGuided), usize::from(has_goal));
    }
}
