//! The next decision of a learning search.

use super::{Dive, Searcher, Style};
use crate::kernel::{Atom, Lit, VarId, View};
use crate::search::board::Board;

impl Searcher {
    #[inline]
    pub(super) fn choose(&mut self, board: &Board, dive: Dive) -> Option<Atom> {
        let wish = self.brancher.next_wish(&mut self.kernel.cx);
        let active = wish.or_else(|| match dive.style {
            Style::Model => None,
            Style::Literals => self.active_literal(dive.steers),
            Style::Relaxation => {
                let relaxed = self.relaxation.as_ref()?.lock().decide(&self.kernel.cx);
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
}
