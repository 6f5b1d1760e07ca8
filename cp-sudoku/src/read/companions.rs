//! Files often keep a puzzle's solution, or a game in progress, beside it. That is no new puzzle.

use super::results::Results;
use super::{Found, Puzzle, ReadError};
use crate::Grid;

/// What the text around a grid says of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// It is called a solution, an answer or a state.
    pub labelled: bool,
    /// Its line also holds a grid with blanks, or a faulty one.
    pub beside_puzzle: bool,
}

#[derive(Default)]
pub(super) struct Companions {
    /// The last thing read, if it was a puzzle with blanks or a faulty one.
    last: Option<Result<Puzzle, usize>>,
    /// A labelled solution whose puzzle may come next.
    early: Option<Puzzle>,
    /// A puzzle with blanks has been read, so that the input is not just solutions to check.
    has_open: bool,
}

impl Companions {
    pub fn push(&mut self, found: Found, context: Context, results: &mut Results) {
        let grid = found.as_ref().ok().map(|puzzle| &puzzle.grid);
        if let Some(early) = self.early.take()
            && grid.is_some_and(|grid| grid.is_full() || !early.grid.extends(grid))
        {
            self.release(early, results);
        }
        let is_full = grid.is_some_and(Grid::is_full);
        self.has_open |= grid.is_some() && !is_full;
        if is_full && context.beside_puzzle {
            return;
        }
        if let (Ok(this), Some(last)) = (&found, &self.last) {
            let is_companion = match last {
                Ok(last) if context.labelled => {
                    this.grid.extends(&last.grid) && this.grid != last.grid
                }
                Ok(last) => is_full && this.line == last.line && this.grid.extends(&last.grid),
                Err(_) => is_full && context.labelled,
            };
            if is_companion {
                return;
            }
        }
        self.last = match &found {
            Ok(puzzle) => (!is_full).then(|| Ok(puzzle.clone())),
            Err(fault) => Some(Err(fault.line)),
        };
        match found {
            Ok(solution) if is_full && context.labelled => self.early = Some(solution),
            _ => results.ready.push_back(found),
        }
    }

    pub fn holds_nothing_back(&self) -> bool {
        self.early.is_none()
    }

    pub fn finish(&mut self, results: &mut Results) {
        if let Some(early) = self.early.take() {
            self.release(early, results);
        }
    }

    /// Lets go of a solution that belongs to no puzzle beside it.
    fn release(&self, solution: Puzzle, results: &mut Results) {
        let cause = "this grid is called a solution, but it solves no puzzle beside it";
        if self.has_open {
            return results.ready.push_back(Err(ReadError::new(solution.line, 1, cause)));
        }
        results.warn(ReadError::new(solution.line, 1, format!("{cause}; it is read as a puzzle")));
        results.ready.push_back(Ok(solution));
    }
}
