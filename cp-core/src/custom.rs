//! Propagators and branchers of your own.
//!
//! Each is given a list of terms when it is posted, and speaks of them by their positions.
//!
//! ```
//! use cp_core::custom::{Brancher, Conflict, Domains, Fact, Propagator, Pruner};
//! use cp_core::{Branch, Constraint, Model, Options, SearchMode, Solver};
//!
//! /// Term 1 is at least twice term 0.
//! struct Doubles;
//!
//! impl Propagator for Doubles {
//!     fn holds(&self, values: &[i64]) -> bool {
//!         values[1] >= 2 * values[0]
//!     }
//!
//!     fn propagate(&self, pruner: &mut Pruner) -> Result<(), Conflict> {
//!         let least = pruner.domains().min(0);
//!         pruner.infer(Fact::AtLeast(1, 2 * least), &[Fact::AtLeast(0, least)])
//!     }
//! }
//!
//! /// Gives the last open term its greatest value.
//! struct Backwards;
//!
//! impl Brancher for Backwards {
//!     fn decide(&self, domains: &Domains) -> Option<Fact> {
//!         let term = (0..domains.count()).rfind(|&term| !domains.is_fixed(term))?;
//!         Some(Fact::Equals(term, domains.max(term)))
//!     }
//! }
//!
//! let mut model = Model::new();
//! let (x, y) = (model.int(1..=9), model.int(1..=9));
//! model.post(Constraint::custom([x, y], Doubles));
//! model.branch(Branch::on([x, y]).custom(Backwards));
//!
//! let mut solver = Solver::with_options(&model, Options::new().search(SearchMode::Model));
//! assert_eq!(solver.solve()?.solution().map(|s| (s[x], s[y])), Some((4, 9)));
//! assert_eq!(solver.count()?.solutions(), 8 + 6 + 4 + 2);
//! # Ok::<(), cp_core::Error>(())
//! ```

use std::fmt;

use crate::flat::Image;
use crate::kernel::{self, Atom, Context, Rule};
use crate::model::Relation;

/// A constraint, and a way to remove values that cannot satisfy it.
///
/// Threads share it, and searches backtrack without telling it, so it keeps no state of a search.
/// If it panics, the solve ends with [`Error::Internal`](crate::Error::Internal).
pub trait Propagator: Send + Sync + 'static {
    /// The constraint's meaning, given each term's value. Every solution is checked with it.
    fn holds(&self, values: &[i64]) -> bool;

    /// Runs at the start, and again after each change that it waits for, its own included.
    /// It may prune as little as it likes.
    fn propagate(&self, pruner: &mut Pruner) -> Result<(), Conflict>;

    /// Which changes to a term it waits for.
    fn subscribe(&self, _term: usize) -> Wake {
        Wake::OnAnyChange
    }
}

/// A way to choose decisions: see [`Branch::custom`](crate::Branch::custom).
pub trait Brancher: Send + Sync + 'static {
    /// What to try first; its opposite is tried later. With `None`, or a fact that is already true
    /// or false, the branch's picks and value order choose instead.
    fn decide(&self, domains: &Domains) -> Option<Fact>;
}

impl fmt::Debug for dyn Propagator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Propagator")
    }
}

impl fmt::Debug for dyn Brancher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Brancher")
    }
}

/// The changes to a term that wake a propagator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wake {
    /// It has one value left.
    OnFix,
    /// Its least or greatest value changed.
    OnBounds,
    /// It lost a value.
    OnAnyChange,
}

/// A statement about one term: its position, then a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// `term ≥ value`.
    AtLeast(usize, i64),
    /// `term ≤ value`.
    AtMost(usize, i64),
    /// `term = value`.
    Equals(usize, i64),
    /// `term ≠ value`.
    DiffersFrom(usize, i64),
}

impl Fact {
    pub(crate) fn atom(self, terms: &[Image]) -> Atom {
        match self {
            Self::AtLeast(term, value) => terms[term].atom(Relation::AtLeast, value),
            Self::AtMost(term, value) => terms[term].atom(Relation::AtMost, value),
            Self::Equals(term, value) => terms[term].atom(Relation::Equal, value),
            Self::DiffersFrom(term, value) => terms[term].atom(Relation::Unequal, value),
        }
    }
}

/// The values that the terms may still take. A position past the last term is a panic.
pub struct Domains<'a> {
    pub(crate) terms: &'a [Image],
    pub(crate) domains: &'a kernel::Domains,
}

impl Domains<'_> {
    /// How many terms there are.
    pub fn count(&self) -> usize {
        self.terms.len()
    }

    /// A term's least value.
    pub fn min(&self, term: usize) -> i64 {
        match self.terms[term] {
            Image::View(view) => self.domains.min(view),
            Image::Truth(atom) => self.domains.is_true(atom).into(),
        }
    }

    /// A term's greatest value.
    pub fn max(&self, term: usize) -> i64 {
        match self.terms[term] {
            Image::View(view) => self.domains.max(view),
            Image::Truth(atom) => (!self.domains.is_false(atom)).into(),
        }
    }

    /// How many values a term has left.
    pub fn size(&self, term: usize) -> u64 {
        match self.terms[term] {
            Image::View(view) => self.domains.size(view),
            Image::Truth(_) => 2 - u64::from(self.is_fixed(term)),
        }
    }

    /// Whether a term has one value left.
    pub fn is_fixed(&self, term: usize) -> bool {
        self.min(term) == self.max(term)
    }

    /// Whether a term may still take a value.
    pub fn contains(&self, term: usize, value: i64) -> bool {
        !self.domains.is_false(Fact::Equals(term, value).atom(self.terms))
    }
}

/// The constraint cannot hold. A propagator returns this at once, with `?`.
#[derive(Debug)]
pub struct Conflict(());

/// What a [`Propagator`] works through.
pub struct Pruner<'a> {
    pub(crate) terms: &'a [Image],
    pub(crate) cx: &'a mut Context,
    pub(crate) conflict: Option<kernel::Conflict>,
}

const CUSTOM: Rule = Rule::new("custom", "the constraint's own propagator says so");

impl Pruner<'_> {
    /// The domains as they stand.
    pub fn domains(&self) -> Domains<'_> {
        Domains { terms: self.terms, domains: self.cx }
    }

    /// Makes a fact true. The constraint and the facts of the reason must together imply it: the
    /// solver learns from reasons, so a reason that is too weak loses solutions.
    ///
    /// # Panics
    /// If a fact of the reason is not true yet.
    pub fn infer(&mut self, fact: Fact, reason: &[Fact]) -> Result<(), Conflict> {
        self.enforce(fact.atom(self.terms), reason)
    }

    /// Says that the constraint cannot hold while these facts do, with the duties of
    /// [`infer`](Self::infer).
    pub fn fail(&mut self, reason: &[Fact]) -> Result<(), Conflict> {
        self.enforce(Atom::FALSE, reason)
    }

    fn enforce(&mut self, atom: Atom, reason: &[Fact]) -> Result<(), Conflict> {
        if self.conflict.is_none() && !self.cx.is_true(atom) {
            let terms = self.terms;
            let early = reason.iter().find(|fact| !self.cx.is_true(fact.atom(terms)));
            assert!(early.is_none(), "a propagator's reason is not true yet: {early:?}");
            let because = CUSTOM.because(reason.iter().map(|fact| fact.atom(terms)));
            self.conflict = self.cx.enforce(atom, because).err();
        }
        if self.conflict.is_some() { Err(Conflict(())) } else { Ok(()) }
    }
}
