//! `cpkit compare`: one model under several settings, or against a reference model.

mod against;
mod settings;

use std::path::PathBuf;
use std::time::Duration;

use crate::args::{EffortArgs, EngineArg, ModelArgs};
use crate::exit::{Exit, Failure};
use crate::output::Output;

/// There are two dozen runs, so each is short unless the user says otherwise.
const TIME_FOR_A_RUN: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |arg| arg.help("Stop each run after this long [default: 2s]")))]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Search for every solution, so that luck in finding the first plays no part
    #[arg(long)]
    all: bool,
    /// Run only this engine: plain or learning [default: both]
    #[arg(
        long,
        value_enum,
        default_value_t,
        hide_possible_values = true,
        hide_default_value = true
    )]
    engine: EngineArg,
    /// Instead, check that the model has the same solutions as this one, on the same data
    #[arg(long, value_name = "REFERENCE", conflicts_with_all = ["all", "engine"])]
    against: Option<PathBuf>,
    #[command(flatten)]
    effort: EffortArgs,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, out: &mut Output) -> Result<Exit, Failure> {
    match &args.against {
        Some(reference) => against::run(&args, reference, out),
        None => settings::run(&args, out),
    }
}
