//! The deductions that a person could make, easiest first.
//!
//! The techniques know only the model's allDifferent groups, so they serve every size and variant.
//! They never look at the solution; only [`Technique::Trial`] asks the engine for a value.

mod board;
mod contradiction;
mod deduction;
mod patterns;
mod singles;
mod subsets;
mod technique;
mod words;

use std::sync::Arc;

pub(crate) use board::{Board, Geometry};
use cp_core::Stats;
use deduction::{Deduction, Why};
pub use technique::Technique;

use crate::{Alphabet, Cell, Error, Grid, Level, Sudoku, Verdict, solve};

/// One deduction: a value to write in, or candidates to cross out.
#[derive(Clone, Debug)]
pub struct Hint {
    deduction: Deduction,
    size: usize,
    alphabet: Alphabet,
}

impl Hint {
    /// The technique that finds it.
    pub fn technique(&self) -> Technique {
        self.deduction.technique
    }

    /// How hard it is to find.
    pub fn level(&self) -> Level {
        self.technique().level()
    }

    /// The cells that form the pattern.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.deduction.cells.iter().map(|&cell| self.cell(cell))
    }

    /// The value that it writes in, if it does.
    pub fn placement(&self) -> Option<(Cell, u8)> {
        self.deduction.placement.map(|(cell, value)| (self.cell(cell), value))
    }

    /// The candidates that it crosses out, apart from those that a placement rules out.
    pub fn removals(&self) -> impl Iterator<Item = (Cell, u8)> {
        self.deduction.removals.iter().map(|&(cell, value)| (self.cell(cell), value))
    }

    fn cell(&self, index: usize) -> Cell {
        Cell::at(index, self.size)
    }
}

/// The hints that lead from a puzzle to its solution; none unless it has exactly one.
#[derive(Clone, Debug)]
pub struct Hints {
    board: Board,
    verdict: Verdict,
    effort: Stats,
}

impl Hints {
    /// What the engine found for the puzzle.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// The search that the engine needed for that.
    pub fn effort(&self) -> Stats {
        self.effort
    }
}

impl Iterator for Hints {
    type Item = Hint;

    fn next(&mut self) -> Option<Hint> {
        let Verdict::Unique(solution) = &self.verdict else { return None };
        let board = &mut self.board;
        let mut deduction =
            board.easiest(Level::Extreme).or_else(|| singles::trial(board, &solution.cells))?;
        if let Why::OnlyValue(obstacles) = &mut deduction.why {
            *obstacles = singles::obstacles(board, deduction.cells[0]);
        }
        board.apply(&deduction);
        Some(Hint { deduction, size: solution.size, alphabet: solution.alphabet })
    }
}

impl Sudoku {
    /// Walks through a puzzle as a person would.
    ///
    /// ```
    /// use cp_sudoku::{Rules, Sudoku, Technique};
    ///
    /// let mut sudoku = Sudoku::new(Rules::for_size(4)?);
    /// let hint = sudoku.hints(&"......31.1.2.4..".parse()?)?.next().expect("it has blanks");
    /// assert_eq!(hint.technique(), Technique::NakedSingle);
    /// println!("{}", hint.reason());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn hints(&mut self, puzzle: &Grid) -> Result<Hints, Error> {
        self.load(&[puzzle])?;
        let answers = self.batch.solve(&self.givens, 2)?;
        let answer = answers.get(0).expect("one puzzle has one answer");
        let (verdict, effort) = (solve::verdict(&self.groups, puzzle, answer), answers.stats());
        Ok(Hints { board: self.board(&puzzle.cells), verdict, effort })
    }

    pub(crate) fn geometry(&self) -> &Arc<Geometry> {
        self.geometry.get_or_init(|| Arc::new(Geometry::new(self.rules.size(), &self.groups)))
    }

    pub(crate) fn board(&self, cells: &[u8]) -> Board {
        Board::new(self.geometry().clone(), cells)
    }
}

impl Board {
    /// The easiest deduction, if there is one up to this level.
    fn easiest(&self, limit: Level) -> Option<Deduction> {
        let techniques =
            Technique::ALL.into_iter().take_while(|technique| technique.level() <= limit);
        techniques.into_iter().find_map(|technique| match technique {
            Technique::NakedSingle => singles::naked(self),
            Technique::HiddenSingle => singles::hidden(self),
            Technique::Pointing | Technique::Claiming => patterns::confined(self, technique),
            Technique::NakedPair => subsets::naked(self, 2, technique),
            Technique::HiddenPair => subsets::hidden(self, 2, technique),
            Technique::NakedTriple => subsets::naked(self, 3, technique),
            Technique::HiddenTriple => subsets::hidden(self, 3, technique),
            Technique::NakedQuad => subsets::naked(self, 4, technique),
            Technique::HiddenQuad => subsets::hidden(self, 4, technique),
            Technique::XWing => subsets::fish(self, 2, technique),
            Technique::Swordfish => subsets::fish(self, 3, technique),
            Technique::Jellyfish => subsets::fish(self, 4, technique),
            Technique::XyWing => patterns::xy_wing(self),
            Technique::Contradiction => contradiction::shortest(self, contradiction::SHORT),
            Technique::LongContradiction => contradiction::shortest(self, usize::MAX),
            Technique::Trial => None,
        })
    }

    /// Deduces up to this level until the `wanted` cells are filled. Gives the level that it took.
    pub(crate) fn level_to_fill(
        mut self,
        wanted: &[usize],
        limit: Level,
        stop: impl Fn() -> bool,
    ) -> Option<Level> {
        let mut level = Level::Easy;
        while wanted.iter().any(|&cell| self.is_open(cell)) {
            let deduction = self.easiest(limit).filter(|_| !stop())?;
            level = level.max(deduction.technique.level());
            self.apply(&deduction);
        }
        Some(level)
    }
}
