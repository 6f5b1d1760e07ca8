//! `cpkit solve`.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use cp_workbench::solve::Search;
use cp_workbench::text;

use crate::args::{EffortArgs, ModelArgs, StrategyArgs};
use crate::exit::{Exit, Failure};
use crate::live::LiveLine;
use crate::output::Output;
use crate::{files, load, stream};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Show every solution, or with an objective each improvement
    #[arg(long)]
    all: bool,
    /// Show, or count, at most N solutions
    #[arg(short = 'n', value_name = "N")]
    at_most: Option<NonZeroU64>,
    /// Only count the solutions, ignoring any objective
    #[arg(long)]
    count: bool,
    /// A solution, whole or partial, to start from
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
    /// Also draw the solution on a web page
    #[arg(long, value_name = "FILE", conflicts_with = "count")]
    html: Option<PathBuf>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Print statistics
    #[arg(long)]
    stats: bool,
}

impl Args {
    fn search(&self) -> Result<Search, Failure> {
        let problem = load::problem(&self.model)?;
        let mut search = problem.search(self.effort.with(|options| self.strategy.apply(options)));
        if let Some(path) = &self.start {
            search = search.start(&load::solution(&problem, path)?)?;
        }
        if let Some(limit) = self.at_most {
            search = search.at_most(limit.get());
        }
        Ok(if self.html.is_some() { search.keep_history() } else { search })
    }
}

pub fn run(args: Args, out: &mut Output) -> Result<Exit, Failure> {
    if let Some(path) = &args.html {
        files::check_destination(path, args.model.files().chain(args.start.as_deref()))?;
    }
    let search = load::in_time(&args.effort, args.json, || args.search())?;
    let live = LiveLine::new();
    // Freeing a big solver takes longer than ending the process.
    let search = Box::leak(Box::new(live.follow(search)));
    let answer = if args.count {
        search.count()
    } else if args.all || args.at_most.is_some() {
        stream::during(out, |printer| {
            search.for_each(|found| {
                printer.print(|out| live.aside(out, |out| Ok(out.report(found, args.json)?)))
            })
        })?
    } else {
        search.solve()
    }?;
    drop(live);
    out.report(&answer, args.json)?;
    if args.stats && !args.json {
        writeln!(out, "{}", text::statistics(answer.outcome().stats()))?;
    }
    if let Some(path) = &args.html {
        files::write(path, answer.page().as_bytes())?;
    }
    Ok(answer.outcome().status().into())
}
