//! Shaw's knapsack reasoning (2004): some subset of a bin's candidates must bring it to its load.
//!
//! Take the `k` largest candidates and the `j` smallest. A subset with at most `k` beyond those `j`
//! weighs no more than they do together, and any other weighs at least as much as the `k + 1` that
//! come just after the `j` smallest. No subset weighs anything in between. Such a gap moves a load's
//! bound. It also rules an item out of a bin, or into it, when the rest cannot make up the load.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, Strength, trace};
//! let mut model = Model::new();
//! let items = [10, 10, 10, 9, 2, 1].map(|size| (model.int(0..=2), size));
//! let loads = [model.int(4..=15), model.int(0..=42), model.int(0..=42)];
//! model.post(Constraint::bin_packing(items, loads, 0).strength(Strength::Domain));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[6], (9..=13).into()); // No items add up to 4..8, or to 14..15.
//! # Ok::<(), cp_core::Error>(())
//! ```

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::constraints::common::backoff::Redundant;
use crate::kernel::{Atom, Conflict, Context, Past, Rule, Subscriptions, View};

const LOAD: Rule = Rule::new("knapsack-load", "no choice of the items gives the bin such a load");
const ITEM: Rule = Rule::new(
    "knapsack-item",
    "otherwise no choice of the other items would give the bin its load",
);

pub(super) struct Knapsack {
    /// The largest first. The sizes are positive, and their total is below 2⁶⁰.
    items: Box<[(View, i64)]>,
    loads: Box<[View]>,
    /// For the bin in hand: the items that may still join it, the smallest first, and the running
    /// totals of their sizes.
    candidates: Vec<usize>,
    totals: Vec<i64>,
    /// By bin: a digest of the state in which it last had nothing to prune.
    settled: Box<[u64]>,
}

/// If it can tell that no subset of `count` items weighs `low..=high`: the weights of the two
/// subsets on either side of the gap. `smallest(j)` is the weight of the `j` smallest.
fn gap(count: usize, smallest: impl Fn(usize) -> i64, low: i64, high: i64) -> Option<(i64, i64)> {
    let total = smallest(count);
    if low <= 0 || high >= total {
        return None;
    }
    let mut j = (0..count).take_while(|&j| smallest(j + 1) < low).count();
    for k in 0..count {
        let largest = total - smallest(count - k);
        if largest >= low {
            break;
        }
        while largest + smallest(j) >= low {
            j -= 1;
        }
        let above = smallest(j + k + 1) - smallest(j);
        if above > high {
            return Some((largest + smallest(j), above));
        }
    }
    None
}

impl Knapsack {
    pub fn new(items: &[(View, i64)], loads: &[View]) -> Self {
        let (candidates, totals, settled) = (Vec::new(), Vec::new(), vec![0; loads.len()].into());
        Self { items: items.into(), loads: loads.into(), candidates, totals, settled }
    }

    /// Lists the bin's candidates, and gives the weight that is already in it.
    fn read(&mut self, bin: usize, cx: &Context) -> i64 {
        let mut packed = 0;
        self.candidates.clear();
        self.totals.clear();
        self.totals.push(0);
        for (i, &(term, size)) in self.items.iter().enumerate().rev() {
            if cx.value(term) == Some(bin as i64) {
                packed += size;
            } else if cx.contains(term, bin as i64) {
                self.totals.push(self.totals[self.candidates.len()] + size);
                self.candidates.push(i);
            }
        }
        packed
    }

    fn prune_bin(&mut self, bin: usize, cx: &mut Context) -> Result<bool, Conflict> {
        let (packed, load) = (self.read(bin, cx), self.loads[bin]);
        let (count, totals) = (self.candidates.len(), &self.totals);
        let [low, high] = [cx.min(load), cx.max(load)].map(|end| end.clamp(-1, 1 << 60) - packed);
        cx.spend(self.items.len())?;
        let digest = FxBuildHasher.hash_one((totals, low, high));
        if self.settled[bin] == digest {
            return Ok(false);
        }
        let mut pruned = false;
        if let Some((_, above)) = gap(count, |j| totals[j], low, low) {
            cx.remove_below(load, packed + above, LOAD.lazily(bin))?;
            pruned = true;
        }
        if let Some((below, _)) = gap(count, |j| totals[j], high, high) {
            cx.remove_above(load, packed + below, LOAD.lazily(bin))?;
            pruned = true;
        }
        for (place, &item) in self.candidates.iter().enumerate() {
            let (term, size) = self.items[item];
            let others = |j: usize| if j <= place { totals[j] } else { totals[j + 1] - size };
            for (own, verdict) in
                [(size, term.differs_from(bin as i64)), (0, term.equals(bin as i64))]
            {
                if gap(count - 1, others, low - own, high - own).is_some() {
                    cx.enforce(verdict, ITEM.lazily(bin))?;
                    pruned = true;
                }
            }
            cx.spend(8 + count / 4)?;
        }
        if !pruned {
            self.settled[bin] = digest;
        }
        Ok(pruned)
    }
}

impl Redundant for Knapsack {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.items.iter().for_each(|item| on.any_change(item.0));
        self.loads.iter().for_each(|&load| on.bounds_change(load));
    }

    fn prune(&mut self, cx: &mut Context) -> Result<bool, Conflict> {
        (0..self.loads.len()).try_fold(false, |pruned, bin| Ok(pruned | self.prune_bin(bin, cx)?))
    }

    /// All that was known of the bin.
    fn explain(&self, bin: u32, then: &Past, because: &mut Vec<Atom>) {
        let load = self.loads[bin as usize];
        because.extend([load.at_least(then.min(load)), load.at_most(then.max(load))]);
        for &(term, _) in &self.items {
            let inside = term.equals(bin.into());
            because.extend([inside, !inside].into_iter().filter(|&atom| then.is_true(atom)));
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    super::tests::check_tight_packings(1..=9);
}

#[test]
fn no_subset_lies_in_a_gap_and_one_lies_at_each_end() {
    let (mut rng, mut gaps) = (crate::rng::Rng::new(1), 0);
    for _ in 0..2000 {
        let mut sizes: Vec<_> = (0..rng.below(7)).map(|_| rng.between(1, 20)).collect();
        sizes.sort_unstable();
        let weigh = |set: u32| (0..sizes.len()).map(|i| sizes[i] * i64::from(set >> i & 1)).sum();
        let weights: Vec<i64> = (0..1 << sizes.len()).map(weigh).collect();
        let low = rng.between(-2, 50);
        let high = low + rng.between(0, 3);
        if let Some((below, above)) = gap(sizes.len(), |j| sizes[..j].iter().sum(), low, high) {
            assert!(below < low && high < above, "{sizes:?}");
            assert!(weights.contains(&below) && weights.contains(&above), "{sizes:?}");
            assert!(weights.iter().all(|&weight| weight <= below || above <= weight), "{sizes:?}");
            gaps += 1;
        }
    }
    assert!(gaps > 100, "{gaps}");
}
