//! What a batch found.

use crate::bitset::{Count, KEPT, Sheet};
use crate::{Model, Stats, Var};

/// The kept solutions, as rows of values. Row `KEPT * i + k` is solution `k` of instance `i`.
#[derive(Clone, Debug)]
enum Rows {
    /// Each value less `origin`.
    Bytes {
        rows: Vec<u8>,
        origin: i64,
    },
    Wide(Vec<i64>),
}

/// An [`Answer`] for each instance of a batch, in order.
#[derive(Clone, Debug)]
pub struct Answers {
    pub(crate) counts: Vec<Count>,
    rows: Rows,
    pub(crate) stats: Stats,
    width: usize,
}

impl Answers {
    pub(crate) fn for_model(model: &Model) -> Self {
        let domains = || model.vars().map(|var| model.domain(var));
        let least = domains().filter_map(|domain| domain.min()).min().unwrap_or(0);
        let greatest = domains().filter_map(|domain| domain.max()).max().unwrap_or(0);
        let fits = |&origin: &i64| origin <= least && greatest.abs_diff(origin) <= u8::MAX.into();
        let rows = match [0, least].into_iter().find(fits) {
            Some(origin) => Rows::Bytes { rows: Vec::new(), origin },
            None => Rows::Wide(Vec::new()),
        };
        Self { counts: Vec::new(), rows, stats: Stats::default(), width: model.vars().len() }
    }

    /// Makes room for this many instances, none of them searched yet.
    pub(crate) fn reset(&mut self, instances: usize) {
        self.stats = Stats::default();
        self.counts.clear();
        self.counts.resize(instances, Count { count: 0, cut_short: true });
        match &mut self.rows {
            Rows::Bytes { rows, .. } => rows.resize(KEPT * instances * self.width, 0),
            Rows::Wide(rows) => rows.resize(KEPT * instances * self.width, 0),
        }
    }

    /// Keeps checked values as an instance's solution number `k`.
    pub(crate) fn keep(&mut self, instance: usize, k: usize, values: &[i64]) {
        let place = self.place(instance, k);
        match &mut self.rows {
            Rows::Bytes { rows, origin } => rows[place]
                .iter_mut()
                .zip(values)
                .for_each(|(byte, value)| *byte = (value - *origin) as u8),
            Rows::Wide(rows) => rows[place].copy_from_slice(values),
        }
    }

    /// The instances in stretches of `len`, for the bitset engine to fill in.
    pub(crate) fn sheets(&mut self, len: usize) -> impl Iterator<Item = Sheet<'_>> + Send {
        let Rows::Bytes { rows, origin } = &mut self.rows else {
            unreachable!("the values of a bitset network span less than a byte")
        };
        let (origin, kept) = (*origin, rows.chunks_mut(KEPT * len * self.width));
        let sheets = self.counts.chunks_mut(len).zip(kept).enumerate();
        sheets.map(move |(at, (counts, kept))| Sheet { first: at * len, counts, kept, origin })
    }

    #[inline]
    fn place(&self, instance: usize, k: usize) -> std::ops::Range<usize> {
        let start = (KEPT * instance + k) * self.width;
        start..start + self.width
    }

    /// The answer for the instance at this position.
    #[inline]
    pub fn get(&self, instance: usize) -> Option<Answer<'_>> {
        (instance < self.counts.len()).then_some(Answer { answers: self, instance })
    }

    /// The answers, in the order of the instances.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Answer<'_>> {
        (0..self.counts.len()).map(|instance| Answer { answers: self, instance })
    }

    /// The effort that the whole batch took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

/// What was found for one instance.
#[derive(Clone, Copy, Debug)]
pub struct Answer<'a> {
    answers: &'a Answers,
    instance: usize,
}

impl<'a> Answer<'a> {
    /// How many solutions were found: never more than were asked for.
    #[inline]
    pub fn count(self) -> u64 {
        self.answers.counts[self.instance].count
    }

    /// Whether a time limit, a failure limit or an interrupt ended the search. If not, a count
    /// below the number asked for is exact.
    #[inline]
    pub fn is_cut_short(self) -> bool {
        self.answers.counts[self.instance].cut_short
    }

    /// The first solution found.
    #[inline]
    pub fn first(self) -> Option<Values<'a>> {
        self.solution(0)
    }

    /// The second solution found.
    #[inline]
    pub fn second(self) -> Option<Values<'a>> {
        self.solution(1)
    }

    #[inline]
    fn solution(self, k: usize) -> Option<Values<'a>> {
        let place = self.answers.place(self.instance, k);
        (self.count() > k as u64).then(|| match &self.answers.rows {
            Rows::Bytes { rows, origin } => Values(Row::Bytes(&rows[place], *origin)),
            Rows::Wide(rows) => Values(Row::Wide(&rows[place])),
        })
    }
}

/// One checked solution of an instance: a value for each variable.
#[derive(Clone, Copy, Debug)]
pub struct Values<'a>(Row<'a>);

#[derive(Clone, Copy, Debug)]
enum Row<'a> {
    Bytes(&'a [u8], i64),
    Wide(&'a [i64]),
}

impl<'a> Values<'a> {
    /// One variable's value.
    ///
    /// # Panics
    /// If the variable is from another model.
    pub fn get(self, var: impl Into<Var>) -> i64 {
        match self.0 {
            Row::Bytes(row, origin) => origin + i64::from(row[var.into().index()]),
            Row::Wide(row) => row[var.into().index()],
        }
    }

    /// Every variable's value, in the order of [`Model::vars`].
    pub fn to_vec(self) -> Vec<i64> {
        match self.0 {
            Row::Bytes(row, origin) => row.iter().map(|&byte| origin + i64::from(byte)).collect(),
            Row::Wide(row) => row.to_vec(),
        }
    }

    /// The same without a copy, provided that every declared domain lies within `0..=255`.
    #[inline]
    pub fn as_bytes(self) -> Option<&'a [u8]> {
        if let Row::Bytes(row, 0) = self.0 { Some(row) } else { None }
    }
}
