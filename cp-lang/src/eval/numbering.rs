//! Warnings for values that count from one number, where their list counts from another.

use std::ops::RangeInclusive;

use cp_core::{Expr, IntSet};
use rustc_hash::FxHashSet;

use super::Evaluator;
use crate::Axis;
use crate::syntax::Ast;

/// What is kept between checks, so that a loop pays for them once.
#[derive(Default)]
pub(super) struct Checked {
    /// Where each index starts that has been looked at.
    places: FxHashSet<usize>,
    /// The least value of each variable, and the greatest.
    corners: [Vec<i64>; 2],
}

/// The cure for an index that goes by the numbers that a list was built over.
pub(super) fn renumbering_cure(built_from: i64) -> String {
    let shift = 1 - i128::from(built_from);
    let sign = if shift > 0 { '+' } else { '-' };
    format!("a list or a slice is indexed from 1: write `… {sign} {}` as the index", shift.abs())
}

impl Evaluator<'_> {
    /// `loss[load]`, where `loss` was built over `0..n` and `load` can be 0.
    pub(super) fn check_index_numbering(
        &mut self,
        axis: &Axis,
        term: &Expr,
        base: &Ast,
        index: &Ast,
    ) {
        let Some(built) = axis.renumbered_from() else { return };
        if !self.checked.places.insert(index.span.start) {
            return;
        }
        let reached = self.at_corners(term);
        let is_lost = |&at: &i64| built.contains(&at) && axis.position(at).is_none();
        let ends_with_it = term.as_var().is_some() && reached[1] == Some(*built.end());
        if reached.iter().flatten().any(is_lost) || ends_with_it {
            let message = |this: &Self| {
                let (list, first, last) = (this.quote(base), built.start(), built.end());
                format!("{list} was built over {first}..{last}, and has the indices {axis}")
            };
            self.warn(&index.span, message, &renumbering_cure(*built.start()));
        }
    }

    /// Two values that a term takes: with every variable at its least, and at its greatest.
    fn at_corners(&mut self, term: &Expr) -> [Option<i64>; 2] {
        let [least, greatest] = &mut self.checked.corners;
        for domain in self.model.vars().skip(least.len()).map(|var| self.model.domain(var)) {
            least.push(IntSet::min(domain).unwrap_or(0));
            greatest.push(IntSet::max(domain).unwrap_or(0));
        }
        [term.evaluate(least), term.evaluate(greatest)]
    }

    /// Warns if the `terms` of a global, which stand for the `indices` of `list`, span just as many
    /// values but start at another.
    pub fn check_value_numbering(
        &mut self,
        (terms, ast): (&[Expr], &Ast),
        indices: RangeInclusive<i64>,
        list: &str,
    ) {
        let widen = |(low, high): (i64, i64), term| {
            self.bounds(term).map(|(min, max)| (low.min(min), high.max(max)))
        };
        let Some((low, high)) = terms.iter().try_fold((i64::MAX, i64::MIN), widen) else { return };
        let (first, last) = indices.into_inner();
        if low < high && low != first && high.checked_sub(low) == last.checked_sub(first) {
            let message = |this: &Self| {
                let values = this.quote(ast);
                format!("{values} takes the values {low}..{high}, and {list} are {first}..{last}")
            };
            let help = "number them alike: only a whole, declared array keeps its own indices";
            self.warn(&ast.span, message, help);
        }
    }
}
