//! Deals tasks out to threads.

use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::Error;

/// Does every task, on up to `threads` threads, and returns the results in any order. This thread
/// works with `state`, and each other with a default one.
pub(super) fn share<T, S: Default, R: Send>(
    tasks: impl Iterator<Item = T> + Send,
    threads: usize,
    state: &mut S,
    work: impl Fn(&mut S, T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    if threads <= 1 {
        return tasks.map(|task| work(state, task)).collect();
    }
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = |state: &mut S| -> Result<Vec<R>, Error> {
        std::iter::from_fn(next).map(|task| work(state, task)).collect()
    };
    thread::scope(|scope| {
        // A thread that the system refuses is only less help.
        let spawn =
            |_| thread::Builder::new().spawn_scoped(scope, || drain(&mut S::default())).ok();
        let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
        let panicked = |_| Err(Error::Internal("a search thread failed".into()));
        let mut results = vec![drain(state)];
        results.extend(helpers.into_iter().map(|helper| helper.join().unwrap_or_else(panicked)));
        Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    })
}
