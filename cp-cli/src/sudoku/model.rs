//! `cpkit sudoku model`.

use std::ffi::{OsStr, OsString};
use std::io::Write;

use cp_sudoku::{Grid, Reader};

use super::args::RulesArgs;
use super::input;
use crate::exit::{Exit, Failure};
use crate::output::Output;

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
        Some(puzzle) => args.rules.for_size(puzzle.size())?,
        None => args.rules.or_classic()?,
    };
    out.write_all(rules.to_ron(puzzle.as_ref()).as_bytes())?;
    Ok(Exit::Answer)
}

fn only_puzzle(argument: &OsStr, rules: &RulesArgs) -> Result<Grid, Failure> {
    let input = input::open(Some(argument))?;
    let reader = rules.fixed()?.into_iter().fold(Reader::new(input.bytes), Reader::only);
    reader.single().map_err(|error| Failure::input(format!("{}:{error}", input.name)))
}
