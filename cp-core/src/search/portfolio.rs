//! Several strategies at one board: by turns on one thread, and side by side on more.
//!
//! Turns are measured in work, not time, so one thread does the same thing in every run.

use super::board::Board;
use super::learning::Searcher;
use super::strategies::{Cores, Improve, Prover, Relax, Strategy};
use super::{Interruption, Running};
use crate::SearchMode;

/// The shortest turn, which is a millisecond or two.
const TURN: u64 = 500_000;
/// Other threads start once the first has had this many turns, so easy models never pay for them.
const TURNS_ALONE: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Prove(usize),
    Improve,
    Cores,
    Relax,
}

struct Member {
    role: Role,
    id: usize,
    /// Built at its first turn.
    state: Option<(Box<dyn Strategy>, Searcher)>,
    /// Its work so far, each turn's divided by its share then. The lowest goes next.
    pass: f64,
    /// 1 just after it has made progress, and fading while it makes none.
    success: f64,
    spent: u64,
}

struct Team<'a, 'l> {
    board: &'a Board<'a, 'l>,
    members: Vec<Member>,
    spent: u64,
}

/// Runs until the board is settled or a limit comes. `fall_back` serves if learning cannot.
pub(super) fn run(board: &Board, fall_back: fn(&Board) -> Running) -> Running {
    let is_fixed = board.ledger.options.search == SearchMode::Model || board.ledger.is_observed();
    let threads = if is_fixed { 1 } else { board.ledger.thread_count() };
    let roles = |thread| match (thread, board.goal()) {
        _ if is_fixed => vec![Role::Prove(0)],
        (_, None) => vec![Role::Prove(thread)],
        (0, _) if threads == 1 => vec![Role::Prove(0), Role::Improve, Role::Relax, Role::Cores],
        (1, _) if threads == 2 => vec![Role::Improve, Role::Relax, Role::Cores, Role::Prove(1)],
        (2, _) => vec![Role::Relax, Role::Cores, Role::Prove(1)],
        _ if thread % 2 == 1 => vec![Role::Improve],
        _ => vec![Role::Prove(thread / 2)],
    };
    let team = |thread| Team::new(board, thread, roles(thread));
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

impl<'a, 'l> Team<'a, 'l> {
    fn new(board: &'a Board<'a, 'l>, thread: usize, roles: Vec<Role>) -> Self {
        let members = roles.into_iter().enumerate().map(|(index, role)| {
            // Each starts later than the one before, by which time an easy model is solved.
            let pass = (knob!("DELAY", 4) as u64 * TURN * index as u64) as f64;
            Member { role, id: 4 * thread + index, state: None, pass, success: 1.0, spent: 0 }
        });
        Self { board, members: members.collect(), spent: 0 }
    }

    fn play(&mut self, turns: u64) -> Running {
        let outcome = (0..turns).try_for_each(|_| self.turn());
        for member in &mut self.members {
            if let Some((_, searcher)) = &mut member.state {
                if knob!("LOG", 0) > 0.0 {
                    eprintln!(
                        "% {:?} work {}M conflicts {}",
                        member.role,
                        member.spent >> 20,
                        searcher.conflicts
                    );
                }
                searcher.settle_effort(self.board);
            }
        }
        outcome
    }

    fn turn(&mut self) -> Running {
        let board = self.board;
        let next = (0..self.members.len())
            .min_by(|&a, &b| self.members[a].pass.total_cmp(&self.members[b].pass));
        let next = next.ok_or(Interruption::TrailFull)?;
        let member = &mut self.members[next];
        let (strategy, searcher) = match &mut member.state {
            Some(state) => state,
            none => none.insert(member.role.start(board, member.id)?),
        };
        let length = TURN.max(100 * searcher.shared_vars as u64).max(self.spent / 200);
        let before = searcher.kernel.cx.work;
        let has_progressed = match strategy.run(searcher, board, before + length) {
            Err(Interruption::TrailFull) => {
                self.members.remove(next);
                return Ok(());
            }
            outcome => outcome?,
        };
        let spent = searcher.kernel.cx.work - before;
        if knob!("LOG", 0) > 1.0 && has_progressed {
            eprintln!(
                "% {}M {:?} {:?} {}",
                self.spent >> 20,
                member.role,
                board.cost(),
                board.floor()
            );
        }
        (self.spent, member.spent) = (self.spent + spent, member.spent + spent);
        let memory = (member.spent as f64 * knob!("MEMORY", 0.2)).max(2.0 * length as f64);
        member.success =
            if has_progressed { 1.0 } else { member.success * (-(spent as f64) / memory).exp() };
        member.pass += spent.max(length) as f64 / member.share(board, self.spent);
        Ok(())
    }
}

impl Role {
    fn start(self, board: &Board, id: usize) -> Running<(Box<dyn Strategy>, Searcher)> {
        let mut searcher = Searcher::new(board, id)?;
        let strategy: Box<dyn Strategy> = match self {
            Self::Prove(variant) => Box::new(Prover::new(board, variant)),
            Self::Improve => Box::new(Improve::new(board, &mut searcher)),
            Self::Relax => Box::new(Relax::new(board, &mut searcher)?),
            Self::Cores => Box::new(Cores::new(board)),
        };
        Ok((strategy, searcher))
    }
}

impl Member {
    /// The longer a proof fails to come, the more it matters to have a good solution.
    fn share(&self, board: &Board, team_spent: u64) -> f64 {
        let age = (team_spent as f64 / knob!("AGE", 4e9)).min(1.0);
        let promise = self.state.as_ref().map_or(0.0, |state| state.0.promise(board));
        match self.role {
            Role::Relax => knob!("LP", 1) * (0.02 + 0.5 * self.success + 2.0 * promise.powi(4)),
            Role::Prove(_) => knob!("PROVE", 1),
            Role::Improve => knob!("LNS", 1) * (0.04 + 0.8 * age + self.success),
            Role::Cores => knob!("CORES", 1) * (0.04 + 0.5 * self.success),
        }
    }
}
