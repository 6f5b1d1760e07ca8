//! `cpkit sudoku`.

use crate::exit::{Exit, Failure};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _out: &mut Output) -> Result<Exit, Failure> {
    Err(Failure::input("`cpkit sudoku` has no commands yet"))
}
