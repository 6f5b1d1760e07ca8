//! Array lookups: any number of indices become one, into the part of the array that they can reach.
//! Two indices into a large table of constants stay two.

use super::Flattener;
use super::terms::Value;
use crate::compile::domains::clip;
use crate::compile::formula::Formula;
use crate::compile::operation::Operation;
use crate::compile::sum::Sum;
use crate::compile::{Halt, Step};
use crate::flat::{Matrix, View};
use crate::model::expr::{Axis, Term};
use crate::{Expr, IntSet};

/// Up to this many pairs of indices get a variable, which clauses and the linear relaxation can speak
/// of. The checking build allows none, so that tiny models meet the other form.
const MOST_PAIRS: u64 = if cfg!(feature = "audit") { 0 } else { 64 };

impl Flattener<'_> {
    pub(super) fn lookup(&mut self, array: &[Expr], axes: &[Axis]) -> Step<Value> {
        let size = axes.iter().fold(1_usize, |size, axis| size.saturating_mul(axis.len));
        if size != array.len() {
            let reason = format!("a lookup's indices span {size} entries, not {}", array.len());
            return Err(Halt::Invalid(reason));
        }
        let mut positions = Vec::with_capacity(axes.len());
        for axis in axes {
            let step = self.sum(&axis.index)?.plus(-i128::from(axis.first))?;
            let Some(position) = self.position(step, axis.len)? else {
                return Ok(self.undefined());
            };
            positions.push(position);
        }
        if let [(row, rows), (column, columns)] = &positions[..]
            && rows.size().min(columns.size()) > 1
            && rows.size() * columns.size() > MOST_PAIRS
            && let Some(matrix) = self.matrix(array, [axes[0].len, axes[1].len])
        {
            return Ok(Value::Operation(Operation::MatrixEntry([*row, *column], matrix)));
        }
        // For each value of the index so far, where it leads in the array, if it can occur.
        let (mut index, mut places) = (View::constant(0), vec![Some(0)]);
        for (axis, (step, steps)) in axes.iter().zip(positions) {
            let (first, last) = steps.min().zip(steps.max()).unwrap_or_default();
            let row = |place: Option<usize>| {
                let steps = &steps;
                (first..=last).map(move |s| {
                    Some(place? * axis.len + s as usize).filter(|_| steps.contains(s))
                })
            };
            places = places.into_iter().flat_map(row).collect();
            let mut combined = Sum::from(step).plus((-first).into())?;
            combined.add((last - first + 1).into(), &index.into())?;
            combined.tidy(&self.out.domains)?;
            let used = (0..).zip(&places).filter_map(|(at, place)| place.and(Some(at)));
            index = match combined.as_view(&self.out.domains) {
                Some(view) => view,
                None => self.stand_in(combined, crate::flat::Atom::TRUE, used.collect())?,
            };
        }
        self.pace.spend(places.len())?;
        self.select(index, places.iter().map(|place| place.map(|at| &array[at])))
    }

    /// The array as a matrix, if it has only constants and the constraints may be reshaped.
    fn matrix(&mut self, array: &[Expr], shape: [usize; 2]) -> Option<Matrix> {
        if !self.out.settings.presolve
            || self.out.settings.keep_meanings
            || self.out.strength.is_some()
        {
            return None;
        }
        let constant = |entry: &Expr| match entry.0 {
            Term::Const(value) if value.unsigned_abs() < 1 << 62 => Some(value),
            _ => None,
        };
        let read = || Some(Matrix::new(shape, array.iter().map(constant).collect::<Option<_>>()?));
        self.matrices.entry((array, shape[1])).or_insert_with(read).clone()
    }

    /// The term is defined only if `sum` is in `0..len`. Gives a view that is always in that
    /// range and is the sum if it can be, with its values; `None` if it never can.
    pub(super) fn position(&mut self, sum: Sum, len: usize) -> Step<Option<(View, IntSet)>> {
        let range = (0, len as i128 - 1);
        let mut values = sum.values(&self.out.domains)?.intersection(&clip(range).into());
        if values.is_empty() {
            return Ok(None);
        }
        let in_range = self.defined_if(Formula::between(&sum, range, &self.out.domains)?);
        if self.out.domains.truth(in_range) == Some(false) {
            return Ok(None);
        }
        let view = self.stand_in(sum, in_range, values.clone())?;
        values = self.out.domains.values(view).intersection(&clip(range).into());
        Ok((!values.is_empty()).then_some((view, values)))
    }

    /// The entry at the index, which never chooses a missing one.
    fn select<'e>(
        &mut self,
        index: View,
        entries: impl Iterator<Item = Option<&'e Expr>>,
    ) -> Step<Value> {
        let mut array: Vec<View> = Vec::with_capacity(entries.size_hint().0);
        for (at, entry) in (0..).zip(entries) {
            let view = match entry {
                None => array.last().copied().unwrap_or(View::constant(0)),
                Some(entry) if entry.node().is_none() => self.view(entry)?,
                Some(entry) => {
                    let (view, defined) = self.optional(|this| this.entry(entry))?;
                    self.defined_if(Formula::any([!Formula::is(index, at), defined]));
                    view
                }
            };
            array.push(view);
        }
        // Entries in arithmetic progression need no lookup.
        let gap = |pair: &[View]| {
            let gap = i128::from(pair[1].offset) - i128::from(pair[0].offset);
            (pair[0].signed == pair[1].signed).then_some(gap)
        };
        if let Some(slope @ -1..=1) = array.get(..2).map_or(Some(0), gap)
            && array.windows(2).all(|pair| gap(pair) == Some(slope))
        {
            let mut sum = Sum::from(array[0]);
            sum.add(slope, &index.into())?;
            return Ok(Value::Sum(sum));
        }
        Ok(Value::Operation(Operation::Element(index, array)))
    }

    /// Other lookups share the array, so its entries count as shared too.
    fn entry(&mut self, entry: &Expr) -> Step<View> {
        match &entry.0 {
            Term::Node(node) if entry.is_condition() => {
                let atom = self.shared_condition(node)?;
                self.out.truth(atom)
            }
            Term::Node(node) => {
                let sum = self.shared(node)?;
                self.out.view(sum)
            }
            _ => self.view(entry),
        }
    }
}
