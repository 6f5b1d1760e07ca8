//! Stopping early: Ctrl-C and SIGTERM as a flag that the solver polls, and a watch over other work.
//!
//! The flag is only a request. After a SIGTERM or a second Ctrl-C, a watchdog thread ends the process
//! whatever the other threads are doing.

use std::ffi::c_int;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};
use std::{process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::exit::Exit;
use crate::output::Output;

const WATCH_INTERVAL: Duration = Duration::from_millis(25);
/// How long a SIGTERM leaves the program to print its best answer.
const TERMINATION_GRACE: Duration = Duration::from_secs(1);
/// How long the first Ctrl-C has, even if a second follows at once: `timeout` sends each signal twice.
const INTERRUPTION_GRACE: Duration = Duration::from_millis(500);

static IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// While the program is idle, the signals end it as usual.
pub fn set_idle(is_idle: bool) {
    IDLE.store(is_idle, Ordering::SeqCst);
}

/// The flag that the signals set. Until the first call they end the program as usual, so call this
/// only once there is work to keep, and never before a read that may block unwatched.
pub fn flag() -> Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::default();
        let arrivals = [SIGINT, SIGTERM].map(|signal| (signal, Arc::<AtomicBool>::default()));
        let watched = arrivals.clone();
        // Without a watchdog or a handler the signals still stop the program, only less gently.
        if thread::Builder::new().spawn(move || watchdog(&watched)).is_ok() {
            for (signal, arrived) in arrivals {
                let _ = signal_hook::flag::register_conditional_default(signal, Arc::clone(&IDLE));
                let _ = signal_hook::flag::register(signal, arrived);
                let _ = signal_hook::flag::register(signal, Arc::clone(&flag));
            }
        }
        flag
    });
    FLAG.clone()
}

/// Ends the process, by the signal itself, once a SIGTERM or a second Ctrl-C has had its grace.
fn watchdog(arrivals: &[(c_int, Arc<AtomicBool>)]) {
    let mut first: Option<Instant> = None;
    let mut end: Option<(Instant, c_int)> = None;
    loop {
        thread::sleep(WATCH_INTERVAL);
        let now = Instant::now();
        for (signal, _) in arrivals.iter().filter(|(_, has)| has.swap(false, Ordering::Relaxed)) {
            let due = match *signal {
                SIGTERM => Some(now + TERMINATION_GRACE),
                _ => first.map(|first| first + INTERRUPTION_GRACE),
            };
            first.get_or_insert(now);
            end = end.into_iter().chain(due.map(|due| (due, *signal))).min();
        }
        if let Some((_, signal)) = end.filter(|&(due, _)| due <= now) {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }
}

/// Stops the search as a signal would.
pub fn request() {
    flag().store(true, Ordering::Relaxed);
}

/// Stops the search at the deadline, if there is one.
pub fn request_at(deadline: Option<Instant>) {
    if let Some(deadline) = deadline {
        thread::spawn(move || {
            thread::sleep(deadline.saturating_duration_since(Instant::now()));
            request();
        });
    }
}

pub fn requested() -> bool {
    flag().load(Ordering::Relaxed)
}

/// Does work that looks at no clock and prints no results, such as loading a model. If the deadline
/// or a signal comes first, the process prints its last words and ends with `exit`.
pub fn watch<T>(
    deadline: Option<Instant>,
    exit: Exit,
    last_words: impl FnOnce(&mut Output) -> io::Result<()> + Send + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let (working, interrupted) = (Arc::new(Mutex::new(true)), flag());
    let watched = Arc::clone(&working);
    // Without the thread the work still gets done, and the solver then stops at once.
    let _ = thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(WATCH_INTERVAL);
            // The lock is held to the end, so that the main thread goes no further.
            let Some(_held) = watched.lock().ok().filter(|working| **working) else { return };
            let late = deadline.is_some_and(|deadline| deadline <= Instant::now());
            if late || interrupted.load(Ordering::Relaxed) {
                let mut out = Output::new();
                let _ = last_words(&mut out).and_then(|()| out.flush());
                process::exit(exit as i32);
            }
        }
    });
    let result = work();
    *working.lock().expect("the watcher does not panic") = false;
    result
}
