//! What the searches for one goal share: the best solution, the bound, and short clauses.
//!
//! Everything here may take for granted that only solutions better than the best are wanted.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use smallvec::SmallVec;

use super::objective::Objective;
use super::problem::{Problem, values};
use super::{Interruption, Ledger, Running};
use crate::Error;
use crate::flat::Image;
use crate::kernel::{Atom, Kernel, View};
use crate::stop::Stop;

/// A solution by `VarId`. It may lack the helpers that another kind of kernel has.
pub(super) type Values = Arc<[i64]>;

/// The optimum of the linear relaxation at the root, once it is known.
pub(super) type RelaxedOptimum = Arc<Mutex<Vec<(Image, f64)>>>;

pub(super) struct Lemma {
    pub author: usize,
    pub atoms: SmallVec<[Atom; 2]>,
}

pub(super) struct Board<'a, 'l> {
    pub ledger: &'a Ledger<'l>,
    pub problem: &'a Problem,
    /// Assumptions, and the values that earlier goals must keep.
    pub facts: Vec<Atom>,
    /// Which of the model's goals this is.
    stage: usize,
    /// Also comes once the board is settled.
    pub stop: Stop,
    settled: Arc<AtomicBool>,
    /// The best solution's cost, or `i64::MAX`; and what no better solution's is below.
    cost: AtomicI64,
    floor: AtomicI64,
    best: Mutex<Option<Values>>,
    lemmas: Mutex<Vec<Lemma>>,
    objective: OnceLock<Objective>,
    pub relaxed: RelaxedOptimum,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a, 'l> Board<'a, 'l> {
    /// `best` holds the values of the ledger's best solution, if they are known for this problem.
    pub fn new(
        ledger: &'a Ledger<'l>,
        problem: &'a Problem,
        assumptions: &[crate::Atom],
        stage: usize,
        best: Option<Values>,
    ) -> Self {
        let costs = ledger.best_costs().unwrap_or_default();
        let kept = problem.flat.goals.iter().zip(&costs).take(stage);
        let facts = assumptions.iter().map(|&atom| problem.atom(atom));
        let settled = Arc::new(AtomicBool::new(false));
        Self {
            ledger,
            problem,
            facts: facts.chain(kept.map(|(goal, &cost)| goal.at_most(cost))).collect(),
            stage,
            stop: ledger.stop.or_when(settled.clone()),
            settled,
            cost: costs.get(stage).copied().unwrap_or(i64::MAX).into(),
            floor: (-i64::MAX).into(),
            best: Mutex::new(best),
            lemmas: Mutex::default(),
            objective: OnceLock::new(),
            relaxed: RelaxedOptimum::default(),
        }
    }

    pub fn goal(&self) -> Option<View> {
        self.problem.flat.goals.get(self.stage).copied()
    }

    pub fn objective(&self) -> Option<&Objective> {
        let goal = self.goal()?;
        Some(self.objective.get_or_init(|| Objective::new(&self.problem.flat, goal)))
    }

    #[inline]
    pub fn cost(&self) -> Option<i64> {
        Some(self.cost.load(Relaxed)).filter(|&cost| cost < i64::MAX)
    }

    pub fn floor(&self) -> i64 {
        self.floor.load(Relaxed)
    }

    pub fn best(&self) -> Option<Values> {
        lock(&self.best).clone()
    }

    /// What a solution must satisfy to be better than the best.
    #[inline]
    pub fn demand(&self) -> Option<Atom> {
        Some(self.goal()?.at_most(self.cost()? - 1))
    }

    /// Takes the solution of a kernel that has fixed its first `var_count` variables.
    /// Gives its values and its cost.
    pub fn offer(&self, kernel: &mut Kernel, var_count: usize) -> Running<(Values, i64)> {
        let solution = self.ledger.check(self.problem.model_values(kernel))?;
        kernel.cx.work += 20 * self.problem.flat.constraints.len() as u64;
        let values: Values = values(kernel, var_count).into();
        let mut best = lock(&self.best);
        let (Some(goal), Some(cost)) = (self.goal(), self.ledger.costs(&solution).nth(self.stage))
        else {
            if self.is_settled() {
                return Err(Interruption::Stopped);
            }
            _ = self.ledger.record(solution, kernel);
            return Err(self.settle());
        };
        if cost > kernel.cx.min(goal) {
            let fault = Error::Internal("a solution is worse than the search believed".into());
            return Err(self.ledger.fail(fault));
        }
        if cost < self.cost.fetch_min(cost, Relaxed) {
            *best = Some(values.clone());
            self.ledger.record(solution, kernel)?;
        }
        drop(best);
        self.raise_floor(self.floor())?;
        Ok((values, cost))
    }

    /// No solution better than the best costs less than this.
    pub fn raise_floor(&self, floor: i64) -> Running {
        if self.cost().is_some_and(|cost| floor >= cost) {
            return Err(self.settle());
        }
        if floor > self.floor.fetch_max(floor, Relaxed) {
            let earlier = self.ledger.best_costs().into_iter().flatten().take(self.stage);
            let later = self.problem.flat.goals[self.stage + 1..].iter().map(|goal| {
                let domain = &self.problem.flat.domains[goal.var().index()];
                let ends = [domain.min(), domain.max()].into_iter().flatten();
                ends.map(|end| goal.value_at(end)).min().unwrap_or(-i64::MAX)
            });
            self.ledger.bound(earlier.chain([floor]).chain(later));
        }
        Ok(())
    }

    /// The question is answered: there is no better solution, or none is wanted.
    pub fn settle(&self) -> Interruption {
        self.settled.store(true, Relaxed);
        Interruption::Stopped
    }

    pub fn is_settled(&self) -> bool {
        self.settled.load(Relaxed)
    }

    pub fn lemmas(&self) -> MutexGuard<'_, Vec<Lemma>> {
        lock(&self.lemmas)
    }
}
