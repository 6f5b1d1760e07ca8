//! Large-neighbourhood search (LNS; Shaw): keep most of a solution, and search the rest for a better
//! one. The choice of neighbourhood and its size adapt, as in adaptive LNS (Ropke and Pisinger).

mod arcs;
mod neighbourhoods;
mod partial_order;
mod submodel;

use super::completion::{complete, impose_together};
use super::{Found, Link, Subsolver};
use crate::engine::{Branching, End, Engine, Run, Running};
use crate::flat::Image;
use crate::kernel::{VarId, View};
use neighbourhoods::{Kept, Neighbourhood, RelaxedSolution};

/// Each neighbourhood is searched with one of these, at random.
const BRANCHINGS: [Branching; 4] =
    [Branching::Vsids, Branching::Model, Branching::Vsids, Branching::VariableActivity];
/// The least and the most of a solution that a neighbourhood sets free.
const SIZES: (f64, f64) = (1e-4, 0.95);
/// A size changes by this share at first, and by less with the root of its tries, down to a tenth.
const FIRST_SIZE_STEP: f64 = 0.5;
/// The work of choosing a neighbourhood, and for each atom that it keeps.
const WORK_TO_CHOOSE: (u64, u64) = (1000, 20);
/// The typical gain follows about this many of the latest.
const GAINS_REMEMBERED: f64 = 8.0;

/// A kind of neighbourhood, as an arm of a bandit.
struct Arm {
    /// Without one, it takes any kind at random, and searches it as a presolved sub-model.
    neighbourhood: Option<usize>,
    /// The share of the solution to set free.
    size: f64,
    tries: u32,
    /// Fading sums of what it gained and what it cost.
    gain: f64,
    work: f64,
    /// Its work, divided by its weight at the time. The lowest goes next.
    pass: f64,
}

pub(crate) struct Lns {
    engine: Engine,
    goal: View,
    neighbourhoods: Vec<Box<dyn Neighbourhood>>,
    arms: Vec<Arm>,
    decisions: Vec<Image>,
    relaxed: RelaxedSolution,
    /// The first is 0. Later ones allow more conflicts, and also start from the pool.
    variant: usize,
    /// The solution to work from. It may be a little worse than the best.
    current: Option<Found>,
    best_cost: Option<i64>,
    /// Tries since the best last improved.
    stalls: u64,
    typical_gain: f64,
}

impl Lns {
    /// Gives `None` if the model has no neighbourhoods.
    pub fn new(link: &mut Link, variant: usize) -> Running<Option<Self>> {
        let (flat, Some(goal)) = (&link.problem.flat, link.query.goal) else { return Ok(None) };
        let relaxed = RelaxedSolution::default();
        let special =
            partial_order::neighbourhoods(flat).into_iter().chain(arcs::neighbourhood(flat));
        link.monitor.check_time()?;
        let all = special.chain(neighbourhoods::generic(flat, link.query, &relaxed));
        let size = link.params().lns_first_size;
        let arm =
            |neighbourhood| Arm { neighbourhood, size, tries: 0, gain: 0.0, work: 1.0, pass: 0.0 };
        let neighbourhoods: Vec<_> = all.collect();
        if neighbourhoods.is_empty() {
            return Ok(None);
        }
        let submodels = (variant > 0 || link.params().lns_submodels).then_some(None);
        let arms = (0..neighbourhoods.len()).map(Some).chain(submodels).map(arm).collect();
        Ok(Some(Self {
            engine: link.new_local_engine()?,
            goal,
            neighbourhoods,
            arms,
            decisions: neighbourhoods::decisions(flat, Some(goal)),
            relaxed,
            variant,
            current: None,
            best_cost: None,
            stalls: 0,
            typical_gain: 1.0,
        }))
    }

    /// Moves to a new best solution, or after a long stall to another good one.
    fn follow(&mut self, link: &Link) {
        let (pool, interval) = (&link.knowledge().pool, link.params().lns_stalls_to_switch.max(1));
        if link.cost() != self.best_cost || self.current.is_none() {
            (self.best_cost, self.stalls) = (link.cost(), 0);
            self.current = pool.first().cloned();
        } else if self.variant > 0 && self.stalls % interval == interval - 1 {
            self.current = pool.get(self.engine.rng.below(pool.len())).cloned();
        }
    }

