//! Decides whether given values are a solution, or part of one, and finds what they break.

use std::collections::HashSet;
use std::ops::Range;

use cp_core::{Atom, Cond, ConstraintId, Error, Model, Options, Solver, Status, Var};
use cp_lang::Output;

use crate::args::EffortArgs;
use crate::problem::{Given, Problem};

/// Picking out the values to blame takes a search for each, so it is kept to what a person reads.
const MOST_NARROWED: usize = 20;
const NARROWED_SCOPES: Range<usize> = 3..200;
const FAILURES_A_VALUE: u64 = 100;

pub enum Verdict {
    /// The model has no errors.
    Sound,
    /// The objective is empty unless the given values settle it.
    Valid {
        objective: Vec<i64>,
        searched: usize,
    },
    /// Each of these is false, from the given values alone.
    Broken(Vec<Breach>),
    /// These cannot all hold, whatever the variables left out are.
    DeadEnd(Vec<Breach>),
    Unknown,
}

pub struct Breach {
    pub name: String,
    pub span: Option<Range<usize>>,
    pub values: Vec<(String, Output)>,
}

/// Finds the faults that only show when the model is compiled.
pub fn model(model: &Model) -> Result<Verdict, Error> {
    model.validate().map(|()| Verdict::Sound)
}

pub fn solution(problem: Problem, givens: &[Given], effort: &EffortArgs) -> Result<Verdict, Error> {
    let judge = Judge::new(problem, givens);
    let breaches = judge.plain_breaches()?;
    if !breaches.is_empty() {
        return Ok(Verdict::Broken(breaches));
    }
    let searched = judge.known.iter().filter(|value| value.is_none()).count();
    let values = if searched == 0 {
        judge.filled()
    } else {
        let outcome = Solver::with_options(&judge.pinned(false).0, effort.options()).solve()?;
        match (outcome.solution(), outcome.status()) {
            (Some(solution), _) => solution.values().to_vec(),
            (_, Status::Unsatisfiable) => return judge.blame(effort).map(Verdict::DeadEnd),
            _ => return Ok(Verdict::Unknown),
        }
    };
    let objective = problem.model().goals().iter().map(|goal| {
        judge.knows(&goal.expr().vars()).then(|| goal.expr().evaluate(&values)).flatten()
    });
    Ok(Verdict::Valid { objective: objective.collect::<Option<_>>().unwrap_or_default(), searched })
}

struct Judge<'a> {
    problem: Problem,
    model: &'a Model,
    givens: &'a [Given],
    /// By variable.
    known: Vec<Option<i64>>,
}

impl<'a> Judge<'a> {
    fn new(problem: Problem, givens: &'a [Given]) -> Self {
        let model = problem.model();
        let mut known = vec![None; model.vars().len()];
        for given in givens {
            if let Some(var) = given.term.as_var() {
                known[var.index()].get_or_insert(given.value);
            }
        }
        Self { problem, model, givens, known }
    }

    fn knows(&self, vars: &[Var]) -> bool {
        vars.iter().all(|var| self.known[var.index()].is_some())
    }

    /// The known values, with a stand-in that nothing reads for each of the others.
    fn filled(&self) -> Vec<i64> {
        self.known.iter().map(|value| value.unwrap_or(0)).collect()
    }

    /// What is false without any search: domains, then named expressions, then constraints.
    fn plain_breaches(&self) -> Result<Vec<Breach>, Error> {
        let values = self.filled();
        let mut breaches: Vec<_> =
            self.givens.iter().filter_map(|given| self.misfit(given, &values)).collect();
        let whole = self.known.iter().all(Option::is_some);
        let mut decided = self.model.without_constraints();
        for (_, constraint) in self.model.constraints() {
            // The others become `true`, so that every constraint keeps its id.
            let known = whole || self.knows(&constraint.vars());
            decided.post(if known { constraint.clone() } else { Cond::from(true).into() });
        }
        for (position, id) in decided.broken_constraints(&values)?.into_iter().enumerate() {
            let vars = self.model.constraint(id).vars();
            let narrowed = (position < MOST_NARROWED).then(|| self.culprits(id, &vars)).flatten();
            breaches.push(self.breach(id, &narrowed.unwrap_or(vars)));
        }
        Ok(breaches)
    }

