//! Runs a job on every puzzle of the input: over all cores, in order, in bounded memory.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Read, Write};
use std::sync::atomic::Ordering;
use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::Instant;

use cp_core::Options;
use cp_sudoku::{Puzzle, ReadError, Reader, Sudoku};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::args::PuzzleArgs;
use super::input;
use crate::args::STARTED;
use crate::exit::{Exit, Failure};
use crate::output::{Output, Palette};
use crate::{duration, interrupt};

/// What a command does with its puzzles.
pub trait Job: Sync {
    /// How many 9×9 puzzles are worth one turn of a thread.
    const CHUNK: usize;

    /// Writes an answer for each of these puzzles, which are of one size.
    fn answer(
        &self,
        sudoku: &mut Sudoku,
        puzzles: &[Puzzle],
        page: &mut Page,
    ) -> Result<(), Failure>;

    /// Keeps the place of an unreadable puzzle in output that is not JSON.
    fn keep_place(&self, page: &mut Page) -> io::Result<()> {
        writeln!(page.text, "unreadable")
    }
}

/// The output for one chunk of puzzles.
pub struct Page {
    pub text: Vec<u8>,
    /// The input has other puzzles than the one in hand.
    pub is_batch: bool,
    errors: Vec<ReadError>,
    exit: Exit,
}

impl Page {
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

type Chunk = Vec<Result<Puzzle, ReadError>>;

struct Intake {
    reader: std::iter::Peekable<Reader<Box<dyn Read + Send>>>,
    /// The number of the next chunk.
    next: usize,
}

impl Intake {
    fn chunk(&mut self, mut room: usize) -> Option<(usize, Chunk)> {
        let mut chunk = Vec::new();
        while room > 0
            && let Some(found) = self.reader.next()
        {
            // A large grid may take long enough to deserve a thread of its own.
            let weight = match found.as_ref().map_or(0, |puzzle| puzzle.grid.size()) {
                ..=9 => 1,
                10..=16 => 32,
                _ => room,
            };
            room = room.saturating_sub(weight);
            chunk.push(found);
        }
        self.next += 1;
        (!chunk.is_empty()).then_some((self.next - 1, chunk))
    }
}

struct Outlet<'a> {
    out: &'a mut Output,
    /// The number of the chunk whose turn it is.
    next: usize,
    puzzles: usize,
    result: Result<Exit, Failure>,
}

pub fn run<J: Job>(job: &J, args: &PuzzleArgs, out: &mut Output) -> Result<Exit, Failure> {
    let fixed = args.rules.fixed()?;
    let input = input::open(args.input.as_deref())?;
    let bar = progress_bar(input.length, out);
    let reader = Reader::new(Box::new(bar.wrap_read(input.bytes)) as Box<dyn Read + Send>);
    let reader = fixed.into_iter().fold(reader, Reader::only).peekable();
    let mut intake = Intake { reader, next: 0 };
    let first = intake.chunk(J::CHUNK);
    let has_more = intake.reader.peek().is_some();
    let is_batch = has_more || first.as_ref().is_some_and(|(_, chunk)| chunk.len() > 1);

    // With one chunk, the engine gets the threads.
    let helpers = if has_more { args.effort.thread_count() - 1 } else { 0 };
    let options = if has_more { args.options().threads(1) } else { args.options() };
    let (flag, deadline) = (interrupt::flag(), args.effort.deadline());
    if let Some(deadline) = deadline {
        let flag = flag.clone();
        thread::spawn(move || {
            thread::sleep(deadline.saturating_duration_since(Instant::now()));
            flag.store(true, Ordering::Relaxed);
        });
    }
    // Past the time limit each puzzle still gets its line, but Ctrl-C ends the reading.
    let is_cancelled =
        || flag.load(Ordering::Relaxed) && deadline.is_none_or(|end| Instant::now() < end);

    let intake = Mutex::new(intake);
    let outlet = Mutex::new(Outlet { out, next: 0, puzzles: 0, result: Ok(Exit::Answer) });
    let turn = Condvar::new();
    let work = |mut first: Option<(usize, Chunk)>| {
        let mut solvers = HashMap::new();
        while let Some((number, chunk)) =
            first.take().or_else(|| intake.lock().ok()?.chunk(J::CHUNK))
        {
            let puzzles = chunk.len();
            let mut page =
                Page { text: Vec::new(), is_batch, errors: Vec::new(), exit: Exit::Answer };
            let answered = answer(job, args, &options, &mut solvers, chunk, &mut page);
            let waiting =
                turn.wait_while(outlet.lock().expect("no panic"), |outlet| outlet.next < number);
            let mut outlet = waiting.expect("no panic");
            if let Ok(exit) = outlet.result {
                let written =
                    answered.and_then(|()| Ok(write(&page, &input.name, outlet.out, &bar)?));
                let cut = if has_more && is_cancelled() { Exit::Limit } else { Exit::Answer };
                outlet.result = written.map(|()| worse(worse(exit, cut), page.exit));
            }
            (outlet.next, outlet.puzzles) = (number + 1, outlet.puzzles + puzzles);
            bar.set_message(outlet.puzzles.to_string());
            turn.notify_all();
            if outlet.result.is_err() || is_cancelled() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|| work(None));
        }
        work(first);
    });
    bar.finish_and_clear();
    let outlet = outlet.into_inner().expect("no panic");
    if args.stats {
        eprintln!("puzzles: {}, time: {}", outlet.puzzles, duration::show(STARTED.elapsed()));
    }
    outlet.result
}

fn answer(
    job: &impl Job,
    args: &PuzzleArgs,
    options: &Options,
    solvers: &mut HashMap<usize, Sudoku>,
    chunk: Chunk,
    page: &mut Page,
) -> Result<(), Failure> {
    let mut chunk = chunk.into_iter().peekable();
    while let Some(found) = chunk.next() {
        match found {
            Ok(puzzle) => {
                let (size, mut run) = (puzzle.grid.size(), vec![puzzle]);
                while let Some(Ok(puzzle)) =
                    chunk.next_if(|next| next.as_ref().is_ok_and(|p| p.grid.size() == size))
                {
                    run.push(puzzle);
                }
                let sudoku = match solvers.entry(size) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new
                        .insert(Sudoku::with_options(args.rules.for_size(size)?, options.clone())),
                };
                job.answer(sudoku, &run, page)?;
            }
            Err(error) => {
                match args.json {
                    true => page.json_line(&Unreadable::from(&error))?,
                    false => job.keep_place(page)?,
                }
                page.note(Exit::BadInput);
                page.errors.push(error);
            }
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Unreadable<'a> {
    status: &'static str,
    line: usize,
    column: usize,
    error: &'a str,
}

impl<'a> From<&'a ReadError> for Unreadable<'a> {
    fn from(error: &'a ReadError) -> Self {
        Self { status: "unreadable", line: error.line, column: error.column, error: &error.cause }
    }
}

fn write(page: &Page, name: &str, out: &mut Output, bar: &ProgressBar) -> io::Result<()> {
    out.write_all(&page.text)?;
    out.flush()?;
    for error in &page.errors {
        // A closed standard error must not lose the other puzzles.
        let _ = bar.suspend(|| {
            writeln!(io::stderr(), "{}: {name}:{error}", Palette::stderr().bad("error"))
        });
    }
    Ok(())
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
