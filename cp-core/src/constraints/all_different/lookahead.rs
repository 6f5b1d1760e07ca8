//! The compact form of allDifferent: no two fixed terms have one value, and the bounds of the next
//! few terms skip the values that are taken.

use crate::IntSet;
use crate::constraints::Poster;
use crate::constraints::common::open_terms::{OpenTerms, TakenValues};
use crate::kernel::{Atom, Context, Past, Propagation, Propagator, Rule, Subscriptions, View};

const TAKEN: Rule = Rule::new("value-taken", "one term has this value, so no other can");

pub(super) struct AllDifferentLookahead {
    terms: OpenTerms,
    /// The values that may repeat.
    except: IntSet,
    taken: TakenValues,
}

impl AllDifferentLookahead {
    pub fn new(post: &mut Poster, terms: &[View], except: &IntSet) -> Self {
        let terms = OpenTerms::new(post, terms.iter().copied());
        Self { terms, except: except.clone(), taken: TakenValues::new(post) }
    }
}

impl Propagator for AllDifferentLookahead {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.terms.subscribe(on);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        while let Some((i, value)) = self.terms.next_fixed(cx) {
            if let Some(owner) = self.taken.owner(cx, value) {
                let both = [owner, i].map(|i| self.terms.terms[i].equals(value));
                return Err(cx.fail(TAKEN.because(both)));
            } else if !self.except.contains(value) {
                self.taken.take(cx, value, i);
            }
        }
        for (i, side) in self.terms.lookahead(cx) {
            let (term, sign) = self.terms.side(i, side);
            let is_taken = |value: &i64| self.taken.owner(cx, sign * value).is_some();
            let skipped = (cx.min(term)..=cx.max(term)).take_while(is_taken).count();
            cx.remove_below(term, cx.min(term) + skipped as i64, TAKEN.lazily(2 * i + side))?;
            cx.spend(4 * skipped)?;
        }
        Ok(())
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let (term, sign) = self.terms.side(cue as usize / 2, cue as usize % 2);
        because.push(term.at_least(then.min(term)));
        for value in (then.min(term)..then.needed_min(term)).map(|value| sign * value) {
            because.push(self.terms.terms[self.taken.past_owner(value)].equals(value));
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    super::tests::check_propagator(|post, terms| {
        let propagator = AllDifferentLookahead::new(post, terms, &IntSet::default());
        post.propagator(propagator);
    });
}
