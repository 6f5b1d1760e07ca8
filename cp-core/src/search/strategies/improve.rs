//! Large-neighbourhood search: keep most of a solution, and search the rest for a better one.
//!
//! It also completes and checks what the heuristics of [`structure`] suggest. Its kernel's root
//! takes in no bound and no lemma, so that every solution stays possible there.

use super::suggestion::{complete, impose_together};
use super::{Strategy, neighbourhoods};
use crate::flat::Image;
use crate::search::board::{Board, Values};
use crate::search::learning::{Dive, End, Searcher, Style};
use crate::search::structure::{self, Improver, Kept, Neighbourhood};
use crate::search::{Running, is_consistent};

/// Each neighbourhood leaves a dead variable behind, so the kernel is rebuilt after this many.
const NEIGHBOURHOODS_PER_KERNEL: usize = 20_000;
/// The conflicts allowed in a neighbourhood. Many small searches beat a few large ones, until they
/// stop gaining.
const LEAST_PATIENCE: u64 = 20;
const CHANCE_TO_WANDER: f64 = 0.2;

enum Method {
    Suggest(Box<dyn Improver>),
    /// With the share of the solution to set free.
    Search(Box<dyn Neighbourhood>, f64),
}

struct Arm {
    method: Method,
    tries: u32,
    /// Fading sums of what it gained and what it cost.
    gain: f64,
    work: f64,
    /// As in the portfolio: the lowest goes next.
    pass: f64,
}

pub(in crate::search) struct Improve {
    arms: Vec<Arm>,
    decisions: Vec<Image>,
    /// The solution to work from, with its cost. It may wander a little above the best.
    current: Option<(Values, i64)>,
    best_cost: Option<i64>,
    /// Tries since the best last improved.
    stagnation: u64,
    typical_gain: f64,
}

impl Improve {
    pub fn new(board: &Board, searcher: &mut Searcher) -> Self {
        let (flat, goal) =
            (&board.problem.flat, board.goal().expect("only a goal can be improved"));
        let searches = structure::neighbourhoods(flat, goal).into_iter();
        let searches = searches.chain(neighbourhoods::generic(board));
        let methods =
            (structure::improvers(flat, Some(goal), &board.stop).into_iter().map(Method::Suggest))
                .chain(searches.map(|search| Method::Search(search, 0.1)));
        let arms = methods.map(|method| Arm { method, tries: 0, gain: 0.0, work: 1.0, pass: 0.0 });
        searcher.become_local();
        Self {
            arms: arms.collect(),
            decisions: neighbourhoods::decisions(flat, Some(goal)),
            current: None,
            best_cost: None,
            stagnation: 0,
            typical_gain: 1.0,
        }
    }

    fn follow(&mut self, board: &Board) {
        if board.cost() != self.best_cost {
            (self.best_cost, self.stagnation) = (board.cost(), 0);
            self.current = board.best().zip(self.best_cost);
        }
    }

    fn pull(&mut self, arm: usize, searcher: &mut Searcher, board: &Board, work: u64) -> Running {
        let Some(kept) = self.propose(arm, searcher, board, work) else { return Ok(()) };
        let Method::Search(_, freedom) = self.arms[arm].method else {
            return complete(kept.atoms, searcher, board);
        };
        let (solution, cost) = self.current.clone().expect("a neighbourhood has a solution");
        // Now and then it steps aside instead, ever further the longer nothing has improved.
        let wanders = self.stagnation > 20 && searcher.rng.chance(CHANCE_TO_WANDER);
        let leeway = self.typical_gain * (self.stagnation as f64 / 200.0).max(1.0).ln();
        let ceiling = match self.best_cost.filter(|_| wanders) {
            Some(best) => best.saturating_add(leeway as i64).max(cost),
            None => cost - 1,
        };
        searcher.target = Some(solution);
        let patience = LEAST_PATIENCE + self.stagnation / 10;
        let outcome = self.search(kept, wanders, ceiling, patience, searcher, board);
        searcher.kernel.close_subproblem();
        searcher.backtrack(0);
        let step = 1.0 + 0.5 / f64::from(self.arms[arm].tries + 1).sqrt().min(10.0);
        if let Method::Search(_, new) = &mut self.arms[arm].method {
            *new = match outcome? {
                _ if wanders => freedom,
                true => (freedom * step).min(0.95),
                false => (freedom / step).max(1e-4),
            };
        }
        Ok(())
    }

    fn propose(
        &mut self,
        arm: usize,
        searcher: &mut Searcher,
        board: &Board,
        work: u64,
    ) -> Option<Kept> {
        match &mut self.arms[arm].method {
            Method::Suggest(improver) => {
                searcher.kernel.cx.work += work;
                let atoms =
                    improver.improve(board.best().as_deref(), work, &mut searcher.rng, &board.stop);
                (!atoms.is_empty()).then(|| Kept { atoms, ..Kept::default() })
            }
            Method::Search(search, freedom) => {
                let kept = search.keep(&self.current.as_ref()?.0, *freedom, &mut searcher.rng);
                searcher.kernel.cx.work +=
                    1000 + 20 * (kept.atoms.len() + kept.orders.len()) as u64;
                Some(kept)
            }
        }
    }

