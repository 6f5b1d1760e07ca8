//! Bin packing as one equation for each bin.

use crate::constraints::rows::{Builder, MOST_VALUES};
use crate::kernel::View;

impl Builder<'_> {
    pub fn bin_packing(&mut self, items: &[(View, i64)], loads: &[View]) {
        let bins: Vec<_> = items.iter().map(|item| item.0).collect();
        if loads.len() as u64 <= MOST_VALUES && self.are_small(&bins) {
            for (bin, &load) in (0..).zip(loads) {
                self.total(items.iter().copied(), bin, load);
            }
        }
    }
}
