//! Lifted cover inequalities (Crowder, Johnson and Padberg), with Balas's lifting.
//!
//! A cover is a set of items that do not fit together, so one of them is left out. An item that
//! outweighs the cover's `h` heaviest together counts as `h` of them.

use std::cmp::Reverse;

use super::Separation;

impl Separation<'_> {
    pub(super) fn cover_cuts(&mut self, row: usize) {
        for side in self.rows[row].sides() {
            let (mut items, capacity) = self.knapsack(&self.rows[row], side);
            self.work += 20 * items.len() as u64;
            let shortfall =
                |&(weight, literal): &(i128, _)| (1.0 - self.value_of(literal)) / weight as f64;
            items.sort_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
            let (mut size, mut total) = (0, 0);
            while size < items.len() && total <= capacity {
                total += items[size].0;
                size += 1;
            }
            if total <= capacity || capacity < 0 {
                continue;
            }
            // Of the items that the cover can do without, those with the least value go first.
            items[..size].sort_by(|a, b| self.value_of(b.1).total_cmp(&self.value_of(a.1)));
            for at in (0..size).rev() {
                if total - items[at].0 > capacity {
                    total -= items[at].0;
                    size -= 1;
                    items.swap(at, size);
                }
            }
            let (cover, others) = items.split_at_mut(size);
            cover.sort_by_key(|item| Reverse(item.0));
            let add = |sum: &mut i128, item: &(i128, _)| {
                *sum += item.0;
                Some(*sum)
            };
            let heaviest: Vec<_> = cover.iter().scan(0, add).collect();
            let lift = |weight: i128| heaviest.partition_point(|&sum| sum <= weight) as i128;
            let lifted = others.iter().map(|&(weight, literal)| (lift(weight), literal));
            let terms = cover.iter().map(|item| (1, item.1)).chain(lifted);
            self.offer_literals(terms, size as i128 - 1);
        }
    }
}
