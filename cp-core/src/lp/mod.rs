//! A linear relaxation of the whole model, as one more propagator. See `docs/relaxation.md`.
//!
//! The simplex method proposes, in floating point, how to add the model's rows up. The sum is then
//! taken exactly, and prunes and explains like any linear constraint (Neumaier and Shcherbina's
//! safe bounds). So rounding can cost strength, but never a solution.

mod branching;
mod certificate;
mod cuts;
mod decomposition;
mod lu;
mod params;
mod pool;
mod root;
mod scaled;
mod simplex;
#[cfg(test)]
mod tests;

pub(crate) use params::LpParams;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use branching::PseudoCosts;
use certificate::{Inequality, Proofs, to_integers};
use pool::Pool;
use root::Root;
use scaled::ScaledLp;
use simplex::Status;

use crate::constraints::rows::{Column, LARGEST, MOST_VALUES, Program, linearize};
use crate::flat::{Flat, Image, Primitive};
use crate::kernel::{
    Atom, Context, Kernel, Past, Priority, Propagation, Propagator, Subscriptions, View,
};

/// One run of the propagator stops after this much work, and the next goes on from there.
const WORK_PER_RUN: u64 = 2_000_000;
/// The time limit is heeded after this much.
const WORK_PER_SLICE: u64 = 200_000;

pub(crate) struct Relaxation {
    /// How many conflicts it has found.
    pub failures: u64,
    params: LpParams,
    /// The model's rows, and then the cuts.
    program: Program,
    /// A constant, if there is nothing to minimise.
    goal: View,
    lp: ScaledLp,
    pool: Pool,
    root: Root,
    /// By column: its bounds at the last run, and at the root.
    bounds: Vec<(i64, i64)>,
    root_bounds: Vec<(i64, i64)>,
    status: Status,
    proofs: Proofs,
    /// The count of iterations, and the goal's maximum, when the rows were last added up.
    last_proof: (u64, i64),
    pseudo_costs: PseudoCosts,
    scratch: Vec<i64>,
    /// What was done outside the simplex method.
    work: u64,
}

/// The kernel propagates a relaxation, and the search reads it and strengthens it.
#[derive(Clone)]
pub(crate) struct SharedRelaxation(Arc<Mutex<Relaxation>>);

/// Whether a relaxation might refute what propagation cannot. It takes a constraint that counts:
/// clauses alone hold when every atom is a half.
pub(crate) fn can_refute(flat: &Flat) -> bool {
    flat.constraints.iter().any(|posted| match &posted.primitive {
        Primitive::LinearLe(linear) | Primitive::LinearEq(linear) => linear.terms.len() > 2,
        Primitive::Cardinality { .. } | Primitive::BinPacking { .. } => true,
        _ => false,
    })
}

/// About how many rows and columns a model's relaxation has.
pub(crate) fn estimated_size(flat: &Flat) -> u64 {
    let columns = |size: u64| if size <= MOST_VALUES { size - 1 } else { 1 };
    flat.domains.iter().map(|domain| columns(domain.size())).sum::<u64>()
        + flat.constraints.len() as u64
}

impl SharedRelaxation {
    /// Relaxes a model whose kernel is at the root's fixpoint, unless no row would bound the goal.
    pub fn new(
        flat: &Flat,
        kernel: &mut Kernel,
        goal: Option<View>,
        params: LpParams,
    ) -> Option<Self> {
        let goal = goal.filter(|&goal| !kernel.cx.is_fixed(goal));
        let view = goal.unwrap_or(View::constant(0));
        let program = linearize(flat, &kernel.cx, Some(view.var()));
        let entries: usize = program.rows.iter().map(|row| row.terms.len()).sum();
        kernel.cx.work += 30 * (entries + flat.constraints.len()) as u64;
        let is_useful = program.rows.iter().any(|row| goal.is_none() || row.terms[0].0 == 0);
        let relaxation = is_useful.then(|| Relaxation::new(program, kernel, goal, params))?;
        Some(Self(Arc::new(Mutex::new(relaxation))))
    }

