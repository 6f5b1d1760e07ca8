//! Linear constraints as rows. A guard becomes a big M.

use crate::constraints::rows::{Builder, FEW_VALUES, MOST_VALUES};
use crate::flat::Linear;
use crate::kernel::{Atom, View};

impl Builder<'_> {
    pub fn linear(&mut self, linear: &Linear, guard: Atom, is_equation: bool) {
        let is_wide = |term: &(i64, _)| self.domains.size(View::from(term.1)) > 2;
        let is_precedence = linear.terms.len() == 2 && linear.terms.iter().all(is_wide);
        if is_precedence && !self.domains.is_true(guard) && !self.is_thorough {
            // As one row it would say next to nothing while its guard is a fraction.
            self.pair(linear, guard);
            if is_equation {
                self.pair(&linear.clone().mirrored(), guard);
            }
            return;
        }
        let (sum, is_exact) = self.at_most_sum(linear);
        if is_equation {
            let (opposite, is_also_exact) = self.at_most_sum(&linear.clone().mirrored());
            if is_exact && is_also_exact && self.domains.is_true(guard) {
                return self.add(sum, true);
            }
            self.guarded(opposite, guard);
        }
        self.guarded(sum, guard);
    }

    /// An inequality over two small domains, as a clause for each bound of the first.
    fn pair(&mut self, linear: &Linear, guard: Atom) {
        let [(v, x), (w, y)] =
            [0, 1].map(|at| (i128::from(linear.terms[at].0), View::from(linear.terms[at].1)));
        if self.domains.size(x).max(self.domains.size(y)) <= FEW_VALUES {
            for value in self.domains.values(x) {
                let room = (linear.constant - v * i128::from(value)).div_euclid(w);
                let ceiling = y.at_most(room.clamp((-i64::MAX).into(), i64::MAX.into()) as i64);
                self.clause([!guard, !x.at_least(value), ceiling].into_iter());
            }
        }
    }

    /// A disequality over two small domains, as a clause for each value of the first. They are too
    /// weak for a relaxation.
    pub fn disequation(&mut self, linear: &Linear, guard: Atom) {
        let [(v, x), (w, y)] = linear.terms[..] else { return };
        if !self.is_thorough {
            return;
        }
        let (x, y, w) = (View::from(x), View::from(y), i128::from(w));
        for value in self.domains.values(x).take(MOST_VALUES as usize) {
            let rest = linear.constant - i128::from(v) * i128::from(value);
            if let Some(other) = i64::try_from(rest / w).ok().filter(|_| rest % w == 0) {
                self.clause([!guard, x.differs_from(value), y.differs_from(other)].into_iter());
            }
        }
    }
}
