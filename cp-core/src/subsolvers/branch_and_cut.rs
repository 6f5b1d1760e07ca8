//! Branch and cut: a search whose kernel also propagates the linear relaxation, and branches by it.
//!
//! It first strengthens the root, which is where most of its bounds come from, and then searches.

use super::branch_and_bound::BranchAndBound;
use super::{Knowledge, Link, Message, Subsolver};
use crate::WORK_PER_SECOND;
use crate::engine::{Branching, Engine, RestartPolicy, Running};
use crate::kernel::Atom;
use crate::lp::{self, LpParams, SharedRelaxation};
use crate::params::Params;

/// The search returns to the root, to renew its cuts, after this many conflicts and a quarter more.
const CONFLICTS_BETWEEN_ROUNDS: u64 = 300;
/// Closing this share of the gap counts as raising the bound.
const PROGRESS: f64 = 0.005;
/// The root's promise grows from the first to the second over `ROOT_RAMP` of its worker's work, so
/// that a problem that is solved in a moment pays little for it.
const ROOT_PROMISE: [f64; 2] = [0.04, 0.5];
const ROOT_RAMP: f64 = 3.0 * WORK_PER_SECOND as f64;
/// With no solution to measure the gap by, the search is worth this much as a way to find one, and
/// half of it if there is no goal to guide it.
const PROMISE_WITHOUT_SOLUTION: f64 = 0.2;
/// How much work without raising the bound halves the promise, at the root and in the search.
const PATIENCE: [f64; 2] = [1.5 * WORK_PER_SECOND as f64, 2.0 * WORK_PER_SECOND as f64];

pub(crate) enum BranchAndCut {
    /// Until its worker has done this much work, beside which building the relaxation is cheap.
    Waiting(u64),
    Running(Box<Search>),
    /// Nothing linear bounds the goal.
    Spent,
}

pub(crate) struct Search {
    engine: Engine,
    relaxation: SharedRelaxation,
    /// The relaxation's number as a propagator.
    propagator: u32,
    search: BranchAndBound,
    /// The bound at the root from propagation alone, and the relaxation's optimum there.
    plain_bound: f64,
    relaxed_bound: f64,
    /// What it has added to the bound since that last counted as progress, and its work then.
    gain: f64,
    work_at_progress: u64,
    /// Below 1 if the relaxation finds few of the conflicts of its own search.
    conflict_share: f64,
    is_at_root: bool,
    has_searched: bool,
    next_round: u64,
}

fn switches(params: &Params) -> LpParams {
    LpParams {
        lazy_rows: params.lazy_rows,
        rounding_cuts: params.rounding_cuts,
        cover_cuts: params.cover_cuts,
        clique_cuts: params.clique_cuts,
        zero_half_cuts: params.zero_half_cuts,
        tour_cuts: params.tour_cuts,
        tangent_cuts: params.tangent_cuts,
        route_decomposition: params.route_decomposition,
        block_decomposition: params.block_decomposition,
    }
}

impl BranchAndCut {
    /// Gives `None` if there is no goal, and a relaxation could not refute the model.
    pub fn new(link: &Link) -> Option<Self> {
        let (flat, params) = (&link.problem.flat, link.params());
        let wait = params.lp_delay.saturating_mul(lp::estimated_size(flat));
        (link.query.goal.is_some() || params.lp_without_goal && lp::can_refute(flat))
            .then_some(Self::Waiting(wait))
    }

    fn search(&self) -> Option<&Search> {
        if let Self::Running(search) = self { Some(search) } else { None }
    }
}

impl Subsolver for BranchAndCut {
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        if matches!(*self, Self::Waiting(until) if link.worker_work >= until) {
            *self = Search::new(link)?.map_or(Self::Spent, |search| Self::Running(search.into()));
        }
        if let Self::Running(search) = self { search.step(link, budget) } else { Ok(false) }
    }

    fn work(&self) -> u64 {
        self.search().map_or(0, Search::work)
    }

    fn size(&self) -> u64 {
        self.search().map_or(0, |search| search.engine.kernel.size())
    }

    fn is_spent(&self, _: &Knowledge) -> bool {
        matches!(self, Self::Spent)
    }

    fn promise(&self, link: &Link) -> f64 {
        self.search().map_or(ROOT_PROMISE[0], |search| search.promise(link))
    }
}

