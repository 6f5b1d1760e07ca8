//! Asking the engine: has this puzzle no solution, one, or several?

use std::sync::{Arc, OnceLock};

use cp_core::{Answer, Batch, Givens, Model, Options, Values};

use crate::group::Group;
use crate::hint::Geometry;
use crate::{Cell, Error, Grid, Lines, Rules, model};

/// What solving a puzzle showed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// This solution, and no other.
    Unique(Grid),
    /// At least these two solutions.
    Multiple(Grid, Grid),
    /// No two givens clash, yet there is no solution.
    NoSolution,
    /// These two givens break a rule.
    Invalid(Cell, Cell),
    /// A limit came first, perhaps after one solution.
    Unknown(Option<Grid>),
}

impl Verdict {
    /// A solution, if one was found.
    pub fn solution(&self) -> Option<&Grid> {
        match self {
            Self::Unique(solution) | Self::Multiple(solution, _) => Some(solution),
            Self::Unknown(solution) => solution.as_ref(),
            Self::NoSolution | Self::Invalid(..) => None,
        }
    }

    /// One word for it: `unique`, `multiple`, `none`, `invalid` or `unknown`.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Unique(_) => "unique",
            Self::Multiple(..) => "multiple",
            Self::NoSolution => "none",
            Self::Invalid(..) => "invalid",
            Self::Unknown(_) => "unknown",
        }
    }
}

/// How many solutions a puzzle has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The solutions found.
    pub solutions: u64,
    /// There are no others.
    pub complete: bool,
}

/// Answers questions about puzzles under one set of [`Rules`]. Keep it: it holds the compiled model.
#[derive(Clone, Debug)]
pub struct Sudoku {
    pub(crate) rules: Rules,
    pub(crate) model: Model,
    pub(crate) groups: Arc<[Group]>,
    pub(crate) batch: Batch,
    pub(crate) givens: Givens,
    /// Only hints need it.
    pub(crate) geometry: OnceLock<Arc<Geometry>>,
}

impl Sudoku {
    /// A solver with no limits.
    pub fn new(rules: Rules) -> Self {
        Self::with_options(rules, Options::new())
    }

    /// A solver with the engine's options. A time limit is for each call.
    pub fn with_options(rules: Rules, options: Options) -> Self {
        let (model, groups) = model::declare(rules);
        let batch = Batch::with_options(&model, options);
        Self {
            rules,
            model,
            groups: groups.into(),
            batch,
            givens: Givens::new(),
            geometry: OnceLock::new(),
        }
    }

    /// The rules that it was made for.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The model without any givens. Its variables are the cells in row order.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Solves one puzzle, and finds out whether the solution is the only one.
    pub fn solve(&mut self, puzzle: &Grid) -> Result<Verdict, Error> {
        Ok(self.solve_all([puzzle])?.remove(0))
    }

