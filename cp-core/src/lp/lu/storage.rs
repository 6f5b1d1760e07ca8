//! Sparse matrices in one array, and the vector that a solve works on.

use std::ops::Range;

use super::{DROP_TOLERANCE, Entry};

/// The rows, or the columns, of a matrix, one after another.
pub(super) struct Lists {
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }
}

impl Lists {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[Entry] {
        &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.entries.clear();
    }

    #[inline]
    pub fn push(&mut self, list: impl IntoIterator<Item = Entry>) {
        self.entries.extend(list);
        self.starts.push(self.entries.len() as u32);
    }

    pub fn rename(&mut self, names: &[u32]) {
        self.entries.iter_mut().for_each(|entry| entry.0 = names[entry.0 as usize]);
    }

    /// Sets the entries with this index, or a higher one, to 0.
    pub fn zero_from(&mut self, first: usize) {
        self.entries.iter_mut().filter(|e| e.0 as usize >= first).for_each(|entry| entry.1 = 0.0);
    }

    /// Becomes the transpose of a matrix whose indices are below `len`.
    pub fn transpose(&mut self, other: &Self, len: usize) {
        self.starts.clear();
        self.starts.resize(len + 2, 0);
        other.entries.iter().for_each(|entry| self.starts[entry.0 as usize + 2] += 1);
        (2..len + 2).for_each(|at| self.starts[at] += self.starts[at - 1]);
        self.entries.resize(other.entries.len(), (0, 0.0));
        for list in 0..other.len() {
            for &(index, value) in other.get(list) {
                let next = &mut self.starts[index as usize + 1];
                self.entries[*next as usize] = (list as u32, value);
                *next += 1;
            }
        }
        self.starts.pop();
    }
}

/// A dense vector with a bit for each entry that may not be zero. A triangular solve walks the
/// bits in order, so it skips 64 zeros at a time and needs no symbolic phase.
#[derive(Default)]
pub(super) struct Workspace {
    values: Vec<f64>,
    marks: Vec<u64>,
}

impl Workspace {
    pub fn resize(&mut self, len: usize) {
        self.values.resize(len, 0.0);
        self.marks.resize(len.div_ceil(64), 0);
    }

    #[inline]
    pub fn add(&mut self, at: u32, value: f64) {
        self.values[at as usize] += value;
        self.marks[at as usize / 64] |= 1 << (at % 64);
    }

    /// Gives the work that it took.
    #[inline]
    pub fn add_multiple(&mut self, factor: f64, entries: &[Entry]) -> usize {
        let (values, marks) = (&mut self.values[..], &mut self.marks[..]);
        for &(at, value) in entries {
            values[at as usize] += factor * value;
            marks[at as usize / 64] |= 1 << (at % 64);
        }
        entries.len() + 3
    }

    #[inline]
    pub fn dot(&self, entries: &[Entry]) -> f64 {
        entries.iter().map(|&(at, value)| value * self.values[at as usize]).sum()
    }

    #[inline]
    pub fn take(&mut self, at: usize) -> f64 {
        std::mem::take(&mut self.values[at])
    }

    /// Gives the new value.
    #[inline]
    pub fn scale(&mut self, at: usize, factor: f64) -> f64 {
        self.values[at] *= factor;
        self.values[at]
    }

    /// Visits the non-zeros from the first up, those that earlier visits add included.
    #[inline]
    pub fn ascend(&mut self, range: Range<usize>, mut visit: impl FnMut(&mut Self, usize, f64)) {
        for word in range.start / 64..range.end.div_ceil(64) {
            let mut unseen = u64::MAX;
            while self.marks[word] & unseen != 0 {
                let bit = (self.marks[word] & unseen).trailing_zeros();
                unseen = !1 << bit;
                let at = 64 * word + bit as usize;
                let value = self.values[at];
                if value.abs() <= DROP_TOLERANCE {
                    self.values[at] = 0.0;
                } else if range.contains(&at) {
                    visit(self, at, value);
                }
            }
        }
    }

    /// Visits the non-zeros from the last down, and leaves the vector empty.
    #[inline]
    pub fn drain_descending(&mut self, mut visit: impl FnMut(&mut Self, usize, f64)) {
        for word in (0..self.marks.len()).rev() {
            while self.marks[word] != 0 {
                let bit = self.marks[word].ilog2();
                self.marks[word] ^= 1 << bit;
                let at = 64 * word + bit as usize;
                let value = self.take(at);
                if value.abs() > DROP_TOLERANCE {
                    visit(self, at, value);
                }
            }
        }
    }

    pub fn copy_to(&mut self, entries: &mut Vec<Entry>) {
        entries.clear();
        self.ascend(0..self.values.len(), |_, at, value| entries.push((at as u32, value)));
    }
}
