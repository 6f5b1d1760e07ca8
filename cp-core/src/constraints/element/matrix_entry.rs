//! `matrix[row, column] = result`, on the values of the indices and the bounds of the result.
//! Posting keeps the indices within the matrix.
//!
//! It needs no variable for the pair of indices, which would have as many values as the matrix has
//! entries.

use crate::constraints::Poster;
use crate::flat::Matrix;
use crate::kernel::{
    Atom, Context, Past, Priority, Propagation, Propagator, Rule, Subscriptions, TrailedInt, View,
};

pub(crate) struct MatrixEntry {
    indices: [View; 2],
    matrix: Matrix,
    result: View,
    /// The places of the least entry left and of the greatest, as `row << 32 | column`.
    extremes: [TrailedInt; 2],
    /// For each value of each index: the value of the other that last supported it.
    partners: [Vec<u32>; 2],
}

const NOWHERE: u64 = u64::MAX;

const RANGE: Rule = Rule::new("matrix-result", "the result is one of the entries left");
const MISMATCH: Rule =
    Rule::new("matrix-index", "no entry left in that row or column can be the result");

/// The place at which the index of this axis is `own`, and the other index is `other`.
#[inline]
fn place(axis: usize, own: i64, other: i64) -> [i64; 2] {
    if axis == 0 { [own, other] } else { [other, own] }
}

impl MatrixEntry {
    pub fn new(post: &mut Poster, indices: [View; 2], matrix: &Matrix, result: View) -> Self {
        let partners = matrix.shape.map(|len| vec![0; len]);
        let extremes = [(); 2].map(|()| post.new_trailed(NOWHERE));
        Self { indices, matrix: matrix.clone(), result, extremes, partners }
    }

    /// Side 0 is about the result's minimum. Side 1 negates everything, to be about its maximum.
    fn turned(&self, side: usize) -> (View, i64) {
        if side == 0 { (self.result, 1) } else { (-self.result, -1) }
    }

    /// The least entry left, once turned. It is sought again only when its row or column is lost.
    fn least(&self, side: usize, cx: &mut Context) -> i64 {
        let ([row, column], (_, sign)) = (self.indices, self.turned(side));
        let known = cx.get(self.extremes[side]);
        let known = [(known >> 32) as i64, i64::from(known as u32)];
        if cx.contains(row, known[0]) && cx.contains(column, known[1]) {
            return sign * self.matrix.at(known);
        }
        let mut least = (i64::MAX, [0; 2]);
        cx.find_value(row, |r| {
            let visit = |c| {
                let entry = sign * self.matrix.at([r, c]);
                least = if entry < least.0 { (entry, [r, c]) } else { least };
                false
            };
            cx.find_value(column, visit).is_some()
        });
        cx.work += cx.size(row) * cx.size(column) / 2;
        cx.set(self.extremes[side], (least.1[0] as u64) << 32 | least.1[1] as u64);
        least.0
    }

    /// Removes each value of one index that leads to no entry within the result's bounds.
    fn filter(&mut self, axis: usize, cx: &mut Context) -> Propagation {
        let (own, other) = (self.indices[axis], self.indices[1 - axis]);
        let wanted = cx.min(self.result)..=cx.max(self.result);
        let mut next = Some(cx.min(own));
        while let Some(value) = next {
            let fits = |partner| wanted.contains(&self.matrix.at(place(axis, value, partner)));
            let last = &mut self.partners[axis][value as usize];
            if !(fits(i64::from(*last)) && cx.contains(other, i64::from(*last))) {
                cx.spend(cx.size(other) as usize / 2)?;
                match cx.find_value(other, fits) {
                    Some(partner) => *last = partner as u32,
                    None => cx.remove(own, value, MISMATCH.lazily(2 + axis))?,
                }
            }
            cx.work += 2;
            next = cx.next_from(own, value + 1);
        }
        Ok(())
    }

