//! Answers whether some of a model's constraints clash.

use crate::clock::Stopwatch;
use crate::stop::Stop;
use crate::{
    Atom, ConstraintId, Engine, Error, Model, Options, Outcome, SearchMode, Solver, Status, Var,
};

pub(super) enum Answer {
    /// These of the constraints asked about already clash. They are in order.
    Clash(Vec<ConstraintId>),
    /// Values that satisfy the constraints asked about, and perhaps some more values.
    Solution(Vec<i64>),
    Unknown,
}

/// A solver in which each constraint holds only if its own Boolean, its selector, is assumed true.
/// What it learns from one question serves the next.
struct Selective {
    solver: Solver,
    /// In order. The selector of `members[i]` is the `i`-th variable after the model's own.
    members: Vec<ConstraintId>,
}

pub(super) struct Oracle<'a> {
    model: &'a Model,
    options: Options,
    started: Stopwatch,
    stop: Stop,
    selective: Option<Selective>,
}

impl<'a> Oracle<'a> {
    pub fn new(model: &'a Model, options: Options) -> Self {
        let started = options.clock.start();
        let stop = options.stop(&started);
        Self { model, options, started, stop, selective: None }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.stop.is_due()
    }

    pub fn solve_whole(&self) -> Result<Outcome, Error> {
        Solver::with_options(&self.model.without_goals(), self.options.clone()).solve()
    }

    /// A part of these constraints, which are known to clash, that still does.
    pub fn core_of(
        &mut self,
        members: &[ConstraintId],
        budget: u64,
    ) -> Result<Option<Vec<ConstraintId>>, Error> {
        Ok(match self.ask_selectively(members, &[], budget)? {
            Answer::Clash(core) => Some(core),
            _ => None,
        })
    }

    /// Whether `members`, in order, clash. Later questions may be about the `dropped` ones too.
    pub fn ask(
        &mut self,
        members: &[ConstraintId],
        dropped: &[ConstraintId],
        budget: u64,
    ) -> Result<Answer, Error> {
        match self.ask_selectively(members, dropped, budget)? {
            Answer::Unknown => self.ask_outright(members, budget),
            answer => Ok(answer),
        }
    }

    fn ask_selectively(
        &mut self,
        members: &[ConstraintId],
        dropped: &[ConstraintId],
        budget: u64,
    ) -> Result<Answer, Error> {
        let options = self.limited(budget).engine(Engine::Learning).threads(1);
        // Once half of it is dead weight, a smaller solver is worth more than what this one learned.
        let in_play = members.len() + dropped.len();
        let kept = self.selective.take().filter(|kept| kept.members.len() <= 2 * in_play);
        let mut selective = kept.unwrap_or_else(|| {
            let mut members = [members, dropped].concat();
            members.sort_unstable();
            let mut part = self.model.frame_for(&members);
            for &id in &members {
                let selector = part.bool();
                part.post(self.model.constraint(id).clone().only_if(selector));
            }
            Selective { solver: Solver::with_options(&part, options.clone()), members }
        });

        let first_selector = self.model.vars().len();
        let assumptions = selective.members.iter().enumerate().map(|(at, id)| {
            let is_asked = members.binary_search(id).is_ok();
            Atom::equals(Var((first_selector + at) as u32), is_asked.into())
        });
        selective.solver.set_options(options);
        let outcome = selective.solver.solve_assuming(&assumptions.collect::<Vec<_>>());
        let answer = answer(outcome, &selective.members, |outcome| {
            let selected = outcome.core().iter().filter(|selector| selector.admits(1));
            selected.map(|atom| selective.members[atom.var().index() - first_selector]).collect()
        });
        self.selective = Some(selective);
        answer
    }

    /// With no selectors in the way, presolve and the strongest propagators can do their work.
    fn ask_outright(&self, members: &[ConstraintId], budget: u64) -> Result<Answer, Error> {
        let mut part = self.model.frame_for(members);
        for &id in members {
            part.post(self.model.constraint(id).clone());
        }
        answer(Solver::with_options(&part, self.limited(budget)).solve(), members, |_| {
            members.to_vec()
        })
    }

    /// The options for one question: the time that is left, and so many failures.
    fn limited(&self, failures: u64) -> Options {
        let mut options = self.options.clone().engine(Engine::Auto).search(SearchMode::Auto);
        options.time_limit = options.time_limit.map(|t| t.saturating_sub(self.started.elapsed()));
        options.failure_limit(failures)
    }
}

/// Reads the outcome for a model whose constraints are `posted`.
fn answer(
    outcome: Result<Outcome, Error>,
    posted: &[ConstraintId],
    core: impl FnOnce(&Outcome) -> Vec<ConstraintId>,
) -> Result<Answer, Error> {
    let outcome = outcome.map_err(|mut error| {
        if let Error::Overflow { constraint } | Error::InvalidModel { constraint, .. } = &mut error
        {
            *constraint = constraint.map(|id| posted[id.index()]);
        }
        error
    })?;
    Ok(match (outcome.status(), outcome.solution()) {
        (_, Some(solution)) => Answer::Solution(solution.values().to_vec()),
        (Status::Unsatisfiable, _) => {
            let mut core = core(&outcome);
            core.sort_unstable();
            core.dedup();
            Answer::Clash(core)
        }
        _ => Answer::Unknown,
    })
}

impl Model {
    /// The same variables and nothing else. Those that these constraints do not mention are fixed,
    /// so that no search spends time on them.
    fn frame_for(&self, members: &[ConstraintId]) -> Self {
        let mut is_mentioned = vec![false; self.vars().len()];
        for var in members.iter().flat_map(|&id| self.constraint(id).vars()) {
            is_mentioned[var.index()] = true;
        }
        let mut frame = Self::new();
        for var in self.vars() {
            let domain = self.domain(var);
            match domain.next_from(crate::MIN_VALUE) {
                Some(least) if !is_mentioned[var.index()] => frame.int(least..=least),
                _ => frame.int(domain.clone()),
            };
        }
        frame
    }
}
