//! Reading puzzles in the forms in which people have them.
//!
//! A few general rules do it, in stages, each with a file:
//!
//! 1. `source` turns bytes into lines, whatever their encoding; `npy` reads NumPy's arrays.
//! 2. `unwrap`, `markup` and `placed` take off comments, brackets, quotes and tags.
//! 3. `line` finds whole puzzles within a line, and tells rows from titles.
//! 4. `block` finds where the rows make a square; `layout` and `columns` cut them into cells.
//! 5. `symbols` works out the alphabet and the blank.
//! 6. `companions` drops the solutions that files keep beside their puzzles.
//!
//! What looks like a puzzle and is not one goes to `diagnose`, which names the cause. `lines` is
//! a short cut for the commonest form.

mod block;
mod columns;
mod companions;
mod diagnose;
mod layout;
mod line;
mod lines;
mod lookalikes;
mod markup;
mod npy;
mod placed;
mod source;
mod symbols;
mod unwrap;

use std::collections::VecDeque;
use std::fmt;
use std::io::Read;

use block::Block;
use companions::{Companions, Context};
use line::Content;
pub use lines::Lines;
use npy::Npy;
use source::Source;
use unwrap::{Piece, Unwrapper};

use crate::rules::USUAL_SIZES;
use crate::{Grid, Rules};

/// A grid, and where it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// What was read.
    pub grid: Grid,
    /// The line on which it starts, from 1. In a NumPy file, its position in the array.
    pub line: usize,
}

/// Why a part of the input is not a puzzle. It prints as `line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// What is wrong.
    pub cause: String,
}

impl ReadError {
    pub(crate) fn new(line: usize, column: usize, cause: impl Into<String>) -> Self {
        Self { line, column, cause: cause.into() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.cause)
    }
}

impl std::error::Error for ReadError {}

type Found = Result<Puzzle, ReadError>;

/// The puzzles in a stream of bytes, in order and in bounded memory. A faulty puzzle gives an error
/// in its place, and reading goes on. Input with no puzzle at all gives one error.
///
/// ```
/// let text = "# Two puzzles\n. . | . .\n. . | 3 1\n----+----\n. 1 | . 2\n. 4 | . .\n\
///             Second: [[1, 0, 0, 0], [0, 0, 2, 0], [0, 3, 0, 0], [0, 0, 0, 4]]";
/// let puzzles = cp_sudoku::Reader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(puzzles[0].grid.to_string(), "......31.1.2.4..");
/// assert_eq!((puzzles[1].line, puzzles[1].grid.givens()), (7, 4));
/// # Ok::<(), cp_sudoku::ReadError>(())
/// ```
pub struct Reader<R> {
    source: Source<R>,
    state: State,
    /// The sizes to look for, largest first.
    sizes: Vec<usize>,
    unwrapper: Unwrapper,
    block: Block,
    companions: Companions,
    ready: VecDeque<Found>,
    found_any: bool,
}

enum State {
    Unopened,
    Text,
    Npy(Npy),
    Ended,
}

impl<R: Read> Reader<R> {
    /// Reads grids of the usual sizes: 4, 6, 9, 12, 16 and 25. It does its own buffering.
    pub fn new(input: R) -> Self {
        Self {
            source: Source::new(input),
            state: State::Unopened,
            sizes: USUAL_SIZES.to_vec(),
            unwrapper: Unwrapper::default(),
            block: Block::default(),
            companions: Companions::default(),
            ready: VecDeque::new(),
            found_any: false,
        }
    }

    /// Reads only grids of the size that these rules have, which may be an unusual one.
    pub fn only(self, rules: Rules) -> Self {
        Self { sizes: vec![rules.size()], ..self }
    }

    /// The grid of an input that must hold exactly one.
    pub fn single(mut self) -> Result<Grid, ReadError> {
        let first = self.next().unwrap_or_else(|| Err(self.nothing_found()))?;
        match self.next().transpose()? {
            Some(second) => Err(ReadError::new(second.line, 1, "there is more than one puzzle")),
            None => Ok(first.grid),
        }
    }

    /// Reads a little further.
    fn advance(&mut self) -> Result<(), ReadError> {
        match &mut self.state {
            State::Unopened if self.source.open()? => {
                self.state = State::Npy(Npy::open(&mut self.source, &self.sizes)?);
            }
            State::Unopened => self.state = State::Text,
            State::Npy(array) => match array.next(&mut self.source)? {
                Some(found) => self.ready.push_back(found),
                None => self.state = State::Ended,
            },
            State::Text => match self.plain_line() {
                Some(puzzle) => {
                    self.companions.push(Ok(puzzle), Context::default(), &mut self.ready)
                }
                None => match self.source.line()? {
                    Some((number, text)) => {
                        let pieces = self.unwrapper.line(number, &text);
                        pieces.into_iter().for_each(|piece| self.take(piece));
                    }
                    None => self.end(),
                },
            },
            State::Ended => {}
        }
        Ok(())
    }

    /// Ends the reading, on a fault that it cannot go on from.
    fn fail(&mut self, fatal: ReadError) {
        self.end();
        self.ready.push_back(Err(fatal));
    }

    fn take(&mut self, piece: Piece) {
        let beside_puzzle = !piece.in_list;
        match line::classify(piece, &self.sizes) {
            Content::Whole { found, label } => {
                self.settle_block(true);
                let labelled = label.unwrap_or(self.block.ends_with_solution_label());
                self.block.clear_label();
                let has_open =
                    found.iter().any(|one| !one.as_ref().is_ok_and(|p| p.grid.is_full()));
                for one in found {
                    let context = Context { labelled, beside_puzzle: beside_puzzle && has_open };
                    self.companions.push(one, context, &mut self.ready);
                }
            }
            Content::Part(entry) => {
                self.block.push(entry);
                if self.block.is_long() {
                    self.settle_block(false);
                }
            }
        }
    }

    fn settle_block(&mut self, is_last: bool) {
        for (found, labelled) in self.block.settle(&self.sizes, is_last) {
            let context = Context { labelled, beside_puzzle: false };
            self.companions.push(found, context, &mut self.ready);
        }
    }

    fn end(&mut self) {
        self.state = State::Ended;
        self.unwrapper.finish().into_iter().for_each(|piece| self.take(piece));
        self.settle_block(true);
        self.companions.finish(&mut self.ready);
    }

    fn nothing_found(&mut self) -> ReadError {
        self.block.take_suspicion().unwrap_or_else(|| {
            let cause = if self.source.has_read_text() {
                "no puzzle found: expected a grid of rows, or all the cells on one line"
            } else {
                "no puzzle found: the input is empty"
            };
            ReadError::new(1, 1, cause)
        })
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Puzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !matches!(self.state, State::Ended) {
            if let Err(fatal) = self.advance() {
                self.fail(fatal);
            }
        }
        let is_first = !std::mem::replace(&mut self.found_any, true);
        self.ready.pop_front().or_else(|| is_first.then(|| Err(self.nothing_found())))
    }
}
