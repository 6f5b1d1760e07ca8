//! A term to branch on: its domain, and the first thing to try with it.

use crate::ValueOrder;
use crate::flat::Image;
use crate::kernel::{Atom, Context, Kernel, View};
use crate::rng::Rng;

/// Left to itself, the solver halves domains larger than this rather than trying their values.
const SPLIT_ABOVE: u64 = 1024;
/// A bound beyond this says "no bound" more than it says where the solutions are.
const FAR: i64 = 1 << 31;
/// A larger domain with holes is not walked to find the value of a given rank.
const WALKABLE: u64 = 1 << 20;

impl Image {
    #[inline]
    pub(crate) fn is_fixed(self, cx: &Context) -> bool {
        match self {
            Self::View(view) => cx.is_fixed(view),
            Self::Truth(atom) => cx.is_true(atom) || cx.is_false(atom),
        }
    }

    /// The atom that gives it its value in a solution.
    pub(crate) fn as_in(self, solution: &[i64]) -> Atom {
        match (self, self.value(solution)) {
            (Self::View(view), value) => view.equals(value),
            (Self::Truth(atom), 1) => atom,
            (Self::Truth(atom), _) => !atom,
        }
    }

    // The rest are only for terms that are not fixed.

    #[inline]
    fn of_view<T>(self, read: impl FnOnce(View) -> T, otherwise: T) -> T {
        if let Self::View(view) = self { read(view) } else { otherwise }
    }

    #[inline]
    pub(super) fn size(self, cx: &Context) -> u64 {
        self.of_view(|view| cx.size(view), 2)
    }

    #[inline]
    pub(super) fn min(self, cx: &Context) -> i64 {
        self.of_view(|view| cx.min(view), 0)
    }

    #[inline]
    pub(super) fn max(self, cx: &Context) -> i64 {
        self.of_view(|view| cx.max(view), 1)
    }

    /// The gap between its two smallest values.
    pub(super) fn regret(self, cx: &Context) -> u64 {
        self.of_view(|view| cx.values(view).nth(1).map_or(0, |v| v.abs_diff(cx.min(view))), 1)
    }

    pub(super) fn first_try(
        self,
        order: Option<ValueOrder>,
        kernel: &Kernel,
        rng: &mut Rng,
    ) -> Atom {
        use ValueOrder::*;
        match (self, order) {
            (Self::View(view), Some(order)) => try_value(view, order, kernel, rng),
            (Self::View(view), None) => {
                let (min, max) = (kernel.cx.min(view), kernel.cx.max(view));
                match max.abs_diff(min) {
                    ..SPLIT_ABOVE => try_value(view, Min, kernel, rng),
                    _ if min < -FAR && max >= 0 => view.at_least(0),
                    _ if min < -FAR => try_value(view, ReverseSplit, kernel, rng),
                    _ => try_value(view, Split, kernel, rng),
                }
            }
            (Self::Truth(atom), Some(Max | ReverseSplit | ExcludeMin)) => atom,
            (Self::Truth(atom), Some(Random)) if rng.chance(0.5) => atom,
            (Self::Truth(atom), _) => !atom,
        }
    }
}

#[inline]
fn try_value(view: View, order: ValueOrder, kernel: &Kernel, rng: &mut Rng) -> Atom {
    let cx = &kernel.cx;
    let (min, max) = (cx.min(view), cx.max(view));
    let middle = ((i128::from(min) + i128::from(max)) >> 1) as i64;
    // A learning kernel pays for each value that it names, so it says the same with a bound.
    let lowest = |view: View| match kernel.learns && !cx.literals.has_equalities(view.var()) {
        true => view.at_most(cx.min(view)),
        false => view.equals(cx.min(view)),
    };
    match order {
        ValueOrder::Min => lowest(view),
        ValueOrder::Max => lowest(-view),
        ValueOrder::ExcludeMin => !lowest(view),
        ValueOrder::ExcludeMax => !lowest(-view),
        ValueOrder::Split => view.at_most(middle),
        ValueOrder::ReverseSplit => view.at_least(middle + 1),
        ValueOrder::Median => view.equals(of_rank(view, (cx.size(view) - 1) / 2, cx)),
        ValueOrder::Random => {
            let rank = ((u128::from(rng.next()) * u128::from(cx.size(view))) >> 64) as u64;
            view.equals(of_rank(view, rank, cx))
        }
        ValueOrder::Middle => {
            let above = cx.next_from(view, middle + 1).unwrap_or(max);
            let below = cx.next_from(-view, -middle).map_or(min, |value| -value);
            view.equals(if below.abs_diff(min) >= max.abs_diff(above) { below } else { above })
        }
    }
}

/// The value with `rank` smaller ones.
fn of_rank(view: View, rank: u64, cx: &Context) -> i64 {
    let (min, max) = (cx.min(view), cx.max(view));
    let has_holes = cx.size(view) <= max.abs_diff(min);
    match has_holes && rank < WALKABLE {
        true => cx.values(view).nth(rank as usize),
        false => cx.next_from(view, min.saturating_add_unsigned(rank)),
    }
    .unwrap_or(max)
}
