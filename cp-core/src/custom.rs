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
use std::panic::RefUnwindSafe;

/// A constraint, and a way to remove values that cannot satisfy it.
///
/// Threads share it, and searches backtrack without telling it, so what it must remember of a search
/// goes in its [`state`](Self::state). If it panics, the solve ends with
/// [`Error::Internal`](crate::Error::Internal).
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

    /// The first values of its trailed integers. Each search has a copy, which it restores on
    /// backtracking: see [`Pruner::get`] and [`Pruner::set`].
    fn state(&self) -> Vec<i64> {
        Vec::new()
    }

    /// The reason for an inference made with [`Pruner::infer_lazily`], which gave this fact and
    /// cue. Every fact of the reason must be true in `then`, the domains just before the inference.
    fn explain(&self, fact: Fact, _cue: u64, _then: &Past) -> Vec<Fact> {
        panic!("a propagator that infers {fact:?} lazily must implement `explain`");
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

/// How a search shows its terms, as they are or as they were.
pub(crate) trait Terms: Sync + RefUnwindSafe {
    fn count(&self) -> usize;
    fn min(&self, term: usize) -> i64;
    fn max(&self, term: usize) -> i64;
    fn contains(&self, term: usize, value: i64) -> bool;
}

/// The terms as they are.
pub(crate) trait CurrentTerms: Terms {
    fn size(&self, term: usize) -> u64;
}

/// How a search lets a propagator change its terms.
pub(crate) trait Store: CurrentTerms + Send {
    /// Without a fact, the reason is that of a failure.
    fn infer(&mut self, fact: Option<Fact>, reason: &[Fact]) -> Result<(), Conflict>;
    fn infer_lazily(&mut self, fact: Fact, cue: u64) -> Result<(), Conflict>;
    fn next_change(&mut self) -> Option<usize>;
    fn get(&self, slot: usize) -> i64;
    fn set(&mut self, slot: usize, value: i64);
}

/// The values that the terms may still take. A position past the last term is a panic.
pub struct Domains<'a>(pub(crate) &'a dyn CurrentTerms);

/// The values that the terms could take at an earlier point of the search.
pub struct Past<'a>(pub(crate) &'a dyn Terms);

macro_rules! read_terms {
    ($($reader:ident),*) => {$(
        impl $reader<'_> {
            /// How many terms there are.
            pub fn count(&self) -> usize {
                self.0.count()
            }

            /// A term's least value.
            pub fn min(&self, term: usize) -> i64 {
                self.0.min(term)
            }

            /// A term's greatest value.
            pub fn max(&self, term: usize) -> i64 {
                self.0.max(term)
            }

            /// Whether a term has one value left.
            pub fn is_fixed(&self, term: usize) -> bool {
                self.min(term) == self.max(term)
            }

            /// Whether a term may still take a value.
            pub fn contains(&self, term: usize, value: i64) -> bool {
                self.0.contains(term, value)
            }
        }
    )*};
}

read_terms!(Domains, Past);

impl Domains<'_> {
    /// How many values a term has left.
    pub fn size(&self, term: usize) -> u64 {
        self.0.size(term)
    }
}

/// The constraint cannot hold. A propagator returns this at once, with `?`.
#[derive(Debug)]
pub struct Conflict(pub(crate) ());

/// What a [`Propagator`] works through.
///
/// This one does a constant amount of work for each change, and gives a reason only when asked:
///
/// ```
/// use cp_core::custom::{Conflict, Fact, Past, Propagator, Pruner, Wake};
/// use cp_core::{Constraint, Model, Options, Solver, trace};
///
/// /// Term 0 is at least the number of the other terms that are 7.
/// struct Sevens {
///     terms: usize,
/// }
///
/// impl Propagator for Sevens {
///     fn holds(&self, values: &[i64]) -> bool {
///         values[0] >= values[1..].iter().filter(|&&value| value == 7).count() as i64
///     }
///
///     fn subscribe(&self, _term: usize) -> Wake {
///         Wake::OnFix
///     }
///
///     /// The sevens so far, then whether each of the other terms has been counted.
///     fn state(&self) -> Vec<i64> {
///         vec![0; self.terms]
///     }
///
///     fn propagate(&self, pruner: &mut Pruner) -> Result<(), Conflict> {
///         while let Some(term) = pruner.next_change() {
///             let is_seven = pruner.domains().is_fixed(term) && pruner.domains().min(term) == 7;
///             if term > 0 && is_seven && pruner.get(term) == 0 {
///                 pruner.set(term, 1);
///                 pruner.set(0, pruner.get(0) + 1);
///             }
///         }
///         pruner.infer_lazily(Fact::AtLeast(0, pruner.get(0)), 0)
///     }
///
///     fn explain(&self, _: Fact, _cue: u64, then: &Past) -> Vec<Fact> {
///         let sevens = (1..self.terms).filter(|&term| then.is_fixed(term) && then.min(term) == 7);
///         sevens.map(|term| Fact::Equals(term, 7)).collect()
///     }
/// }
///
/// let mut model = Model::new();
/// let terms = [model.int(0..=9), model.int(7..=7), model.int(6..=7), model.int(7..=7)];
/// model.post(Constraint::custom(terms, Sevens { terms: 4 }));
/// let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
/// assert_eq!(domains[0].min(), Some(2));
/// assert_eq!(Solver::new(&model).count()?.solutions(), 8 + 7);
/// # Ok::<(), cp_core::Error>(())
/// ```
pub struct Pruner<'a>(pub(crate) &'a mut dyn Store);

impl Pruner<'_> {
    /// The domains as they stand.
    pub fn domains(&self) -> Domains<'_> {
        Domains(self.0)
    }

    /// Makes a fact true. The constraint and the facts of the reason must together imply it: the
    /// solver learns from reasons, so a reason that is too weak loses solutions.
    ///
    /// # Panics
    /// If a fact of the reason is not true yet.
    pub fn infer(&mut self, fact: Fact, reason: &[Fact]) -> Result<(), Conflict> {
        self.0.infer(Some(fact), reason)
    }

    /// Like [`infer`](Self::infer), but [`Propagator::explain`] gives the reason, and only if the
    /// solver needs it. The cue is handed back to it, and means whatever you like.
    pub fn infer_lazily(&mut self, fact: Fact, cue: u64) -> Result<(), Conflict> {
        self.0.infer_lazily(fact, cue)
    }

    /// Says that the constraint cannot hold while these facts do, with the duties of
    /// [`infer`](Self::infer).
    pub fn fail(&mut self, reason: &[Fact]) -> Result<(), Conflict> {
        self.0.infer(None, reason)
    }

    /// A term that has changed, in a way that the propagator waits for, since its last run. The
    /// first run hears of every term. A term can come more than once, and those left unread at the
    /// end of a run may not come again.
    pub fn next_change(&mut self) -> Option<usize> {
        self.0.next_change()
    }

    /// A trailed integer, by its position in [`Propagator::state`].
    ///
    /// # Panics
    /// If the state has no such position.
    pub fn get(&self, slot: usize) -> i64 {
        self.0.get(slot)
    }

    /// Changes a trailed integer until the search backtracks.
    ///
    /// # Panics
    /// If the state has no such position.
    pub fn set(&mut self, slot: usize, value: i64) {
        self.0.set(slot, value);
    }
}
