//! When to restart, and in which style to dive next.

use crate::SearchMode;
use crate::search::board::Board;
use crate::search::learning::{Dive, Searcher, Style};
use crate::search::paced;

const SHORTEST_DIVE: u64 = paced(32);
/// The caller's starting values are followed for this many conflicts.
const PATIENCE_WITH_START: u64 = 2_000;

pub(in crate::search) struct Schedule {
    records: Vec<Record>,
    /// The conflicts of the shortest dive.
    unit: u64,
    steers: bool,
    /// The last dive's record, and the searcher's conflicts and glue when it began.
    last: Option<(usize, u64, u64)>,
}

struct Record {
    style: Style,
    dives: u64,
    /// Fading sums over its dives.
    conflicts: f64,
    glue: f64,
    /// Its conflicts, each divided by the style's weight then. The lowest dives next.
    pass: f64,
}

impl Schedule {
    /// Different variants search differently.
    pub fn new(board: &Board, variant: usize) -> Self {
        let is_advised = !board.problem.flat.branches.is_empty();
        let styles: &[Style] = match (board.ledger.options.search, variant % 4) {
            (SearchMode::Model, _) => &[Style::Model],
            (SearchMode::Auto, 0) if is_advised => &[Style::Model, Style::Literals],
            (_, 1 | 3) => &[Style::Literals, Style::Variables],
            _ => &[Style::Literals],
        };
        let unit = Self::of(styles).unit << (variant / 2 % 3);
        Self { unit, steers: variant % 4 != 3, ..Self::of(styles) }
    }

    /// Takes turns between these styles, favouring those whose clauses span fewer levels.
    pub fn of(styles: &[Style]) -> Self {
        let record = |&style| Record { style, dives: 0, conflicts: 1.0, glue: 1.0, pass: 0.0 };
        let unit = SHORTEST_DIVE;
        Self { records: styles.iter().map(record).collect(), unit, steers: true, last: None }
    }

    /// The searcher must be at the root's fixpoint.
    pub fn next(&mut self, searcher: &mut Searcher, board: &Board) -> Dive<'static> {
        searcher.forget_if_due();
        if searcher.conflicts > PATIENCE_WITH_START || board.cost().is_some() {
            searcher.brancher.wish(Vec::new(), &mut searcher.kernel.cx);
        }
        self.account(searcher);
        let passes = self.records.iter().map(|record| record.pass).enumerate();
        let at = passes.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at);
        self.last = Some((at, searcher.conflicts, searcher.total_glue));
        self.records[at].dives += 1;
        let Record { style, dives, .. } = self.records[at];
        let until_conflicts = match board.ledger.options.search {
            // A fixed order gains nothing from restarts, but clauses are only forgotten at the root.
            SearchMode::Model if style == Style::Model => searcher.next_forgetting(),
            _ => searcher.conflicts + self.unit * luby(dives),
        };
        Dive { assumptions: &[], style, steers: self.steers, until_conflicts, until_work: u64::MAX }
    }

    fn account(&mut self, searcher: &Searcher) {
        let Some((at, conflicts, glue)) = self.last else { return };
        let (record, conflicts) = (&mut self.records[at], (searcher.conflicts - conflicts) as f64);
        record.conflicts = 0.9 * record.conflicts + conflicts;
        record.glue = 0.9 * record.glue + (searcher.total_glue - glue) as f64;
        let mean = |record: &Record| (record.glue / record.conflicts).max(1.0);
        let least = self.records.iter().map(mean).fold(f64::MAX, f64::min);
        let record = &mut self.records[at];
        let handicap = if record.style == Style::Literals { 1.0 } else { 2.0 };
        record.pass += (conflicts + 1.0) * handicap * (mean(record) / least).powi(2).min(4.0);
    }
}

/// 1, 1, 2, 1, 1, 2, 4, …: within a logarithm of the best restart length, whatever that is.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

#[test]
fn luby_doubles_after_repeating_itself() {
    assert!((1..=15).map(luby).eq([1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]));
}
