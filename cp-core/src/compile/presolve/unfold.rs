//! Removes a variable that stands for `|a|` or `x - y` if only a few clauses ask about it. They ask
//! about `a`, or compare `x` with `y`, instead, and nothing has to keep its bounds up to date.

use super::index::Lists;
use super::{Presolver, as_clause};
use crate::compile::Step;
use crate::compile::formula::Formula;
use crate::flat::{Atom, Claim, Linear, Primitive, Signed, Undo, VarId, View};

const MOST_CLAUSES: usize = 4;
const MOST_GAPS: usize = 2;

impl Presolver<'_> {
    pub(super) fn unfold_definitions(&mut self) -> Step {
        self.unfold_each(Self::unfold_abs)?;
        self.unfold_each(Self::unfold_equation)
    }

    /// Offers `unfold` each constraint, with a way to ask for the clauses of a variable that has
    /// no other use besides.
    fn unfold_each(&mut self, unfold: fn(&mut Self, usize, &Uses) -> Option<()>) -> Step {
        let is_definition = |primitive: &Primitive| match primitive {
            Primitive::LinearEq(linear) => linear.terms.len() == 3,
            other => matches!(other, Primitive::Abs { .. }),
        };
        let mut places: Vec<usize> = (0..self.constraints.len()).collect();
        places.retain(|&at| {
            self.constraints[at].guard == Atom::TRUE
                && is_definition(&self.constraints[at].primitive)
        });
        if places.is_empty() {
            return Ok(());
        }
        let (is_needed, counts) = (self.needed_vars(), self.count_uses());
        let mut uses = Uses { is_needed, counts, clauses: Lists::default() };
        for (at, posted) in self.constraints.iter().enumerate() {
            self.pace.spend(1)?;
            let atoms = as_clause(posted).unwrap_or_default();
            atoms.iter().for_each(|atom| uses.clauses.push(atom.var().index(), at));
        }
        for at in places {
            self.pace.spend(8)?;
            let mut vars = Vec::new();
            self.constraints[at].for_each_var(|var| vars.push(var));
            let known = self.constraints.len();
            if unfold(self, at, &uses).is_some() {
                // What was counted of these is out of date.
                self.constraints[known..].iter_mut().for_each(|c| c.for_each_var(|v| vars.push(v)));
                for var in vars {
                    uses.is_needed.get_mut(var.index()).into_iter().for_each(|n| *n = true);
                }
            }
        }
        self.revise_all()
    }

    fn unfold_abs(&mut self, at: usize, uses: &Uses) -> Option<()> {
        let Primitive::Abs { a, result } = self.constraints[at].primitive else { return None };
        let clauses = uses.clauses_of(result.var())?;
        let sizes = self.domains.values(result);
        let allowed = sizes.union(&self.domains.values(-result));
        if sizes.min() < Some(0) || !self.domains.values(a).difference(&allowed).is_empty() {
            return None;
        }
        let function = self.remove(at).primitive;
        self.undos.push(Undo::Compute(result, function.into()));
        for at in clauses {
            let Primitive::Clause(atoms) = self.remove(at).primitive else { continue };
            let mut clauses = vec![Vec::new()];
            for atom in atoms {
                let ways = if atom.var() == result.var() {
                    about_argument(atom, result, a)
                } else {
                    vec![vec![atom]]
                };
                let extend = |way: &Vec<Atom>| -> Vec<_> {
                    clauses.iter().map(|clause| [&clause[..], way].concat()).collect()
                };
                clauses = ways.iter().flat_map(extend).collect();
            }
            clauses.into_iter().for_each(|clause| self.add_clause(clause));
        }
        Some(())
    }

    fn unfold_equation(&mut self, at: usize, uses: &Uses) -> Option<()> {
        let Primitive::LinearEq(linear) = &self.constraints[at].primitive else { return None };
        let is_suitable = |&(weight, x): &(i64, Signed)| weight == 1 && self.is_modest(x.var());
        if !linear.terms.iter().all(is_suitable) {
            return None;
        }
        let (x, clauses) = linear.terms.iter().rev().find_map(|&(_, x)| {
            let gaps = self.domains[x.var()].ranges().len() - 1;
            let is_worth_it = !self.domains.is_binary(x.var()) && gaps <= MOST_GAPS;
            Some((x, uses.clauses_of(x.var()).filter(|_| is_worth_it)?))
        })?;
        // From here on `x` is `constant - terms`.
        let (equation, mut rest) = (linear.clone(), linear.clone());
        rest.terms.retain(|term| term.1 != x);
        self.remove(at);
        self.undos.push(Undo::Solve(x, equation));

        let mut clauses: Vec<Vec<Atom>> = (clauses.into_iter())
            .filter_map(|at| as_clause(&self.remove(at)).map(<[Atom]>::to_vec))
            .collect();
        clauses.extend(self.domain_clauses(x.var()));
        let mut stand_ins: Vec<(Atom, Atom)> = Vec::new();
        for mut clause in clauses {
            if let [only] = clause[..] {
                self.add_comparison(Atom::TRUE, self.about_terms(only, x, &rest));
                continue;
            }
            for atom in clause.iter_mut().filter(|atom| atom.var() == x.var()) {
                let known = |atom: Atom| stand_ins.iter().find(|pair| pair.0 == atom).map(|p| p.1);
                *atom = known(*atom).unwrap_or(*atom);
                if atom.var() == x.var() {
                    let flag = known(!*atom).map_or_else(|| self.new_bool(), |other| !other);
                    self.add_comparison(flag, self.about_terms(*atom, x, &rest));
                    stand_ins.push((std::mem::replace(atom, flag), flag));
                }
            }
            self.add_clause(clause);
        }
        Some(())
    }

    /// Clauses that hold exactly within its domain.
    fn domain_clauses(&self, var: VarId) -> Vec<Vec<Atom>> {
        let (x, domain, (low, high)) =
            (View::from(var), &self.domains[var], self.domains.ends(var));
        let gaps = domain.ranges().zip(domain.ranges().skip(1)).map(|(below, above)| {
            match (*below.end(), *above.start()) {
                (below, above) if below + 2 == above => vec![x.differs_from(below + 1)],
                (below, above) if domain.size() == 2 => vec![x.equals(below), x.equals(above)],
                (below, above) => vec![x.at_most(below), x.at_least(above)],
            }
        });
        gaps.chain([vec![x.at_least(low)], vec![x.at_most(high)]]).collect()
    }

    /// What the atom says of `x`, said of `rest.constant - rest.terms`.
    fn about_terms(&self, atom: Atom, x: Signed, rest: &Linear) -> Formula {
        let less =
            |value: i64| Linear { constant: rest.constant - i128::from(value), ..rest.clone() };
        match atom.claim {
            Claim::AtLeast if atom.signed == x => Formula::at_most(less(atom.value), &self.domains),
            Claim::Equal => Formula::equal(less(x.orient(atom.value)), &self.domains),
            _ => !self.about_terms(!atom, x, rest),
        }
    }
}

