//! allDifferent on bounds, after López-Ortiz, Quimper, Tromp and van Beek (2003), with bitsets for
//! their union-find. If `k` terms lie within an interval of `k` values, a *Hall interval*, they use
//! it up, and every other term's bounds must move out of it.
//!
//! Each value is a bucket for one term. Taking the terms by ascending maximum, give each the first
//! free bucket from its minimum on. A full row that ends at the current maximum is a Hall interval.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, Strength, trace};
//! let mut model = Model::new();
//! let terms = [model.int(1..=2), model.int(1..=2), model.int(1..=4)];
//! model.post(Constraint::all_different(terms).strength(Strength::Bounds));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[2], (3..=4).into());
//! # Ok::<(), cp_core::Error>(())
//! ```

use crate::kernel::{Atom, Context, Priority, Propagation, Propagator, Rule, Subscriptions, View};

pub(crate) struct AllDifferentBounds {
    terms: Box<[View]>,
    /// For the terms, and for their negations: `(minimum, term)`, ascending.
    orders: [Box<[(i64, u32)]>; 2],
    /// The values that will be taken, ascending, with one that stays free after each run of them.
    buckets: Box<[i64]>,
    /// By term: the bucket of its minimum.
    first_buckets: Box<[u32]>,
    taken: Bits,
    used_up: Bits,
}

const HALL_INTERVAL: Rule =
    Rule::new("hall-interval", "as many terms as values lie in one interval, and use it up");
const CROWDED: Rule = Rule::new("crowded-interval", "more terms than values lie in one interval");

impl AllDifferentBounds {
    pub fn new(terms: &[View]) -> Self {
        let order: Box<[_]> = (0..terms.len() as u32).map(|i| (0, i)).collect();
        let buckets = 2 * terms.len() + 2;
        Self {
            terms: terms.into(),
            orders: [order.clone(), order],
            buckets: vec![0; buckets].into(),
            first_buckets: vec![0; terms.len()].into(),
            taken: Bits(vec![0; buckets.div_ceil(64)].into()),
            used_up: Bits(vec![0; buckets.div_ceil(64)].into()),
        }
    }

    /// Side 1 is the mirror image, in which raising a minimum lowers a maximum.
    #[inline]
    fn term(&self, side: usize, i: u32) -> View {
        if side == 0 { self.terms[i as usize] } else { -self.terms[i as usize] }
    }

    /// Which buckets end up taken does not depend on who comes first, so they can be listed ahead.
    /// They stop short of overflow, where there is no room for anyone.
    fn lay_out_buckets(&mut self, side: usize) {
        let (mut last, mut next_value) = (0, i64::MIN);
        for &(min, i) in &self.orders[side] {
            self.buckets[last] = next_value;
            last += usize::from(min > next_value);
            next_value = next_value.max(min);
            self.buckets[last] = next_value;
            self.first_buckets[i as usize] = (last - next_value.abs_diff(min) as usize) as u32;
            (last, next_value) = (last + 1, next_value.saturating_add(1));
        }
        self.buckets[last] = next_value;
    }

    fn raise_minima(&mut self, side: usize, cx: &mut Context) -> Propagation {
        self.lay_out_buckets(side);
        self.taken.0.fill(0);
        self.used_up.0.fill(0);
        for &(negated_max, i) in self.orders[1 - side].iter().rev() {
            let (first, max) = (self.first_buckets[i as usize] as usize, -negated_max);
            let bucket = self.taken.next_clear(first);
            if self.buckets[bucket] > max {
                let min = self.buckets[first];
                return Err(
                    cx.fail(CROWDED.with(|_, why| self.explain_crowd(side, i, min, max, why)))
                );
            }
            let beyond = self.used_up.next_clear(first);
            if beyond > first {
                let (min, end) = (self.buckets[first], self.buckets[beyond]);
                let hall =
                    HALL_INTERVAL.with(|_, why| self.explain_hall(side, i, min, end - 1, why));
                cx.remove_below(self.term(side, i), end, hall)?;
            }
            self.taken.set(bucket, bucket + 1);
            let end = self.taken.next_clear(bucket);
            if self.buckets[end] > max {
                self.used_up.set(self.taken.previous_clear(bucket) + 1, end);
            }
        }
        Ok(())
    }

