//! Workers that run free, each on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use super::Runner;
use super::shared::Hub;
use super::worker::Setting;

/// Runs until the search is over or a worker's clock reaches `end`. Gives the latest clock.
pub(super) fn run(runners: &mut [Runner], hub: &Hub, setting: Setting, end: u64) -> u64 {
    // Unlike a limit on time, this lets each worker finish its step.
    let is_paused = AtomicBool::new(false);
    let work = |runner: &mut Runner| {
        runner.run_free(hub, setting, |worker| worker.clock < end && !is_paused.load(Relaxed));
        is_paused.fetch_or(!runner.worker.is_empty() || runner.worker.mailbox.worker == 0, Relaxed);
    };
    if let [first, others @ ..] = runners {
        thread::scope(|scope| {
            for runner in others {
                // If the system refuses a thread, the others do without it.
                _ = thread::Builder::new().spawn_scoped(scope, || work(runner));
            }
            work(first);
        });
    }
    runners.iter().map(|runner| runner.worker.clock).max().unwrap_or(0)
}
