//! `a / b = result`, rounded towards zero, on bounds. Its guard must imply `b ≥ 1`.

use crate::constraints::common::clamp;
use crate::kernel::{Context, Priority, Propagation, Propagator, Rule, Subscriptions, View};

pub(crate) struct Divide {
    pub a: View,
    pub b: View,
    pub result: View,
}

const QUOTIENT: Rule = Rule::new("quotient", "the dividend and the divisor limit the quotient");
const DIVIDEND: Rule = Rule::new("dividend", "the quotient and the divisor limit the dividend");
const DIVISOR: Rule = Rule::new("divisor", "the dividend and the quotient limit the divisor");

impl Propagator for Divide {
    fn subscribe(&self, on: &mut Subscriptions) {
        [self.a, self.b, self.result].into_iter().for_each(|view| on.bounds_change(view));
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        narrow(self.a, self.b, self.result, cx)?;
        narrow(-self.a, self.b, -self.result, cx)
    }

    fn priority(&self) -> Priority {
        Priority::Constant
    }
}

/// Raises the minima of the dividend and the quotient, and bounds the divisor if they are positive.
fn narrow(a: View, b: View, quotient: View, cx: &mut Context) -> Propagation {
    let (low, high) = (cx.min(b), cx.max(b));
    let (small, large) = ((low, b.at_least(low)), (high, b.at_most(high)));
    // The least dividend that gives a quotient of at least `q`, and the bound that it rests on.
    let least_for = |q: i64| match q {
        1.. => (i128::from(q) * i128::from(low), small.1),
        _ => (i128::from(q - 1) * i128::from(high) + 1, large.1),
    };

    let (divisor, bound) = if cx.min(a) >= 0 { large } else { small };
    let least = cx.min(a) / divisor;
    let needed = if least > 0 { least * divisor } else { cx.min(a).min(0) };
    cx.remove_below(quotient, least, QUOTIENT.because([a.at_least(needed), bound]))?;

    let (min, max) = (cx.min(quotient), cx.max(quotient));
    let (least, bound) = least_for(min);
    cx.remove_below(a, clamp(least), DIVIDEND.because([quotient.at_least(min), bound]))?;

    if min > 0 {
        let because = [a.at_most(cx.max(a)), quotient.at_least(min)];
        cx.remove_above(b, cx.max(a) / min, DIVISOR.because(because))?;
    }
    if cx.min(a) > 0 && max >= 0 {
        let because = [a.at_least(cx.min(a)), quotient.at_most(max)];
        cx.remove_below(b, cx.min(a) / (max + 1) + 1, DIVISOR.because(because))?;
    }
    Ok(())
}

#[test]
fn agrees_with_its_meaning() {
    use crate::flat::Primitive;
    super::tests::check(|a, b, result| Primitive::Div { a, b, result }, i128::checked_div);
}
