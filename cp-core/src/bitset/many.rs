//! Answers many instances on one thread.

use super::job::{Effort, Job, Limits, Record};
use super::network::Network;
use super::search::Search;
use super::{Count, Givens};
use crate::Error;
use crate::stop::Stop;

/// One thread's memory for searching one network, kept between calls. A clone starts empty.
#[derive(Default)]
pub(crate) struct Workspace(Option<Box<dyn Search>>);

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// Where the answers to consecutive instances go.
pub(crate) struct Sheet<'a> {
    pub first: usize,
    /// One for each instance. Those that are never started are left as they were.
    pub counts: &'a mut [Count],
    /// For each instance, room for the solutions kept, each value less `origin`.
    pub kept: &'a mut [u8],
    pub origin: i64,
}

impl Network {
    /// Fills in the sheet. Apart from the limits on failures and time, an instance's answer depends
    /// neither on the other instances nor on the width of the vectors.
    pub fn answer(
        &self,
        givens: &Givens,
        sheet: Sheet,
        limits: Limits,
        stop: &Stop,
        workspace: &mut Workspace,
    ) -> Result<Effort, Error> {
        let Sheet { first, counts, kept, origin } = sheet;
        let mut job = Job {
            givens,
            waiting: first..first + counts.len(),
            adopted: Vec::new(),
            first,
            limits,
            counts,
            record: Record::Leftmost(kept),
            origin,
            effort: Effort::default(),
        };
        // After an error the search is in no state to be used again, so it is not put back.
        let mut search = workspace.0.take().unwrap_or_else(|| self.new_search());
        while !stop.is_due() && !search.advance(self, &mut job, self.rounds_between_polls())? {}
        search.abandon(&mut job);
        workspace.0 = Some(search);
        Ok(job.effort)
    }
}
