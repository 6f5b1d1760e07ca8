//! Random terms and conditions.

use cp_core::{Atom, Cond, Expr};

use super::maker::Maker;

impl Maker {
    pub fn atom(&mut self) -> Atom {
        let (var, mut value) = (self.var(), self.constant());
        if !self.rows.is_empty() && self.rng.chance(0.7) {
            value = self.rows[self.rng.below(self.rows.len())][var.index()];
        }
        let relations = [Atom::at_least, Atom::at_most, Atom::equals, Atom::differs_from];
        self.one_of(&relations)(var, value)
    }

    pub fn weight(&mut self) -> i64 {
        if self.rng.chance(0.6) { self.one_of(&[1, -1]) } else { self.constant() }
    }

    /// A global constraint's argument: most often a plain variable.
    pub fn argument(&mut self) -> Expr {
        let depth = if self.rng.chance(0.2) { self.depth } else { 0 };
        self.term(depth)
    }

    pub fn term(&mut self, depth: usize) -> Expr {
        if depth == 0 || self.rng.chance(0.25) {
            return match self.rng.below(12) {
                0 => self.constant().into(),
                1 => self.var() + self.constant(),
                2 => self.constant() - self.var(),
                _ => self.var().into(),
            };
        }
        if !self.shared_terms.is_empty() && self.rng.chance(0.15) {
            return self.shared_terms[self.rng.below(self.shared_terms.len())].clone();
        }
        let term = self.operation(depth - 1);
        if self.rng.chance(0.2) {
            self.shared_terms.push(term.clone());
        }
        term
    }

    /// One operation on terms of this depth.
    pub fn operation(&mut self, depth: usize) -> Expr {
        let term = |this: &mut Self| this.term(depth);
        let operand = |this: &mut Self| match this.rng.below(3) {
            0 => this.constant().into(),
            _ => this.term(depth),
        };
        match self.rng.below(18) {
            0..3 => Expr::weighted_sum(self.some(4, |this| (this.weight(), term(this)))),
            3 => term(self) - term(self),
            4 | 5 => term(self) * operand(self),
            6 => term(self) / operand(self),
            7 => term(self) % operand(self),
            8 if self.rng.chance(0.5) => term(self).pow(self.rng.between(-1, 3)),
            8 => operand(self).pow(self.var()),
            9 => term(self).abs(),
            10 => Expr::min(self.some(3, operand)),
            11 => Expr::max(self.some(3, operand)),
            12 => Expr::nvalues(self.some(4, term)),
            13 => Expr::element(self.some(5, Self::constant), term(self)),
            14 => Expr::element(self.some(4, operand), term(self)),
            15 if self.rng.chance(0.4) => {
                let axes = self
                    .many(2, |this| (term(this), this.rng.between(-1, 1), 2 + this.rng.below(3)));
                let entries = self.many(axes[0].2 * axes[1].2, |this| this.constant().into());
                Expr::lookup(entries.into(), axes)
            }
            15 => {
                let axis =
                    |this: &mut Self| (term(this), this.rng.between(-1, 1), this.rng.below(4));
                let axes = self.some(2, axis);
                Expr::lookup(self.many(axes.iter().map(|a| a.2).product(), operand).into(), axes)
            }
            16 => Expr::if_then_else(self.condition(depth), operand(self), operand(self)),
            _ => self.condition(depth).into(),
        }
    }

    pub fn compare(&mut self, a: Expr, b: Expr) -> Cond {
        match self.rng.below(7) {
            0 | 1 => a.equals(b),
            2 => a.differs_from(b),
            3 => a.less_than(b),
            4 => a.at_least(b),
            _ => a.at_most(b),
        }
    }

    pub fn literal(&mut self) -> Cond {
        if self.bools.is_empty() || self.rng.chance(0.2) {
            return self.atom().into();
        }
        let flag = self.bools[self.rng.below(self.bools.len())];
        if self.rng.chance(0.5) { flag.into() } else { !flag }
    }

    pub fn condition(&mut self, depth: usize) -> Cond {
        if !self.shared_conditions.is_empty() && self.rng.chance(0.1) {
            return self.shared_conditions[self.rng.below(self.shared_conditions.len())].clone();
        }
        let part = |this: &mut Self| this.condition(depth - 1);
        let condition = match self.rng.below(if depth == 0 { 8 } else { 16 }) {
            0..4 => {
                let (a, b) = (self.term(depth), self.term(depth.saturating_sub(1)));
                self.compare(a, b)
            }
            4 => self.term(depth).within(self.set()),
            5 => self.atom().into(),
            6 if self.rng.chance(0.1) => self.rng.chance(0.5).into(),
            6 | 7 => self.literal(),
            8 => Cond::all(self.some(3, part)),
            9 | 10 => Cond::any(self.some(3, part)),
            11 => Cond::odd(self.some(5, part)),
            12 => !part(self),
            13 => part(self).implies(part(self)),
            14 => part(self).iff(part(self)),
            _ => Cond::defined(self.term(depth)),
        };
        if self.rng.chance(0.1) {
            self.shared_conditions.push(condition.clone());
        }
        condition
    }
}
