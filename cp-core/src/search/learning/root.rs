//! What a learning search does at the root: it takes in the others' news, and forgets clauses.

use super::{FIRST_FORGETTING, Searcher};
use crate::kernel::Atom;
use crate::search::board::{Board, Lemma};
use crate::search::{Running, Step, paced};

impl Searcher {
    /// Returns to the root, and there takes in the board's news and the `demand`.
    /// Settles the board if that leaves no solution.
    pub fn restart(&mut self, board: &Board, demand: Option<Atom>) -> Running {
        if self.restart_alone(board, demand)? { Ok(()) } else { Err(board.settle()) }
    }

    /// Gives `false` if there is no solution left.
    pub fn restart_alone(&mut self, board: &Board, demand: Option<Atom>) -> Running<bool> {
        if self.kernel.level() > 0 {
            self.effort.restarts += 1;
            self.backtrack(0);
            board.ledger.show(Step::Backtrack, &self.kernel);
        }
        self.kernel.cx.set(self.next_assumption, 0);
        let floor = board.goal().map(|goal| goal.at_least(board.floor()));
        for atom in demand.into_iter().chain(floor) {
            if !self.kernel.cx.is_true(atom) {
                board.ledger.show(Step::Demand, &self.kernel);
                _ = self.kernel.impose(atom); // A failure at the root is remembered.
            }
        }
        if !self.is_local {
            self.exchange_lemmas(board);
        }
        if !self.propagate(board)? {
            return Ok(false);
        }
        if let Some(goal) = board.goal() {
            board.raise_floor(self.kernel.cx.min(goal))?;
        }
        Ok(true)
    }

    fn exchange_lemmas(&mut self, board: &Board) {
        let mut lemmas = board.lemmas();
        let news = lemmas.get(self.lemmas_read..).unwrap_or_default();
        for lemma in news.iter().filter(|lemma| lemma.author != self.id) {
            self.kernel.add_lemma(&lemma.atoms);
        }
        lemmas.append(&mut self.outbox);
        self.lemmas_read = lemmas.len();
    }

    /// At the root: takes in an atom that holds in every better solution, and tells the others.
    pub fn publish_fact(&mut self, atom: Atom) {
        _ = self.kernel.impose(atom); // A failure at the root is remembered.
        if atom.var().index() < self.shared_vars {
            self.outbox.push(Lemma { author: self.id, atoms: [atom].into_iter().collect() });
        }
    }

    /// The count of conflicts at which the next restart will forget clauses.
    pub fn next_forgetting(&self) -> u64 {
        self.next_forgetting
    }

    /// At the root's fixpoint.
    pub fn forget_if_due(&mut self) {
        if self.conflicts < self.next_forgetting {
            return;
        }
        self.kernel.reduce_clauses();
        self.forgettings += u64::from(!self.is_local);
        self.next_forgetting = self.conflicts + FIRST_FORGETTING + paced(300) * self.forgettings;
    }
}