    /// A value outside its domain, or one that the other values contradict.
    fn misfit(&self, given: &Given, values: &[i64]) -> Option<Breach> {
        let vars = given.term.vars();
        let domain = given.term.as_var().map(|var| self.model.domain(var));
        if let Some(domain) = domain.filter(|domain| !domain.contains(given.value)) {
            return Some(self.given_breach(format!("the domain {domain}"), given, &[]));
        }
        let contradicted = self.knows(&vars) && given.term.evaluate(values) != Some(given.value);
        contradicted.then(|| self.given_breach("the definition".into(), given, &vars))
    }

    fn given_breach(&self, what: String, given: &Given, vars: &[Var]) -> Breach {
        let mut values = vec![(given.name.clone(), given.shown.clone())];
        values.extend(self.values_of(vars));
        Breach { name: format!("{what} of {}", given.name), span: given.span.clone(), values }
    }

    fn breach(&self, id: ConstraintId, vars: &[Var]) -> Breach {
        let (name, span) = (self.problem.constraint_name(id), self.problem.constraint_span(id));
        Breach { name, span, values: self.values_of(vars) }
    }

    fn values_of(&self, vars: &[Var]) -> Vec<(String, Output)> {
        let value = |&var: &Var| Some(self.problem.assignment(var, self.known[var.index()]?));
        vars.iter().filter_map(value).collect()
    }

    /// Those of a broken constraint's variables whose values break it, whatever the others are.
    fn culprits(&self, id: ConstraintId, vars: &[Var]) -> Option<Vec<Var>> {
        let values = self.filled();
        let in_domain = |var: &Var| self.model.domain(*var).contains(values[var.index()]);
        if !NARROWED_SCOPES.contains(&vars.len()) || !vars.iter().all(in_domain) {
            return None;
        }
        let mut alone = self.model.without_constraints().without_goals();
        alone.post(self.model.constraint(id).clone());
        let mut solver =
            Solver::with_options(&alone, Options::new().failure_limit(FAILURES_A_VALUE));
        let atom = |var: Var| Atom::equals(var, values[var.index()]);
        shrink(&mut solver, vars.to_vec(), atom).ok().filter(|culprits| !culprits.is_empty())
    }

    /// The model with the given values required. If `switched`, each of its own constraints holds
    /// only under a new variable.
    fn pinned(&self, switched: bool) -> (Model, Vec<(ConstraintId, Var)>) {
        let mut model = self.model.without_constraints().without_goals();
        let mut switches = Vec::new();
        for (id, constraint) in self.model.constraints() {
            if switched {
                let switch = model.bool();
                model.post(constraint.clone().only_if(switch));
                switches.push((id, switch.into()));
            } else {
                model.post(constraint.clone());
            }
        }
        for given in self.givens {
            model.post(given.term.clone().equals(given.value));
        }
        (model, switches)
    }

    /// Constraints that together leave no values for the other variables. If a limit comes
    /// first, the list is empty.
    fn blame(&self, effort: &EffortArgs) -> Result<Vec<Breach>, Error> {
        let (model, mut switches) = self.pinned(true);
        let on = |(_, switch): (ConstraintId, Var)| Atom::equals(switch, 1);
        let all: Vec<_> = switches.iter().copied().map(on).collect();
        let outcome = Solver::with_options(&model, effort.options()).solve_assuming(&all)?;
        let core: HashSet<_> = outcome.core().iter().collect();
        switches.retain(|&switch| core.contains(&on(switch)));
        let mut solver =
            Solver::with_options(&model, effort.options().failure_limit(FAILURES_A_VALUE));
        let blamed = shrink(&mut solver, switches, on)?.into_iter();
        Ok(blamed.map(|(id, _)| self.breach(id, &self.model.constraint(id).vars())).collect())
    }
}

/// Drops each suspect without which the others, as assumptions, still leave no solution.
fn shrink<T: Copy>(
    solver: &mut Solver,
    mut suspects: Vec<T>,
    atom: impl Fn(T) -> Atom,
) -> Result<Vec<T>, Error> {
    for at in (0..suspects.len()).rev() {
        let mut others: Vec<_> = suspects.iter().copied().map(&atom).collect();
        others.remove(at);
        if solver.solve_assuming(&others)?.status() == Status::Unsatisfiable {
            suspects.remove(at);
        }
    }
    Ok(suspects)
}
