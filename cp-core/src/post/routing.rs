//! Posting circuits.

use super::Poster;
use crate::IntSet;
use crate::kernel::View;
use crate::propagators::circuit::Circuit;
use crate::propagators::connected::Connected;
use crate::propagators::patience::Patience;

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
            self.propagator(Patience::new(Connected::new(next)));
        }
    }
}