    fn pull(&mut self, arm: usize, from: Found, link: &mut Link) -> Running {
        let (engine, params) = (&mut self.engine, &link.query.params);
        let Arm { neighbourhood, size, .. } = self.arms[arm];
        let kind = neighbourhood.unwrap_or_else(|| engine.rng.below(self.neighbourhoods.len()));
        let kept = self.neighbourhoods[kind].keep(&from.values, size, &mut engine.rng);
        let count = (kept.atoms.len() + kept.orders.len()) as u64;
        engine.charge(WORK_TO_CHOOSE.0 + WORK_TO_CHOOSE.1 * count);
        // Now and then it perturbs instead, ever further the longer nothing has improved.
        let perturbs = neighbourhood.is_some()
            && self.stalls > params.lns_stalls_to_perturb
            && engine.rng.chance(params.lns_perturb_chance);
        let leeway = (self.stalls as f64 / params.lns_stalls_to_worsen).max(1.0).ln();
        let limit = match self.best_cost.filter(|_| perturbs) {
            Some(best) => best.saturating_add((self.typical_gain * leeway) as i64).max(from.cost),
            None => from.cost - 1,
        };
        engine.target = Some(from.values.clone());
        let outcome = match neighbourhood {
            Some(_) => self.search(&kept, perturbs, limit, link),
            None => self.search_submodel(&kept, &from, link),
        };
        self.leave();
        let Arm { size, tries, .. } = &mut self.arms[arm];
        let step = 1.0 + FIRST_SIZE_STEP / f64::from(*tries + 1).sqrt().min(10.0);
        *size = match outcome? {
            _ if perturbs => *size,
            true => (*size * step).min(SIZES.1),
            false => (*size / step).max(SIZES.0),
        };
        Ok(())
    }

    /// Poses the neighbourhood, with solutions that cost at most `limit`. Gives `false` if it has none.
    fn enter(&mut self, kept: &Kept, limit: i64, link: &mut Link) -> Running<bool> {
        let kernel = &mut self.engine.kernel;
        let activation = kernel.open_subproblem();
        for &(a, b) in &kept.orders {
            kernel.add_order(a, b, activation);
        }
        if !link.monitor.propagate_quietly(kernel)? || kernel.cx.is_false(activation) {
            return Ok(false);
        }
        let premises = [activation, self.goal.at_most(limit)];
        impose_together(premises.iter().chain(&kept.atoms), &mut self.engine, link)
    }

    fn leave(&mut self) {
        self.engine.kernel.close_subproblem();
        self.engine.backtrack(0);
    }

    /// Gives whether the neighbourhood was exhausted.
    fn search_submodel(&mut self, kept: &Kept, from: &Found, link: &mut Link) -> Running<bool> {
        if !self.enter(kept, self.best_cost.unwrap_or(from.cost) - 1, link)? {
            return Ok(true);
        }
        let domains = &self.engine.kernel.cx;
        let flat = submodel::restrict(&link.problem.flat, domains, &kept.orders, self.goal);
        self.leave();
        let searched = submodel::search(flat, &from.values, self.engine.rng.next(), link)?;
        self.engine.charge(searched.work);
        if let Some(values) = searched.values {
            let atom = |(var, value)| View::from(VarId(var)).equals(value);
            let atoms: Vec<_> = (1..).zip(values).map(atom).collect();
            if complete(&atoms, &mut self.engine, link)? {
                self.current = link.knowledge().pool.first().cloned();
            }
        }
        Ok(searched.is_exhausted)
    }

