//! Several strategies at one board: by turns on one thread, and side by side on more.
//!
//! Turns are measured in work, not time, so one thread does the same thing in every run.

use super::board::Board;
use super::member::{Member, Role};
use super::{Interruption, Running, paced};
use crate::SearchMode;

/// The shortest turn, which is a few milliseconds.
pub(super) const TURN: u64 = paced(400_000);
/// Other threads start once the first has had this many turns, so easy models never pay for them.
const TURNS_ALONE: u64 = 2;

/// The members that share one thread.
struct Team<'a, 'l> {
    board: &'a Board<'a, 'l>,
    /// Each with the work that it is owed. The one owed most goes next.
    members: Vec<(Member, f64)>,
    spent: u64,
}

/// Runs until the board is settled or a limit comes. `fall_back` serves if learning cannot.
pub(super) fn run(board: &Board, fall_back: fn(&Board) -> Running) -> Running {
    let is_fixed = board.ledger.options.search == SearchMode::Model || board.ledger.is_observed();
    let threads = if is_fixed { 1 } else { board.ledger.thread_count() };
    let team = |thread| match is_fixed {
        true => Team::new(board, 0, &[Role::Prove(0)]),
        false => Team::new(board, thread, &roles(board, thread, threads)),
    };
    let finish = |mut team: Team| match team.play(u64::MAX) {
        Err(Interruption::TrailFull) => fall_back(board),
        outcome => outcome,
    };
    let mut first = team(0);
    if first.play(TURNS_ALONE) == Err(Interruption::Stopped) {
        return Err(Interruption::Stopped);
    }
    std::thread::scope(|scope| {
        for thread in 1..threads {
            let help = move || board.ledger.guard(|| finish(team(thread)));
            // If the system refuses a thread, the others do without it.
            _ = std::thread::Builder::new().spawn_scoped(scope, help);
        }
        board.ledger.guard(|| finish(first))
    })
}

fn roles(board: &Board, thread: usize, threads: usize) -> Vec<Role> {
    use Role::*;
    let mut roles = match (board.goal().is_some(), thread, threads) {
        (false, 0, 1) => vec![Prove(0), Exhaust],
        (false, 1, _) => vec![Prove(1), Exhaust],
        (false, ..) => vec![Prove(thread)],
        (true, 0, 1) => vec![Prove(0), Improve, Relax, Cores, Exhaust],
        (true, 1, 2) => vec![Improve, Relax, Cores, Exhaust, Assist],
        (true, 2, _) => vec![Relax, Cores, Exhaust, Assist],
        (true, ..) if thread % 2 == 1 => vec![Improve],
        (true, ..) => vec![Prove(thread / 2)],
    };
    roles.retain(|&role| role != Exhaust || board.ledger.options.engine == crate::Engine::Auto);
    roles
}

impl<'a, 'l> Team<'a, 'l> {
    fn new(board: &'a Board<'a, 'l>, thread: usize, roles: &[Role]) -> Self {
        // Each starts later than the one before, by which time an easy model is solved.
        let members = roles.iter().enumerate().map(|(index, &role)| {
            (
                Member::new(role, 8 * thread + index),
                -knob!("DELAY", 1) * (TURN * index as u64) as f64,
            )
        });
        Self { board, members: members.collect(), spent: 0 }
    }

    fn play(&mut self, turns: u64) -> Running {
        let outcome = (0..turns).try_for_each(|_| self.turn());
        self.members.iter_mut().for_each(|(member, _)| member.settle_effort(self.board));
        outcome
    }

    fn turn(&mut self) -> Running {
        let members = &mut self.members;
        let next = (0..members.len()).min_by(|&a, &b| members[b].1.total_cmp(&members[a].1));
        let next = next.ok_or(Interruption::TrailFull)?;
        let spent = match members[next].0.take_turn(self.board, TURN.max(self.spent / 200)) {
            Err(Interruption::TrailFull) => {
                members.remove(next).0.settle_effort(self.board);
                return Ok(());
            }
            outcome => outcome?,
        };
        self.spent += spent;
        let shares: Vec<_> = members.iter().map(|m| m.0.share(self.board, self.spent)).collect();
        let total: f64 = shares.iter().sum();
        for ((_, owed), share) in members.iter_mut().zip(shares) {
            *owed += spent as f64 * share / total;
        }
        members[next].1 -= spent as f64;
        Ok(())
    }
}
