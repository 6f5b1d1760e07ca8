//! From a compiled model to a kernel, with a folder for each family of constraints.
//!
//! A family's `mod.rs` chooses the clauses, edges and propagators that stand for its primitives. It
//! counts their size first, and takes a compact form where they would be too many. Each propagator
//! has a file: meaning, rule, subscriptions, pruning, explanation, test.

mod all_different;
mod arithmetic;
mod bin_packing;
mod cardinality;
mod circuit;
mod common;
mod custom;
mod distinct_values;
mod element;
mod extensional;
#[cfg(test)]
pub(crate) mod harness;
mod inverse;
mod linear;
mod logic;
mod ordering;
pub(crate) mod rows;
mod scheduling;
mod xor;

use std::cell::Cell;

pub(crate) use custom::decide as custom_decision;

use self::common::backoff::{Backoff, Redundant};
use crate::flat::{Flat, Posted, Primitive};
use crate::kernel::{Atom, Context, Kernel, Mode, Propagator, TrailedInt, View};
use crate::stop::Stop;
use crate::{ConstraintId, IntSet, Strength};

/// Builds a kernel for the model. Gives `None` if it was time to stop first.
///
/// The helpers that a constraint gets depend only on the constraints before it. Clauses that were
/// learned before more constraints were appended rely on that.
pub(crate) fn build(flat: &Flat, mode: Mode, learns: bool, stop: &Stop) -> Option<Kernel> {
    let mut kernel = Kernel::new(mode, stop.clone());
    kernel.learns = learns;
    for domain in &flat.domains {
        kernel.add_var(domain);
    }
    let deadline = Deadline { stop, has_passed: Cell::new(false) };
    let mut post = Poster {
        deadline: Some(&deadline),
        may_strengthen: flat.is_presolved,
        ..Poster::new(&mut kernel)
    };
    for (done, Posted { primitive, guard, strength, origin }) in flat.constraints.iter().enumerate()
    {
        let is_small = matches!(primitive, Primitive::Clause(_) | Primitive::LinearLe(_));
        if (!is_small || done % 256 == 0) && post.is_stopped() {
            return None;
        }
        // A trace tells these from the clauses that the search adds.
        post.origin = origin.or(Some(ConstraintId::OF_NO_CONSTRAINT));
        (post.guard, post.strength) = (*guard, *strength);
        post.primitive(primitive);
    }
    if flat.is_presolved {
        (post.guard, post.strength, post.origin) = (Atom::TRUE, None, None);
        post.parity_systems(flat);
    }
    (!deadline.has_passed.get()).then_some(kernel)
}

/// Remembers that it has passed, so that a half-posted constraint is never taken for a whole one.
struct Deadline<'a> {
    stop: &'a Stop,
    has_passed: Cell<bool>,
}

/// Beyond this [size](Kernel::size), about 750 MB, every further constraint takes its compact form.
const LARGEST_KERNEL: u64 = 5_000_000;

/// Adds the pieces of one constraint. Each piece is required only where the guard holds.
pub(crate) struct Poster<'a> {
    kernel: &'a mut Kernel,
    guard: Atom,
    strength: Option<Strength>,
    origin: Option<ConstraintId>,
    /// Whether to add redundant propagators unasked. They change the domains that a dynamic order
    /// looks at, so a search of the constraints as written does without.
    may_strengthen: bool,
    deadline: Option<&'a Deadline<'a>>,
}

/// A poster shows the domains as they stand at the root.
impl std::ops::Deref for Poster<'_> {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.kernel.cx
    }
}

impl<'a> Poster<'a> {
    /// For constraints that the search adds of its own.
    pub fn new(kernel: &'a mut Kernel) -> Self {
        let (strength, origin, deadline) = (None, None, None);
        Self { kernel, guard: Atom::TRUE, strength, origin, may_strengthen: false, deadline }
    }

    #[cfg(test)]
    pub fn for_test(kernel: &'a mut Kernel, guard: Atom, strength: Option<Strength>) -> Self {
        Self { guard, strength, may_strengthen: true, ..Self::new(kernel) }
    }

