//! `guard → a = b`, on single values. The bounds are left to a pair of edges.

use crate::kernel::{
    Atom, Context, Domains, Priority, Propagation, Propagator, Rule, Subscriptions, View,
};

pub(crate) struct Equal {
    pub a: View,
    pub b: View,
    pub guard: Atom,
}

const SAME: Rule = Rule::new("equal", "two equal terms have the same values");
const APART: Rule = Rule::new("equal-impossible", "one term lacks the other's value");

/// Holes are copied only while the terms have at most this many values.
const FEW_VALUES: u64 = 256;

impl Equal {
    /// Whether single values are likely to matter, rather than bounds alone.
    pub fn suits(domains: &Domains, a: View, b: View) -> bool {
        domains.size(a).min(domains.size(b)) <= FEW_VALUES
    }

    fn copy_holes(&self, from: View, to: View, cx: &mut Context) -> Propagation {
        if let Some(value) = cx.value(from) {
            return cx.fix(to, value, SAME.because([self.guard, from.equals(value)]));
        }
        let is_narrow = cx.max(to).abs_diff(cx.min(to)) < FEW_VALUES;
        let mut next = (is_narrow || cx.size(to) <= FEW_VALUES).then(|| cx.min(to));
        while let Some(first) = next {
            let mut missing = cx.mask(to, first) & !cx.mask(from, first);
            while missing != 0 {
                let value = first + i64::from(missing.trailing_zeros());
                cx.remove(to, value, SAME.because([self.guard, from.differs_from(value)]))?;
                missing &= missing - 1;
            }
            next = cx.next_from(to, first.saturating_add(64));
        }
        Ok(())
    }
}

impl Propagator for Equal {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.any_change(self.a);
        on.any_change(self.b);
        on.atom(self.guard);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        for (from, to) in [(self.a, self.b), (self.b, self.a)] {
            if cx.is_false(self.guard) {
                cx.mark_entailed();
                break;
            } else if cx.is_true(self.guard) {
                self.copy_holes(from, to, cx)?;
            } else if let Some(value) = cx.value(from).filter(|&value| !cx.contains(to, value)) {
                cx.enforce(
                    !self.guard,
                    APART.because([from.equals(value), to.differs_from(value)]),
                )?;
            }
        }
        Ok(())
    }

    fn priority(&self) -> Priority {
        Priority::Constant
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let (a, b) = (case.view(), case.view());
        let linear = crate::flat::Linear::of_views([(1, a), (-1, b)], 0);
        (crate::flat::Primitive::LinearEq(linear), move |v: &Values| v.of(a) == v.of(b))
    });
}
