//! The goal, as a weighted sum of variables that a technique understands.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::flat::{Flat, Linear, Primitive};
use crate::kernel::{Atom, Signed, VarId, View};

/// Replaces each variable that is not known by the sum that bounds it from below, and drops it if
/// there is none. Constants are dropped too. A weight is positive.
pub(super) fn terms(
    flat: &Flat,
    goal: Option<View>,
    is_known: impl Fn(VarId) -> bool,
) -> Vec<(i64, Signed)> {
    // For `x`: a linear, and whether to mirror it so that it reads `… ≤ x`. Equations go first.
    let mut floors: FxHashMap<Signed, (&Linear, bool)> = FxHashMap::default();
    for wants_equation in [true, false] {
        for posted in flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE) {
            let ((Primitive::LinearEq(linear), true) | (Primitive::LinearLe(linear), false)) =
                (&posted.primitive, wants_equation)
            else {
                continue;
            };
            for &(_, x) in linear.terms.iter().filter(|term| term.0 == 1) {
                floors.entry(-x).or_insert((linear, false));
                if wants_equation {
                    floors.entry(x).or_insert((linear, true));
                }
            }
        }
    }

    let (mut known, mut used) = (Vec::new(), FxHashSet::default());
    let mut open = Vec::from_iter(goal.map(|goal| (1_i64, goal.signed)));
    while let Some((weight, x)) = open.pop() {
        if is_known(x.var()) {
            known.push((weight, x));
        } else if let Some(&(linear, is_mirrored)) = floors.get(&x)
            && used.insert(std::ptr::from_ref(linear))
        {
            for &(factor, y) in linear.terms.iter().filter(|term| term.1.var() != x.var()) {
                open.push((weight.saturating_mul(factor), if is_mirrored { -y } else { y }));
            }
        }
    }
    known
}
