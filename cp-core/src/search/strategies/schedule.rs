//! When to restart, and in which style to dive next.

use crate::SearchMode;
use crate::search::board::Board;
use crate::search::learning::{Dive, Searcher, Style};

const CONFLICTS_PER_UNIT: u64 = crate::search::paced(100);
/// The caller's starting values are followed for this many conflicts.
const PATIENCE_WITH_START: u64 = 2_000;

pub(in crate::search) struct Schedule {
    styles: Vec<Style>,
    dives: u64,
}

impl Schedule {
    /// Different variants search differently.
    pub fn new(board: &Board, variant: usize) -> Self {
        let is_advised = !board.problem.flat.branches.is_empty();
        let styles = match (board.ledger.options.search, variant % 3) {
            (SearchMode::Model, _) => vec![Style::Model],
            _ if variant == 0 && knob!("STYLES", 0) > 0.0 => (knob!("STYLES", 0) as u64)
                .to_string()
                .bytes()
                .map(|b| [Style::Model, Style::Literals, Style::Variables][(b - b'1') as usize])
                .collect(),
            (SearchMode::Auto, 0) if is_advised => vec![Style::Model, Style::Literals],
            (_, 1) => vec![Style::Variables],
            _ => vec![Style::Literals],
        };
        Self::of(styles)
    }

    /// Takes turns between these styles.
    pub fn of(styles: Vec<Style>) -> Self {
        Self { styles, dives: 0 }
    }

    /// The searcher must be at the root.
    pub fn next(&mut self, searcher: &mut Searcher, board: &Board) -> Dive<'static> {
        if searcher.conflicts > PATIENCE_WITH_START || board.cost().is_some() {
            searcher.brancher.wish(Vec::new(), &mut searcher.kernel.cx);
        }
        let count = self.styles.len() as u64;
        let style = self.styles[(self.dives % count) as usize];
        let until_conflicts = match self.styles[..] {
            // A fixed order gains nothing from restarts, but clauses are only forgotten at the root.
            [Style::Model] => searcher.next_forgetting(),
            _ => {
                searcher.conflicts
                    + knob!("LUBY", CONFLICTS_PER_UNIT) as u64 * luby(self.dives / count + 1)
            }
        };
        self.dives += 1;
        Dive {
            assumptions: &[],
            style,
            steers: knob!("STEER", 1) > 0.0,
            until_conflicts,
            until_work: u64::MAX,
        }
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
