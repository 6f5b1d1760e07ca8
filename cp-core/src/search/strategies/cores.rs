//! Core-guided search: hope that every term of the objective is at its least, and learn from the
//! disappointment.
//!
//! A *core* is a set of terms that cannot all be at their least. Their sum becomes a new term that
//! is known to be greater, which raises the bound. With a single term this probes the objective
//! from below.

use super::{Schedule, Strategy};
use crate::constraints::Poster;
use crate::kernel::{Atom, Signed, View};
use crate::search::Running;
use crate::search::board::Board;
use crate::search::learning::{Dive, End, Searcher, Style};

/// Larger sums are left alone, so that a sum of sums stays far from overflow.
const LARGEST_SUM: i128 = 1 << 56;
const CONFLICTS_PER_TRIAL: u64 = 50;
/// In a large model even a few conflicts can take seconds.
const WORK_PER_TRIAL: u64 = 5_000_000;
const LARGEST_CORE_TO_SHRINK: usize = 40;

#[derive(Clone, Copy)]
struct Term {
    weight: i64,
    x: Signed,
    /// A new sum waits until the others give no more cores, so that cores tend to be disjoint.
    is_waiting: bool,
}

pub(in crate::search) struct Cores {
    /// The goal is at least their weighted sum, plus the constant.
    terms: Vec<Term>,
    constant: i128,
    /// Lighter terms are left out for now.
    least_weight: i64,
    schedule: Schedule,
    is_useless: bool,
}

impl Cores {
    pub fn new(board: &Board) -> Self {
        let sum = board.objective().expect("only a goal has cores");
        let terms = sum.terms.iter().map(|&(weight, x)| Term { weight, x, is_waiting: false });
        let least_weight = sum.terms.iter().map(|term| term.0).max().unwrap_or(1);
        let schedule = Schedule::new(board, 2);
        Self {
            terms: terms.collect(),
            constant: sum.constant,
            least_weight,
            schedule,
            is_useless: false,
        }
    }

    /// Restarts, publishes the bound, and caps each term by the gap that is left.
    fn tighten(&mut self, searcher: &mut Searcher, board: &Board) -> Running {
        searcher.restart(board, board.demand())?;
        searcher.target = board.best();
        self.terms.retain(|term| term.weight > 0);
        let cx = &searcher.kernel.cx;
        let least = |term: &Term| i128::from(term.weight) * i128::from(cx.lower(term.x));
        let bound = self.constant + self.terms.iter().map(least).sum::<i128>();
        board.raise_floor(bound.clamp((-i64::MAX).into(), i64::MAX.into()) as i64)?;
        let gap = i128::from(cx.max(board.goal().expect("only a goal has cores"))) - bound;
        for &Term { weight, x, .. } in &self.terms {
            let ceiling = i128::from(searcher.kernel.cx.lower(x)) + gap.div_euclid(weight.into());
            if ceiling < searcher.kernel.cx.upper(x).into() {
                let ceiling = ceiling.max((-i64::MAX).into()) as i64;
                _ = searcher.kernel.impose(View::from(x).at_most(ceiling));
            }
        }
        searcher.kernel.cx.work += 4 * self.terms.len() as u64;
        searcher.restart(board, None)
    }

    /// The terms to hope for, the heaviest first.
    fn hopes(&mut self, searcher: &Searcher) -> Vec<usize> {
        self.terms.sort_by_key(|term| -term.weight);
        let is_hoped = |term: &Term| {
            !term.is_waiting
                && term.weight >= self.least_weight
                && !searcher.kernel.cx.is_fixed(term.x.into())
        };
        (0..self.terms.len()).filter(|&at| is_hoped(&self.terms[at])).collect()
    }

    /// All hopes came true: take in the waiting sums, or else lighter terms.
    fn hope_for_more(&mut self) {
        if self.terms.iter().any(|term| term.is_waiting) {
            return self.terms.iter_mut().for_each(|term| term.is_waiting = false);
        }
        let lighter = self.terms.iter().map(|term| term.weight).filter(|&w| w < self.least_weight);
        match lighter.max() {
            Some(weight) => self.least_weight = weight - weight / 2,
            None => self.is_useless = true, // The sum is only a bound on the goal, and is spent.
        }
    }

