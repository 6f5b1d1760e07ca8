//! `base ^ exponent = result`: on bounds wherever the power grows with both of its arguments, and
//! otherwise once they are fixed. Posting rules out a negative power of 0.

use crate::constraints::common::clamp;
use crate::kernel::{Atom, Context, Priority, Propagation, Propagator, Rule, Subscriptions, View};
use crate::model::eval::power;

pub(crate) struct Power {
    pub base: View,
    pub exponent: View,
    pub result: View,
}

const POWER: Rule = Rule::new("power", "the base and the exponent limit the power");
const ROOT: Rule = Rule::new("power-root", "the power and one argument limit the other");

/// A power too large for any domain saturates.
fn raised(base: i64, exponent: i64) -> i64 {
    let beyond = if base < 0 && exponent % 2 != 0 { -i64::MAX } else { i64::MAX };
    power(base.into(), exponent.into()).map_or(beyond, clamp)
}

/// The least value of `low..=high` that passes a test which is passed from some point on.
fn first_passing(mut low: i64, high: i64, passes: impl Fn(i64) -> bool) -> i64 {
    let mut end = if passes(low) { low } else { high + 1 };
    while low < end {
        let middle = low + (end.abs_diff(low) / 2) as i64;
        if passes(middle) { end = middle } else { low = middle + 1 }
    }
    low
}

impl Power {
    /// Why the power never falls as an argument rises, if that is so.
    fn growth(&self, cx: &Context) -> Option<[Atom; 2]> {
        let Self { base, exponent, .. } = *self;
        let odd = cx.value(exponent).filter(|value| value % 2 == 1);
        let regions = [1, 0].map(|least| [base.at_least(least), exponent.at_least(1 - least)]);
        let mut regions = odd.map(|k| [exponent.equals(k), Atom::TRUE]).into_iter().chain(regions);
        regions.find(|atoms| atoms.iter().all(|&atom| cx.is_true(atom)))
    }

    /// Raises the three minima or, with a sign of -1, lowers the three maxima.
    fn narrow(&self, sign: i64, growth: [Atom; 2], cx: &mut Context) -> Propagation {
        let [a, b, result] =
            [self.base, self.exponent, self.result].map(|x| if sign > 0 { x } else { -x });
        let power = |a: i64, b: i64| sign * raised(sign * a, sign * b);
        let given = |atoms: [Atom; 2]| atoms.into_iter().chain(growth);

        let because = given([a.at_least(cx.min(a)), b.at_least(cx.min(b))]);
        cx.remove_below(result, power(cx.min(a), cx.min(b)), POWER.because(because))?;

        let (floor, most_a, most_b) = (cx.min(result), cx.max(a), cx.max(b));
        let least = first_passing(cx.min(a), most_a, |a| power(a, most_b) >= floor);
        cx.remove_below(
            a,
            least,
            ROOT.because(given([result.at_least(floor), b.at_most(most_b)])),
        )?;
        let least = first_passing(cx.min(b), most_b, |b| power(most_a, b) >= floor);
        cx.remove_below(b, least, ROOT.because(given([result.at_least(floor), a.at_most(most_a)])))
    }
}

impl Propagator for Power {
    fn subscribe(&self, on: &mut Subscriptions) {
        [self.base, self.exponent, self.result].into_iter().for_each(|view| on.bounds_change(view));
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        if let Some(growth) = self.growth(cx) {
            self.narrow(1, growth, cx)?;
            self.narrow(-1, growth, cx)?;
        } else if let Some((a, b)) = cx.value(self.base).zip(cx.value(self.exponent)) {
            let because = [self.base.equals(a), self.exponent.equals(b)];
            cx.fix(self.result, raised(a, b), POWER.because(because))?;
        }
        Ok(())
    }

    fn priority(&self) -> Priority {
        Priority::Constant
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::flat::Primitive;
    super::tests::check(|a, b, result| Primitive::Pow { a, b, result }, |a, b| power(a, b).ok());
}
