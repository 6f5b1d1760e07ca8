//! `guard → w₁·x₁ + … + wₙ·xₙ ≠ total`.

use crate::flat::Linear;
use crate::kernel::{Atom, Context, Priority, Propagation, Propagator, Rule, Subscriptions, View};

pub(crate) struct LinearNe {
    pub linear: Linear,
    pub guard: Atom,
}

const LAST: Rule = Rule::new("not-equal", "the others are fixed, so the last must avoid one value");

impl Propagator for LinearNe {
    fn subscribe(&self, on: &mut Subscriptions) {
        for &(_, x) in &self.linear.terms {
            on.fix(x.into());
        }
        on.atom(self.guard);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let (mut rest, mut open) = (self.linear.constant, None);
        for &(weight, x) in &self.linear.terms {
            match cx.value(x.into()) {
                Some(value) => rest -= i128::from(weight) * i128::from(value),
                None if open.is_some() => return Ok(()),
                None => open = Some((weight, x)),
            }
        }
        let (conclusion, premise) = match open {
            None if rest == 0 => (!self.guard, Atom::TRUE),
            Some((weight, x)) if cx.is_true(self.guard) => {
                let Some(value) = exact_quotient(rest, weight) else { return Ok(()) };
                (View::from(x).differs_from(value), self.guard)
            }
            _ => return Ok(()),
        };
        let fixed = LAST.with(|domains, because| {
            let views = self.linear.terms.iter().map(|&(_, x)| View::from(x));
            because
                .extend(views.filter_map(|x| Some(x.equals(domains.value(x)?))).chain([premise]));
        });
        cx.enforce(conclusion, fixed)?;
        cx.mark_entailed();
        Ok(())
    }

    fn priority(&self) -> Priority {
        Priority::Constant
    }
}

#[inline]
pub(super) fn exact_quotient(total: i128, weight: i64) -> Option<i64> {
    let quotient = match i128::from(weight) {
        1 => total,
        weight => (total % weight == 0).then_some(total / weight)?,
    };
    quotient.try_into().ok()
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let linear = case.linear(4);
        (crate::flat::Primitive::LinearNe(linear.clone()), move |v: &Values| {
            v.sum(&linear) != linear.constant
        })
    });
}