impl Search {
    fn new(link: &mut Link) -> Running<Option<Self>> {
        let (goal, params) = (link.query.goal, *link.params());
        let mut engine = link.new_engine()?;
        if !engine.propagate(link.monitor)? {
            return Err(link.refute());
        }
        engine.charge(params.work_per_part * engine.kernel.size());
        let kernel = &mut engine.kernel;
        let bound = goal.map_or(0.0, |goal| kernel.cx.min(goal) as f64);
        let relaxation = SharedRelaxation::new(&link.problem.flat, kernel, goal, switches(&params));
        let Some(relaxation) = relaxation else { return Ok(None) };
        let propagator = kernel.add_propagator(Box::new(relaxation.clone()), Atom::TRUE, None);
        let guide = relaxation.clone();
        engine.guide = Some(Box::new(move |cx| guide.lock().decide(cx)));
        let branchings = [Branching::Guide, Branching::Vsids];
        let restarts = RestartPolicy::luby(&branchings, params.restart_unit, true);
        Ok(Some(Self {
            work_at_progress: engine.work(),
            engine,
            relaxation,
            propagator,
            search: BranchAndBound::new(restarts, false),
            plain_bound: bound,
            relaxed_bound: bound,
            gain: 0.0,
            conflict_share: 1.0,
            is_at_root: true,
            has_searched: false,
            next_round: 0,
        }))
    }

    /// One more step towards the root's bound: iterations, a round of cuts, or column generation.
    fn strengthen_root(&mut self, link: &mut Link) -> Running {
        link.restart_with_cutoff(&mut self.engine)?;
        self.engine.kernel.wake_afresh(self.propagator);
        link.restart(&mut self.engine)?;
        let mut relaxation = self.relaxation.lock();
        if relaxation.is_solved() && link.query.goal.is_some() {
            let is_higher = relaxation.objective() > self.relaxed_bound;
            self.relaxed_bound = self.relaxed_bound.max(relaxation.objective());
            if is_higher || self.has_searched {
                link.send(Message::Relaxed(relaxation.optimum().into()));
            }
        }
        self.is_at_root = relaxation.strengthen(&mut self.engine.kernel.cx);
        Ok(())
    }

    /// Whether the bound, which was `before` at the start of this step, has risen enough by now.
    fn has_raised(&mut self, before: i64, link: &Link) -> bool {
        let bound = link.knowledge().bound as f64;
        self.gain += bound - (before as f64).max(self.plain_bound).min(bound);
        let gap = link.cost().map_or(f64::MAX, |cost| cost as f64 - bound);
        let has_raised = self.gain > PROGRESS * gap.min(bound - self.plain_bound).max(0.0);
        if has_raised {
            (self.gain, self.work_at_progress) = (0.0, self.work());
        }
        has_raised
    }

    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        let (until_work, bound) = (self.work() + budget, link.knowledge().bound);
        if !self.is_at_root && self.engine.conflicts >= self.next_round {
            self.search.abandon_run();
            self.is_at_root = true;
        }
        while self.is_at_root {
            if self.work() >= until_work {
                return Ok(self.has_raised(bound, link));
            }
            self.strengthen_root(link)?;
            self.next_round = CONFLICTS_BETWEEN_ROUNDS + self.engine.conflicts * 5 / 4;
        }
        self.has_searched = true;
        let has_improved = self.search.step(&mut self.engine, link, until_work)?;
        let own = self.relaxation.lock().failures;
        self.conflict_share =
            (3.0 * (own + 10) as f64 / (self.engine.conflicts + 1) as f64).min(1.0);
        Ok(self.has_raised(bound, link) || has_improved)
    }

    fn work(&self) -> u64 {
        self.engine.work()
    }

    /// It fades while the bound stands still. In the search it is also the part of the gap that
    /// the relaxation closes, and less if a better bound than the relaxation's is known.
    fn promise(&self, link: &Link) -> f64 {
        let idle = (self.work() - self.work_at_progress) as f64;
        if !self.has_searched && link.query.goal.is_some() {
            let [first, last] = ROOT_PROMISE;
            let ramp = (link.worker_work as f64 / ROOT_RAMP).min(1.0);
            let patience = PATIENCE[0] + self.work_at_progress as f64 / 2.0;
            return (first + (last - first) * ramp) / (1.0 + (idle / patience).powi(2));
        }
        let fit = self.conflict_share / (1.0 + idle / PATIENCE[1]);
        let (Some(_), Some(cost)) = (link.query.goal, link.cost()) else {
            let guidance = if link.query.goal.is_some() { 1.0 } else { 0.5 * fit };
            return PROMISE_WITHOUT_SOLUTION * guidance * fit;
        };
        let gap = |bound: f64| (cost as f64 - bound).max(1.0);
        let closed = (1.0 - gap(self.relaxed_bound) / gap(self.plain_bound)).max(0.0);
        let lead = (gap(link.knowledge().bound as f64) / gap(self.relaxed_bound)).min(1.0);
        (closed * lead).powi(4) * fit
    }
}
