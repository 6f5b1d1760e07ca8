//! Strengthening the root, step by step: solve, cut a little, decompose, and cut while that pays.

use super::Relaxation;
use super::certificate::Inequality;
use super::decomposition::Decomposition;
use super::simplex::Status;
use crate::kernel::Context;

/// Cuts get this much work before a decomposition is tried, which is all that a small model needs.
const WORK_BEFORE_DECOMPOSING: u64 =
    if cfg!(any(test, feature = "audit")) { 0 } else { 20_000_000 };
/// General cuts end after this many rounds in a row that close under `LEAST_GAIN` of the gap.
const MOST_IDLE_ROUNDS: u32 = 3;
const LEAST_GAIN: f64 = 0.005;
const MOST_ROUNDS: u32 = 200;
/// A step of a decomposition is about this long.
const WORK_PER_STEP: u64 = 1_000_000;

#[derive(Default)]
pub(super) struct Root {
    /// The first optimum's objective and the work up to it.
    first: Option<(f64, u64)>,
    /// The first optimum's multipliers, until a decomposition starts from them.
    multipliers: Option<Vec<(usize, f64)>>,
    decomposition: Option<Box<Decomposition>>,
    /// What the decomposition has proved, and the propagator has yet to enforce.
    inequality: Option<Inequality>,
    has_decomposed: bool,
    objective: f64,
    rounds: u32,
    idle_rounds: u32,
}

impl Root {
    pub fn take_inequality(&mut self, cx: &Context) -> Option<Inequality> {
        self.inequality.take_if(|_| cx.trail.level() == 0)
    }

    pub fn is_decomposing(&self) -> bool {
        self.decomposition.is_some()
    }
}

impl Relaxation {
    /// One step towards a better bound, at the root and just after the propagator has run. Gives
    /// whether there is more to do, once it has run again. Later calls drop the search's cuts.
    pub fn strengthen(&mut self, cx: &mut Context) -> bool {
        let before = self.work();
        let has_more = match self.status {
            _ if self.root.is_decomposing() => self.decompose(cx),
            Status::Unfinished => true,
            // The exact sum has not confirmed it, so floating point is at its limit.
            Status::Infeasible | Status::CutOff => false,
            Status::Optimal => self.cut_or_decompose(cx),
        };
        cx.work += self.work() - before;
        has_more
    }

    fn cut_or_decompose(&mut self, cx: &Context) -> bool {
        let (objective, work, has_goal) = (self.objective(), self.work(), self.has_goal());
        let root = &mut self.root;
        let (start, first_work) = *root.first.get_or_insert_with(|| {
            root.multipliers = has_goal.then(|| self.lp.multipliers(Status::Optimal));
            root.objective = f64::MIN;
            (objective, work)
        });
        // Before the first solution the goal's maximum says little about the gap.
        let gap =
            (cx.max(self.goal) as f64 - objective).min(objective.abs().max(objective - start));
        let has_gained = objective - root.objective > LEAST_GAIN * gap.max(1.0);
        root.idle_rounds = if has_gained { 0 } else { root.idle_rounds + 1 };
        root.objective = root.objective.max(objective);
        root.rounds += 1;

        let is_general = root.idle_rounds < MOST_IDLE_ROUNDS;
        let is_due = root.multipliers.is_some() && work >= first_work + WORK_BEFORE_DECOMPOSING;
        let is_over = root.rounds > MOST_ROUNDS || self.is_outdone(cx);
        if is_over {
            self.lp.drop_idle(&mut self.program.rows, self.pool.first_cut, 1);
        } else if !is_due && self.cut_round(is_general) {
            return true;
        }
        let Some(multipliers) = self.root.multipliers.take() else { return false };
        let rows = &self.program.rows[..self.pool.first_cut];
        self.work += 20 * rows.iter().map(|row| row.terms.len() as u64).sum::<u64>();
        let sign = self.goal.signed.orient(1);
        let found = Decomposition::find(&self.program, rows, multipliers, sign, cx, self.params);
        self.root.decomposition = found.map(Box::new);
        true
    }

    fn decompose(&mut self, cx: &Context) -> bool {
        let Some(decomposition) = &mut self.root.decomposition else { return true };
        let (rows, known) = (&self.program.rows[..self.pool.first_cut], cx.lower(self.goal.signed));
        let step = decomposition.step(&self.program, rows, &self.root_bounds, known, WORK_PER_STEP);
        self.work += step.work;
        self.root.has_decomposed |= step.inequality.is_some();
        self.root.inequality = step.inequality;
        if step.is_last {
            self.root.decomposition = None;
        }
        true
    }

    /// Whether the goal's minimum lies so far above the root's optimum, by a decomposition or by
    /// another search, that cuts are unlikely to raise it.
    fn is_outdone(&self, cx: &Context) -> bool {
        let Some((start, _)) = self.root.first else { return false };
        let (min, max) = (cx.min(self.goal) as f64, cx.max(self.goal) as f64);
        let lag = min - self.root.objective;
        (self.root.has_decomposed || self.root.rounds > MOST_IDLE_ROUNDS)
            && lag > 1.0 + (self.root.objective - start)
            && lag > 0.2 * (max - min).min(0.1 * min.abs())
    }
}
