//! Conflict-driven search: each failure teaches a clause, and says how far to jump back.

mod decide;
mod root;

use super::activity::Activity;
use super::audit::Witness;
use super::board::{Board, Lemma, Values};
use super::branching::{Brancher, advance};
use super::ledger::Effort;
use super::{Running, Step, is_consistent, paced};
use crate::kernel::{Analysis, Atom, Kernel, TrailedInt};
use crate::lp::SharedRelaxation;
use crate::rng::Rng;

/// Where decisions come from. The model's branches finish what the other two leave open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Model,
    /// The literal most active in recent conflicts.
    Literals,
    /// The variable most active in recent conflicts.
    Variables,
    /// The optimum of the linear relaxation.
    Relaxation,
}

/// One stretch of search between two restarts.
#[derive(Clone, Copy)]
pub(super) struct Dive<'a> {
    pub assumptions: &'a [Atom],
    pub style: Style,
    /// Whether to prefer the values of the target solution to those last taken.
    pub steers: bool,
    pub until_conflicts: u64,
    pub until_work: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum End {
    /// The kernel holds it.
    Solution,
    /// There is no solution, whatever the assumptions.
    Refuted,
    /// The assumptions with these indices cannot all hold.
    Core(Vec<usize>),
    OutOfConflicts,
    /// The same dive can go on later.
    OutOfWork,
}

pub(super) struct Searcher {
    pub kernel: Kernel,
    pub brancher: Brancher,
    pub rng: Rng,
    pub effort: Effort,
    pub conflicts: u64,
    /// How many of its solutions were the best so far.
    pub improvements: u64,
    /// The solution to steer towards.
    pub target: Option<Values>,
    pub witness: Witness,
    pub relaxation: Option<SharedRelaxation>,
    /// The variables that mean the same in every learning kernel of the problem.
    pub shared_vars: usize,
    id: usize,
    /// It searches only neighbourhoods, so it reads no lemmas and its own clauses soon die.
    is_local: bool,
    analysis: Analysis,
    literals: Activity,
    variables: Activity,
    next_assumption: TrailedInt,
    /// By level, from 1: the index of the assumption decided there.
    assumed: Vec<usize>,
    /// Short clauses to tell the others; and how many of the board's it has read.
    outbox: Vec<Lemma>,
    lemmas_read: usize,
    next_forgetting: u64,
    forgettings: u64,
    /// The levels that its clauses spanned, added up.
    pub total_glue: u64,
}

const FIRST_FORGETTING: u64 = paced(2_000);
const DECAY: f32 = 0.95;
const LONGEST_LEMMA: usize = 8;

impl Searcher {
    /// The searchers of a board each have their own `id`.
    pub fn new(board: &Board, id: usize) -> Running<Self> {
        let mut kernel = board.problem.kernel(true, board.ledger, &board.stop)?;
        for &fact in &board.facts {
            board.ledger.show(Step::Demand, &kernel);
            _ = kernel.impose(fact); // A failure at the root is remembered.
        }
        let seed = board.ledger.options.seed.wrapping_add((id as u64) << 32);
        Ok(Self {
            brancher: Brancher::new(board, &mut kernel, seed),
            rng: Rng::new(!seed),
            effort: Effort::default(),
            conflicts: 0,
            improvements: 0,
            is_local: false,
            target: None,
            witness: Witness::find(board),
            relaxation: None,
            shared_vars: kernel.cx.var_count(),
            id,
            analysis: Analysis::default(),
            literals: Activity::new(DECAY),
            variables: Activity::new(DECAY),
            next_assumption: kernel.add_trailed(0),
            assumed: Vec::new(),
            outbox: Vec::new(),
            lemmas_read: 0,
            next_forgetting: FIRST_FORGETTING,
            forgettings: 0,
            total_glue: 0,
            kernel,
        })
    }

    pub fn become_local(&mut self) {
        self.is_local = true;
        self.brancher.wish(Vec::new(), &mut self.kernel.cx);
    }

    /// Begins again with a new kernel, and the same counts.
    pub fn rebuild(&mut self, board: &Board) -> Running {
        self.settle_effort(board);
        let mut fresh = Self::new(board, self.id)?;
        (fresh.kernel.cx.work, fresh.rng) = (self.kernel.cx.work, self.rng.clone());
        if self.is_local {
            fresh.become_local();
        }
        *self = fresh;
        Ok(())
    }