struct Uses {
    is_needed: Vec<bool>,
    counts: Vec<u32>,
    /// By `VarId`, once for each atom.
    clauses: Lists,
}

impl Uses {
    /// Its clauses, if they are few and it has just one use besides.
    fn clauses_of(&self, var: VarId) -> Option<Vec<usize>> {
        let (var, len) = (var.index(), self.clauses.len(var.index()));
        if self.is_needed[var] || len > MOST_CLAUSES || self.counts[var] as usize != len + 1 {
            return None;
        }
        let mut clauses: Vec<usize> = self.clauses.get(var).collect();
        clauses.dedup();
        Some(clauses)
    }
}

/// An open atom of `size`, which is `|a|`, as clauses about `a`.
fn about_argument(atom: Atom, size: View, a: View) -> Vec<Vec<Atom>> {
    let value = size.value_at(atom.signed.orient(atom.value));
    match atom.claim {
        Claim::AtLeast if atom.signed == size.signed => {
            vec![vec![a.at_least(value), a.at_most(-value)]]
        }
        Claim::AtLeast => vec![vec![a.at_most(value)], vec![a.at_least(-value)]],
        Claim::Equal => vec![vec![a.equals(value), a.equals(-value)]],
        Claim::Unequal => vec![vec![a.differs_from(value)], vec![a.differs_from(-value)]],
    }
}
