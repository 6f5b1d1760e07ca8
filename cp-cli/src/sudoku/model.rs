//! `cpkit sudoku model`.

use std::ffi::{OsStr, OsString};
use std::io::Write;

use cp_sudoku::{Grid, Reader};

use super::args::RulesArgs;
use super::{input, outlet};
use crate::exit::{Exit, Failure};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// One puzzle for the model's data, in a file, in `-` or as the argument [default: no givens]
    #[arg(value_name = "FILE", allow_hyphen_values = true)]
    input: Option<OsString>,
    #[command(flatten)]
    rules: RulesArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Exit, Failure> {
    let puzzle = args.input.as_deref().map(|input| only_puzzle(input, &args.rules)).transpose()?;
    let rules = match &puzzle {
        Some(puzzle) => args.rules.for_grid(puzzle)?,
        None => args.rules.or_classic()?,
    };
    out.write_all(rules.to_ron(puzzle.as_ref()).as_bytes())?;
    Ok(Exit::Answer)
}

fn only_puzzle(argument: &OsStr, rules: &RulesArgs) -> Result<Grid, Failure> {
    let input = input::open(Some(argument))?;
    let mut reader = rules.fixed()?.into_iter().fold(Reader::new(input.bytes), Reader::only);
    let found: Vec<_> = reader.by_ref().take(2).collect();
    for warning in reader.take_warnings() {
        outlet::report(&output::stderr_palette().bold("warning"), &input.name, &warning);
    }
    let fault = |cause: String| Failure::input(format!("{}:{cause}", input.name));
    let puzzles = found.into_iter().collect::<Result<Vec<_>, _>>();
    match &puzzles.map_err(|error| fault(error.to_string()))?[..] {
        [only] => Ok(only.grid.clone()),
        puzzles => {
            let line = puzzles.last().map_or(1, |second| second.line);
            Err(fault(format!("{line}:1: there is more than one puzzle")))
        }
    }
}