    /// Replaces the terms of a core by their sum, as far as their weights agree.
    fn merge(&mut self, core: &[(usize, Atom)], searcher: &mut Searcher, board: &Board) -> Running {
        let clause: Vec<_> = core.iter().map(|&(_, hope)| !hope).collect();
        searcher.restart(board, None)?;
        searcher.kernel.add_clause(&clause, None);
        if let [(at, _)] = *core {
            return raise(self.terms[at].x, searcher, board);
        }
        let cx = &searcher.kernel.cx;
        let members = || core.iter().map(|&(at, _)| self.terms[at]);
        let least = 1 - core.iter().map(|(_, hope)| i128::from(hope.value)).sum::<i128>();
        let most: i128 = members().map(|term| i128::from(cx.upper(term.x))).sum();
        if least.abs().max(most.abs()) > LARGEST_SUM || least > most {
            self.is_useless = least <= most;
            return Ok(());
        }
        let weight = members().map(|term| term.weight).min().unwrap_or(0);
        let mut post = Poster::new(&mut searcher.kernel);
        let sum = post.new_var(least as i64..=most as i64);
        post.sum_at_most(members().map(|term| (1, term.x.into())).chain([(-1, sum)]), 0);
        core.iter().for_each(|&(at, _)| self.terms[at].weight -= weight);
        self.terms.push(Term { weight, x: sum.signed, is_waiting: true });
        raise(sum.signed, searcher, board)
    }
}

impl Strategy for Cores {
    fn is_spent(&self) -> bool {
        self.is_useless
    }

    fn run(&mut self, searcher: &mut Searcher, board: &Board, until_work: u64) -> Running<bool> {
        let (floor, cost) = (board.floor(), board.cost());
        while !self.is_useless && searcher.kernel.cx.work < until_work {
            self.tighten(searcher, board)?;
            let hoped = self.hopes(searcher);
            let cx = &searcher.kernel.cx;
            let at_least = |x: Signed| View::from(x).at_most(cx.lower(x));
            let hopes: Vec<_> = hoped.iter().map(|&at| at_least(self.terms[at].x)).collect();
            if hopes.is_empty() {
                self.hope_for_more();
                continue;
            }
            let dive = self.schedule.next(searcher, board);
            match searcher.dive(board, Dive { assumptions: &hopes, until_work, ..dive })? {
                End::Refuted => return Err(board.settle()),
                End::Solution => {
                    searcher.offer(board)?;
                    self.hope_for_more();
                }
                End::Core(core) => {
                    let core = core.into_iter().map(|at| (hoped[at], hopes[at])).collect();
                    self.merge(&shrink(core, searcher, board)?, searcher, board)?;
                    self.schedule = Schedule::new(board, 2);
                }
                End::OutOfConflicts | End::OutOfWork => {}
            }
        }
        let gap = cost.map_or(0.0, |cost| cost as f64 - floor as f64);
        Ok(board.floor() as f64 - floor as f64 > gap / 100.0)
    }
}

/// A short dive. Gives a core, if it finds one.
fn trial(hopes: &[Atom], searcher: &mut Searcher, board: &Board) -> Running<Option<Vec<usize>>> {
    searcher.restart(board, None)?;
    let until_conflicts = searcher.conflicts + CONFLICTS_PER_TRIAL;
    let (style, until_work) = (Style::Literals, searcher.kernel.cx.work + WORK_PER_TRIAL);
    let dive = Dive { assumptions: hopes, style, steers: true, until_conflicts, until_work };
    match searcher.dive(board, dive)? {
        End::Refuted => Err(board.settle()),
        End::Core(core) => Ok(Some(core)),
        End::Solution => searcher.offer(board).map(|_| None),
        End::OutOfConflicts | End::OutOfWork => Ok(None),
    }
}

/// Drops the members that a short search shows to be innocent.
fn shrink(
    mut core: Vec<(usize, Atom)>,
    searcher: &mut Searcher,
    board: &Board,
) -> Running<Vec<(usize, Atom)>> {
    core.reverse();
    for suspect in core.clone() {
        if !(2..=LARGEST_CORE_TO_SHRINK).contains(&core.len()) || !core.contains(&suspect) {
            continue;
        }
        let rest: Vec<_> = core.iter().copied().filter(|&member| member != suspect).collect();
        let hopes: Vec<_> = rest.iter().map(|member| member.1).collect();
        if let Some(smaller) = trial(&hopes, searcher, board)? {
            core = smaller.into_iter().map(|at| rest[at]).collect();
        }
    }
    Ok(core)
}

/// Raises a term's minimum as far as short searches can, in growing steps.
fn raise(x: Signed, searcher: &mut Searcher, board: &Board) -> Running {
    let mut step = 0_i64;
    loop {
        searcher.restart(board, None)?;
        let (min, max) = (searcher.kernel.cx.lower(x), searcher.kernel.cx.upper(x));
        let hope =
            View::from(x).at_most(min.saturating_add(step).min(min.midpoint(max)).min(max - 1));
        if min < max && trial(&[hope], searcher, board)?.is_some() {
            step = step.saturating_mul(2).saturating_add(1);
            searcher.restart(board, Some(!hope))?;
        } else if step > 3 {
            step /= 4;
        } else {
            return Ok(());
        }
    }
}
