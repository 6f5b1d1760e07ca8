//! Workers that run in rounds of work, and exchange messages only in between, in a fixed order.
//!
//! So the result does not depend on the threads' speed, nor on how many threads there are. A worker
//! whose step ran far past the end of a round sits out the next ones, and its messages wait with it,
//! as they would on a machine with a core for each worker.

use std::sync::{Mutex, PoisonError};
use std::thread;

use super::shared::Hub;
use super::worker::Setting;
use super::{Runner, guard};

/// Runs until the search is over or the workers' clocks reach `end`. Gives the clock then.
pub(super) fn run(
    runners: &mut [Runner],
    hub: &Hub,
    setting: Setting,
    threads: usize,
    end: u64,
) -> u64 {
    let (params, stop) = (&setting.query.params, runners[0].monitor.stop);
    let mut now = runners[0].worker.clock;
    while now < end && !stop.is_due() && !runners[0].worker.is_empty() {
        let length = runners[0].worker.step_length(params);
        now += length;
        in_parallel(runners, threads, |runner| guard(hub, || runner.run_until(now, setting)));
        let mut due: Vec<_> =
            runners.iter_mut().filter(|r| r.worker.clock < now + length).collect();
        due.sort_by_key(|runner| runner.worker.clock);
        for Runner { worker, monitor } in &mut due {
            guard(hub, || hub.collect(&mut worker.mailbox, monitor));
            if hub.is_over() {
                return worker.clock;
            }
        }
        due.iter_mut()
            .for_each(|runner| hub.deliver(&mut runner.worker.mailbox, &mut runner.monitor));
    }
    now
}

impl Runner<'_> {
    fn run_until(&mut self, end: u64, setting: Setting) {
        let Self { worker, monitor } = self;
        while worker.clock < end && !worker.mailbox.is_closed {
            // A step is cut to fit the round, though not so short that it is all overhead.
            let length = worker.step_length(&setting.query.params);
            let budget = (end - worker.clock).clamp(length.div_ceil(4), length);
            match worker.step(setting, budget, monitor, None) {
                Ok(true) => {}
                Ok(false) => worker.clock = end,
                Err(_) => break,
            }
        }
    }
}

fn in_parallel<T: Send>(items: &mut [T], threads: usize, work: impl Fn(&mut T) + Sync) {
    if threads <= 1 {
        return items.iter_mut().for_each(work);
    }
    let items = Mutex::new(items.iter_mut());
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
}
