//! Taking givens away from full grids.

use std::ops::Range;
use std::sync::atomic::Ordering;

use cp_core::{Atom, Options, Var};
use fastrand::Rng;

use super::{Generated, Recipe, fill};
use crate::{Alphabet, Error, Grid, Level, Sudoku};

/// Above 9×9, a question that takes more dead ends than this is left open, and the given stays.
const MAX_FAILURES: u64 = 100_000;

/// One attempt.
struct Draft {
    solution: Vec<u8>,
    cells: Vec<u8>,
    /// The orbits, in the order in which to try taking them away.
    order: Vec<usize>,
    /// A question about it was left open, so it may not be minimal.
    is_in_doubt: bool,
}

impl Draft {
    fn blank(&mut self, orbit: &[usize]) {
        orbit.iter().for_each(|&cell| self.cells[cell] = 0);
    }

    fn restore(&mut self, orbit: &[usize]) {
        orbit.iter().for_each(|&cell| self.cells[cell] = self.solution[cell]);
    }
}

#[derive(Clone)]
pub(super) struct Digger {
    recipe: Recipe,
    sudoku: Sudoku,

    vars: Vec<Var>,
    orbits: Vec<Vec<usize>>,
}

impl Digger {
    pub fn new(recipe: Recipe) -> Self {
        let (size, options) =
            (recipe.rules.size(), Options::new().interrupt(recipe.interrupt.clone()));
        let options = if size > 9 { options.failure_limit(MAX_FAILURES) } else { options };
        let sudoku = Sudoku::with_options(recipe.rules, options);
        let vars = sudoku.model.vars().collect();
        Self { orbits: recipe.symmetry.orbits(size), recipe, sudoku, vars }
    }

    /// A puzzle or `None` for each of these attempts.
    pub fn attempt(&mut self, numbers: Range<u64>) -> Result<Vec<Option<Generated>>, Error> {
        let attempts = numbers.clone().count();
        let mut drafts = self.drafts(numbers)?;
        // Proving a large puzzle minimal takes long, and leaves it too hard for anyone.
        let digs_to_the_end = self.recipe.minimal || self.recipe.rules.size() <= 9;
        if digs_to_the_end {
            self.dig_side_by_side(&mut drafts)?;
        }
        let mut made = Vec::new();
        for mut draft in drafts {
            let fits = match digs_to_the_end {
                true if self.recipe.minimal => {
                    self.is_minimal(&mut draft)? && self.has_level(&draft)
                }
                true => self.ease(&mut draft),
                false => self.dig_to_level(&mut draft)?,
            };
            self.check_interrupt()?;
            let grid = |cells| Grid {
                size: self.recipe.rules.size(),
                cells,
                alphabet: Alphabet::DIGITS,
                rules: None,
            };
            made.push(
                fits.then(|| Generated {
                    puzzle: grid(draft.cells),
                    solution: grid(draft.solution),
                }),
            );
        }
        self.confirm(&made)?;
        made.resize(attempts, None);
        Ok(made)
    }

    fn is_interrupted(&self) -> bool {
        self.recipe.interrupt.load(Ordering::Relaxed)
    }

