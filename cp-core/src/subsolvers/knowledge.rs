//! What the messages so far add up to. Each worker has a copy, and the portfolio has the original.

use std::collections::VecDeque;
use std::sync::Arc;

use super::message::{Found, Message, RelaxedSolution};
use crate::engine::{Clause, Values};
use crate::params::Params;

#[derive(Clone)]
pub(crate) struct Knowledge {
    /// The best solution's cost, which may be known without its values.
    pub cost: Option<i64>,
    /// The dual bound: no solution better than the best costs less.
    pub bound: i64,
    /// Good solutions that differ, the best first.
    pub pool: Arc<Vec<Found>>,
    pub relaxed: Option<RelaxedSolution>,
    pub clauses: ClauseLog,
    pool_size: usize,
}

impl Knowledge {
    pub fn new(params: &Params) -> Self {
        Self {
            cost: None,
            bound: -i64::MAX,
            pool: Arc::default(),
            relaxed: None,
            clauses: ClauseLog { capacity: params.shared_clauses, ..ClauseLog::default() },
            pool_size: params.pool_size.max(1),
        }
    }

    /// The best solution's values.
    pub fn best(&self) -> Option<Values> {
        self.pool
            .first()
            .filter(|best| Some(best.cost) == self.cost)
            .map(|best| best.values.clone())
    }

    /// Whether the bound has met the best solution.
    pub fn is_optimal(&self) -> bool {
        self.cost.is_some_and(|cost| self.bound >= cost)
    }

    /// Gives whether the message was news.
    pub fn take(&mut self, message: &Message) -> bool {
        match message {
            Message::Solution(found, _) => return self.add_solution(found),
            Message::Bound(bound) if *bound <= self.bound => return false,
            Message::Bound(bound) => self.bound = *bound,
            Message::Relaxed(relaxed) => self.relaxed = Some(relaxed.clone()),
            Message::Clause(author, clause) => self.clauses.push(*author, clause.clone()),
            _ => {}
        }
        true
    }

    /// Gives whether it is the best so far, or entered the pool.
    pub fn add_solution(&mut self, found: &Found) -> bool {
        let is_best = self.cost.is_none_or(|cost| found.cost < cost);
        self.cost = Some(self.cost.map_or(found.cost, |cost| cost.min(found.cost)));
        let at = self.pool.partition_point(|kept| kept.cost <= found.cost);
        let is_same = |kept: &Found| kept.cost == found.cost && kept.values == found.values;
        let is_new =
            at < self.pool_size && !found.values.is_empty() && !self.pool.iter().any(is_same);
        if is_new {
            let pool = Arc::make_mut(&mut self.pool);
            pool.insert(at, found.clone());
            pool.truncate(self.pool_size);
        }
        is_new || is_best
    }

    /// For a question with other assumptions.
    pub fn forget_solutions(&mut self) {
        (self.cost, self.pool) = (None, Arc::default());
    }

    /// Takes on all but the clauses of one that knows at least as much.
    pub fn catch_up(&mut self, other: &Self) {
        (self.cost, self.bound) = (other.cost, other.bound);
        self.pool.clone_from(&other.pool);
        self.relaxed.clone_from(&other.relaxed);
    }
}

/// The latest clauses, each with its author, and every earlier unit clause.
#[derive(Clone, Default)]
pub(crate) struct ClauseLog {
    recent: VecDeque<(usize, Clause)>,
    /// How many have left `recent`.
    dropped: usize,
    /// The units among them, each with its number in the log.
    units: Vec<(usize, (usize, Clause))>,
    capacity: usize,
}

impl ClauseLog {
    pub fn push(&mut self, author: usize, clause: Clause) {
        self.recent.push_back((author, clause));
        if self.recent.len() > self.capacity {
            let unit = self.recent.pop_front().filter(|oldest| oldest.1.len() <= 1);
            self.units.extend(unit.map(|unit| (self.dropped, unit)));
            self.dropped += 1;
        }
    }

    /// Those that are still kept from the `cursor` on, which it moves to the end.
    pub fn read<'a>(
        &'a self,
        cursor: &mut usize,
    ) -> impl Iterator<Item = &'a (usize, Clause)> + use<'a> {
        let from = std::mem::replace(cursor, self.dropped + self.recent.len());
        let units = &self.units[self.units.partition_point(|unit| unit.0 < from)..];
        units
            .iter()
            .map(|unit| &unit.1)
            .chain(self.recent.range(from.saturating_sub(self.dropped)..))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Atom;

    #[test]
    fn a_full_log_drops_its_oldest_clauses_and_keeps_their_units() {
        let (mut log, mut cursor) = (ClauseLog { capacity: 2, ..ClauseLog::default() }, 0);
        for (author, len) in [1, 2, 1, 3, 2].into_iter().enumerate() {
            log.push(author, vec![Atom::TRUE; len].into());
        }
        assert!(log.read(&mut cursor).map(|entry| entry.0).eq([0, 2, 3, 4]));
        log.push(5, [Atom::TRUE].into());
        assert!(log.read(&mut cursor).map(|entry| entry.0).eq([5]));
    }

    #[test]
    fn the_pool_keeps_the_best_solutions_that_differ() {
        let mut knowledge = Knowledge::new(&Params { pool_size: 3, ..Params::default() });
        let added = [(9, 0), (7, 1), (7, 1), (7, 2), (8, 3), (9, 4)]
            .map(|(cost, value)| knowledge.add_solution(&Found { values: [value].into(), cost }));
        assert_eq!(added, [true, true, false, true, true, false]);
        assert!(knowledge.pool.iter().map(|found| found.values[0]).eq([1, 2, 3]));
        assert_eq!(knowledge.cost, Some(7));
    }
}
