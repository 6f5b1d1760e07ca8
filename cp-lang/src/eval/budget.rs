//! The limit on unrolling, which bounds both memory and time.

use std::ops::Range;

use super::{Evaluated, Evaluator};
use crate::Diagnostic;

/// How many steps of evaluation each unit of size allows. A step builds nothing, as when a `where`
/// is false.
const STEPS_PER_UNIT: u64 = 5;

/// A unit of size stands for about 40 bytes: an operand, an operation or an element of a list.
pub(crate) struct Budget {
    limit: u64,
    size: u64,
    /// The part of the size that syntax trees take, for as long as they are needed.
    reserved: u64,
    pub steps: u64,
}

impl Budget {
    pub const VARIABLE: u64 = 2;
    pub const CONSTRAINT: u64 = 2;

    pub fn new(limit: u64) -> Self {
        Self { limit, size: 0, reserved: 0, steps: 0 }
    }

    /// The syntax trees are gone.
    pub fn release(&mut self) {
        if !self.is_spent() {
            self.size -= std::mem::take(&mut self.reserved);
        }
    }

    /// Once it is, nothing more is evaluated.
    pub fn is_spent(&self) -> bool {
        !self.allows(0, 0)
    }

    #[inline]
    fn allows(&self, size: u64, steps: u64) -> bool {
        self.size.saturating_add(size) <= self.limit
            && self.steps.saturating_add(steps) <= self.limit.saturating_mul(STEPS_PER_UNIT)
    }
}

impl Evaluator<'_> {
    /// Accounts for something that is about to be built.
    #[inline]
    pub fn grow(&mut self, size: u64, span: &Range<usize>) -> Evaluated<()> {
        self.spend(size, 0, span)
    }

    /// Accounts for a syntax tree, until [`Budget::release`].
    pub fn reserve(&mut self, size: u64, span: &Range<usize>) -> Evaluated<()> {
        self.budget.reserved += size;
        self.grow(size, span)
    }

    /// Accounts for work that is about to be done.
    #[inline]
    pub fn work(&mut self, steps: u64, span: &Range<usize>) -> Evaluated<()> {
        self.spend(0, steps, span)
    }

    #[inline]
    fn spend(&mut self, size: u64, steps: u64, span: &Range<usize>) -> Evaluated<()> {
        self.budget.size = self.budget.size.saturating_add(size);
        self.budget.steps = self.budget.steps.saturating_add(steps).min(u64::MAX / 2);
        if self.budget.is_spent() {
            Err(self.too_large(span))
        } else {
            self.stop.tick(size.max(steps))
        }
    }

    /// Refuses if so much more would pass the limit.
    #[inline]
    pub(super) fn afford(&mut self, size: u64, span: &Range<usize>) -> Evaluated<()> {
        if self.budget.allows(size, 0) { Ok(()) } else { self.grow(size, span) }
    }

    /// Refuses a loop before it starts, if its turns alone would pass the limit.
    pub(super) fn foresee(&mut self, turns: u64, size: u64, span: &Range<usize>) -> Evaluated<()> {
        let size = turns.saturating_mul(size);
        if self.budget.allows(size, turns) {
            return Ok(());
        }
        let note = format!("this loop has at least {turns} turns");
        self.spend(size, turns, span).map_err(|fault| fault.with_note(note))
    }

    #[cold]
    fn too_large(&self, span: &Range<usize>) -> Diagnostic {
        let limit = self.budget.limit;
        self.error(span, format!("the model is too large: its size passes the limit of {limit}"))
            .with_help("check the ranges here, or raise the limit with `--max-size`")
    }
}
