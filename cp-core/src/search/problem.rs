//! A model compiled for one kind of question, with what every search of it needs.

use std::sync::OnceLock;

use super::branching::Neighbours;
use super::{Interruption, Ledger, Running, Step};
use crate::compile::{Settings, compile};
use crate::flat::{Flat, Image};
use crate::kernel::{Atom, Kernel, Mode};
use crate::stop::Stop;
use crate::{Model, constraints};

pub(super) struct Problem {
    pub flat: Flat,
    model: Model,
    neighbours: OnceLock<Neighbours>,
}

/// How much of the model the compiler must leave as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    Constraints,
    Solutions,
    Optimum,
}

impl Problem {
    pub fn compile(ledger: &Ledger, keep: Keep) -> Running<Self> {
        let settings = Settings {
            presolve: keep != Keep::Constraints,
            keep_all_solutions: keep != Keep::Optimum,
            keep_meanings: ledger.is_observed(),
            strength: ledger.options.strength,
            stop: ledger.stop.clone(),
        };
        let flat = compile(ledger.model, &settings).map_err(|error| ledger.fail(error))?;
        if flat.interrupted {
            return Err(Interruption::Stopped);
        }
        Ok(Self { flat, model: ledger.model.clone(), neighbours: OnceLock::new() })
    }

    /// A kernel that has not yet propagated.
    pub fn kernel(&self, learns: bool, ledger: &Ledger, stop: &Stop) -> Running<Kernel> {
        let mode = match (ledger.is_observed(), learns) {
            (true, _) => Mode::Teaching,
            (false, true) => Mode::Learning,
            (false, false) => Mode::Plain,
        };
        let kernel =
            constraints::build(&self.flat, mode, learns, stop).ok_or(Interruption::Stopped)?;
        ledger.show(Step::Start(&self.flat), &kernel);
        Ok(kernel)
    }

    pub fn neighbours(&self) -> &Neighbours {
        self.neighbours.get_or_init(|| Neighbours::new(&self.model, &self.flat))
    }

    /// What an atom of the model became.
    pub fn atom(&self, atom: crate::Atom) -> Atom {
        self.flat.model_vars[atom.var.index()].atom(atom.relation, atom.value)
    }

    /// The values that the caller wants tried first.
    pub fn start(&self, ledger: &Ledger) -> Vec<Atom> {
        let start = ledger.options.start.iter();
        start.map(|&(var, value)| self.atom(crate::Atom::equals(var, value))).collect()
    }

    /// The model's values in a kernel that has fixed everything.
    pub fn model_values(&self, kernel: &Kernel) -> Vec<i64> {
        if self.flat.recovery.is_some() {
            return self.flat.model_values(&values(kernel, self.flat.domains.len()));
        }
        self.flat.model_vars.iter().map(|&image| value_of(image, kernel)).collect()
    }
}

/// The values of the first `count` variables, which must be fixed.
pub(super) fn values(kernel: &Kernel, count: usize) -> Vec<i64> {
    kernel.cx.vars().take(count).map(|var| kernel.cx.min(var.into())).collect()
}

#[inline]
pub(super) fn value_of(image: Image, kernel: &Kernel) -> i64 {
    match image {
        Image::View(view) => kernel.cx.min(view),
        Image::Truth(atom) => kernel.cx.is_true(atom).into(),
    }
}