    /// Looks for solutions that cost at most `limit`. Gives whether the neighbourhood was exhausted.
    fn search(
        &mut self,
        kept: &Kept,
        perturbs: bool,
        limit: i64,
        link: &mut Link,
    ) -> Running<bool> {
        if !self.enter(kept, limit, link)? || perturbs && !self.forbid_a_value() {
            return Ok(true);
        }
        let (engine, params) = (&mut self.engine, &link.query.params);
        engine.kernel.set_root_level();
        let branching = BRANCHINGS[engine.rng.below(BRANCHINGS.len())];
        let conflicts = (params.lns_conflicts << (2 * (self.variant % 3)))
            + self.stalls / params.lns_stalls_per_conflict.max(1);
        loop {
            let (until_conflicts, until_work) = (engine.conflicts + conflicts, u64::MAX);
            let run = Run { branching, solution_phase: true, until_conflicts, until_work };
            match engine.step(link.problem, run, link.monitor)? {
                End::Solution => {}
                end => return Ok(end == End::Refuted),
            }
            let found = link.offer(engine)?;
            let old = self.current.replace(found.clone()).map_or(found.cost, |old| old.cost);
            let gain = old.saturating_sub(found.cost);
            if gain > 0 {
                self.typical_gain += (gain as f64 - self.typical_gain) / GAINS_REMEMBERED;
            }
            if perturbs {
                return Ok(true);
            }
            engine.target = Some(found.values);
            engine.backtrack(engine.kernel.root_level());
            if engine.kernel.impose(self.goal.at_most(found.cost - 1)).is_err() {
                return Ok(true);
            }
        }
    }

    /// Forbids the current value of one of the decisions that are still open.
    fn forbid_a_value(&mut self) -> bool {
        let (Engine { kernel, rng, .. }, Some(current)) = (&mut self.engine, &self.current) else {
            return false;
        };
        let open: Vec<_> =
            self.decisions.iter().filter(|term| !term.is_fixed(&kernel.cx)).collect();
        let chosen = open.get(rng.below(open.len()));
        chosen.is_some_and(|term| kernel.impose(!term.as_in(&current.values)).is_ok())
    }

    /// Arms get work in step with what they have lately gained by it, and none gets nothing.
    fn account(&mut self, arm: usize, gain: f64, work: f64) {
        let (decay, least) = (self.engine.params.lns_decay, self.engine.params.lns_min_weight);
        let Arm { tries, gain: gains, work: works, .. } = &mut self.arms[arm];
        (*tries, *gains, *works) = (*tries + 1, *gains * decay + gain, *works * decay + work);
        let rate = |arm: &Arm| arm.gain / arm.work;
        let best = self.arms.iter().map(rate).fold(f64::MIN_POSITIVE, f64::max);
        self.arms[arm].pass += work / (least + rate(&self.arms[arm]) / best);
    }

    fn rebuild_if_due(&mut self, link: &mut Link) -> Running {
        let old = &self.engine;
        if old.kernel.cx.var_count() > old.shared_vars + old.params.lns_rebuild_interval {
            let mut fresh = link.new_local_engine()?;
            (fresh.kernel.cx.work, fresh.rng) = (old.work(), old.rng.clone());
            self.engine = fresh;
        }
        Ok(())
    }
}

impl Subsolver for Lns {
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        let (until_work, before) = (self.work() + budget, link.account.improvements);
        self.relaxed.set(link.knowledge().relaxed.clone());
        while self.work() < until_work {
            self.rebuild_if_due(link)?;
            link.exchange()?;
            self.follow(link);
            link.restart(&mut self.engine)?;
            self.engine.reduce_if_due(false);
            let Some(from) = self.current.clone() else { break };
            let passes = self.arms.iter().map(|arm| arm.pass).enumerate();
            let arm = passes.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(arm, _)| arm);
            let (work, cost) = (self.work(), from.cost);
            self.pull(arm, from, link)?;
            self.stalls += 1;
            let gain = self.current.as_ref().map_or(0.0, |now| cost as f64 - now.cost as f64);
            self.account(arm, gain.max(0.0), (self.work() - work) as f64);
            link.monitor.check_time()?;
        }
        Ok(link.account.improvements > before)
    }

    fn work(&self) -> u64 {
        self.engine.work()
    }

    fn size(&self) -> u64 {
        self.engine.kernel.size()
    }

    fn recover(&mut self) -> bool {
        true
    }
}