    /// Finds the shortest interval that reaches from `min` or below up to `end`, and that the other
    /// terms fill. They lie in it, and term `i` lies above its start.
    fn explain_hall(&self, side: usize, i: u32, min: i64, end: i64, because: &mut Vec<Atom>) {
        let mut ends_within = vec![false; self.terms.len()];
        for &(negated_max, j) in &self.orders[1 - side] {
            ends_within[j as usize] = -negated_max <= end && j != i;
        }
        let inside = self.orders[side].iter().rev().filter(|entry| ends_within[entry.1 as usize]);
        let (&(start, _), count) = (inside.clone().zip(1..))
            .find(|&(&(start, _), count)| start <= min && count > end.abs_diff(start))
            .expect("the buckets were taken by terms that lie among them");
        for &(_, j) in inside.take(count as usize) {
            because.extend([self.term(side, j).at_least(start), self.term(side, j).at_most(end)]);
        }
        because.push(self.term(side, i).at_least(start));
    }

    fn explain_crowd(&self, side: usize, i: u32, min: i64, max: i64, because: &mut Vec<Atom>) {
        self.explain_hall(side, i, min, max, because);
        because.push(self.term(side, i).at_most(max));
    }
}

impl Propagator for AllDifferentBounds {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.terms.iter().for_each(|&term| on.bounds_change(term));
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        refresh(&mut self.orders[0], |i| cx.min(self.terms[i]));
        refresh(&mut self.orders[1], |i| -cx.max(self.terms[i]));
        self.raise_minima(0, cx)?;
        self.raise_minima(1, cx)?;
        cx.spend(self.terms.len() * (4 + self.terms.len() / 64))
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}

/// Reads the keys anew and sorts by them. The order changes little from one run to the next.
#[inline]
fn refresh(order: &mut [(i64, u32)], key: impl Fn(usize) -> i64) {
    if order.len() > 256 {
        order.iter_mut().for_each(|entry| entry.0 = key(entry.1 as usize));
        return order.sort_by_key(|entry| entry.0);
    }
    for from in 0..order.len() {
        let (entry, mut to) = ((key(order[from].1 as usize), order[from].1), from);
        while to > 0 && order[to - 1].0 > entry.0 {
            order[to] = order[to - 1];
            to -= 1;
        }
        order[to] = entry;
    }
}

/// A bit for each bucket. The first and the last stay clear, which ends every search.
struct Bits(Box<[u64]>);

impl Bits {
    #[inline]
    fn next_clear(&self, from: usize) -> usize {
        let (mut at, mut clear) = (from / 64, !self.0[from / 64] & u64::MAX << (from % 64));
        while clear == 0 {
            at += 1;
            clear = !self.0[at];
        }
        at * 64 + clear.trailing_zeros() as usize
    }

    #[inline]
    fn previous_clear(&self, from: usize) -> usize {
        let (mut at, mut clear) = (from / 64, !self.0[from / 64] & u64::MAX >> (63 - from % 64));
        while clear == 0 {
            at -= 1;
            clear = !self.0[at];
        }
        at * 64 + 63 - clear.leading_zeros() as usize
    }

    #[inline]
    fn set(&mut self, mut from: usize, end: usize) {
        while from < end {
            let count = (end - from).min(64 - from % 64);
            self.0[from / 64] |= u64::MAX >> (64 - count) << (from % 64);
            from += count;
        }
    }
}

#[test]
fn hall_intervals_span_words() {
    use super::tests::all_different;
    use crate::IntSet;
    use crate::constraints::harness;
    harness::check(|case| {
        let free = [0, case.between(60, 66), 68, 69];
        let mut terms: Vec<_> = (0..70).filter(|v| !free.contains(v)).map(View::constant).collect();
        terms.extend([case.var([1, 61, 63, 68]), case.var([62, 64, 66, 69]), case.fresh(67..=70)]);
        all_different(terms, IntSet::default())
    });
}

#[test]
fn agrees_with_its_meaning_and_is_bounds_consistent() {
    use crate::constraints::harness::Consistency;
    super::tests::check_consistency(crate::Strength::Bounds, Consistency::Bounds);
}
