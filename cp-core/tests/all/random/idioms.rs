//! The ways of writing that presolve looks for, and that a purely random model would seldom hit.

use cp_core::{Cond, Constraint, Expr, Var};

use super::maker::Maker;

/// Each may add variables and their definitions, besides giving a constraint.
pub const IDIOMS: [fn(&mut Maker) -> Constraint; 12] = [
    |m| m.condition(m.depth).into(),
    |m| m.linear().into(),
    |m| m.count().into(),
    |m| Cond::any(m.some(3, Maker::literal)).into(),
    |m| m.literal().implies(m.literal()).into(),
    |m| m.difference().into(),
    |m| m.literal().implies(m.difference()).into(),
    |m| Cond::from(m.atom()).into(),
    |m| Cond::any(m.many(2, Maker::difference)).into(),
    Maker::unequal_pairs,
    Maker::exclusive_pairs,
    Maker::disjoint_pairs,
];

/// Each adds a variable and its definition.
pub const DEFINITIONS: [fn(&mut Maker); 8] = [
    |m| m.define_as(|m| m.operation(0)),
    |m| m.define_as(|m| m.term(m.depth)),
    |m| m.define_as(Maker::weighted_sum),
    |m| m.define_as(|m| m.literal().into()),
    |m| m.reify_as(|m| m.atom().into()),
    |m| m.reify_as(|m| if m.rng.chance(0.5) { m.linear() } else { m.difference() }),
    |m| m.reify_as(|m| Cond::all(m.some(3, Maker::literal))),
    |m| m.reify_as(|m| m.condition(m.depth)),
];

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(at, b)| items[..at].iter().map(move |a| (a, b)))
}

impl Maker {
    fn define_as(&mut self, term: fn(&mut Self) -> Expr) {
        let term = term(self);
        self.define(term);
    }

    fn reify_as(&mut self, condition: fn(&mut Self) -> Cond) {
        let condition = condition(self);
        self.reify(condition);
    }

    pub fn weighted_sum(&mut self) -> Expr {
        let term = |this: &mut Self| match this.rng.below(8) {
            0 => (this.one_of(&[20, -20]), this.literal().into()),
            1 => (this.weight(), this.literal().into()),
            _ => (this.weight(), Expr::from(this.var())),
        };
        Expr::weighted_sum(self.some(4, term))
    }

    /// Compares the sum with a value near one that it takes.
    pub fn bound(&mut self, sum: Expr) -> Cond {
        let row = self.rows.get(self.rng.below(self.rows.len()));
        let value = row.and_then(|row| sum.evaluate(row)).unwrap_or(0);
        let value = value.saturating_add(self.one_of(&[0, 0, 0, 1, -1]));
        self.compare(sum, value.into())
    }

    fn linear(&mut self) -> Cond {
        let sum = self.weighted_sum();
        self.bound(sum)
    }

    fn difference(&mut self) -> Cond {
        let difference = self.var() - self.var();
        self.bound(difference)
    }

    fn count(&mut self) -> Cond {
        let (var, is_of_one_var) = (self.var(), self.rng.chance(0.3));
        let is_weighted = self.rng.chance(0.3);
        let terms = self.some(7, |this| {
            let flag = if is_of_one_var { var.equals(this.constant()) } else { this.literal() };
            let flag = if this.rng.chance(0.3) { this.reify(flag) } else { flag };
            (if is_weighted { this.weight() } else { 1 }, flag)
        });
        self.bound(Expr::weighted_sum(terms))
    }

    fn group(&mut self) -> Vec<Var> {
        let mut vars = self.vars.clone();
        self.rng.shuffle(&mut vars);
        vars.truncate(3 + self.rng.below(3));
        vars
    }

    /// All of them, or nearly.
    fn most_of(&mut self, parts: impl Iterator<Item = Cond>) -> Constraint {
        Constraint::all(parts.filter(|_| self.rng.chance(0.97)))
    }

    fn unequal_pairs(&mut self) -> Constraint {
        let spread = self.one_of(&[0, 0, 2]);
        let terms: Vec<_> =
            self.group().iter().map(|&x| (x, self.rng.between(0, spread))).collect();
        self.most_of(pairs(&terms).map(|(&(x, a), &(y, b))| (x + a).differs_from(y + b)))
    }

    fn exclusive_pairs(&mut self) -> Constraint {
        let literals = self.some(6, Self::literal);
        self.most_of(pairs(&literals).map(|(a, b)| !a.clone() | !b.clone()))
    }

    fn disjoint_pairs(&mut self) -> Constraint {
        let tasks: Vec<_> = self.group().iter().map(|&x| (x, self.rng.between(0, 2))).collect();
        let is_reified = self.rng.chance(0.5);
        let mut before = |(start, duration): (Var, i64), other: Var| {
            let order = (start + duration).at_most(other);
            if is_reified { self.reify(order) } else { order }
        };
        let apart: Vec<_> = pairs(&tasks).map(|(&a, &b)| before(a, b.0) | before(b, a.0)).collect();
        self.most_of(apart.into_iter())
    }
}
