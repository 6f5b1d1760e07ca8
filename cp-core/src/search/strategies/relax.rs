//! Branch and cut: a search whose kernel also propagates the linear relaxation, and branches by it.

use super::{Prover, Schedule, Strategy};
use crate::lp::SharedRelaxation;
use crate::search::Running;
use crate::search::board::{Board, lock};
use crate::search::learning::{Searcher, Style};

const MOST_ROUNDS_OF_CUTS: u32 = 60;

pub(in crate::search) struct Relax {
    /// With its propagator's number. There is none if nothing linear bounds the goal.
    relaxation: Option<(SharedRelaxation, u32)>,
    prover: Prover,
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

impl Relax {
    pub fn new(board: &Board, searcher: &mut Searcher) -> Running<Self> {
        let goal = board.goal().expect("only a goal has a relaxation");
        if !searcher.propagate(board)? {
            return Err(board.settle());
        }
        let kernel = &mut searcher.kernel;
        let bound = kernel.cx.min(goal) as f64;
        let shared = (!kernel.cx.is_fixed(goal))
            .then(|| SharedRelaxation::new(&board.problem.flat, kernel, goal))
            .flatten();
        searcher.relaxation = shared.clone();
        let relaxation = shared.map(|shared| {
            (
                shared.clone(),
                kernel.add_propagator(Box::new(shared), crate::kernel::Atom::TRUE, None),
            )
        });
        let prover = Prover::with(Schedule::of(&[Style::Relaxation, Style::Literals]), false);
        Ok(Self {
            relaxation,
            prover,
            bounds: (bound, bound),
            bite: 1.0,
            rounds: 0,
            idle_rounds: 0,
            is_cutting: true,
            next_cleaning: 0,
        })
    }

    /// One more step towards the root's optimum: more pivots, or a round of cuts.
    fn tighten_root(&mut self, searcher: &mut Searcher, board: &Board) -> Running {
        let Some((shared, propagator)) = &self.relaxation else { return Ok(()) };
        searcher.restart(board, board.demand())?;
        searcher.kernel.wake_afresh(*propagator);
        searcher.restart(board, None)?;
        let mut relaxation = shared.lock();
        let gain = relaxation.objective() - self.bounds.1;
        self.bounds.1 += gain.max(0.0);
        if relaxation.is_solved() {
            let gap = board
                .cost()
                .map_or(self.bounds.1 - self.bounds.0, |cost| cost as f64 - self.bounds.1);
            self.idle_rounds = if gain > 0.01 * gap.max(1.0) { 0 } else { self.idle_rounds + 1 };
            self.rounds += 1;
            *lock(&board.relaxed) = relaxation.optimum();
            let rounds = self.idle_rounds < 3 && self.rounds < MOST_ROUNDS_OF_CUTS;
            let (has_cut, work) = relaxation.cut(rounds);
            searcher.kernel.cx.work += work;
            self.is_cutting = has_cut && self.rounds < 4 * MOST_ROUNDS_OF_CUTS;
        }
        Ok(())
    }
}

impl Strategy for Relax {
    fn is_spent(&self) -> bool {
        self.relaxation.is_none()
    }

    fn run(&mut self, searcher: &mut Searcher, board: &Board, until_work: u64) -> Running<bool> {
        if self.relaxation.is_none() {
            return Ok(false);
        }
        if !self.is_cutting && searcher.conflicts >= self.next_cleaning {
            self.prover.abandon_dive();
            self.is_cutting = true;
        }
        while self.is_cutting {
            if searcher.kernel.cx.work >= until_work {
                return Ok(false);
            }
            self.tighten_root(searcher, board)?;
            self.next_cleaning = searcher.conflicts + 300 + searcher.conflicts / 4;
        }
        let has_improved = self.prover.run(searcher, board, until_work)?;
        let own = self.relaxation.as_ref().map_or(0, |(shared, _)| shared.lock().failures);
        self.bite = (3.0 * (own + 10) as f64 / (searcher.conflicts + 1) as f64).min(1.0);
        Ok(has_improved)
    }

    /// How much of the gap that propagation leaves the relaxation has closed.
    fn promise(&self, board: &Board) -> f64 {
        let (plain, relaxed) = self.bounds;
        // With no solution to measure by, it is worth a try at finding one.
        let Some(cost) = board.cost().map(|cost| cost as f64) else { return 0.2 * self.bite };
        if self.rounds == 0 {
            return 0.04; // Enough to solve the root, and find out.
        }
        ((relaxed - plain) / (cost - plain).max(1.0)).clamp(0.0, 1.0).powi(4) * self.bite
    }
}
