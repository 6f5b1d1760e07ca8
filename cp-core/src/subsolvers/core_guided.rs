//! Core-guided search by OLL (Andres et al.), on integers as in Gange et al., with stratification and
//! weight-aware core extraction: assume that every term of the objective is at its least.
//!
//! A *core* is a set of terms that cannot all be at their least. Their sum becomes a new term that
//! is known to be greater, which raises the bound. With a single term this probes the objective
//! from below.

use super::{Knowledge, Link, Subsolver};
use crate::constraints::Poster;
use crate::engine::{Basis, Branching, End, Engine, RestartPolicy, Run, Running};
use crate::kernel::{Atom, Signed, View};

/// Larger sums are left alone, so that a sum of sums stays far from overflow.
const LARGEST_SUM: i128 = 1 << 56;

#[derive(Clone, Copy)]
struct Term {
    weight: i64,
    x: Signed,
    /// A new sum waits until the others give no more cores, so that cores tend to be disjoint.
    is_waiting: bool,
}

pub(crate) struct CoreGuided {
    engine: Engine,
    sum: Reformulation,
}

/// The objective, as the cores so far have rewritten it.
struct Reformulation {
    /// The goal is at least their weighted sum, plus the constant.
    terms: Vec<Term>,
    constant: i128,
    /// Lighter terms are left out for now.
    least_weight: i64,
    restarts: RestartPolicy,
    is_useless: bool,
}

impl CoreGuided {
    /// Gives `None` if there is no goal.
    pub fn new(link: &mut Link) -> Running<Option<Self>> {
        let Some(objective) = &link.query.objective else { return Ok(None) };
        let terms =
            objective.terms.iter().map(|&(weight, x)| Term { weight, x, is_waiting: false });
        let engine = link.new_engine()?;
        let sum = Reformulation {
            terms: terms.collect(),
            constant: objective.constant,
            least_weight: objective.terms.iter().map(|term| term.0).max().unwrap_or(1),
            restarts: restarts(&engine),
            is_useless: false,
        };
        Ok(Some(Self { engine, sum }))
    }
}

impl Subsolver for CoreGuided {
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        let (bound, cost) = (link.knowledge().bound as f64, link.cost());
        let until_work = self.work() + budget;
        while !self.sum.is_useless && self.work() < until_work {
            self.sum.search(&mut self.engine, link, until_work)?;
        }
        let gap = cost.map_or(0.0, |cost| cost as f64 - bound);
        Ok(link.knowledge().bound as f64 - bound > gap * link.params().core_progress)
    }

    fn work(&self) -> u64 {
        self.engine.work()
    }

    fn size(&self) -> u64 {
        self.engine.kernel.size()
    }

    fn is_spent(&self, _: &Knowledge) -> bool {
        self.sum.is_useless
    }
}

/// Under many assumptions a restart costs more, so runs are twice the usual length.
fn restarts(engine: &Engine) -> RestartPolicy {
    RestartPolicy::luby(&[Branching::Vsids], 2 * engine.params.restart_unit, true)
}

impl Reformulation {
    /// One run, under the assumptions of the present stratum.
    fn search(&mut self, engine: &mut Engine, link: &mut Link, until_work: u64) -> Running {
        self.tighten(engine, link)?;
        let stratum = self.stratum(engine);
        let at_least = |x: Signed| View::from(x).at_most(engine.kernel.cx.lower(x));
        let assumptions: Vec<_> = stratum.iter().map(|&at| at_least(self.terms[at].x)).collect();
        if assumptions.is_empty() {
            self.widen_stratum();
            return Ok(());
        }
        let run = Run { until_work, ..self.restarts.next(engine) };
        engine.assume(assumptions.iter().copied());
        match engine.step(link.problem, run, link.monitor)? {
            End::Refuted => return Err(link.refute()),
            End::Solution => {
                link.offer(engine)?;
                self.widen_stratum();
            }
            End::Core(core) => {
                let core = core.into_iter().map(|at| (stratum[at], assumptions[at])).collect();
                self.merge(&shrink(core, engine, link)?, engine, link)?;
                self.restarts = restarts(engine);
            }
            End::OutOfConflicts | End::OutOfWork => {}
        }
        Ok(())
    }

    /// Restarts, publishes the bound, and caps each term by the gap that is left (hardening).
    fn tighten(&mut self, engine: &mut Engine, link: &mut Link) -> Running {
        link.restart_with_cutoff(engine)?;
        engine.target = link.knowledge().best();
        self.terms.retain(|term| term.weight > 0);
        let cx = &engine.kernel.cx;
        let least = |term: &Term| i128::from(term.weight) * i128::from(cx.lower(term.x));
        let bound = self.constant + self.terms.iter().map(least).sum::<i128>();
        link.raise_bound(bound.clamp((-i64::MAX).into(), i64::MAX.into()) as i64)?;
        let gap = i128::from(cx.max(link.query.goal.expect("only a goal has cores"))) - bound;
        for &Term { weight, x, .. } in &self.terms {
            let ceiling = i128::from(engine.kernel.cx.lower(x)) + gap.div_euclid(weight.into());
            if ceiling < engine.kernel.cx.upper(x).into() {
                let ceiling = ceiling.max((-i64::MAX).into()) as i64;
                _ = engine.kernel.impose(View::from(x).at_most(ceiling));
            }
        }
        engine.kernel.cx.work += 4 * self.terms.len() as u64;
        link.restart(engine)
    }