    /// Solves many puzzles side by side, which is several times as fast as one by one.
    pub fn solve_all<'a>(
        &mut self,
        puzzles: impl IntoIterator<Item = &'a Grid>,
    ) -> Result<Vec<Verdict>, Error> {
        let puzzles: Vec<&Grid> = puzzles.into_iter().collect();
        self.load(&puzzles)?;
        let answers = self.batch.solve(&self.givens, 2)?.iter().zip(puzzles);
        Ok(answers.map(|(answer, puzzle)| verdict(&self.groups, puzzle, answer)).collect())
    }

    /// Like [`solve_all`](Self::solve_all), for packed puzzles. Each item is the cells of the only
    /// solution, or else the verdict.
    pub fn solve_lines<'a>(
        &'a mut self,
        lines: &'a Lines,
    ) -> Result<impl Iterator<Item = Result<&'a [u8], Verdict>>, Error> {
        self.check_size(Lines::SIZE)?;
        self.givens.clear();
        lines.grids.iter().for_each(|cells| self.givens.push_row(cells, []));
        let (answers, groups) = (self.batch.solve(&self.givens, 2)?, &*self.groups);
        Ok(answers.iter().enumerate().map(move |(position, answer)| match answer.first() {
            Some(only) if answer.count() == 1 && !answer.is_cut_short() => Ok(cells(only)),
            _ => Err(verdict(groups, &lines.puzzle(position).grid, answer)),
        }))
    }

    /// Counts a puzzle's solutions, and stops at `limit`.
    pub fn count(&mut self, puzzle: &Grid, limit: u64) -> Result<Count, Error> {
        Ok(self.count_all([puzzle], limit)?.remove(0))
    }

    /// Counts the solutions of many puzzles side by side.
    pub fn count_all<'a>(
        &mut self,
        puzzles: impl IntoIterator<Item = &'a Grid>,
        limit: u64,
    ) -> Result<Vec<Count>, Error> {
        self.load(&puzzles.into_iter().collect::<Vec<_>>())?;
        let counts = self.batch.solve(&self.givens, limit)?.iter().map(|answer| Count {
            solutions: answer.count(),
            complete: !answer.is_cut_short() && answer.count() < limit,
        });
        Ok(counts.collect())
    }

    fn check_size(&self, size: usize) -> Result<(), Error> {
        if size != self.rules.size() {
            return Err(Error::Shape(format!("the grid is {size}×{size}, not {}", self.rules)));
        }
        Ok(())
    }

    fn check_rules(&self, stated: Rules) -> Result<(), Error> {
        let (rows, columns) = stated.box_shape();
        let lacking = match stated.variants().find(|&variant| !self.rules.has(variant)) {
            Some(variant) => format!("the rule {variant}"),
            None if self.rules.box_shape() != (rows, columns) => {
                format!("boxes of {rows}×{columns}")
            }
            None => return Ok(()),
        };
        Err(Error::Shape(format!("the puzzle's file states {lacking}, unlike the rules asked for")))
    }

    pub(crate) fn load(&mut self, puzzles: &[&Grid]) -> Result<(), Error> {
        self.givens.clear();
        for puzzle in puzzles {
            self.check_size(puzzle.size)?;
            puzzle.rules.map_or(Ok(()), |stated| self.check_rules(stated))?;
            self.givens.push_row(&puzzle.cells, []);
        }
        Ok(())
    }
}

pub(crate) fn verdict(groups: &[Group], puzzle: &Grid, answer: Answer<'_>) -> Verdict {
    let grid = |values| puzzle.refilled(cells(values));
    match (answer.first().map(grid), answer.second().map(grid)) {
        (Some(first), Some(second)) => Verdict::Multiple(first, second),
        (Some(only), None) if !answer.is_cut_short() => Verdict::Unique(only),
        (Some(first), None) => Verdict::Unknown(Some(first)),
        (None, _) => match groups.iter().find_map(|group| group.clash(&puzzle.cells)) {
            Some((a, b)) => Verdict::Invalid(Cell::at(a, puzzle.size), Cell::at(b, puzzle.size)),
            None if answer.is_cut_short() => Verdict::Unknown(None),
            None => Verdict::NoSolution,
        },
    }
}

pub(crate) fn cells(solution: Values<'_>) -> &[u8] {
    solution.as_bytes().expect("a cell's value fits in a byte")
}

/// Solves a classic puzzle given as an array, with 0 for a blank. If a value is out of range, if
/// two givens clash or if there is no solution, every cell of the result is −1.
///
/// ```
/// let mut puzzle = [[0; 9]; 9];
/// puzzle[0] = [1, 2, 3, 4, 5, 6, 7, 8, 0];
/// assert_eq!(cp_sudoku::solve_array(&puzzle)[0][8], 9);
/// puzzle[5][8] = 9;
/// assert_eq!(cp_sudoku::solve_array(&puzzle), [[-1; 9]; 9]);
/// ```
///
/// # Panics
/// Only on an internal fault of the engine, which must not pass for "no solution".
pub fn solve_array(puzzle: &[[i32; 9]; 9]) -> [[i32; 9]; 9] {
    thread_local! {
        static CLASSIC: std::cell::RefCell<Sudoku> = Sudoku::new(Rules::CLASSIC).into();
    }
    let cells = puzzle.as_flattened().iter().map(|&value| u8::try_from(value).unwrap_or(u8::MAX));
    let Ok(puzzle) = Grid::new(cells.collect::<Vec<_>>()) else { return [[-1; 9]; 9] };
    let verdict = CLASSIC.with_borrow_mut(|classic| classic.solve(&puzzle));
    let verdict = verdict.unwrap_or_else(|fault| panic!("{fault}"));
    let value =
        |row, column| verdict.solution().map_or(-1, |grid| grid[Cell { row, column }].into());
    std::array::from_fn(|row| std::array::from_fn(|column| value(row, column)))
}
