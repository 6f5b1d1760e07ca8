//! The branches that one lane has yet to try.

use super::lanes::{PART, Part};

/// A stack of rows of equal length. Its owner works at the top, and other lanes take from the
/// bottom, where the largest subtrees are.
#[derive(Clone, Default)]
pub(super) struct Stack {
    parts: Vec<Part>,
    bottom: usize,
    top: usize,
}

impl Stack {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.bottom == self.top
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.bottom, self.top) = (0, 0);
    }

    /// Adds a row, for the caller to fill.
    #[inline(always)]
    pub fn push(&mut self, len: usize) -> &mut [Part] {
        self.top += len;
        if self.top > self.parts.len() {
            self.parts.resize(self.top + 3 * len, [0; PART]);
        }
        &mut self.parts[self.top - len..self.top]
    }

    #[inline(always)]
    pub fn pop(&mut self, len: usize) -> &[Part] {
        self.top -= len;
        &self.parts[self.top..self.top + len]
    }

    #[inline(always)]
    pub fn take_oldest(&mut self, len: usize) -> &[Part] {
        self.bottom += len;
        &self.parts[self.bottom - len..self.bottom]
    }
}
