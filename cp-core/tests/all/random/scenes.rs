//! Structures too large to arise by chance within the reach of brute force. Each adds variables of
//! its own, and constrains them as it goes so that the list of solutions stays short.

use cp_core::{BoolVar, Cond, Expr, Var};

use super::maker::{Maker, Row};

pub const SCENES: [fn(&mut Maker); 6] = [
    Maker::choice,
    |m| (0..2).for_each(|_| m.choice()),
    Maker::machine,
    Maker::shared_sum,
    Maker::distances,
    Maker::partial_sums,
];

impl Maker {
    /// At most one, or exactly one, of some Booleans, and a sum that weighs them.
    fn choice(&mut self) {
        let (len, is_exact) = (3 + self.rng.below(4), self.rng.chance(0.6));
        let flags: Vec<(BoolVar, bool)> = self.many(len, |m| (m.add_bool(), m.rng.chance(0.8)));
        let extend = |row: &Row, chosen: usize| {
            let values = flags.iter().enumerate().map(|(at, flag)| (at == chosen) == flag.1);
            row.iter().copied().chain(values.map(i64::from)).collect()
        };
        let ways = 0..len + usize::from(!is_exact);
        self.rows =
            self.rows.iter().flat_map(|row| ways.clone().map(|at| extend(row, at))).collect();

        let members: Vec<Cond> = flags
            .iter()
            .map(|&(flag, is_plain)| if is_plain { flag.into() } else { !flag })
            .collect();
        let form = self.rng.below(3);
        if form == 0 {
            for (at, a) in members.iter().enumerate() {
                members[..at].iter().for_each(|b| _ = self.model.post(!a.clone() | !b.clone()));
            }
        } else {
            let least = i64::from(is_exact && form == 1);
            self.model.post(Expr::sum(&members).within(least..=1));
        }
        if is_exact && form != 1 {
            self.model.post(Cond::any(&members));
        }
        let weights = self.many(len, Self::constant);
        self.define(Expr::weighted_sum(weights.into_iter().zip(members)));
    }

    /// Tasks that must not overlap, stated in pairs.
    fn machine(&mut self) {
        let (mut tasks, is_reified) = (Vec::<(Var, i64)>::new(), self.rng.chance(0.5));
        for duration in [self.rng.between(1, 2), 1, 1, self.rng.between(1, 2)] {
            let start = self.var_within(0..=3);
            for &(other, length) in &tasks {
                let ways = [(start + duration).at_most(other), (other + length).at_most(start)];
                let ways = ways.map(|way| if is_reified { self.reify(way) } else { way });
                self.try_post(Cond::any(ways));
            }
            tasks.push((start, duration));
        }
    }

    fn shared_sum(&mut self) {
        let terms = self.many(3, |m| (m.one_of(&[1, 1, -1, 2]), m.var_within(0..=2)));
        for _ in 0..4 {
            let sum = Expr::weighted_sum(terms.iter().copied());
            let comparison = self.bound(sum);
            self.reify(comparison);
        }
    }

    /// Differences and distances that are only compared with constants.
    fn distances(&mut self) {
        self.many(3, |m| m.var_within(0..=4));
        let vars = self.vars.clone();
        for _ in 0..3 {
            let gap = self.one_of(&vars) - self.one_of(&vars) + self.rng.between(-1, 1);
            let gap = if self.rng.chance(0.6) { gap.abs() } else { gap };
            let Some(gap) = self.define(gap) else { continue };
            self.vars.pop();
            for _ in 0..=self.rng.below(2) {
                let comparison = self.bound(gap.into());
                let comparison =
                    if self.rng.chance(0.3) { self.reify(comparison) } else { comparison };
                let unless = self.some(1, Self::literal);
                self.try_post(Cond::any(unless) | comparison);
            }
        }
    }

    /// A total that is reached in steps, each of which has no other use.
    fn partial_sums(&mut self) {
        self.many(4, Self::add_var);
        let mut total = Expr::from(self.var());
        for _ in 0..3 {
            let next = self.weight() * total.clone() + self.weight() * self.var();
            total = self.define(next).and_then(|_| self.vars.pop()).map_or(total, Expr::from);
        }
        self.define(total);
    }
}
