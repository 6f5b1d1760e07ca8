//! What the stages hand over: puzzles, errors in the places of puzzles, and warnings.

use std::collections::VecDeque;

use super::stated::{self, Statement};
use super::{Found, ReadError};

/// Warnings that nobody takes must not use up the memory.
const MAX_WARNINGS: usize = 10_000;

#[derive(Default)]
pub(super) struct Results {
    pub ready: VecDeque<Found>,
    pub warnings: Vec<ReadError>,
}

impl Results {
    pub fn warn(&mut self, warning: ReadError) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Puts puzzles under the rules that their file states, and warns of the doubtful ones.
    pub fn under(&mut self, statements: &[Statement], found: Vec<Found>) -> Vec<Found> {
        let found: Vec<Found> =
            found.into_iter().map(|one| stated::apply(statements, one)).collect();
        let is_plain = |one: &Found| one.as_ref().is_ok_and(|puzzle| puzzle.grid.rules().is_none());
        for statement in statements {
            match statement {
                Statement::Doubt(doubt) if found.iter().any(is_plain) => self.warn(doubt.clone()),
                _ => {}
            }
        }
        found
    }
}
