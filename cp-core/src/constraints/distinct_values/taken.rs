//! The compact form of `nvalues`. The result is at least the number of values that fixed terms have
//! taken, and each open term can add one. At either limit, the next terms must repeat a value, or
//! must not.

use rustc_hash::FxHashSet;

use crate::constraints::Poster;
use crate::constraints::common::open_terms::{OpenTerms, TakenValues};
use crate::kernel::{Atom, Context, Past, Propagation, Propagator, Rule, Subscriptions, View};

const COUNT: Rule = Rule::new("values-taken", "the fixed terms limit the number of values");
const REPEAT: Rule = Rule::new("value-repeated", "there is no room for one more value");
const FRESH: Rule = Rule::new("value-fresh", "every open term must bring a new value");

/// What was inferred: the low two bits of a cue. The rest name a side of a term.
const RESULT_MIN: usize = 0;
const RESULT_MAX: usize = 1;
const MUST_REPEAT: usize = 2;
const MUST_BE_FRESH: usize = 3;

pub(super) struct Taken {
    terms: OpenTerms,
    taken: TakenValues,
    result: View,
}

impl Taken {
    pub fn new(post: &mut Poster, terms: &[View], result: View) -> Self {
        Self {
            terms: OpenTerms::new(post, terms.iter().copied()),
            taken: TakenValues::new(post),
            result,
        }
    }
}

impl Propagator for Taken {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.terms.subscribe(on);
        on.tagged(self.terms.terms.len()).bounds_change(self.result);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        while let Some((term, value)) = self.terms.next_fixed(cx) {
            if self.taken.owner(cx, value).is_none() {
                self.taken.take(cx, value, term);
            }
        }
        let least = self.taken.all(cx).len() as i64;
        let most = least + self.terms.count(cx) as i64;
        cx.remove_below(self.result, least, COUNT.lazily(RESULT_MIN))?;
        cx.remove_above(self.result, most, COUNT.lazily(RESULT_MAX))?;
        for (i, side) in self.terms.lookahead(cx) {
            let ((term, sign), cue) = (self.terms.side(i, side), 4 * (2 * i + side));
            let (min, max) = (cx.min(term), cx.max(term));
            let is_taken = |value: &i64| self.taken.owner(cx, sign * value).is_some();
            if cx.max(self.result) == least && !is_taken(&min) {
                let higher = self.taken.all(cx).iter().map(|t| sign * t.0).filter(|&v| v > min);
                let next = higher.fold(max + 1, i64::min);
                cx.remove_below(term, next, REPEAT.lazily(cue + MUST_REPEAT))?;
                cx.spend(least as usize)?;
            } else if cx.min(self.result) == most {
                let skipped = (min..=max).take_while(is_taken).count();
                cx.remove_below(term, min + skipped as i64, FRESH.lazily(cue + MUST_BE_FRESH))?;
                cx.spend(4 * skipped)?;
            }
        }
        Ok(())
    }

    /// The fixed terms: all of them to show that values are few, or one for each value.
    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let (kind, i, side) = (cue as usize % 4, cue as usize / 8, cue as usize / 4 % 2);
        let is_about_term = kind >= MUST_REPEAT;
        let mut seen = FxHashSet::default();
        for (j, &term) in self.terms.terms.iter().enumerate() {
            if let Some(value) = then.value(term).filter(|_| !is_about_term || j != i)
                && (matches!(kind, RESULT_MAX | MUST_BE_FRESH) || seen.insert(value))
            {
                because.push(term.equals(value));
            }
        }
        if is_about_term {
            let term = self.terms.side(i, side).0;
            let result = if kind == MUST_REPEAT { -self.result } else { self.result };
            because.extend([term, result].map(|view| view.at_least(then.min(view))));
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let result = case.view_in(0..=4);
        let terms: Vec<_> = (0..case.up_to(5)).map(|_| case.small_view()).collect();
        let posted = terms.clone();
        (
            move |post: &mut Poster| {
                let propagator = Taken::new(post, &posted, result);
                post.propagator(propagator);
            },
            move |v: &Values| {
                terms.iter().map(|&x| v.of(x)).collect::<FxHashSet<_>>().len() as i128
                    == v.of(result)
            },
        )
    });
}
