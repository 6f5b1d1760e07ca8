//! A compiled model, with what every search of it needs.

use std::sync::OnceLock;

use super::branching::Degrees;
use super::{Event, Interruption, Monitor, Query, Running};
use crate::flat::{Flat, Image};
use crate::kernel::{Atom, Kernel, Mode};
use crate::stop::Stop;
use crate::{Model, compile, constraints};

pub(crate) struct Problem {
    pub flat: Flat,
    pub model: Model,
    /// Clauses that earlier searches learned, and that the constraints alone imply.
    pub learned: Vec<Box<[Atom]>>,
    degrees: OnceLock<Degrees>,
    lex_leaders: OnceLock<Vec<Vec<[Image; 2]>>>,
}

impl Problem {
    pub fn new(model: Model, flat: Flat) -> Self {
        Self {
            flat,
            model,
            learned: Vec::new(),
            degrees: OnceLock::new(),
            lex_leaders: OnceLock::new(),
        }
    }

    /// A kernel with the query's facts, which has not yet propagated.
    pub(super) fn kernel(
        &self,
        learns: bool,
        query: &Query,
        monitor: &mut Monitor,
    ) -> Running<Kernel> {
        let mode = match (monitor.observer.is_some(), learns) {
            (true, _) => Mode::Teaching,
            (false, true) => Mode::Learning,
            (false, false) => Mode::Plain,
        };
        let kernel = constraints::build(&self.flat, mode, learns, monitor.stop);
        let mut kernel = kernel.ok_or(Interruption::Stopped)?;
        monitor.show(Event::Start(&self.flat), &kernel);
        for fact in &query.facts {
            monitor.show(Event::Fact, &kernel);
            _ = kernel.impose(fact.atom); // A failure at the root is remembered.
        }
        Ok(kernel)
    }

    /// Gives `None` if it was time to stop before they were known.
    pub(super) fn degrees(&self, stop: &Stop) -> Option<&Degrees> {
        if self.degrees.get().is_none() {
            _ = self.degrees.set(Degrees::new(&self.model, &self.flat, stop)?);
        }
        self.degrees.get()
    }

    /// Adds the constraints that break the model's symmetries, which are detected on the first call.
    pub(super) fn break_symmetries(&self, kernel: &mut Kernel, stop: &Stop) {
        let leaders = self.lex_leaders.get_or_init(|| compile::lex_leaders(&self.flat, stop));
        let mut post = constraints::Poster::new(kernel);
        leaders.iter().for_each(|pairs| post.lex_leader(pairs));
    }

    /// What an atom of the model became.
    pub fn atom(&self, atom: crate::Atom) -> Atom {
        self.flat.model_vars[atom.var.index()].atom(atom.relation, atom.value)
    }

    /// The model's values in a kernel that has fixed everything.
    pub fn model_values(&self, kernel: &Kernel) -> Vec<i64> {
        if self.flat.recovery.is_some() {
            return self.flat.model_values(&values(kernel, self.flat.domains.len()));
        }
        self.flat.model_vars.iter().map(|&image| value_of(image, kernel)).collect()
    }

    /// The outputs' values in such a kernel.
    pub fn outputs(&self, kernel: &Kernel) -> Box<[i64]> {
        self.flat.outputs.iter().map(|&output| value_of(output, kernel)).collect()
    }
}

/// The values of the first `count` variables, which must be fixed.
pub(crate) fn values(kernel: &Kernel, count: usize) -> Vec<i64> {
    kernel.cx.vars().take(count).map(|var| kernel.cx.min(var.into())).collect()
}

#[inline]
fn value_of(image: Image, kernel: &Kernel) -> i64 {
    match image {
        Image::View(view) => kernel.cx.min(view),
        Image::Truth(atom) => kernel.cx.is_true(atom).into(),
    }
}