    pub fn lock(&self) -> MutexGuard<'_, Relaxation> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Propagator for SharedRelaxation {
    fn subscribe(&self, on: &mut Subscriptions) {
        for &column in &self.lock().program.columns {
            match column {
                Column::Var(var) => on.bounds_change(var.into()),
                Column::Atom(atom) => [atom, !atom].into_iter().for_each(|side| on.atom(side)),
                Column::Edge { .. } => {}
            }
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let mut relaxation = self.lock();
        relaxation.propagate(cx).inspect_err(|_| relaxation.failures += 1)
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        self.lock().proofs.explain(cue, then, because);
    }

    fn priority(&self) -> Priority {
        Priority::Last
    }

    /// What it prunes leaves its optimum where it is.
    fn is_idempotent(&self) -> bool {
        true
    }
}

/// A column that is any wider is in no row.
fn clamped((min, max): (i64, i64)) -> (i64, i64) {
    (min.clamp(-LARGEST, LARGEST), max.clamp(-LARGEST, LARGEST))
}

impl Relaxation {
    fn new(program: Program, kernel: &mut Kernel, goal: Option<View>, params: LpParams) -> Self {
        let count = program.columns.len();
        let root_bounds: Vec<_> =
            program.columns.iter().map(|column| clamped(column.bounds(&kernel.cx))).collect();
        let sign = goal.map_or(0, |goal| goal.signed.orient(1));
        let mut lp = ScaledLp::new(&program, &root_bounds, sign);
        Self {
            failures: 0,
            params,
            goal: goal.unwrap_or(View::constant(0)),
            pool: Pool::new(&program.rows, &mut lp, params.lazy_rows),
            program,
            lp,
            root: Root::default(),
            bounds: vec![(1, 0); count],
            root_bounds,
            status: Status::Unfinished,
            proofs: Proofs::new(kernel.add_trailed(0)),
            last_proof: (u64::MAX, 0),
            pseudo_costs: PseudoCosts::new(count),
            scratch: vec![0; count],
            work: 0,
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        if let Some(inequality) = self.root.take_inequality(cx) {
            self.read_bounds(cx)?;
            self.enforce(&inequality, cx)?;
        }
        let has_relaxed = self.read_bounds(cx)?;
        if self.root.is_decomposing() && cx.trail.level() == 0 {
            return Ok(());
        }
        self.solve(cx)?;
        let objective = if self.status == Status::Infeasible { f64::MAX } else { self.objective() };
        self.pseudo_costs.observe(objective.min(cx.max(self.goal) as f64 + 1.0));

        let state = (self.lp.iterations(), cx.max(self.goal));
        let is_known = std::mem::replace(&mut self.last_proof, state) == state && !has_relaxed;
        let has_no_news = is_known && objective <= cx.min(self.goal) as f64;
        if self.status != Status::Infeasible && (has_no_news || !self.has_goal()) {
            return Ok(());
        }
        let (rows, multipliers) = (&self.program.rows, self.lp.multipliers(self.status));
        let (multipliers, _) = to_integers(rows, &multipliers, (1_u64 << 60) as f64);
        let inequality = Inequality::combine(rows, &multipliers, &mut self.scratch);
        cx.spend(3 * multipliers.iter().map(|&(row, _)| rows[row].terms.len()).sum::<usize>())?;
        self.enforce(&inequality, cx)
    }

    fn enforce(&mut self, inequality: &Inequality, cx: &mut Context) -> Propagation {
        cx.spend(4 * inequality.terms.len())?;
        let bounds = [&self.bounds[..], &self.root_bounds];
        self.proofs.enforce(inequality, &self.program.columns, bounds, cx)
    }

    /// Iterates, and adds the rows that are found violated, until none is or the work is done.
    fn solve(&mut self, cx: &mut Context) -> Propagation {
        // Just past the maximum, the exact sum might still fall short of a conflict.
        let cutoff = cx.upper(self.goal.signed) as f64 + 0.05;
        let until = self.work() + WORK_PER_RUN;
        loop {
            let before = self.work();
            self.status = self.lp.solve(cutoff, WORK_PER_SLICE);
            if self.status == Status::Optimal && self.add_violated_rows(cx.trail.level() == 0) {
                self.status = Status::Unfinished;
            }
            cx.spend((self.work() - before) as usize)?;
            if self.status != Status::Unfinished || self.work() >= until {
                return Ok(());
            }
        }
    }

    /// Gives whether any bound is looser than at the last run.
    fn read_bounds(&mut self, cx: &mut Context) -> Result<bool, crate::kernel::Conflict> {
        cx.spend(2 * self.bounds.len())?;
        let mut has_relaxed = false;
        for (at, column) in self.program.columns.iter().enumerate() {
            let (min, max) = clamped(column.bounds(cx));
            let old = std::mem::replace(&mut self.bounds[at], (min, max));
            if old != (min, max) && at > 0 {
                has_relaxed |= min < old.0 || max > old.1;
                self.lp.set_bounds(at, (min, max));
            }
        }
        if cx.trail.level() == 0 {
            self.root_bounds.copy_from_slice(&self.bounds);
        }
        Ok(has_relaxed)
    }

    fn work(&self) -> u64 {
        self.work + self.lp.work()
    }

    fn has_goal(&self) -> bool {
        self.goal != View::constant(0)
    }

    /// About the least that the goal can be, where the search stood at the last run.
    pub fn objective(&self) -> f64 {
        let value = if self.has_goal() { self.lp.value(0) } else { 0.0 };
        self.goal.signed.orient(1) as f64 * value + self.goal.offset as f64
    }

    /// The value of each column at the last run.
    pub fn optimum(&self) -> Vec<(Image, f64)> {
        let image = |(at, &column): (usize, &Column)| match column {
            Column::Var(var) => Some((Image::View(var.into()), self.lp.value(at))),
            Column::Atom(atom) => Some((Image::Truth(atom), self.lp.value(at))),
            Column::Edge { .. } => None,
        };
        let columns = self.program.columns.iter().enumerate();
        columns.skip((!self.has_goal()).into()).filter_map(image).collect()
    }

    pub fn is_solved(&self) -> bool {
        self.status == Status::Optimal
    }
}
