//! `guard → w₁·x₁ + … + wₙ·xₙ ≤ limit`, with positive weights.
//!
//! ```
//! use cp_core::{Model, Options, trace};
//! let mut model = Model::new();
//! let (x, y) = (model.int(2..=9), model.int(1..=9));
//! model.post((2 * x + 3 * y).at_most(12));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[0], (2..=4).into()); // 2x ≤ 12 − 3
//! # Ok::<(), cp_core::Error>(())
//! ```

use std::ops::{Add, Div, Mul, Sub};

use crate::flat::Linear;
use crate::kernel::{
    Atom, Context, Past, Priority, Propagation, Propagator, Rule, Signed, Subscriptions,
};

/// The slack is what remains of the limit when every term takes its minimum.
const SLACK: Rule = Rule::new("linear-slack", "no term can rise by more than the slack");
const EXCESS: Rule = Rule::new("linear-excess", "even the least values add up to too much");

/// The type that sums are taken in: `i64` where posting has proved that they fit, else `i128`.
pub(crate) trait Wide:
    Copy
    + Ord
    + Send
    + From<i64>
    + Into<i128>
    + TryFrom<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
}

impl Wide for i64 {}
impl Wide for i128 {}

pub(crate) struct Inequality<W> {
    pub terms: Box<[(i64, Signed)]>,
    limit: W,
}

impl<W: Wide> Inequality<W> {
    pub fn new(linear: &Linear) -> Self {
        let limit = linear.constant.try_into().ok().expect("posting chose a wide enough type");
        Self { terms: linear.terms.as_slice().into(), limit }
    }

    /// The slack; by how much the maxima exceed the limit; and the most that one term could rise.
    #[inline]
    pub fn slacks(&self, cx: &Context) -> ([W; 2], W) {
        let (mut least, mut most, mut widest) = (W::from(0), W::from(0), W::from(0));
        for &(weight, x) in &self.terms {
            let (min, max) =
                (W::from(weight) * cx.lower(x).into(), W::from(weight) * cx.upper(x).into());
            (least, most, widest) = (least + min, most + max, widest.max(max - min));
        }
        ([self.limit - least, most - self.limit], widest)
    }

    /// Caps each term by the slack. Term `i` gets the cue `first_cue + i`, and a failure the next.
    #[inline]
    pub fn enforce(&self, slack: W, first_cue: usize, cx: &mut Context) -> Propagation {
        if slack < W::from(0) {
            return Err(cx.fail(EXCESS.lazily(first_cue + self.terms.len())));
        }
        for (i, &(weight, x)) in self.terms.iter().enumerate() {
            let (min, max) = (W::from(cx.lower(x)), W::from(cx.upper(x)));
            if W::from(weight) * (max - min) > slack {
                let ceiling = min + if weight == 1 { slack } else { slack / W::from(weight) };
                // It fits: min ≤ ceiling < max.
                cx.remove_above(x.into(), ceiling.into() as i64, SLACK.lazily(first_cue + i))?;
            }
        }
        Ok(())
    }

    /// The other terms' minima force a ceiling; all the minima together force a failure. Whatever
    /// they exceed the limit by is spent on leaving terms out, and then on weakening one.
    pub fn explain(&self, capped: usize, then: &Past, because: &mut Vec<Atom>) {
        let first = because.len();
        let mut excess = W::from(-1) - self.limit;
        for (i, &(weight, x)) in self.terms.iter().enumerate() {
            let min = if i == capped { 1 - then.needed_min((-x).into()) } else { then.lower(x) };
            excess = excess + W::from(weight) * W::from(min);
            because.push(Atom::at_least(x, min));
        }
        let (mut kept, mut lightest) = (first, None);
        for (i, &(weight, x)) in self.terms.iter().enumerate().filter(|&(i, _)| i != capped) {
            let atom = because[first + i];
            let rise = W::from(weight) * (W::from(atom.value) - W::from(then.root_min(x.into())));
            if rise <= excess {
                excess = excess - rise;
            } else {
                if rise > W::from(weight) && lightest.is_none_or(|(_, least)| weight < least) {
                    lightest = Some((kept, weight));
                }
                because[kept] = atom;
                kept += 1;
            }
        }
        because.truncate(kept);
        if let Some((at, weight)) = lightest {
            // It fits: the weakened bound is still above the root's.
            because[at].value =
                (W::from(because[at].value) - excess / W::from(weight)).into() as i64;
        }
    }

    pub fn priority(&self) -> Priority {
        if self.terms.len() <= 3 { Priority::Constant } else { Priority::Linear }
    }
}

pub(crate) struct LinearLe<W> {
    pub sum: Inequality<W>,
    pub guard: Atom,
}

impl<W: Wide> Propagator for LinearLe<W> {
    fn subscribe(&self, on: &mut Subscriptions) {
        for &(_, x) in &self.sum.terms {
            on.min_change(x.into()); // Only a minimum can shrink the slack.
        }
        on.atom(self.guard);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        if cx.is_false(self.guard) {
            cx.mark_entailed();
            return Ok(());
        }
        let ([slack, overshoot], widest) = self.sum.slacks(cx);
        if overshoot <= W::from(0) {
            cx.mark_entailed();
            Ok(())
        } else if widest <= slack {
            Ok(())
        } else if cx.is_true(self.guard) {
            self.sum.enforce(slack, 0, cx)
        } else if slack < W::from(0) {
            cx.enforce(!self.guard, EXCESS.lazily(self.sum.terms.len() + 1))
        } else {
            Ok(())
        }
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        self.sum.explain(cue as usize, then, because);
        if cue as usize <= self.sum.terms.len() {
            because.push(self.guard);
        }
    }

    fn priority(&self) -> Priority {
        self.sum.priority()
    }

    /// It lowers only maxima, and reads only minima.
    fn is_idempotent(&self) -> bool {
        self.sum.terms.iter().all(|term| term.1.var() != self.guard.var())
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let linear = case.linear(4);
        (crate::flat::Primitive::LinearLe(linear.clone()), move |v: &Values| {
            v.sum(&linear) <= linear.constant
        })
    });
}
