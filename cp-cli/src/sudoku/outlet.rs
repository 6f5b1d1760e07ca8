//! Writes the chunks' answers in the order of the input, and works out the exit code.

use std::collections::BTreeMap;
use std::io::{self, Write};

use cp_sudoku::ReadError;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::exit::{Exit, Failure};
use crate::output::{self, Output};
use crate::show::printable;

/// The output for one chunk of puzzles.
pub struct Page {
    pub text: Vec<u8>,
    /// The input has other puzzles than the one in hand.
    pub is_batch: bool,
    pub errors: Vec<ReadError>,
    pub warnings: Vec<ReadError>,
    puzzles: usize,
    exit: Exit,
}

impl Page {
    pub fn new(text: Vec<u8>, puzzles: usize, is_batch: bool) -> Self {
        Self {
            text,
            is_batch,
            errors: Vec::new(),
            warnings: Vec::new(),
            puzzles,
            exit: Exit::Answer,
        }
    }

    pub fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.text, value)?;
        self.text.write_all(b"\n")
    }

    /// Records how one puzzle came out.
    pub fn note(&mut self, exit: Exit) {
        self.exit = worse(self.exit, exit);
    }
}

fn worse(a: Exit, b: Exit) -> Exit {
    let order = [Exit::Internal, Exit::BadInput, Exit::Limit, Exit::NoSolution];
    order.into_iter().find(|&exit| exit == a || exit == b).unwrap_or(Exit::Answer)
}

pub struct Outlet<'a> {
    out: &'a mut Output,
    /// What errors call the input.
    name: String,
    pub bar: ProgressBar,
    /// The number of the chunk whose turn it is.
    pub turn: usize,
    /// Pages that were finished before their turn.
    early: BTreeMap<usize, Result<Page, Failure>>,
    pub puzzles: usize,
    pub result: Result<Exit, Failure>,
}

impl<'a> Outlet<'a> {
    /// `bytes` is the length of the input, where it is known.
    pub fn new(out: &'a mut Output, name: String, bytes: Option<u64>) -> Self {
        let (bar, early) = (progress_bar(bytes, out), BTreeMap::new());
        Self { out, name, bar, turn: 0, early, puzzles: 0, result: Ok(Exit::Answer) }
    }

    /// Takes a chunk's page, and writes every page whose turn has come. Returns an empty buffer
    /// for the next page, since fresh memory is slow to touch.
    pub fn deliver(&mut self, number: usize, page: Result<Page, Failure>) -> Vec<u8> {
        self.early.insert(number, page);
        let mut spare = Vec::new();
        while let Some(page) = self.early.remove(&self.turn) {
            self.turn += 1;
            let Ok(exit) = self.result else { continue };
            self.result = page.and_then(|page| {
                self.write(&page)?;
                spare = page.text;
                Ok(worse(exit, page.exit))
            });
        }
        spare.clear();
        spare
    }

    fn write(&mut self, page: &Page) -> io::Result<()> {
        self.out.write_all(&page.text)?;
        self.out.flush()?;
        let palette = output::stderr_palette();
        for warning in &page.warnings {
            self.bar.suspend(|| report(&palette.bold("warning"), &self.name, warning));
        }
        for error in &page.errors {
            self.bar.suspend(|| report(&palette.bad("error"), &self.name, error));
        }
        self.puzzles += page.puzzles;
        self.bar.set_message(self.puzzles.to_string());
        Ok(())
    }
}

/// Writes an error or a warning about the input of this name.
pub fn report(heading: &str, name: &str, fault: &ReadError) {
    // A closed standard error must not lose the other puzzles.
    let _ = writeln!(io::stderr(), "{heading}: {name}:{}", printable(&fault.to_string()));
}

/// Shown only on a terminal, and only while the answers go elsewhere.
fn progress_bar(bytes: Option<u64>, out: &Output) -> ProgressBar {
    let (bar, template) = match bytes {
        _ if out.is_terminal() => return ProgressBar::hidden(),
        Some(bytes) => (ProgressBar::new(bytes), "{bar:30} {msg} puzzles, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {msg} puzzles"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
}
