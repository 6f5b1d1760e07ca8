//! A linear relaxation of the whole model, as one more propagator.
//!
//! The simplex method proposes, in floating point, how to add the model's rows up. The sum is then
//! taken exactly, and prunes and explains like any linear constraint. So rounding can cost
//! strength, but never a solution.

mod branching;
mod builder;
mod certificate;
mod cuts;
mod linearize;
mod pool;
mod program;
mod simplex;

pub(crate) use linearize::linearize;
pub(crate) use program::{Column, Program};

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use branching::PseudoCosts;
use certificate::{Inequality, Proofs, to_integers};
use program::{LARGEST, Row};
use simplex::{Simplex, Verdict};

use crate::flat::{Flat, Image};
use crate::kernel::{
    Atom, Context, Kernel, Past, Priority, Propagation, Propagator, Subscriptions, View,
};
use crate::rng::Rng;

const WORK_AT_THE_ROOT: u64 = 3_000_000;
const WORK_AT_A_NODE: u64 = 1_000_000;

pub(crate) struct Relaxation {
    pub failures: u64,
    program: Program,
    goal: View,
    simplex: Simplex,
    /// The simplex sees each column in units of its scale, and each row times its own.
    column_scales: Vec<f64>,
    row_scales: Vec<f64>,
    /// The rows before this one are the model's, and the rest are cuts.
    first_cut: usize,
    /// By column: its bounds at the last run, and at the root.
    bounds: Vec<(i64, i64)>,
    root: Vec<(i64, i64)>,
    verdict: Verdict,
    proofs: Proofs,
    /// The count of pivots, and the goal's maximum, when the rows were last added up.
    last_proof: (u64, i64, usize),
    pseudo_costs: PseudoCosts,
    scratch: Vec<i64>,
}

/// The kernel propagates a relaxation, and the search reads it and adds cuts.
#[derive(Clone)]
pub(crate) struct SharedRelaxation(Arc<Mutex<Relaxation>>);

