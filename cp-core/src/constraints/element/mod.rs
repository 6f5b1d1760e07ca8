//! Posting `array[index] = result`, with one index or two.

mod bounds;
mod domain;
mod matrix_entry;
mod rows;

use self::bounds::ElementBounds;
use self::domain::ElementDomain;
use self::matrix_entry::MatrixEntry;
use crate::Strength;
use crate::constraints::Poster;
use crate::flat::Matrix;
use crate::kernel::View;

/// Up to this many constant entries become clauses.
const MOST_LISTED_ENTRIES: usize = 4096;

impl Poster<'_> {
    pub(super) fn element(&mut self, index: View, array: &[View], result: View) {
        let positions = self.members(index).intersection(&(0..=array.len() as i64 - 1).into());
        let entries: Vec<_> = positions.iter().map(|at| (at, array[at as usize])).collect();
        let constants = entries.iter().map(|&(at, entry)| Some((at, self.value(entry)?)));
        if let Some(pairs) = constants.collect::<Option<Vec<_>>>()
            && (pairs.len() <= MOST_LISTED_ENTRIES || self.strength == Some(Strength::Domain))
        {
            return self.pairs(index, result, pairs);
        }
        self.restrict(index, &positions);
        self.name_values(index);
        let span = self.max(result).abs_diff(self.min(result));
        let by_value = match self.strength {
            Some(Strength::Domain) => self.size(result) <= 1024,
            Some(_) => false,
            None => span < 64 && !self.learns(),
        };
        if by_value {
            let propagator = ElementDomain::new(self, index, &entries, result);
            self.propagator(propagator);
        }
        if !by_value || span >= 64 {
            let propagator = ElementBounds::new(self, index, &entries, result);
            self.propagator(propagator);
        }
    }

    pub(super) fn matrix_entry(&mut self, indices: [View; 2], matrix: &Matrix, result: View) {
        for (index, len) in indices.into_iter().zip(matrix.shape) {
            self.restrict(index, &(0..=len as i64 - 1).into());
            self.name_values(index);
        }
        let propagator = MatrixEntry::new(self, indices, matrix, result);
        self.propagator(propagator);
    }
}

#[cfg(test)]
mod tests {
    use crate::constraints::harness::{self, Values};
    use crate::flat::Primitive;
    use crate::kernel::View;

    pub(super) fn element(
        index: View,
        array: Vec<View>,
        result: View,
    ) -> (Primitive, impl Fn(&Values) -> bool) {
        (Primitive::Element { index, array: array.clone(), result }, move |v: &Values| {
            let entry = usize::try_from(v.of(index)).ok().and_then(|at| array.get(at));
            entry.is_some_and(|&entry| v.of(entry) == v.of(result))
        })
    }

    #[test]
    fn agrees_with_its_meaning() {
        harness::check(|case| {
            let index = if case.rng.chance(0.8) { case.view_in(-1..=4) } else { case.wild_view() };
            let result = case.wild_view();
            element(index, (0..case.up_to(4)).map(|_| case.wild_view()).collect(), result)
        });
    }
}
