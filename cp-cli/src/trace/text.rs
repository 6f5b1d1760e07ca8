//! A trace for people: a line for each event, and then what each rule means.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use cp_core::trace::{Event, Kind};

use super::{Ending, Sink, stand_in};
use crate::exit::Failure;
use crate::output::Output;
use crate::problem::Problem;
use crate::show::printable;
use crate::words::Citation;

pub struct Text {
    problem: Problem,
    /// If the events go to a page, only the ending is printed.
    page: Option<PathBuf>,
    rules: BTreeMap<String, String>,
}

impl Text {
    pub fn new(problem: Problem, page: Option<PathBuf>) -> Self {
        Self { problem, page, rules: BTreeMap::new() }
    }
}

impl Sink for Text {
    fn event(&mut self, event: &Event, out: &mut Output) -> Result<(), Failure> {
        if self.page.is_some() {
            return Ok(());
        }
        let palette = out.palette();
        let kind = format!("{:11}", event.kind());
        let kind = match event.kind() {
            Kind::Failure => palette.bad(kind),
            Kind::Solution => palette.good(kind),
            Kind::Pruning | Kind::Backtrack => palette.dim(kind),
            _ => palette.bold(kind),
        };
        write!(out, "{:>2} {kind} ", event.level())?;
        let actor = event.constraint().map(|id| Citation::of(self.problem, id).short_name());
        if let Some(actor) = actor.as_deref().or(stand_in(event)) {
            write!(out, "{}: ", palette.bold(printable(actor)))?;
        }
        write!(out, "{}", printable(&event.sentence(&self.problem)))?;
        if let Some((name, summary)) = event.rule() {
            write!(out, "  {}", palette.dim(format_args!("[{name}]")))?;
            self.rules.entry(name.into()).or_insert_with(|| summary.into());
        }
        Ok(writeln!(out)?)
    }

    fn finish(&mut self, ending: &Ending, out: &mut Output) -> Result<(), Failure> {
        let palette = out.palette();
        if !self.rules.is_empty() {
            writeln!(out)?;
        }
        for (name, summary) in &self.rules {
            writeln!(out, "{}", palette.dim(format_args!("[{name}] {summary}")))?;
        }
        match &self.page {
            Some(path) => writeln!(out, "Wrote {}.", printable(&path.display().to_string()))?,
            None => writeln!(out)?,
        }
        Ok(writeln!(out, "{} {}", palette.bold(ending.verdict()), ending.counts())?)
    }
}
