//! `a · b = result`, on bounds. Products of two bounds fit in 128 bits.
//!
//! ```
//! use cp_core::{Model, Options, trace};
//! let mut model = Model::new();
//! let (x, y) = (model.int(-9..=9), model.int(2..=9));
//! model.post((x * y).at_least(-15));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[0], (-7..=9).into());
//! # Ok::<(), cp_core::Error>(())
//! ```

use crate::constraints::common::clamp;
use crate::kernel::{Atom, Context, Priority, Propagation, Propagator, Rule, Subscriptions, View};

pub(crate) struct Times {
    pub a: View,
    pub b: View,
    pub result: View,
}

const PRODUCT: Rule = Rule::new("product", "the factors' bounds limit the product");
const FACTOR: Rule = Rule::new("factor", "the product and one factor limit the other");

impl Propagator for Times {
    fn subscribe(&self, on: &mut Subscriptions) {
        [self.a, self.b, self.result].into_iter().for_each(|view| on.bounds_change(view));
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let Self { a, b, result } = *self;
        let has_both_signs = |cx: &Context, x| cx.min(x) < 0 && cx.max(x) > 0;
        if has_both_signs(cx, a) && has_both_signs(cx, b) {
            raise_mixed(a, b, result, cx)?;
            return raise_mixed(-a, b, -result, cx);
        }
        for (x, scale) in [(a, b), (b, a)] {
            if !has_both_signs(cx, scale) {
                let (x, scale) = if cx.min(scale) >= 0 { (x, scale) } else { (-x, -scale) };
                raise_scaled(x, scale, result, cx)?;
                raise_scaled(-x, scale, -result, cx)?;
            }
        }
        Ok(())
    }

    fn priority(&self) -> Priority {
        Priority::Constant
    }
}

fn times(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

/// Raises the minima in `x · scale = result`, where `scale ≥ 0`.
#[inline]
fn raise_scaled(x: View, scale: View, result: View, cx: &mut Context) -> Propagation {
    let (min, low, high) = (cx.min(x), cx.min(scale), cx.max(scale));
    let least = times(min, if min >= 0 { low } else { high });
    if least > cx.min(result).into() {
        let because = match min {
            _ if high == 0 => [Atom::TRUE, scale.at_least(0), scale.at_most(0)],
            1.. => [x.at_least(min), scale.at_least(low), Atom::TRUE],
            0 => [x.at_least(0), scale.at_least(0), Atom::TRUE],
            _ => [x.at_least(min), scale.at_least(0), scale.at_most(high)],
        };
        return cx.remove_below(result, clamp(least), PRODUCT.because(because));
    }
    let floor = cx.min(result);
    if floor > 0 && high > 0 && times(min, high) < floor.into() {
        let short = (floor - 1) / high; // The greatest `x` that falls short.
        let cap = if short == 0 { Atom::TRUE } else { scale.at_most(high) };
        let because = [result.at_least(short * high + 1), scale.at_least(0), cap];
        cx.remove_below(x, short + 1, FACTOR.because(because))?;
    } else if floor <= 0 && low > 0 && times(min, low) < floor.into() {
        cx.remove_below(
            x,
            floor / low,
            FACTOR.because([result.at_least(floor), scale.at_least(low)]),
        )?;
    }
    Ok(())
}

/// Raises the product's minimum while both factors can have either sign. If it is positive, then
/// neither is 0, and neither is larger than it.
fn raise_mixed(a: View, b: View, result: View, cx: &mut Context) -> Propagation {
    let least = times(cx.min(a), cx.max(b)).min(times(cx.max(a), cx.min(b)));
    let bounds = [a, -a, b, -b].map(|x| x.at_least(cx.min(x)));
    cx.remove_below(result, clamp(least), PRODUCT.because(bounds))?;
    if cx.min(result) > 0 {
        let most = cx.max(result);
        for x in [a, -a, b, -b] {
            cx.remove(x, 0, FACTOR.because([result.at_least(1)]))?;
            cx.remove_above(x, most, FACTOR.because([result.at_least(1), result.at_most(most)]))?;
        }
    }
    Ok(())
}

#[test]
fn agrees_with_its_meaning() {
    use crate::flat::Primitive;
    super::tests::check(|a, b, result| Primitive::Times { a, b, result }, i128::checked_mul);
}
