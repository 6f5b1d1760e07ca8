//! `f[i] = j` exactly when `g[j] = i`. Posting keeps every term within `0..n`.

use crate::constraints::Poster;
use crate::constraints::common::ones;
use crate::kernel::{Context, Propagation, Propagator, Rule, Subscriptions, TrailedInt, View};

pub(crate) struct Inverse {
    /// `f`, then `g`.
    terms: Box<[View]>,
    /// For each term in turn, the words of the values that it had when last seen.
    seen: Box<[TrailedInt]>,
}

const MIRROR: Rule = Rule::new("inverse", "each list says of the other what it says of itself");

impl Inverse {
    pub fn new(post: &mut Poster, f: &[View], g: &[View]) -> Self {
        let words =
            (0..f.len()).step_by(64).map(|first| u64::MAX >> (64 - (f.len() - first).min(64)));
        let seen = (0..2 * f.len()).flat_map(|_| words.clone()).map(|word| post.new_trailed(word));
        Self { seen: seen.collect(), terms: [f, g].concat().into() }
    }

    /// The compact form, which mirrors only the values of fixed terms.
    pub fn of_fixed_terms(f: &[View], g: &[View]) -> Self {
        Self { seen: Box::default(), terms: [f, g].concat().into() }
    }
}

impl Propagator for Inverse {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (at, &term) in self.terms.iter().enumerate() {
            on.tagged(at).any_change(term);
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let (f, g) = self.terms.split_at(self.terms.len() / 2);
        let words = self.seen.len().checked_div(self.terms.len()).unwrap_or(0);
        while let Some(at) = cx.next_change() {
            let (i, others) =
                if at < f.len() { (at as i64, g) } else { ((at - f.len()) as i64, f) };
            let term = self.terms[at];
            if let Some(j) = cx.value(term) {
                cx.fix(others[j as usize], i, MIRROR.because([term.equals(j)]))?;
            }
            for (first, &seen) in (0..).step_by(64).zip(&self.seen[at * words..][..words]) {
                let (before, now) = (cx.get(seen), cx.mask(term, first as i64));
                cx.set(seen, now);
                for j in ones(before & !now).map(|bit| first + bit) {
                    cx.remove(others[j], i, MIRROR.because([term.differs_from(j as i64)]))?;
                }
            }
            cx.spend(words)?;
        }
        Ok(())
    }

    /// It goes on until it has read its own changes too.
    fn is_idempotent(&self) -> bool {
        true
    }
}

#[test]
fn agrees_with_its_meaning_in_both_forms() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let (last, is_compact) = (case.between(0, 2), case.rng.chance(0.5));
        let [f, g] = [(); 2].map(|()| (0..=last).map(|_| case.var(0..=last)).collect::<Vec<_>>());
        let posted = (f.clone(), g.clone());
        (
            move |post: &mut Poster| {
                let (f, g) = &posted;
                let inverse = if is_compact {
                    Inverse::of_fixed_terms(f, g)
                } else {
                    Inverse::new(post, f, g)
                };
                post.propagator(inverse);
            },
            move |v: &Values| (0..).zip(&f).all(|(i, &x)| v.of(g[v.of(x) as usize]) == i),
        )
    });
}
