//! One search of a portfolio, and the share of its thread's work that it has earned.

use super::board::Board;
use super::learning::Searcher;
use super::plain::Plain;
use super::strategies::{Cores, Improve, Mend, Prover, Relax, Strategy};
use super::{Running, split};

/// Some ten seconds of work.
const OLD_AGE: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Branch and bound with learning, in one of several variants.
    Prove(usize),
    /// The same, for a thread whose other members have nothing to give.
    Assist,
    Improve,
    Cores,
    Relax,
    /// Local search, until there is a solution.
    Mend,
    /// Plain depth-first search, which wins where learned clauses are of no use.
    Exhaust,
}

enum Search {
    Learning(Box<dyn Strategy>, Box<Searcher>),
    Plain(Box<Plain>),
}

pub(super) struct Member {
    role: Role,
    id: usize,
    /// Built at its first turn.
    search: Option<Search>,
    /// 1 just after it has made progress, and fading while it makes none.
    success: f64,
    spent: u64,
    /// For plain search: its work and the share of its tree done, at the last two doublings of work.
    milestones: [(u64, f64); 2],
}

impl Member {
    pub fn new(role: Role, id: usize) -> Self {
        Self { role, id, search: None, success: 1.0, spent: 0, milestones: [(0, 0.0); 2] }
    }

    /// Gives the work that it did, counting a turn that it had no use for in full.
    pub fn take_turn(&mut self, board: &Board, length: u64) -> Running<u64> {
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(self.role.start(board, self.id)?),
        };
        let before = search.work();
        let has_progressed = match search {
            Search::Learning(strategy, searcher) => {
                strategy.run(searcher, board, before + length)?
            }
            Search::Plain(plain) => exhaust(plain, board, before + length)?,
        };
        let spent = (search.work() - before).max(length);
        self.spent += spent;
        if let Search::Plain(plain) = search
            && self.spent >= 2 * self.milestones[1].0
        {
            self.milestones = [self.milestones[1], (self.spent, plain.share_done())];
        }
        let memory = (self.spent as f64 * 0.3).max(2.0 * length as f64);
        self.success =
            if has_progressed { 1.0 } else { self.success * (-(spent as f64) / memory).exp() };
        Ok(spent)
    }

    pub fn is_spent(&self, board: &Board) -> bool {
        self.role == Role::Mend && board.cost().is_some()
            || matches!(&self.search, Some(Search::Learning(strategy, _)) if strategy.is_spent())
    }

    /// How large its kernel is, in the units of [`Kernel::size`](crate::kernel::Kernel::size).
    pub fn size(&self) -> u64 {
        match &self.search {
            Some(Search::Learning(_, searcher)) => searcher.kernel.size(),
            Some(Search::Plain(plain)) => plain.kernel.size(),
            None => 0,
        }
    }

    /// Whether it is worth one more copy of a kernel that is huge.
    pub fn is_vital(&self) -> bool {
        self.search.is_some() || matches!(self.role, Role::Prove(_) | Role::Improve)
    }

    /// Its claim on the thread, where the main search's is 1.
    pub fn share(&self, board: &Board, team_spent: u64) -> f64 {
        // The longer a proof fails to come, the more it matters to have a good solution.
        let age = (team_spent as f64 / OLD_AGE).min(1.0);
        let promise = match &self.search {
            Some(Search::Learning(strategy, _)) => strategy.promise(board),
            Some(Search::Plain(plain)) => {
                let ([(spent, done), _], now) = (self.milestones, plain.share_done());
                let left = (1.0 - now) * (self.spent - spent) as f64 / (now - done).max(1e-18);
                (team_spent as f64 / left).min(1.0)
            }
            None => 0.0,
        };
        match self.role {
            Role::Prove(_) => 1.0,
            Role::Assist => 0.4,
            Role::Mend => 0.1 + 0.2 * self.success + 0.2 * age,
            Role::Improve => 0.05 + age + 0.8 * self.success,
            Role::Cores => 0.02 + 0.5 * self.success,
            Role::Relax => 0.01 + 0.5 * self.success + 4.0 * promise,
            Role::Exhaust => {
                // It gets a fair share once its end is in sight, and most once that is near.
                let (in_sight, near) = ((10.0 * promise).min(1.0), 3.0 * promise);
                match board.goal() {
                    None => 0.1 + 0.6 * in_sight.powf(0.1) + near,
                    Some(_) => 0.02 + 0.2 * self.success + 0.6 * in_sight + near,
                }
            }
        }
    }

    pub fn settle_effort(&mut self, board: &Board) {
        match &mut self.search {
            Some(Search::Learning(_, searcher)) => searcher.settle_effort(board),
            Some(Search::Plain(plain)) => board.ledger.settle(&mut plain.effort, &mut plain.kernel),
            None => {}
        }
    }
}

impl Role {
    fn start(self, board: &Board, id: usize) -> Running<Search> {
        if self == Self::Exhaust {
            return Ok(Search::Plain(Box::new(Plain::new(board, false)?.measuring_progress())));
        }
        let mut searcher = Box::new(Searcher::new(board, id)?);
        let strategy: Box<dyn Strategy> = match self {
            Self::Prove(variant) => Box::new(Prover::new(board, variant)),
            Self::Improve => Box::new(Improve::new(board, &mut searcher)),
            Self::Relax => Box::new(Relax::new(board, &mut searcher)?),
            Self::Mend => Box::new(Mend::new(board, &mut searcher)?),
            Self::Cores => Box::new(Cores::new(board)),
            _ => Box::new(Prover::new(board, 1)),
        };
        Ok(Search::Learning(strategy, searcher))
    }
}

impl Search {
    fn work(&self) -> u64 {
        match self {
            Self::Learning(_, searcher) => searcher.kernel.cx.work,
            Self::Plain(plain) => plain.kernel.cx.work,
        }
    }
}

/// Gives whether it found a better solution.
fn exhaust(plain: &mut Plain, board: &Board, until_work: u64) -> Running<bool> {
    let mut has_found = false;
    let take = |plain: &mut Plain| {
        has_found = true;
        plain.offer(board)
    };
    if split::run_until(board, plain, until_work, take)? {
        Err(board.settle())
    } else {
        Ok(has_found)
    }
}