    pub fn primitive(&mut self, primitive: &Primitive) {
        if self.is_false(self.guard) {
            return;
        }
        match primitive {
            Primitive::Clause(atoms) => self.clause(atoms.iter().copied()),
            Primitive::Xor(atoms) => self.xor(atoms),
            Primitive::LinearLe(linear) => self.linear_le(linear),
            Primitive::LinearEq(linear) => self.linear_eq(linear),
            Primitive::LinearNe(linear) => self.linear_ne(linear),

            // Arithmetic and the other globals.
            &Primitive::Times { a, b, result } => self.times(a, b, result),
            &Primitive::Div { a, b, result } => self.divide(a, b, result),
            &Primitive::Mod { a, b, result } => self.remainder(a, b, result),
            &Primitive::Pow { a, b, result } => self.power(a, b, result),
            &Primitive::Abs { a, result } => self.absolute(a, result),
            Primitive::Max { terms, result } => self.maximum(terms, *result),
            Primitive::Element { index, array, result } => self.element(*index, array, *result),
            Primitive::MatrixEntry { indices, matrix, result } => {
                self.matrix_entry(*indices, matrix, *result)
            }
            Primitive::AllDifferent { terms, except } => self.all_different(terms, except),
            Primitive::DistinctValues { terms, result } => self.distinct_values(terms, *result),
            Primitive::Table { terms, table, allowed } => self.table(terms, table, *allowed),
            Primitive::Regular { terms, automaton } => self.regular(terms, automaton),
            Primitive::Inverse { f, g } => self.inverse(f, g),
            Primitive::Cardinality { terms, counts } => self.cardinality(terms, counts),
            Primitive::BinPacking { items, loads } => self.bin_packing(items, loads),
            Primitive::Lex { a, b, strict } => self.lex(a, b, *strict),
            Primitive::Custom { terms, propagator } => self.custom(terms, propagator.clone()),
            Primitive::ValuePrecedence { chain, terms } => self.value_precedence(chain, terms),

            // Scheduling, packing and routing.
            Primitive::Circuit { next, partial } => self.circuit(next, *partial),
            Primitive::Disjunctive { tasks } => self.disjunctive(tasks),
            Primitive::Cumulative { tasks, capacity } => self.cumulative(tasks, *capacity),
            Primitive::NoOverlap2d { rectangles } => self.no_overlap_2d(rectangles),
        }
    }

    /// Whether the kernel will learn, which changes what propagation is worth its cost.
    pub fn learns(&self) -> bool {
        self.kernel.learns
    }

    /// Whether the kernel is being given up, so that a long piece of posting may return at once.
    fn is_stopped(&self) -> bool {
        self.deadline.is_some_and(|Deadline { stop, has_passed }| {
            has_passed.set(has_passed.get() || stop.is_due());
            has_passed.get()
        })
    }

    /// Whether to post a form with this many literals, when `most` is its own limit. The checking
    /// build has room for few, so that tiny models meet the compact forms too.
    fn has_room_for(&self, literals: u64, most: u64) -> bool {
        let most = if cfg!(feature = "audit") { 8 } else { most };
        literals <= most && (literals <= 1024 || self.kernel.size() + literals <= LARGEST_KERNEL)
    }

    /// Posts a redundant propagator, if the strength asks for one or leaves the choice open.
    fn strengthen<P: Redundant + 'static>(&mut self, make: impl FnOnce(&mut Self) -> P) {
        let inner = match self.strength {
            Some(Strength::Domain) => make(self),
            None if self.may_strengthen => make(self),
            _ => return,
        };
        match self.strength {
            Some(_) => self.propagator(Backoff::never(inner)),
            None => self.propagator(Backoff::new(inner)),
        }
    }

    pub fn is_guarded(&self) -> bool {
        !self.is_true(self.guard)
    }

    /// Posts without the guard: for the definitions of helper variables, which must be total.
    pub fn always(&mut self) -> Poster<'_> {
        self.with_guard(Atom::TRUE)
    }

    /// Posts under a further condition.
    pub fn when(&mut self, condition: Atom) -> Poster<'_> {
        let guard = self.conjunction(&[self.guard, condition]);
        self.with_guard(guard)
    }

    fn with_guard(&mut self, guard: Atom) -> Poster<'_> {
        Poster { kernel: self.kernel, guard, ..*self }
    }

    /// A helper variable. The domain must not be empty.
    pub fn new_var(&mut self, domain: impl Into<IntSet>) -> View {
        self.kernel.add_var(&domain.into()).into()
    }

    pub fn new_bool(&mut self) -> Atom {
        self.new_var(0..=1).at_least(1)
    }

    pub fn new_trailed(&mut self, value: u64) -> TrailedInt {
        self.kernel.add_trailed(value)
    }

    /// Gives each value of a small domain its literal now, so that nogoods speak of values rather
    /// than of bounds, and the search can branch on them.
    pub fn name_values(&mut self, view: View) {
        if self.learns() && self.size(view) <= 1024 {
            for value in self.values(view).collect::<Vec<_>>() {
                self.kernel.cx.literal(view.equals(value));
            }
        }
    }

    pub fn propagator(&mut self, propagator: impl Propagator + 'static) {
        if !self.is_false(self.guard) {
            self.kernel.add_propagator(Box::new(propagator), self.guard, self.origin);
        }
    }
}