    /// Gives whether the neighbourhood was exhausted.
    fn search(
        &mut self,
        kept: Kept,
        wanders: bool,
        mut ceiling: i64,
        patience: u64,
        searcher: &mut Searcher,
        board: &Board,
    ) -> Running<bool> {
        let goal = board.goal().expect("only a goal can be improved");
        let key = searcher.kernel.open_subproblem();
        for &(a, b) in &kept.orders {
            searcher.kernel.add_order(a, b, key);
        }
        if !is_consistent(searcher.kernel.propagate())? || searcher.kernel.cx.is_false(key) {
            return Ok(true);
        }
        let demands = [key, goal.at_most(ceiling)];
        if !impose_together(demands.iter().chain(&kept.atoms), searcher)? {
            return Ok(true);
        }
        if wanders && !self.step_aside(searcher) {
            return Ok(true);
        }
        searcher.kernel.set_root_level();
        let style = [Style::Literals, Style::Model, Style::Literals, Style::Variables]
            [searcher.rng.below(4)];
        loop {
            let until_conflicts = searcher.conflicts + patience;
            let dive = Dive {
                assumptions: &[],
                style,
                steers: true,
                until_conflicts,
                until_work: u64::MAX,
            };
            match searcher.dive(board, dive)? {
                End::Solution => {}
                end => return Ok(end == End::Refuted),
            }
            let (values, cost) = searcher.offer(board)?;
            let old = self.current.replace((values.clone(), cost)).map_or(cost, |old| old.1);
            let gain = old.saturating_sub(cost);
            if gain > 0 {
                self.typical_gain += (gain as f64 - self.typical_gain) / 8.0;
            }
            if wanders {
                return Ok(true);
            }
            (ceiling, searcher.target) = (cost - 1, Some(values));
            searcher.backtrack(searcher.kernel.root_level());
            if searcher.kernel.impose(goal.at_most(ceiling)).is_err() {
                return Ok(true);
            }
        }
    }

    /// Forbids the current value of one of the decisions that are still open.
    fn step_aside(&self, searcher: &mut Searcher) -> bool {
        let (kernel, Some((solution, _))) = (&mut searcher.kernel, &self.current) else {
            return false;
        };
        let open: Vec<_> =
            self.decisions.iter().filter(|term| !term.is_fixed(&kernel.cx)).collect();
        let chosen = open.get(searcher.rng.below(open.len()));
        chosen.is_some_and(|term| kernel.impose(!term.as_in(solution)).is_ok())
    }

    fn cost(&self) -> f64 {
        self.current.as_ref().map_or(0.0, |current| current.1 as f64)
    }

    /// Arms get work in step with what they have lately gained by it, and none gets nothing.
    fn account(&mut self, arm: usize, gain: f64, work: f64) {
        let Arm { tries, gain: gains, work: works, .. } = &mut self.arms[arm];
        (*tries, *gains, *works) = (*tries + 1, *gains * 0.97 + gain, *works * 0.97 + work);
        let rate = |arm: &Arm| arm.gain / arm.work;
        let best = self.arms.iter().map(rate).fold(f64::MIN_POSITIVE, f64::max);
        // A local search gains in rare leaps, and there are many more neighbourhoods to crowd it out.
        let least = if matches!(self.arms[arm].method, Method::Suggest(_)) { 1.0 } else { 0.15 };
        self.arms[arm].pass += work / (least + rate(&self.arms[arm]) / best);
    }
}

impl Strategy for Improve {
    fn run(&mut self, searcher: &mut Searcher, board: &Board, until_work: u64) -> Running<bool> {
        let mut has_improved = false;
        let turn = until_work - searcher.kernel.cx.work;
        while searcher.kernel.cx.work < until_work {
            if searcher.kernel.cx.var_count() > searcher.shared_vars + NEIGHBOURHOODS_PER_KERNEL {
                searcher.rebuild(board)?;
            }
            self.follow(board);
            searcher.restart(board, None)?;
            searcher.forget_if_due();
            let is_ready = |&arm: &usize| {
                self.current.is_some() || matches!(self.arms[arm].method, Method::Suggest(_))
            };
            let arms = (0..self.arms.len()).filter(is_ready);
            let Some(arm) = arms.min_by(|&a, &b| self.arms[a].pass.total_cmp(&self.arms[b].pass))
            else {
                break;
            };
            let (work, cost, found) = (searcher.kernel.cx.work, self.cost(), searcher.improvements);
            self.pull(arm, searcher, board, turn)?;
            self.stagnation += 1;
            if searcher.improvements > found {
                has_improved = true;
                self.follow(board);
            }
            self.account(
                arm,
                (cost - self.cost()).max(0.0),
                (searcher.kernel.cx.work - work) as f64,
            );
            if board.stop.is_due() {
                return Err(crate::search::Interruption::Stopped);
            }
        }
        Ok(has_improved)
    }
}
