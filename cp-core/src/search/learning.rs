//! Conflict-driven search: each failure teaches a clause, and says how far to jump back.

use super::activity::Activity;
use super::audit::Witness;
use super::board::{Board, Lemma, Values};
use super::branching::{Brancher, advance};
use super::ledger::Effort;
use super::{Running, Step, is_consistent, paced};
use crate::kernel::{Analysis, Atom, Cell, Kernel, Lit, VarId, View};
use crate::relaxation;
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
    pub relaxation: Option<relaxation::Shared>,
    /// The variables that mean the same in every learning kernel of the problem.
    pub shared_vars: usize,
    id: usize,
    /// It searches only neighbourhoods, so it reads no lemmas and its own clauses soon die.
    is_local: bool,
    analysis: Analysis,
    literals: Activity,
    variables: Activity,
    next_assumption: Cell,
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
            literals: Activity::new(knob!("DECAY", 0.95) as f32),
            variables: Activity::new(knob!("VDECAY", 0.95) as f32),
            next_assumption: kernel.add_cell(0),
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
        if knob!("VARS", 1) > 0.0 {
            self.variables.bump(involved_vars.iter().map(|var| var.index()));
        }
        self.kernel.cx.work += 4 * involved_vars.len() as u64;
        if clause.len() <= 2 || learned.glue <= 2 && clause.len() <= LONGEST_LEMMA {
            if atoms.clone().all(|atom| atom.var().index() < self.shared_vars) {
                self.outbox.push(Lemma { author: self.id, atoms: atoms.collect() });
            }
        }
        self.total_glue += u64::from(learned.glue);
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

    pub fn decisions_behind(&mut self, atoms: &[Atom]) -> Vec<usize> {
        self.analysis.decisions_behind(&self.kernel, atoms)
    }

    /// The false assumption, and the earlier ones that made it so.
    fn core(&mut self, assumptions: &[Atom], broken: usize) -> Vec<usize> {
        let levels = self.decisions_behind(&[!assumptions[broken]]);
        levels.into_iter().rev().map(|level| self.assumed[level - 1]).chain([broken]).collect()
    }

    #[inline]
    fn choose(&mut self, board: &Board, dive: Dive) -> Option<Atom> {
        let wish = self.brancher.next_wish(&mut self.kernel.cx);
        let active = wish.or_else(|| match dive.style {
            Style::Model => None,
            Style::Literals => self.active_literal(dive.steers),
            Style::Relaxation => {
                let target = self.target.as_deref().filter(|_| knob!("LPSTEER", 0) > 0.0);
                let relaxed = self.relaxation.as_ref()?.lock().decide(&self.kernel.cx, target);
                relaxed.or_else(|| self.active_literal(dive.steers))
            }
            Style::Variables => self.active_variable(dive.steers),
        });
        active.or_else(|| self.brancher.next(board.problem, &mut self.kernel))
    }

    #[inline]
    fn target_value(&self, var: VarId, steers: bool) -> Option<i64> {
        self.target.as_ref().filter(|_| steers)?.get(var.index()).copied()
    }

    fn active_literal(&mut self, steers: bool) -> Option<Atom> {
        let (cx, mut looks) = (&self.kernel.cx, 0);
        let pair = self.literals.best(|pair| {
            looks += 1;
            let lit = Lit::of_pair(pair);
            (!cx.literals.is_open(lit)).then(|| cx.level_of(lit))
        });
        self.kernel.cx.work += 16 * looks;
        let literals = &self.kernel.cx.literals;
        let atom = literals.atom(literals.saved_phase(Lit::of_pair(pair?)));
        let strays = self.target_value(atom.var(), steers).is_some_and(|value| !atom.admits(value));
        Some(if strays { !atom } else { atom })
    }

    fn active_variable(&mut self, steers: bool) -> Option<Atom> {
        let (cx, mut looks) = (&self.kernel.cx, 0);
        let var = self.variables.best(|var| {
            looks += 1;
            let var = VarId(var as u32);
            cx.is_fixed(var.into()).then(|| cx.level_of_bounds(var))
        });
        self.kernel.cx.work += 16 * looks;
        let (cx, var) = (&self.kernel.cx, VarId(var? as u32));
        let value = self.target_value(var, steers).unwrap_or(cx.last_values[var.index()]);
        let x = View::from(var);
        Some(if cx.literals.has_equalities(var) && cx.contains(x, value) {
            x.equals(value)
        } else if value >= cx.max(x) {
            x.at_least(cx.max(x))
        } else {
            x.at_most(value.max(cx.min(x)))
        })
    }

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
        self.kernel.forget();
        self.forgettings += u64::from(!self.is_local);
        self.next_forgetting = self.conflicts
            + knob!("FORGET", FIRST_FORGETTING) as u64
            + knob!("FORGETINC", paced(300)) as u64 * self.forgettings;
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
