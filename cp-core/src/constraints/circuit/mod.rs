//! Posting circuits.

mod connected;
mod resources;
mod rows;
mod subtours;

use self::connected::Connected;
use self::subtours::Circuit;
use crate::IntSet;
use crate::constraints::Poster;
use crate::constraints::common::backoff::Backoff;
use crate::kernel::View;

/// The check of connectivity keeps a bit for each pair of nodes, and a reason may name most pairs.
const MOST_CONNECTED: usize = 3000;

impl Poster<'_> {
    pub(super) fn circuit(&mut self, next: &[View], partial: bool) {
        for (node, &to) in next.iter().enumerate() {
            self.clause([to.at_least(0)]);
            self.clause([to.at_most(next.len() as i64 - 1)]);
            if !partial && next.len() > 1 {
                self.clause([to.differs_from(node as i64)]);
            }
        }
        self.all_different(next, &IntSet::default());
        // With fewer nodes there cannot be two cycles.
        if next.len() >= 4 {
            self.propagator(Circuit::new(next));
        }
        if (4..=MOST_CONNECTED).contains(&next.len()) {
            self.propagator(Backoff::new(Connected::new(next)));
        }
    }
}
