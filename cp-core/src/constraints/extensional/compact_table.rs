//! Compact-Table (Demeulenaere and others, 2016).
//!
//! The terms spell one of a table's rows. A bit for each row says whether it is still possible,
//! and a value stays while one of its rows does. Posting keeps each term to its column's values.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, Table, trace};
//! let mut model = Model::new();
//! let (x, y, z) = (model.int(1..=9), model.int(1..=9), model.int(1..=9));
//! model.post(Constraint::allowed([x, y, z], &Table::new([[1, 2, 3], [4, 5, 6]])));
//! model.post(x.at_least(2));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[2], [6].into());
//! # Ok::<(), cp_core::Error>(())
//! ```

use crate::IntSet;
use crate::constraints::Poster;
use crate::constraints::common::are_independent;
use crate::constraints::common::sparse_set::SparseSet;
use crate::kernel::{
    Atom, Context, Past, Propagation, Propagator, Rule, Subscriptions, TrailedInt, View,
};

pub(crate) struct CompactTable {
    columns: Box<[Column]>,
    /// The rows that are still possible, 64 to a word, and the words that are not yet zero.
    rows: Box<[TrailedInt]>,
    words: SparseSet,
    scratch: Box<[u64]>,
}

struct Column {
    term: View,
    values: Box<[i64]>,
    /// The values that the term had at the last run.
    present: SparseSet,
    /// For each value in turn, the words of the rows that hold it.
    supports: Box<[u64]>,
    /// By value: the word in which a row for it was last found.
    hints: Box<[u32]>,
}

const UNSUPPORTED: Rule = Rule::new("table-support", "every row with this value is ruled out");
const NO_ROW: Rule = Rule::new("table-empty", "every row is ruled out");

impl Column {
    #[inline]
    fn rows_of(&self, value: usize, words: usize) -> &[u64] {
        &self.supports[value * words..][..words]
    }
}

impl CompactTable {
    pub fn new(post: &mut Poster, terms: &[View], values: &[IntSet], rows: &[&[i64]]) -> Self {
        let words = rows.len().div_ceil(64);
        let column = |(at, &term): (usize, &View)| {
            let values: Box<[i64]> = values[at].iter().collect();
            let mut supports = vec![0; values.len() * words].into_boxed_slice();
            for (i, row) in rows.iter().enumerate() {
                supports[values.partition_point(|&v| v < row[at]) * words + i / 64] |=
                    1 << (i % 64);
            }
            let (present, hints) =
                (SparseSet::full(post, values.len()), vec![0; values.len()].into());
            Column { term, values, present, supports, hints }
        };
        Self {
            columns: terms.iter().enumerate().map(column).collect(),
            rows: rows
                .chunks(64)
                .map(|rows| post.new_trailed(u64::MAX >> (64 - rows.len())))
                .collect(),
            words: SparseSet::full(post, words),
            scratch: vec![0; words].into(),
        }
    }

    /// Drops the rows of the values that a column has lost, or keeps those of the values that it
    /// has left, whichever are fewer. Says whether it had lost any.
    fn drop_rows(&mut self, at: usize, cx: &mut Context) -> bool {
        let column = &mut self.columns[at];
        let before = column.present.len(cx);
        column.present.retain(cx, |cx, value| cx.contains(column.term, column.values[value]));
        let left = column.present.len(cx);
        if left == before {
            return false;
        }
        let (places, flip) = if left < before - left { (0..left, 0) } else { (left..before, !0) };
        cx.work += (places.len() * self.words.len(cx)) as u64;
        self.words.members(cx).for_each(|word| self.scratch[word] = 0);
        for place in places {
            let rows = column.rows_of(column.present.at(place), self.rows.len());
            self.words.members(cx).for_each(|word| self.scratch[word] |= rows[word]);
        }
        for word in self.words.members(cx) {
            cx.set(self.rows[word], cx.get(self.rows[word]) & (self.scratch[word] ^ flip));
        }
        self.words.retain(cx, |cx, word| cx.get(self.rows[word]) != 0);
        true
    }

    fn drop_values(&mut self, at: usize, cx: &mut Context) -> Propagation {
        let column = &mut self.columns[at];
        for place in (0..column.present.len(cx)).rev() {
            let value = column.present.at(place);
            let rows = column.rows_of(value, self.rows.len());
            let is_supported = |&word: &usize| rows[word] & cx.get(self.rows[word]) != 0;
            if is_supported(&(column.hints[value] as usize)) {
                continue;
            }
            if let Some(word) = self.words.members(cx).find(is_supported) {
                column.hints[value] = word as u32;
            } else {
                column.present.remove(cx, value);
                cx.remove(column.term, column.values[value], UNSUPPORTED.lazily(at))?;
            }
        }
        cx.spend(column.present.len(cx))
    }
}

impl Propagator for CompactTable {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (at, column) in self.columns.iter().enumerate() {
            on.tagged(at).any_change(column.term);
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let (mut changes, mut latest) = (0, 0);
        while let Some(at) = cx.next_change() {
            if self.drop_rows(at, cx) {
                (changes, latest) = (changes + 1, at);
            }
        }
        if self.words.len(cx) == 0 {
            return Err(cx.fail(NO_ROW.lazily(self.columns.len())));
        }
        // A column's own losses cost its other values nothing.
        for at in (0..self.columns.len()).filter(|&at| changes > usize::from(at == latest)) {
            if self.columns[at].present.len(cx) > 1 {
                self.drop_values(at, cx)?;
            }
        }
        Ok(())
    }

    /// Lists lost values until they have ruled out all the rows in question.
    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let words = self.rows.len();
        let mut rows = self.columns.get(cue as usize).map_or(vec![u64::MAX; words], |column| {
            let lost = then.removed_value(column.term);
            column.rows_of(column.values.partition_point(|&value| value < lost), words).to_vec()
        });
        for (_, column) in self.columns.iter().enumerate().filter(|&(at, _)| at != cue as usize) {
            let first = because.len();
            for (i, &value) in column.values.iter().enumerate() {
                let lost = column.rows_of(i, words);
                let is_needed = lost.iter().zip(&rows).any(|(lost, rows)| lost & rows != 0);
                if is_needed && !then.contains(column.term, value) {
                    rows.iter_mut().zip(lost).for_each(|(rows, lost)| *rows &= !lost);
                    because.push(column.term.differs_from(value));
                }
            }
            if let Some(value) = then.value(column.term).filter(|_| because.len() > first + 1) {
                because.truncate(first);
                because.push(column.term.equals(value));
            }
        }
    }

    fn is_idempotent(&self) -> bool {
        are_independent(self.columns.iter().map(|column| column.term))
    }
}

#[test]
fn agrees_with_its_meaning() {
    super::tests::check_rows(|post, terms, rows| {
        let columns = (0..terms.len()).map(|at| rows.iter().map(|row| row[at]).collect());
        let propagator = CompactTable::new(post, terms, &columns.collect::<Vec<_>>(), rows);
        post.propagator(propagator);
    });
}