    pub fn dive(&mut self, board: &Board, dive: Dive) -> Running<End> {
        loop {
            board.ledger.tally(&mut self.effort, &mut self.kernel)?;
            if !self.propagate(board)? {
                if !self.learn(board) {
                    return Ok(End::Refuted);
                }
                continue;
            }
            if self.conflicts >= dive.until_conflicts {
                return Ok(End::OutOfConflicts);
            }
            if self.kernel.cx.work >= dive.until_work {
                return Ok(End::OutOfWork);
            }
            let atom = match self.next_assumption(dive.assumptions) {
                Some(at) if self.kernel.cx.is_false(dive.assumptions[at]) => {
                    return Ok(End::Core(self.core(dive.assumptions, at)));
                }
                Some(at) => Some(dive.assumptions[at]),
                None => self.choose(board, dive),
            };
            let Some(atom) = atom else { return Ok(End::Solution) };
            self.effort.nodes += 1;
            board.ledger.show(Step::Decision, &self.kernel);
            self.kernel.decide(atom);
        }
    }

    #[inline]
    pub fn propagate(&mut self, board: &Board) -> Running<bool> {
        let is_consistent = is_consistent(self.kernel.propagate())?;
        self.effort.failures += u64::from(!is_consistent);
        board.ledger.show(if is_consistent { Step::Fixpoint } else { Step::Failure }, &self.kernel);
        Ok(is_consistent)
    }

    /// Gives `false` if the conflict depends on no decision.
    pub fn learn(&mut self, board: &Board) -> bool {
        self.conflicts += 1;
        self.brancher.note_failure(&self.kernel);
        let Some(learned) = self.analysis.learn(&mut self.kernel) else { return false };
        let Analysis { clause, involved_lits, involved_vars, .. } = &self.analysis;
        board.ledger.show(Step::Learned { clause, kept: learned.kept }, &self.kernel);
        let atoms = clause.iter().map(|&lit| self.kernel.cx.literals.atom(lit));
        if cfg!(feature = "audit") {
            self.witness.test(atoms.clone(), board);
        }
        self.literals.bump(involved_lits.iter().map(|lit| lit.pair()));
        self.variables.bump(involved_vars.iter().map(|var| var.index()));
        self.kernel.cx.work += 4 * involved_vars.len() as u64;
        let is_short = clause.len() <= 2 || learned.lbd <= 2 && clause.len() <= LONGEST_LEMMA;
        if is_short && atoms.clone().all(|atom| atom.var().index() < self.shared_vars) {
            self.outbox.push(Lemma { author: self.id, atoms: atoms.collect() });
        }
        self.total_glue += u64::from(learned.lbd);
        self.backtrack(self.kernel.level());
        true
    }

    pub fn backtrack(&mut self, level: usize) {
        self.kernel.backtrack(level);
        self.literals.backtrack(level);
        self.variables.backtrack(level);
    }

    #[inline]
    fn next_assumption(&mut self, assumptions: &[Atom]) -> Option<usize> {
        let cx = &mut self.kernel.cx;
        let left = advance(cx, self.next_assumption, assumptions, |cx, &atom| !cx.is_true(atom));
        let at = Some(assumptions.len() - left.len()).filter(|_| !left.is_empty())?;
        self.assumed.resize(self.kernel.level(), at);
        self.assumed.push(at);
        Some(at)
    }

    /// The false assumption, and the earlier ones that made it so.
    fn core(&mut self, assumptions: &[Atom], broken: usize) -> Vec<usize> {
        let levels = self.analysis.decisions_behind(&self.kernel, &[!assumptions[broken]]);
        levels.into_iter().rev().map(|level| self.assumed[level - 1]).chain([broken]).collect()
    }

    /// Gives the board the solution that the kernel holds.
    pub fn offer(&mut self, board: &Board) -> Running<(Values, i64)> {
        let before = board.cost();
        let (values, cost) = board.offer(&mut self.kernel, self.shared_vars)?;
        self.improvements += u64::from(before.is_none_or(|before| cost < before));
        Ok((values, cost))
    }

    pub fn settle_effort(&mut self, board: &Board) {
        board.ledger.settle(&mut self.effort, &mut self.kernel);
    }
}
