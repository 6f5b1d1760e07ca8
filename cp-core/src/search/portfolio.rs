//! Several strategies at one board: by turns on one thread, and side by side on more.
//!
//! Turns are measured in work, not time, so one thread does the same thing in every run.

use super::board::Board;
use super::member::{Member, Role};
use super::{Interruption, Running, paced};
use crate::SearchMode;
use crate::relaxation::Repair;

/// The shortest turn, which is a few milliseconds.
pub(super) const TURN: u64 = paced(400_000);
/// Other threads start once the first has had this many turns, so easy models never pay for them.
const TURNS_ALONE: u64 = 2;
const WORK_PER_PART: u64 = 30;
/// A kernel of this size takes some 60 MB, too much to give every strategy its own.
const HUGE: u64 = 400_000;

/// The members that share one thread.
struct Team<'a, 'l> {
    board: &'a Board<'a, 'l>,
    /// Each with the turns that it is owed. The one owed most goes next.
    members: Vec<(Member, f64)>,
    spent: u64,
    /// The size of the first kernel, once that is built.
    size: Option<u64>,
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
        (false, 0, 1) => vec![Prove(0), Exhaust, Mend],
        (false, 1, _) => vec![Prove(1), Exhaust, Mend],
        (false, ..) => vec![Prove(thread)],
        (true, 0, 1) => vec![Prove(0), Improve, Relax, Cores, Exhaust, Mend],
        (true, 1, 2) => vec![Improve, Relax, Cores, Exhaust, Assist, Mend],
        (true, 2, _) => vec![Relax, Cores, Exhaust, Assist, Mend],
        (true, ..) if thread % 2 == 1 => vec![Improve],
        (true, ..) => vec![Prove(thread / 2)],
    };
    roles.retain(|&role| role != Exhaust || board.ledger.options.engine == crate::Engine::Auto);
    roles.retain(|&role| role != Mend || Repair::suits(&board.problem.flat));
    roles
}

impl<'a, 'l> Team<'a, 'l> {
    fn new(board: &'a Board<'a, 'l>, thread: usize, roles: &[Role]) -> Self {
        // Each starts later than the one before, by which time an easy model is solved.
        let members = roles
            .iter()
            .enumerate()
            .map(|(index, &role)| (Member::new(role, 8 * thread + index), -(index as f64)));
        Self { board, members: members.collect(), spent: 0, size: None }
    }

    fn play(&mut self, turns: u64) -> Running {
        let outcome = (0..turns).try_for_each(|_| self.turn());
        self.members.iter_mut().for_each(|(member, _)| member.settle_effort(self.board));
        outcome
    }

    fn turn(&mut self) -> Running {
        let members = &mut self.members;
        for (mut member, _) in members.extract_if(.., |(member, _)| member.is_spent(self.board)) {
            member.settle_effort(self.board);
        }
        let next = (0..members.len()).min_by(|&a, &b| members[b].1.total_cmp(&members[a].1));
        let next = next.ok_or(Interruption::TrailFull)?;
        // Building a kernel must not cost much more than a turn does.
        let shortest = TURN.max(paced(WORK_PER_PART) * self.size.unwrap_or(0));
        let turn = members[next].0.take_turn(self.board, shortest.max(self.spent / 200));
        if turn == Err(Interruption::TrailFull) && next > 0 {
            members.remove(next).0.settle_effort(self.board);
            return Ok(());
        }
        let spent = turn?;
        self.spent += spent;
        let shares: Vec<_> = members.iter().map(|m| m.0.share(self.board, self.spent)).collect();
        let (total, turns) = (shares.iter().sum::<f64>(), spent as f64 / shortest as f64);
        for ((_, owed), share) in members.iter_mut().zip(shares) {
            *owed += turns * share / total;
        }
        members[next].1 -= turns;
        if *self.size.get_or_insert_with(|| members[next].0.size()) > HUGE {
            members.retain(|(member, _)| member.is_vital());
        }
        Ok(())
    }
}
