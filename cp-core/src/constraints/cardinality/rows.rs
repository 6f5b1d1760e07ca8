//! Cardinality as one equation for each value.

use crate::constraints::rows::Builder;
use crate::kernel::View;

impl Builder<'_> {
    pub fn cardinality(&mut self, terms: &[View], counts: &[(i64, View)]) {
        if self.are_small(terms) {
            for &(value, count) in counts {
                self.total(terms.iter().map(|&term| (term, 1)), value, count);
            }
        }
    }
}