impl SharedRelaxation {
    /// Relaxes a model whose kernel is at the root's fixpoint, unless nothing linear bounds the goal.
    pub fn new(flat: &Flat, kernel: &mut Kernel, goal: View) -> Option<Self> {
        let program = linearize(flat, &kernel.cx, Some(goal.var()));
        kernel.cx.work += 30 * program.rows.iter().map(|row| row.terms.len() as u64).sum::<u64>();
        let is_linked = program.rows.iter().any(|row| row.terms[0].0 == 0);
        is_linked.then(|| Self(Arc::new(Mutex::new(Relaxation::new(program, kernel, goal)))))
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

impl Relaxation {
    fn new(mut program: Program, kernel: &mut Kernel, goal: View) -> Self {
        let count = program.columns.len();
        let column_scales = balance(&program);
        let tame = |(min, max): (i64, i64)| (min.max(-LARGEST), max.min(LARGEST));
        let root: Vec<_> =
            program.columns.iter().map(|column| tame(column.bounds(&kernel.cx))).collect();
        // Tiny costs of their own keep the columns from tying, and shift the optimum by under 0.01.
        let mut rng = Rng::new(0);
        let nudge = |(&(min, max), scale): (&(i64, i64), &f64)| {
            (1.0 + rng.fraction()) * 0.005 * scale / (count as f64 * (max - min).max(1) as f64)
        };
        let mut costs: Vec<_> = root.iter().zip(&column_scales).map(nudge).collect();
        costs[0] = goal.signed.orient(1) as f64 * column_scales[0];
        let rows = std::mem::take(&mut program.rows);
        let mut relaxation = Self {
            failures: 0,
            program,
            goal,
            simplex: Simplex::new(costs),
            column_scales,
            row_scales: Vec::new(),
            first_cut: rows.len(),
            bounds: vec![(1, 0); count],
            root,
            verdict: Verdict::Unfinished,
            proofs: Proofs::new(kernel.add_trailed(0)),
            last_proof: (u64::MAX, 0, 0),
            pseudo_costs: PseudoCosts::new(count),
            scratch: vec![0; count],
        };
        rows.into_iter().for_each(|row| relaxation.add_row(row));
        // The goal's own bounds would hide what the rows imply for it.
        let ((min, max), scale) = (relaxation.root[0], relaxation.column_scales[0]);
        let margin = (max - min + 1) as f64;
        relaxation.simplex.set_bounds(
            0,
            (min as f64 - margin) / scale,
            (max as f64 + margin) / scale,
        );
        relaxation
    }

    fn add_row(&mut self, row: Row) {
        let scaled = |&(column, weight): &(u32, i64)| {
            (column, weight as f64 * self.column_scales[column as usize])
        };
        let scale = 1.0 / row.terms.iter().map(|term| scaled(term).1.abs()).fold(0.0, f64::max);
        let terms = row.terms.iter().map(scaled).map(|(column, weight)| (column, weight * scale));
        let low = row.low.map_or(f64::NEG_INFINITY, |low| low as f64 * scale);
        let high = row.high.map_or(f64::INFINITY, |high| high as f64 * scale);
        self.simplex.add_row(terms.collect(), low, high);
        self.row_scales.push(scale);
        self.program.rows.push(row);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let (is_root, work) = (cx.trail.level() == 0, self.simplex.work);
        let has_relaxed = self.read_bounds(cx);
        let (limit, scale) = (cx.upper(self.goal.signed) as f64 + 0.05, self.column_scales[0]);
        let cutoff = if self.goal.signed.is_negated() {
            (-limit / scale, f64::MAX)
        } else {
            (f64::MIN, limit / scale)
        };
        let until = work + if is_root { WORK_AT_THE_ROOT } else { WORK_AT_A_NODE };
        self.verdict = self.simplex.solve(cutoff, until);
        if self.verdict == Verdict::Optimal
            && !is_root
            && self.is_worth_cutting()
            && self.cut_subtours()
        {
            self.verdict = self.simplex.solve(cutoff, until);
        }
        let rise = (self.verdict != Verdict::Infeasible).then(|| self.objective());
        self.pseudo_costs
            .observe(rise.unwrap_or(f64::MAX).min(limit + self.goal.offset as f64 + 1.0));
        cx.spend((self.simplex.work - work) as usize)?;

        let state = (self.simplex.pivots, cx.max(self.goal), self.program.rows.len());
        let is_known = std::mem::replace(&mut self.last_proof, state) == state && !has_relaxed;
        if is_known
            && self.verdict == Verdict::Optimal
            && self.objective() <= cx.min(self.goal) as f64
        {
            return Ok(());
        }
        let multipliers = self.simplex.multipliers(self.verdict).into_iter();
        let multipliers: Vec<_> =
            multipliers.map(|(row, w)| (row, -w * self.row_scales[row])).collect();
        let (multipliers, _) = to_integers(&self.program.rows, &multipliers, (1_u64 << 60) as f64);
        let inequality = Inequality::combine(&self.program.rows, &multipliers, &mut self.scratch);
        let entries = multipliers.iter().map(|&(row, _)| self.program.rows[row].terms.len());
        cx.spend(2 * entries.sum::<usize>() + 4 * inequality.terms.len())?;
        self.proofs.enforce(&inequality, &self.program.columns, [&self.bounds, &self.root], cx)
    }

    /// Gives whether any bound is looser than at the last run.
    fn read_bounds(&mut self, cx: &Context) -> bool {
        let mut has_relaxed = false;
        self.simplex.work += 2 * self.bounds.len() as u64;
        for (at, column) in self.program.columns.iter().enumerate() {
            let (min, max) = column.bounds(cx);
            let (min, max) = (min.clamp(-LARGEST, LARGEST), max.clamp(-LARGEST, LARGEST));
            let old = std::mem::replace(&mut self.bounds[at], (min, max));
            if old != (min, max) && at > 0 {
                has_relaxed |= min < old.0 || max > old.1;
                let scale = self.column_scales[at];
                self.simplex.set_bounds(at, min as f64 / scale, max as f64 / scale);
            }
        }
        if cx.trail.level() == 0 {
            self.root.copy_from_slice(&self.bounds);
        }
        has_relaxed
    }

    fn value(&self, column: usize) -> f64 {
        self.simplex.values[column] * self.column_scales[column]
    }

    fn values(&self) -> Vec<f64> {
        (0..self.bounds.len()).map(|column| self.value(column)).collect()
    }

    /// About the least that the goal can be, where the search stood at the last run.
    pub fn objective(&self) -> f64 {
        self.goal.signed.orient(1) as f64 * self.value(0) + self.goal.offset as f64
    }

    /// The value of each column at the last run.
    pub fn optimum(&self) -> Vec<(Image, f64)> {
        let image = |&column: &Column| match column {
            Column::Var(var) => Image::View(var.into()),
            Column::Atom(atom) => Image::Truth(atom),
        };
        self.program.columns.iter().map(image).zip(self.values()).collect()
    }

    pub fn is_solved(&self) -> bool {
        self.verdict == Verdict::Optimal
    }
}

/// Column scales that bring the coefficients near 1, by geometric means.
fn balance(program: &Program) -> Vec<f64> {
    let mut scales = vec![1.0_f64; program.columns.len()];
    for _ in 0..3 {
        let mut extremes = vec![(f64::MAX, 0.0_f64); scales.len()];
        for row in &program.rows {
            let sizes = || {
                row.terms.iter().map(|&(at, w)| (at as usize, w.abs() as f64 * scales[at as usize]))
            };
            let (least, most) =
                sizes().fold((f64::MAX, 0.0_f64), |(a, b), (_, s)| (a.min(s), b.max(s)));
            for (at, size) in sizes().map(|(at, size)| (at, size / (least * most).sqrt())) {
                extremes[at] = (extremes[at].0.min(size), extremes[at].1.max(size));
            }
        }
        for (scale, (least, most)) in
            scales.iter_mut().zip(extremes).filter(|entry| entry.1.1 > 0.0)
        {
            *scale /= (least * most).sqrt();
        }
    }
    scales
}
