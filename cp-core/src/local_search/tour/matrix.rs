//! A number for each arc.

/// The cost of an arc that the model rules out. All others, and their sums, stay far below it.
pub(super) const FORBIDDEN: i64 = 1 << 50;
/// Costs and transit times are cut off at this size.
pub(super) const LARGEST: i64 = 1 << 36;

#[derive(Clone)]
pub(super) struct Matrix {
    count: usize,
    by_row: Vec<i64>,
}

impl Matrix {
    pub fn new(count: usize, value: i64) -> Self {
        Self { count, by_row: vec![value; count * count] }
    }

    /// The number of nodes.
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn at(&self, from: usize, to: usize) -> i64 {
        self.by_row[from * self.count + to]
    }

    #[inline]
    pub fn at_mut(&mut self, from: usize, to: usize) -> &mut i64 {
        &mut self.by_row[from * self.count + to]
    }

    #[inline]
    pub fn row(&self, from: usize) -> &[i64] {
        &self.by_row[from * self.count..][..self.count]
    }

    pub fn allows(&self, from: usize, to: usize) -> bool {
        self.at(from, to) < FORBIDDEN
    }

    pub fn transposed(&self) -> Self {
        let by_column = (0..self.by_row.len()).map(|at| self.at(at % self.count, at / self.count));
        Self { count: self.count, by_row: by_column.collect() }
    }

    pub fn of_tour(&self, tour: &[usize]) -> i64 {
        let closing = self.at(tour[tour.len() - 1], tour[0]);
        closing + tour.windows(2).map(|pair| self.at(pair[0], pair[1])).sum::<i64>()
    }

    /// Whether a segment costs the same in both directions. A few forbidden arcs do not count.
    pub fn is_symmetric(&self) -> bool {
        let pairs = (0..self.count).flat_map(|a| (0..a).map(move |b| (a, b)));
        let costs = pairs.map(|(a, b)| (self.at(a, b), self.at(b, a)));
        let mut uneven = costs.filter(|(forth, back)| forth != back).enumerate();
        uneven.all(|(seen, (forth, back))| seen < 4 && forth.max(back) == FORBIDDEN)
    }
}

/// At most `count` of the nodes, those with the least keys, ascending.
pub(super) fn least_by_key<T: Ord>(
    nodes: impl Iterator<Item = T>,
    count: usize,
    key: impl Fn(&T) -> i64,
) -> Vec<T> {
    let mut all: Vec<_> = nodes.map(|node| (key(&node), node)).collect();
    if all.len() > count {
        all.select_nth_unstable(count);
        all.truncate(count);
    }
    all.sort_unstable();
    all.into_iter().map(|own| own.1).collect()
}
