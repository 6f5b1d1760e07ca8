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

/// Prints each solution, until the search ends or printing fails.
///
/// The next solution may be an hour or a microsecond away, so a timer flushes the output: readers
/// never wait, and a flood does not cost a system call a line.
pub fn solutions(
    solver: &mut Solver,
    out: &mut Output,
    mut print: impl FnMut(&Solution, &mut Output) -> Result<(), Failure> + Send,
) -> Result<Result<Outcome, Error>, Failure> {
    let shared = Mutex::new((out, Ok(())));
    let write = |step: &mut dyn FnMut(&mut Output) -> Result<(), Failure>| {
        let (out, written) = &mut *shared.lock().expect("a panic ends the process");
        if written.is_ok() {
            *written = step(out);
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let outcome = thread::scope(|scope| {
        let (_searching, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(FLUSH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if write(&mut |out| Ok(out.flush()?)).is_break() {
                    // Nobody will see what the search finds next, however long that takes.
                    return interrupt::request();
                }
            }
        });
        solver.for_each(|solution| write(&mut |out| print(solution, out)))
    });
    shared.into_inner().expect("a panic ends the process").1.map(|()| outcome)
}
