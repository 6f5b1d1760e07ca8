//! Fails when Martello and Toth's bound L2 (1990) shows that the bins are too few.
//!
//! As in Shaw (2004), the partial packing becomes a fresh problem: every bin gets the greatest
//! capacity, and an item of its own for what is packed in it and for the capacity that it lacks.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, Strength, trace};
//! let mut model = Model::new();
//! let items: Vec<_> = (0..9).map(|_| (model.int(0..=7), 6)).collect();
//! let loads = model.ints(8, 0..=11);
//! model.post(Constraint::bin_packing(items, loads, 0).strength(Strength::Domain));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert!(domains[0].is_empty()); // No two of the nine items share one of the eight bins.
//! # Ok::<(), cp_core::Error>(())
//! ```

use crate::constraints::common::backoff::Redundant;
use crate::kernel::{Conflict, Context, Rule, Subscriptions, View};

const TOO_FEW: Rule =
    Rule::new("too-few-bins", "the items that are left need more bins than there are");

pub(super) struct LowerBound {
    /// The largest first. The sizes are positive, and their total is below 2⁶⁰.
    items: Box<[(View, i64)]>,
    loads: Box<[View]>,
    sizes: Vec<i64>,
}

/// The sizes descend, and none exceeds the capacity.
fn needs_more_than(bins: usize, capacity: i64, sizes: &[i64]) -> bool {
    let (large, small) = sizes.split_at(sizes.partition_point(|&size| size > capacity / 2));
    let Some(empty) = bins.checked_sub(large.len()) else { return true };
    // The small items down to some size fit only in empty bins, and in gaps at least that wide.
    let mut room = empty as i128 * i128::from(capacity);
    let mut gaps = large.iter().rev().map(|size| capacity - size).peekable();
    small.iter().any(|&size| {
        while let Some(gap) = gaps.next_if(|&gap| gap >= size) {
            room += i128::from(gap);
        }
        room -= i128::from(size);
        room < 0
    })
}

impl LowerBound {
    pub fn new(items: &[(View, i64)], loads: &[View]) -> Self {
        Self { items: items.into(), loads: loads.into(), sizes: Vec::new() }
    }
}

impl Redundant for LowerBound {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.items.iter().for_each(|item| on.fix(item.0));
        self.loads.iter().for_each(|&load| on.max_change(load));
    }

    fn prune(&mut self, cx: &mut Context) -> Result<bool, Conflict> {
        let Self { items, loads, sizes } = self;
        cx.spend(8 * (items.len() + loads.len()))?;
        let most = |&load: &View| cx.max(load).clamp(0, 1 << 60);
        let capacity = loads.iter().map(most).max().unwrap_or(0);
        sizes.clear();
        sizes.extend(loads.iter().map(|load| capacity - most(load)));
        for &(term, size) in items.iter() {
            match cx.value(term) {
                Some(bin) => sizes[bin as usize] += size,
                None => sizes.push(size),
            }
        }
        sizes.sort_by(|a, b| b.cmp(a));
        if sizes[0] <= capacity && !needs_more_than(loads.len(), capacity, sizes) {
            return Ok(false);
        }
        Err(cx.fail(TOO_FEW.with(|cx, because| {
            because.extend(loads.iter().map(|&load| load.at_most(cx.max(load))));
            because.extend(items.iter().filter_map(|item| Some(item.0.equals(cx.value(item.0)?))));
        })))
    }
}

#[test]
fn agrees_with_its_meaning() {
    super::tests::check_tight_packings(4..=7);
}

#[test]
fn counts_the_room_that_small_items_cannot_use() {
    assert!(needs_more_than(3, 10, &[7, 7, 4, 4, 4]));
    assert!(!needs_more_than(3, 10, &[7, 6, 4, 4, 4]));
}
