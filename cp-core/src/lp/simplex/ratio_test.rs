//! The bound-flipping ratio test (Fourer's long step), with Harris's tolerance among near ties.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{DUAL_TOLERANCE, PRIMAL_TOLERANCE, Simplex};

const SMALLEST_PIVOT: f64 = 1e-7;
/// A pivot below this is passed over for a much larger one, at the price of a shorter step.
const SMALL_PIVOT: f64 = 1e-3;

/// The dual step at which a reduced cost changes sign, and the entry of the pivot row. The step is
/// never negative, so its bits are in the same order as it is.
pub(super) type Breakpoint = Reverse<(u64, u32)>;

impl Simplex {
    /// The entering variable and its entry in the pivot row. Those whose breakpoints come earlier,
    /// and which cannot mend the whole violation, flip to their other bound.
    pub(super) fn ratio_test(&mut self, violation: f64) -> Option<(usize, f64)> {
        self.collect_breakpoints(violation);
        let mut heap = BinaryHeap::from(std::mem::take(&mut self.breakpoints));
        let size = |entry: u32| self.pivot_row[entry as usize].1.abs();
        let (mut left, mut passed) = (violation, Vec::new());
        // Once the violation is spent: the best pivot, and the longest step that is tolerable.
        let (mut best, mut longest) = (None, f64::INFINITY);
        while let Some(Reverse((step, entry))) = heap.pop() {
            let step = f64::from_bits(step);
            if step > longest {
                break;
            }
            left -= size(entry) * self.range(self.pivot_row[entry as usize].0 as usize);
            if left > PRIMAL_TOLERANCE {
                passed.push(entry);
                continue;
            }
            longest = longest.min(step + DUAL_TOLERANCE / size(entry));
            if best.is_none_or(|best| size(entry) > size(best)) {
                best = Some(entry);
            }
        }
        self.work += (3 * heap.len() + 20 * passed.len()) as u64;
        self.breakpoints = heap.into_vec();
        let mut best = best?;
        let is_safer = |&entry: &u32| size(best) < SMALL_PIVOT && size(entry) > 100.0 * size(best);
        if let Some(at) = passed.iter().rposition(is_safer) {
            best = passed[at];
            passed.truncate(at);
        }
        passed.into_iter().for_each(|entry| self.flip(self.pivot_row[entry as usize].0 as usize));
        let (entering, pivot) = self.pivot_row[best as usize];
        Some((entering as usize, pivot))
    }

    /// Leaves out those beyond a variable that can mend the violation alone.
    fn collect_breakpoints(&mut self, violation: f64) {
        self.breakpoints.clear();
        let mut longest = f64::INFINITY;
        for (entry, &(at, value)) in (0..).zip(&self.pivot_row) {
            let direction = f64::from(self.directions[at as usize]);
            let size = value * direction * self.excess_sign;
            let room = self.reduced[at as usize] * direction;
            if size > SMALLEST_PIVOT && room <= longest * size {
                let room = if room > 0.0 { room } else { 0.0 };
                self.breakpoints.push(Reverse(((room / size).to_bits(), entry)));
                if size * self.range(at as usize) >= violation {
                    longest = longest.min((room + DUAL_TOLERANCE) / size);
                }
            }
        }
        self.work += 2 * self.pivot_row.len() as u64;
    }
}
