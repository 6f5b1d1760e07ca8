//! `cpkit sudoku count`.

use std::io::Write;
use std::num::NonZeroU64;

use cp_sudoku::{Puzzle, Sudoku};
use serde::Serialize;

use super::args::PuzzleArgs;
use super::pipeline::{self, Job, Page};
use crate::exit::{Exit, Failure};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzles: PuzzleArgs,
    /// Stop counting a puzzle's solutions at this many
    #[arg(short = 'n', value_name = "N")]
    limit: Option<NonZeroU64>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Exit, Failure> {
    pipeline::run(args, &args.puzzles, out)
}

#[derive(Serialize)]
struct Answer {
    count: u64,
    complete: bool,
}

impl Job for Args {
    const CHUNK: usize = 1024;

    fn has_headings(&self) -> bool {
        false
    }

    fn answer(
        &self,
        sudoku: &mut Sudoku,
        puzzles: &[Puzzle],
        page: &mut Page,
    ) -> Result<(), Failure> {
        let limit = self.limit.map_or(u64::MAX, NonZeroU64::get);
        for found in sudoku.count_all(puzzles.iter().map(|puzzle| &puzzle.grid), limit)? {
            let (count, complete) = (found.solutions, found.complete);
            page.note(match count {
                _ if !complete && count < limit => Exit::Limit,
                0 => Exit::NoSolution,
                _ => Exit::Answer,
            });
            match (self.puzzles.json, complete) {
                (true, _) => page.json_line(&Answer { count, complete })?,
                (false, true) => writeln!(page.text, "{count}")?,
                (false, false) => writeln!(page.text, "{count} or more")?,
            }
        }
        Ok(())
    }
}