    /// The terms to assume at their least, the heaviest first.
    fn stratum(&mut self, engine: &Engine) -> Vec<usize> {
        self.terms.sort_by_key(|term| -term.weight);
        let is_assumed = |term: &Term| {
            !term.is_waiting
                && term.weight >= self.least_weight
                && !engine.kernel.cx.is_fixed(term.x.into())
        };
        (0..self.terms.len()).filter(|&at| is_assumed(&self.terms[at])).collect()
    }

    /// All the assumptions held: take in the waiting sums, or else lighter terms.
    fn widen_stratum(&mut self) {
        if self.terms.iter().any(|term| term.is_waiting) {
            return self.terms.iter_mut().for_each(|term| term.is_waiting = false);
        }
        let lighter = self.terms.iter().map(|term| term.weight).filter(|&w| w < self.least_weight);
        match lighter.max() {
            Some(weight) => self.least_weight = weight - weight / 2,
            None => self.is_useless = true, // The sum is only a bound on the goal, and is spent.
        }
    }

    /// Replaces the terms of a core by their sum, as far as their weights agree.
    fn merge(&mut self, core: &[(usize, Atom)], engine: &mut Engine, link: &mut Link) -> Running {
        let clause: Vec<_> = core.iter().map(|&(_, assumption)| !assumption).collect();
        link.restart(engine)?;
        engine.kernel.add_clause(&clause, None);
        if let [(at, _)] = *core {
            return raise(self.terms[at].x, engine, link);
        }
        let cx = &engine.kernel.cx;
        let members = || core.iter().map(|&(at, _)| self.terms[at]);
        let least =
            1 - core.iter().map(|(_, assumption)| i128::from(assumption.value)).sum::<i128>();
        let most: i128 = members().map(|term| i128::from(cx.upper(term.x))).sum();
        if least.abs().max(most.abs()) > LARGEST_SUM || least > most {
            self.is_useless = least <= most;
            return Ok(());
        }
        let weight = members().map(|term| term.weight).min().unwrap_or(0);
        let mut post = Poster::new(&mut engine.kernel);
        let sum = post.new_var(least as i64..=most as i64);
        post.sum_at_most(members().map(|term| (1, term.x.into())).chain([(-1, sum)]), 0);
        core.iter().for_each(|&(at, _)| self.terms[at].weight -= weight);
        self.terms.push(Term { weight, x: sum.signed, is_waiting: true });
        raise(sum.signed, engine, link)
    }
}

/// A short run. Gives a core, if it finds one.
fn trial(
    assumptions: &[Atom],
    engine: &mut Engine,
    link: &mut Link,
) -> Running<Option<Vec<usize>>> {
    link.restart(engine)?;
    engine.assume(assumptions.iter().copied());
    let run = Run {
        branching: Branching::Vsids,
        solution_phase: true,
        until_conflicts: engine.conflicts + engine.params.core_trial_conflicts,
        until_work: engine.work() + engine.params.core_trial_work,
    };
    match engine.step(link.problem, run, link.monitor)? {
        End::Refuted => Err(link.refute()),
        End::Core(core) => Ok(Some(core)),
        End::Solution => link.offer(engine).map(|_| None),
        End::OutOfConflicts | End::OutOfWork => Ok(None),
    }
}

/// Drops the members that a short search shows to be innocent.
fn shrink(
    mut core: Vec<(usize, Atom)>,
    engine: &mut Engine,
    link: &mut Link,
) -> Running<Vec<(usize, Atom)>> {
    core.reverse();
    for suspect in core.clone() {
        if !(2..=engine.params.core_max_to_shrink).contains(&core.len()) || !core.contains(&suspect)
        {
            continue;
        }
        let rest: Vec<_> = core.iter().copied().filter(|&member| member != suspect).collect();
        let assumptions: Vec<_> = rest.iter().map(|member| member.1).collect();
        if let Some(smaller) = trial(&assumptions, engine, link)? {
            core = smaller.into_iter().map(|at| rest[at]).collect();
        }
    }
    Ok(core)
}

/// Raises a term's minimum as far as short searches can, in growing steps.
fn raise(x: Signed, engine: &mut Engine, link: &mut Link) -> Running {
    let mut step = 0_i64;
    loop {
        link.restart(engine)?;
        let (min, max) = (engine.kernel.cx.lower(x), engine.kernel.cx.upper(x));
        let assumption =
            View::from(x).at_most(min.saturating_add(step).min(min.midpoint(max)).min(max - 1));
        if min < max && trial(&[assumption], engine, link)?.is_some() {
            step = step.saturating_mul(2).saturating_add(1);
            engine.restart(link.monitor);
            engine.add_fact(Basis::Learned.of(!assumption), link.monitor);
        } else if step > 3 {
            step /= 4;
        } else {
            return Ok(());
        }
    }
}
