//! Branch and cut: a search whose kernel also propagates the linear relaxation, and branches by it.

use super::branch_and_bound::BranchAndBound;
use super::{Link, Message, Subsolver};
use crate::engine::{Branching, Engine, RestartPolicy, Running};
use crate::kernel::Atom;
use crate::lp::SharedRelaxation;

const MOST_ROUNDS_OF_CUTS: u32 = 60;

pub(crate) struct BranchAndCut {
    engine: Engine,
    relaxation: SharedRelaxation,
    /// The relaxation's number as a propagator.
    propagator: u32,
    search: BranchAndBound,
    /// The bound at the root from propagation alone, and with the relaxation.
    bounds: (f64, f64),
    /// Below 1 if the relaxation finds few of the conflicts of its own search.
    bite: f64,
    rounds: u32,
    /// Rounds in a row that hardly raised the bound.
    idle_rounds: u32,
    is_cutting: bool,
    next_cleaning: u64,
}

impl BranchAndCut {
    /// Gives `None` if nothing linear bounds the goal.
    pub fn new(link: &mut Link) -> Running<Option<Self>> {
        let Some(goal) = link.query.goal else { return Ok(None) };
        let mut engine = link.new_engine()?;
        if !engine.propagate(link.monitor)? {
            return Err(link.refute());
        }
        let kernel = &mut engine.kernel;
        let bound = kernel.cx.min(goal) as f64;
        let relaxation = (!kernel.cx.is_fixed(goal))
            .then(|| SharedRelaxation::new(&link.problem.flat, kernel, goal));
        let Some(relaxation) = relaxation.flatten() else { return Ok(None) };
        let propagator = kernel.add_propagator(Box::new(relaxation.clone()), Atom::TRUE, None);
        let guide = relaxation.clone();
        engine.guide = Some(Box::new(move |cx| guide.lock().decide(cx)));
        let branchings = [Branching::Guide, Branching::Vsids];
        let restarts = RestartPolicy::luby(&branchings, engine.params.restart_unit, true);
        Ok(Some(Self {
            engine,
            relaxation,
            propagator,
            search: BranchAndBound::new(restarts, false),
            bounds: (bound, bound),
            bite: 1.0,
            rounds: 0,
            idle_rounds: 0,
            is_cutting: true,
            next_cleaning: 0,
        }))
    }

    /// One more step towards the root's optimum: more pivots, or a round of cuts.
    fn tighten_root(&mut self, link: &mut Link) -> Running {
        link.restart_with_cutoff(&mut self.engine)?;
        self.engine.kernel.wake_afresh(self.propagator);
        link.restart(&mut self.engine)?;
        let mut relaxation = self.relaxation.lock();
        let gain = relaxation.objective() - self.bounds.1;
        self.bounds.1 += gain.max(0.0);
        if relaxation.is_solved() {
            let gap = link
                .cost()
                .map_or(self.bounds.1 - self.bounds.0, |cost| cost as f64 - self.bounds.1);
            self.idle_rounds = if gain > 0.01 * gap.max(1.0) { 0 } else { self.idle_rounds + 1 };
            self.rounds += 1;
            link.send(Message::Relaxed(relaxation.optimum().into()));
            let rounds = self.idle_rounds < 3 && self.rounds < MOST_ROUNDS_OF_CUTS;
            let (has_cut, work) = relaxation.cut(rounds);
            self.engine.charge(work);
            self.is_cutting = has_cut && self.rounds < 4 * MOST_ROUNDS_OF_CUTS;
        }
        Ok(())
    }
}

impl Subsolver for BranchAndCut {
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        let until_work = self.work() + budget;
        if !self.is_cutting && self.engine.conflicts >= self.next_cleaning {
            self.search.abandon_run();
            self.is_cutting = true;
        }
        while self.is_cutting {
            if self.work() >= until_work {
                return Ok(false);
            }
            self.tighten_root(link)?;
            self.next_cleaning = self.engine.conflicts + 300 + self.engine.conflicts / 4;
        }
        let has_improved = self.search.step(&mut self.engine, link, until_work)?;
        let own = self.relaxation.lock().failures;
        self.bite = (3.0 * (own + 10) as f64 / (self.engine.conflicts + 1) as f64).min(1.0);
        Ok(has_improved)
    }

    fn work(&self) -> u64 {
        self.engine.work()
    }

    fn size(&self) -> u64 {
        self.engine.kernel.size()
    }

    /// How much of the gap that propagation leaves the relaxation has closed.
    fn promise(&self, link: &Link) -> f64 {
        let (plain, relaxed) = self.bounds;
        // With no solution to measure by, it is worth a try at finding one.
        let Some(cost) = link.cost().map(|cost| cost as f64) else { return 0.2 * self.bite };
        if self.rounds == 0 {
            return 0.04; // Enough to solve the root, and find out.
        }
        ((relaxed - plain) / (cost - plain).max(1.0)).clamp(0.0, 1.0).powi(4) * self.bite
    }
}
