//! Printing solutions as they are found.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use cp_core::{Error, Outcome, Solution, Solver};

use crate::exit::Failure;
use crate::interrupt;
use crate::output::Output;

/// The longest that a solution waits in the buffer.
const FLUSH_INTERVAL: Duration = Duration::from_millis(10);

/// The output during a search, with the first failure to write to it.
pub struct Printer<'a>(Mutex<(&'a mut Output, Result<(), Failure>)>);

impl Printer<'_> {
    /// Says whether the search should go on, which it should until printing fails.
    pub fn print(&self, print: impl FnOnce(&mut Output) -> Result<(), Failure>) -> ControlFlow<()> {
        let (out, written) = &mut *self.0.lock().expect("a panic ends the process");
        if written.is_ok() {
            *written = print(out);
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

/// Runs a search that prints as it goes.
///
/// The next solution may be an hour or a microsecond away, so a timer flushes the output: readers
/// never wait, and a flood does not cost a system call a line.
pub fn during<T>(out: &mut Output, search: impl FnOnce(&Printer) -> T) -> Result<T, Failure> {
    let printer = Printer(Mutex::new((out, Ok(()))));
    let result = thread::scope(|scope| {
        let (printer, (_searching, ended)) = (&printer, mpsc::channel::<()>());
        scope.spawn(move || {
            while ended.recv_timeout(FLUSH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if printer.print(|out| Ok(out.flush()?)).is_break() {
                    // Nobody will see what the search finds next, however long that takes.
                    return interrupt::request();
                }
            }
        });
        search(printer)
    });
    printer.0.into_inner().expect("a panic ends the process").1.map(|()| result)
}

/// Prints each of a solver's solutions, until the search ends or printing fails.
pub fn solutions(
    solver: &mut Solver,
    out: &mut Output,
    mut print: impl FnMut(&Solution, &mut Output) -> Result<(), Failure> + Send,
) -> Result<Result<Outcome, Error>, Failure> {
    during(out, |printer| solver.for_each(|solution| printer.print(|out| print(solution, out))))
}
