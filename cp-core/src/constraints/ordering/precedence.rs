//! The compact form of value precedence. Going along the terms, let each bring in the chain's next
//! value if it can. No term may then take a value from further down the chain.

use rustc_hash::FxHashMap;

use crate::IntSet;
use crate::constraints::Poster;
use crate::constraints::common::open_terms::LOOKAHEAD;
use crate::kernel::{Atom, Context, Past, Propagation, Propagator, Rule, Subscriptions, View};

const TOO_SOON: Rule =
    Rule::new("value-too-soon", "the values before this one in the chain cannot all have occurred");

pub(super) struct Precedence {
    terms: Box<[View]>,
    /// No value occurs twice.
    chain: Box<[i64]>,
    ranks: FxHashMap<i64, usize>,
}

impl Precedence {
    pub fn new(post: &mut Poster, chain: &[i64], terms: &[View]) -> Self {
        // A value that comes again would have to precede itself, so it ends what can occur.
        let mut ranks: FxHashMap<_, _> = chain.iter().copied().zip(0..).collect();
        let len = chain.iter().zip(0..).take_while(|&(value, rank)| ranks[value] == rank).count();
        if len < chain.len() {
            let allowed = IntSet::unbounded().difference(&chain[len..].iter().copied().collect());
            terms.iter().for_each(|&term| post.restrict(term, &allowed));
            ranks.retain(|_, rank| *rank < len);
        }
        Self { terms: terms.into(), chain: chain[..len].into(), ranks }
    }
}

impl Propagator for Precedence {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.terms.iter().for_each(|&term| on.any_change(term));
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let (mut next, mut open) = (0, 0);
        for (i, &term) in self.terms.iter().enumerate() {
            if next + 1 >= self.chain.len() {
                break;
            }
            open += usize::from(!cx.is_fixed(term));
            if open <= LOOKAHEAD || cx.is_fixed(term) {
                for (side, (term, sign)) in [(term, 1), (-term, -1)].into_iter().enumerate() {
                    let is_early = |v: &i64| self.ranks.get(&(sign * v)).is_some_and(|&r| r > next);
                    let skipped = (cx.min(term)..=cx.max(term)).take_while(is_early).count();
                    cx.remove_below(
                        term,
                        cx.min(term) + skipped as i64,
                        TOO_SOON.lazily(2 * i + side),
                    )?;
                    cx.spend(4 + 4 * skipped)?;
                }
            }
            next += usize::from(cx.contains(term, self.chain[next]));
        }
        Ok(())
    }

    /// The earlier terms that could not bring in the next value.
    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let (i, mut next) = (cue as usize / 2, 0);
        for &term in &self.terms[..i] {
            match then.contains(term, self.chain[next]) {
                true => next += 1,
                false => because.push(term.differs_from(self.chain[next])),
            }
        }
        let term = if cue.is_multiple_of(2) { self.terms[i] } else { -self.terms[i] };
        because.push(term.at_least(then.min(term)));
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::constraints::harness::check(|case| {
        let (chain, terms, meaning) = super::tests::precedence(case);
        let post = move |post: &mut Poster| {
            let propagator = Precedence::new(post, &chain, &terms);
            post.propagator(propagator);
        };
        (post, meaning)
    });
}
