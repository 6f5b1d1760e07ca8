//! allDifferent by forward checking: a value that one term has taken is gone for the others.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, Strength, trace};
//! let mut model = Model::new();
//! let (x, y) = (model.int(2..=2), model.int(1..=3));
//! model.post(Constraint::all_different([x, y]).strength(Strength::Value));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[1], [1, 3].into());
//! # Ok::<(), cp_core::Error>(())
//! ```

use crate::IntSet;
use crate::constraints::Poster;
use crate::constraints::common::sparse_set::SparseSet;
use crate::kernel::{Context, Priority, Propagation, Propagator, Rule, Subscriptions, View};

pub(crate) struct AllDifferentValue {
    terms: Box<[View]>,
    /// The values that may repeat.
    except: IntSet,
    /// The terms whose value has not yet been taken from the others.
    open: SparseSet,
}

const TAKEN: Rule = Rule::new("value-taken", "one term has this value, so no other can");

impl AllDifferentValue {
    pub fn new(post: &mut Poster, terms: &[View], except: &IntSet) -> Self {
        Self {
            terms: terms.into(),
            except: except.clone(),
            open: SparseSet::full(post, terms.len()),
        }
    }
}

impl Propagator for AllDifferentValue {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (i, &term) in self.terms.iter().enumerate() {
            on.tagged(i).fix(term);
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        while let Some(i) = cx.next_change() {
            let term = self.terms[i];
            let Some(value) = cx.value(term).filter(|_| self.open.contains(cx, i)) else {
                continue;
            };
            cx.spend(self.open.len(cx))?;
            self.open.remove(cx, i);
            if self.except.is_empty() || !self.except.contains(value) {
                let taken = TAKEN.with(|_, because| because.push(term.equals(value)));
                for other in self.open.members(cx) {
                    cx.remove(self.terms[other], value, taken)?;
                }
            }
        }
        Ok(())
    }

    fn priority(&self) -> Priority {
        Priority::Constant
    }

    /// It goes on until it has read its own changes too.
    fn is_idempotent(&self) -> bool {
        true
    }
}

#[test]
fn agrees_with_its_meaning() {
    super::tests::check_propagator(|post, terms| {
        let propagator = AllDifferentValue::new(post, terms, &IntSet::default());
        post.propagator(propagator);
    });
}
