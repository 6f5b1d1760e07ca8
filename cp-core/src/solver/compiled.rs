//! The compiled model that a solver keeps, and what it has learned about it.
//!
//! Two things would be unsound once constraints are added. Presolve must keep every solution, since
//! any may become the best. And a clause that was learned under an assumed or imposed fact, such as a
//! bound on the objective, is kept only with that fact's negation added.

use crate::compile::{Extension, Settings, compile};
use crate::engine::{Basis, Fact, Problem};
use crate::flat::Flat;
use crate::kernel::Atom;
use crate::stop::Stop;
use crate::{Error, Model, Options};

/// How much of the model the compiler must leave as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keep {
    /// The constraints as written, and what each variable means.
    Meanings,
    Constraints,
    /// Every solution, and room for more constraints.
    Room,
    Solutions,
    Optimum,
}

pub(super) struct Compiled {
    pub problem: Problem,
    pub keep: Keep,
    extension: Option<Extension>,
    /// The model has changed since, and so have its goals.
    is_stale: bool,
    has_new_goals: bool,
}

impl Compiled {
    /// Brings the old one up to date if it can, and else compiles afresh. Gives `false` if it was
    /// time to stop first.
    pub fn update(
        old: &mut Option<Self>,
        model: &Model,
        keep: Keep,
        options: &Options,
        stop: &Stop,
    ) -> Result<bool, Error> {
        let settings = Settings {
            presolve: options.params.presolve
                && !matches!(keep, Keep::Meanings | Keep::Constraints),
            keep_all_solutions: keep != Keep::Optimum,
            keep_meanings: keep == Keep::Meanings,
            strength: options.strength,
            stop: stop.clone(),
        };
        let kept = old.as_mut().filter(|old| old.keep == keep);
        if let Some(is_ready) = kept.and_then(|old| old.extend(model, &settings)) {
            return Ok(is_ready);
        }
        *old = None;
        let new = |flat: Flat, extension: Option<Extension>| Self {
            problem: Problem::new(model.clone(), flat),
            keep,
            is_stale: extension.is_some(),
            has_new_goals: true,
            extension,
        };
        if keep == Keep::Room
            && let Ok(mut flat) = compile(&model.without_goals(), &settings)
            && !flat.interrupted
        {
            let extension = Extension::new(model, &mut flat);
            if let Some(is_ready) = old.insert(new(flat, Some(extension))).extend(model, &settings)
            {
                return Ok(is_ready);
            }
            *old = None;
        }
        let flat = compile(model, &settings)?;
        *old = (!flat.interrupted).then(|| new(flat, None));
        Ok(old.is_some())
    }

    /// Gives `None` if it cannot. A part that is refused on its own may pass with the rest, which
    /// can narrow its variables.
    fn extend(&mut self, model: &Model, settings: &Settings) -> Option<bool> {
        if !self.is_stale {
            return Some(true);
        }
        let (problem, extension) = (&mut self.problem, self.extension.as_mut()?);
        let flat_vars = problem.flat.domains.len();
        if !extension.extend(&mut problem.flat, model, self.has_new_goals, settings).ok()? {
            return Some(false);
        }
        let mut learned = std::mem::take(&mut problem.learned);
        if problem.flat.domains.len() != flat_vars {
            learned.retain(|clause| clause.iter().all(|atom| atom.var().index() < flat_vars));
        }
        *problem = Problem::new(model.clone(), std::mem::take(&mut problem.flat));
        (problem.learned, self.is_stale, self.has_new_goals) = (learned, false, false);
        Some(true)
    }

    pub fn note_change(&mut self, of_goals: bool) {
        self.is_stale = true;
        self.has_new_goals |= of_goals;
    }

    /// What must hold for the goals to be defined, if that is not among the constraints.
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        let defined = self.extension.iter().flat_map(|extension| &extension.defined);
        defined.filter(|&&atom| atom != Atom::TRUE).map(|&atom| Basis::Assumed.of(atom))
    }

    /// Keeps the shortest of these clauses and of the earlier ones.
    pub fn remember(&mut self, lessons: Vec<Vec<Atom>>, most: usize) {
        let learned = &mut self.problem.learned;
        learned.extend(lessons.into_iter().map(|mut clause| {
            clause.retain(|&atom| atom != Atom::FALSE);
            clause.sort_unstable();
            clause.dedup();
            clause.into()
        }));
        learned.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        learned.dedup();
        learned.truncate(most);
    }
}
