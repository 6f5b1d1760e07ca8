//! The weights of the items that take a bin's value add up to its load: the compact form of bin
//! packing and of cardinality, whose size is the sum of the items and bins and not their product.
//!
//! A load is at least the weight of the items fixed to its bin, and exactly that once all are fixed.
//! An item's bounds skip the bins that have no room for it.

use super::open_terms::OpenTerms;
use crate::constraints::Poster;
use crate::kernel::{
    Atom, Context, Past, Propagation, Propagator, Rule, Subscriptions, TrailedInt, View,
};

const LOAD: Rule = Rule::new("load-total", "what is already placed decides the load");
const FULL: Rule = Rule::new("load-full", "these places have no room left for this one");

pub(crate) struct Loads {
    items: OpenTerms,
    /// None is negative, and their total is below 2⁶².
    weights: Box<[i64]>,
    /// Each bin's value and load, by ascending value.
    bins: Box<[(i64, View)]>,
    packed: Box<[TrailedInt]>,
}

impl Loads {
    pub fn new(post: &mut Poster, items: &[(View, i64)], bins: &[(i64, View)]) -> Self {
        bins.iter().for_each(|bin| post.clause([bin.1.at_least(0)]));
        Self {
            items: OpenTerms::new(post, items.iter().map(|item| item.0)),
            weights: items.iter().map(|item| item.1).collect(),
            bins: bins.into(),
            packed: bins.iter().map(|_| post.new_trailed(0)).collect(),
        }
    }

    fn bin(&self, value: i64) -> Option<usize> {
        let guess = value.wrapping_sub(self.bins.first()?.0) as usize;
        if self.bins.get(guess).is_some_and(|bin| bin.0 == value) {
            return Some(guess);
        }
        self.bins.binary_search_by_key(&value, |bin| bin.0).ok()
    }

    /// The cues of the items' bounds come first, and then those of the loads'.
    fn load_cue(&self, bin: usize, side: usize) -> usize {
        2 * (self.weights.len() + bin) + side
    }

    fn packed_then<'a>(&'a self, then: &'a Past) -> impl Iterator<Item = (usize, i64)> + 'a {
        let values = self.items.terms.iter().enumerate();
        values
            .filter_map(|(i, &term)| Some((i, then.value(term)?)))
            .filter(|&(i, _)| self.weights[i] > 0)
    }

    fn explain_skip(&self, item: usize, side: usize, then: &Past, because: &mut Vec<Atom>) {
        let (term, sign) = self.items.side(item, side);
        let skipped = then.min(term)..then.needed_min(term);
        because.push(term.at_least(skipped.start));
        let mut totals = vec![self.weights[item]; skipped.clone().count()];
        for (other, value) in self.packed_then(then) {
            if other != item && skipped.contains(&(sign * value)) {
                totals[(sign * value - skipped.start) as usize] += self.weights[other];
                because.push(self.items.terms[other].equals(value));
            }
        }
        for (value, total) in skipped.zip(totals) {
            let bin = self.bin(sign * value).expect("only bins are skipped");
            because.push(self.bins[bin].1.at_most(total - 1));
        }
    }
}

impl Propagator for Loads {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.items.subscribe(on);
        on.tagged(self.weights.len());
        self.bins.iter().for_each(|bin| on.max_change(bin.1));
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        while let Some((item, value)) = self.items.next_fixed(cx) {
            if let Some(bin) = self.bin(value) {
                let packed = cx.get(self.packed[bin]) as i64 + self.weights[item];
                cx.set(self.packed[bin], packed as u64);
                cx.remove_below(self.bins[bin].1, packed, LOAD.lazily(self.load_cue(bin, 0)))?;
            }
        }
        if self.items.count(cx) == 0 {
            for (bin, &(_, load)) in self.bins.iter().enumerate() {
                let packed = cx.get(self.packed[bin]) as i64;
                cx.remove_above(load, packed, LOAD.lazily(self.load_cue(bin, 1)))?;
            }
        }
        for (item, side) in self.items.lookahead(cx) {
            let (term, sign) = self.items.side(item, side);
            let is_full = |bin: usize| {
                cx.get(self.packed[bin]) as i64 + self.weights[item] > cx.max(self.bins[bin].1)
            };
            let values = cx.min(term)..=cx.max(term);
            let full =
                values.take_while(|value| self.bin(sign * value).is_some_and(is_full)).count();
            cx.remove_below(term, cx.min(term) + full as i64, FULL.lazily(2 * item + side))?;
            cx.spend(full)?;
        }
        Ok(())
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let (subject, side) = (cue as usize / 2, cue as usize % 2);
        let Some(bin) = subject.checked_sub(self.weights.len()) else {
            return self.explain_skip(subject, side, then, because);
        };
        let own = self.bins[bin].0;
        for (item, value) in self.packed_then(then) {
            match (side, value == own) {
                (0, true) => because.push(self.items.terms[item].equals(own)),
                (1, false) => because.push(self.items.terms[item].differs_from(own)),
                _ => {}
            }
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let values: Vec<_> = (-1..=2).filter(|_| case.rng.chance(0.6)).collect();
        let bins: Vec<_> = values.into_iter().map(|v| (v, case.view_in(-1..=4))).collect();
        let items: Vec<_> =
            (0..case.up_to(5)).map(|_| (case.view_in(-1..=2), case.between(0, 2))).collect();
        let posted = (items.clone(), bins.clone());
        (
            move |post: &mut Poster| {
                let loads = Loads::new(post, &posted.0, &posted.1);
                post.propagator(loads);
            },
            move |v: &Values| {
                let within = |bin: i64| items.iter().filter(move |item| v.of(item.0) == bin.into());
                let weight = |bin| within(bin).map(|item| i128::from(item.1)).sum::<i128>();
                bins.iter().all(|&(bin, load)| v.of(load) == weight(bin))
            },
        )
    });
}
