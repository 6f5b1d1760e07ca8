//! `cpkit sudoku`.

mod args;
mod count;
mod input;
mod pipeline;
mod solve;

use clap::Subcommand;

use crate::exit::{Exit, Failure};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Solve each puzzle, and say whether its solution is the only one
    Solve(solve::Args),
    /// Count each puzzle's solutions
    Count(count::Args),
}

pub fn run(args: Args, out: &mut Output) -> Result<Exit, Failure> {
    match args.command {
        Command::Solve(args) => solve::run(&args, out),
        Command::Count(args) => count::run(&args, out),
    }
}

impl From<cp_sudoku::Error> for Failure {
    fn from(error: cp_sudoku::Error) -> Self {
        match error {
            cp_sudoku::Error::Engine(error) => error.into(),
            _ => Self::input(error),
        }
    }
}