    /// Each entry below the bound had lost its row or its column.
    fn explain_bound(&self, side: usize, then: &Past, because: &mut Vec<Atom>) {
        let (result, sign) = self.turned(side);
        let floor = then.needed_min(result);
        let fixed = self.indices.map(|index| then.value(index));
        if let [Some(r), Some(c)] = fixed {
            return because.extend([self.indices[0].equals(r), self.indices[1].equals(c)]);
        }
        let axis = usize::from(fixed[1].is_some());
        let (own, other) = (self.indices[axis], self.indices[1 - axis]);
        let is_low = |value, partner| sign * self.matrix.at(place(axis, value, partner)) < floor;
        let partners = || 0..self.matrix.shape[1 - axis] as i64;
        if let Some(value) = fixed[axis] {
            because.push(own.equals(value));
            let low = partners().filter(|&partner| is_low(value, partner));
            return because.extend(low.map(|partner| other.differs_from(partner)));
        }
        let (kept, lost): (Vec<_>, Vec<_>) =
            (0..self.matrix.shape[axis] as i64).partition(|&value| then.contains(own, value));
        let (named, unnamed): (Vec<_>, Vec<_>) =
            partners().partition(|&partner| kept.iter().any(|&value| is_low(value, partner)));
        because.extend(named.into_iter().map(|partner| other.differs_from(partner)));
        let matters = |&value: &i64| unnamed.iter().any(|&partner| is_low(value, partner));
        because.extend(lost.into_iter().filter(matters).map(|value| own.differs_from(value)));
    }

    /// Each entry of the removed line was too low, too high, or had lost its other index.
    fn explain_removal(&self, axis: usize, then: &Past, because: &mut Vec<Atom>) {
        let (value, other) = (then.removed_value(self.indices[axis]), self.indices[1 - axis]);
        let (min, max) = (then.min(self.result), then.max(self.result));
        let partners = match then.value(other) {
            Some(partner) => {
                because.push(other.equals(partner));
                partner..partner + 1
            }
            None => 0..self.matrix.shape[1 - axis] as i64,
        };
        let (mut below, mut above) = (None, None::<i64>);
        for partner in partners {
            match self.matrix.at(place(axis, value, partner)) {
                entry if entry < min => below = below.max(Some(entry)),
                entry if entry > max => above = Some(above.map_or(entry, |a| a.min(entry))),
                _ => because.push(other.differs_from(partner)),
            }
        }
        because.extend(below.map(|entry| self.result.at_least(entry + 1)));
        because.extend(above.map(|entry| self.result.at_most(entry - 1)));
    }
}

impl Propagator for MatrixEntry {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.indices.iter().for_each(|&index| on.any_change(index));
        on.bounds_change(self.result);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let mut do_all_fit = true;
        for side in 0..2 {
            let (result, least) = (self.turned(side).0, self.least(side, cx));
            cx.remove_below(result, least, RANGE.lazily(side))?;
            do_all_fit &= cx.min(result) == least;
        }
        if do_all_fit {
            return cx.spend(4);
        }
        self.filter(0, cx)?;
        self.filter(1, cx)
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        match cue as usize {
            side @ 0..2 => self.explain_bound(side, then, because),
            cue => self.explain_removal(cue - 2, then, because),
        }
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let shape = [1 + case.up_to(3), 1 + case.up_to(3)];
        let entries = (0..shape[0] * shape[1]).map(|_| case.between(-3, 5)).collect();
        let matrix = Matrix::new(shape, entries);
        let mut index =
            || if case.rng.chance(0.9) { case.view_in(-1..=4) } else { case.wild_view() };
        let indices = [index(), index()];
        let result = if case.rng.chance(0.8) { case.view_in(-3..=5) } else { case.wild_view() };
        let primitive =
            crate::flat::Primitive::MatrixEntry { indices, matrix: matrix.clone(), result };
        (primitive, move |v: &Values| {
            let place = indices.map(|index| i64::try_from(v.of(index)).unwrap_or(-1));
            matrix.get(place).map(i128::from) == Some(v.of(result))
        })
    });
}