    fn check_interrupt(&self) -> Result<(), Error> {
        if self.is_interrupted() { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn drafts(&mut self, numbers: Range<u64>) -> Result<Vec<Draft>, Error> {
        let scramble = |seed| Rng::with_seed(seed).u64(..);
        let seed = |number| scramble(scramble(self.recipe.seed).wrapping_add(number));
        let mut rngs: Vec<Rng> = numbers.map(seed).map(Rng::with_seed).collect();
        let grids = fill::grids(&mut self.sudoku, &mut rngs)?;
        self.check_interrupt()?;
        let drafts = grids.into_iter().zip(rngs).filter_map(|(solution, mut rng)| {
            let mut order: Vec<usize> = (0..self.orbits.len()).collect();
            rng.shuffle(&mut order);
            Some(Draft { cells: solution.clone()?, solution: solution?, order, is_in_doubt: false })
        });
        Ok(drafts.collect())
    }

    /// Blanks an orbit in each draft, and restores it unless the solution stays the only one. Any
    /// other solution would have to differ in the orbit, so the engine need only look for that.
    fn try_blanking(
        &mut self,
        drafts: &mut [Draft],
        orbit_of: impl Fn(&Draft) -> usize,
    ) -> Result<(), Error> {
        let givens = &mut self.sudoku.givens;
        givens.clear();
        for draft in &mut *drafts {
            for &cell in self.orbits[orbit_of(draft)].iter() {
                draft.cells[cell] = 0;
                givens.push_row(
                    &draft.cells,
                    [Atom::differs_from(self.vars[cell], draft.solution[cell].into())],
                );
            }
        }
        let mut answers = self.sudoku.batch.solve(givens, 1)?.iter();
        for draft in drafts {
            let orbit = &self.orbits[orbit_of(draft)];
            for answer in answers.by_ref().take(orbit.len()) {
                if answer.count() > 0 || answer.is_cut_short() {
                    draft.restore(orbit);
                }
                draft.is_in_doubt |= answer.is_cut_short();
            }
        }
        drop(answers);
        self.check_interrupt()
    }

    /// Tries every orbit of every draft. The drafts go in step, since the engine answers many
    /// questions at once for little more than the price of one.
    fn dig_side_by_side(&mut self, drafts: &mut [Draft]) -> Result<(), Error> {
        for step in 0..self.orbits.len() {
            self.try_blanking(drafts, |draft| draft.order[step])?;
            if self.recipe.minimal && drafts.iter().all(|draft| draft.is_in_doubt) {
                break;
            }
        }
        Ok(())
    }

    /// No orbit can go. With a symmetry, a single given still might.
    fn is_minimal(&mut self, draft: &mut Draft) -> Result<bool, Error> {
        if draft.is_in_doubt || self.orbits.len() == draft.cells.len() {
            return Ok(!draft.is_in_doubt);
        }
        let givens = &mut self.sudoku.givens;
        givens.clear();
        for cell in
            (0..draft.cells.len()).filter(|&cell| draft.cells[cell] != 0).collect::<Vec<_>>()
        {
            draft.blank(&[cell]);
            givens.push_row(
                &draft.cells,
                [Atom::differs_from(self.vars[cell], draft.solution[cell].into())],
            );
            draft.restore(&[cell]);
        }
        Ok(self.sudoku.batch.solve(givens, 1)?.iter().all(|answer| answer.count() > 0))
    }

    /// The level that it takes to fill these cells, or the next above `limit` if that is too low.
    fn level_to_fill(&self, draft: &Draft, cells: &[usize], limit: Level) -> Level {
        // Whatever the expert techniques leave open is extreme, so there is no need to go on.
        let board = self.sudoku.board(&draft.cells);
        board
            .level_to_fill(cells, limit.min(Level::Expert), || self.is_interrupted())
            .unwrap_or(Level::Extreme)
    }

    fn level(&self, draft: &Draft, limit: Level) -> Level {
        self.level_to_fill(draft, &self.orbits.concat(), limit)
    }

    fn has_level(&self, draft: &Draft) -> bool {
        self.recipe.level.is_none_or(|wanted| self.level(draft, wanted) == wanted)
    }

    /// Puts givens back until the puzzle is no harder than wanted. Says whether it is as hard.
    fn ease(&self, draft: &mut Draft) -> bool {
        let Some(wanted) = self.recipe.level else { return true };
        loop {
            let level = self.level(draft, wanted);
            let blank = draft.order.iter().rfind(|&&orbit| draft.cells[self.orbits[orbit][0]] == 0);
            match blank {
                Some(&orbit) if level > wanted && !self.is_interrupted() => {
                    draft.restore(&self.orbits[orbit])
                }
                _ => return level == wanted,
            }
        }
    }

    /// Takes away all that singles can bring back, and then more until the level is reached.
    fn dig_to_level(&mut self, draft: &mut Draft) -> Result<bool, Error> {
        for index in draft.order.clone() {
            let orbit = &self.orbits[index];
            draft.blank(orbit);
            if self.level_to_fill(draft, orbit, Level::Easy) != Level::Easy {
                draft.restore(orbit);
            }
        }
        let wanted = self.recipe.level.unwrap_or(Level::Easy);
        for index in draft.order.clone() {
            let first = self.orbits[index][0];
            if wanted == Level::Easy || draft.cells[first] == 0 {
                continue;
            }
            self.check_interrupt()?;
            // A puzzle that the techniques finish has one solution; only extreme ones need the engine.
            draft.blank(&self.orbits[index]);
            let level = self.level(draft, wanted);
            if level > wanted {
                draft.restore(&self.orbits[index]);
            } else if level == Level::Extreme {
                self.try_blanking(std::slice::from_mut(draft), |_| index)?;
            }
            if level == wanted && draft.cells[first] == 0 {
                return Ok(true);
            }
        }
        Ok(wanted == Level::Easy)
    }

    /// Has the engine solve each finished puzzle afresh, so that no slip above can let one out
    /// that has another solution.
    fn confirm(&mut self, made: &[Option<Generated>]) -> Result<(), Error> {
        let verdicts = self.sudoku.solve_all(made.iter().flatten().map(|made| &made.puzzle))?;
        self.check_interrupt()?;
        let is_right = |(verdict, made): (&crate::Verdict, &Generated)| match verdict {
            crate::Verdict::Unique(solution) => *solution == made.solution,
            // The failure limit came first; digging has proved it piece by piece.
            crate::Verdict::Unknown(solution) => {
                solution.as_ref().is_none_or(|found| *found == made.solution)
            }
            _ => false,
        };
        match verdicts.iter().zip(made.iter().flatten()).all(is_right) {
            true => Ok(()),
            false => Err(cp_core::Error::Internal("a new puzzle is not unique".into()).into()),
        }
    }
}
