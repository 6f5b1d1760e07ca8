//! A table of constants that many lookups share.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use crate::IntSet;

/// Two are equal only if one is a clone of the other, so that comparing them costs nothing.
#[derive(Clone, Debug)]
pub(crate) struct Matrix(Arc<Entries>);

#[derive(Debug)]
pub(crate) struct Entries {
    /// How many rows, and how many columns.
    pub shape: [usize; 2],
    pub values: IntSet,
    by_row: Vec<i64>,
}

impl Matrix {
    pub fn new(shape: [usize; 2], by_row: Vec<i64>) -> Self {
        debug_assert_eq!(shape[0] * shape[1], by_row.len());
        Self(Arc::new(Entries { shape, values: by_row.iter().copied().collect(), by_row }))
    }
}

impl Entries {
    #[inline]
    pub fn at(&self, [row, column]: [i64; 2]) -> i64 {
        self.by_row[row as usize * self.shape[1] + column as usize]
    }

    #[cfg(test)]
    pub fn get(&self, place: [i64; 2]) -> Option<i64> {
        let is_within = |axis: usize| (0..self.shape[axis] as i64).contains(&place[axis]);
        (is_within(0) && is_within(1)).then(|| self.at(place))
    }
}

impl Deref for Matrix {
    type Target = Entries;

    #[inline]
    fn deref(&self) -> &Entries {
        &self.0
    }
}

impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Matrix {}

impl Hash for Matrix {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shape.hash(state);
    }
}
