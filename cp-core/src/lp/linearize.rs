//! From a compiled model to linear rows that all of its solutions satisfy.

use std::collections::BTreeMap;

use super::builder::{Builder, MOST_VALUES};
use super::program::{Program, Sum, Tour};
use crate::flat::{Flat, Linear, Posted, Primitive};
use crate::kernel::{Atom, Domains, VarId, View};

const FEW_VALUES: u64 = 8;
/// Past this many coefficients, the remaining constraints are left out.
const MOST_ENTRIES: usize = 400_000;

/// Column 0 is the goal's variable, which must not be fixed. Without a goal, the rows are for a local
/// search, and include those that would not strengthen a relaxation.
pub(crate) fn linearize(flat: &Flat, domains: &Domains, goal: Option<VarId>) -> Program {
    let mut rows = Builder::new(flat, domains, goal);
    // The strongest go first, and allDifferent last, since it follows the choices of the others.
    let rank = |posted: &&Posted| match posted.primitive {
        Primitive::AllDifferent { .. } => 3,
        _ if posted.guard != Atom::TRUE => 2,
        Primitive::Clause(_) => 1,
        _ => 0,
    };
    let mut constraints: Vec<_> = flat.constraints.iter().collect();
    constraints.sort_by_key(rank);
    for posted in constraints {
        if rows.entries < MOST_ENTRIES && !domains.is_false(posted.guard) {
            rows.constraint(posted);
        }
    }
    rows.finish()
}

impl Builder<'_> {
    fn constraint(&mut self, Posted { primitive, guard, .. }: &Posted) {
        match primitive {
            Primitive::Clause(atoms) if self.is_absorbed(atoms) => {}
            Primitive::Clause(atoms) => self.clause(atoms.iter().copied().chain([!*guard])),
            Primitive::LinearLe(linear) => self.linear(linear, *guard, false),
            Primitive::LinearEq(linear) => self.linear(linear, *guard, true),
            Primitive::LinearNe(linear) if self.is_thorough => self.differ(linear, *guard),
            _ if self.domains.is_true(*guard) => self.global(primitive),
            _ => {}
        }
    }

    fn global(&mut self, primitive: &Primitive) {
        match primitive {
            Primitive::Max { terms, result } => {
                terms.iter().for_each(|&term| self.ordered(term, *result, Atom::TRUE));
                let least = terms.iter().map(|&term| self.domains.min(term)).max().unwrap_or(0);
                let mut excess = Sum::constant(-least).plus(1, &self.view(*result));
                for &term in terms {
                    excess = excess.plus(-1, &self.view(term));
                    excess.constant += i128::from(self.domains.min(term));
                }
                self.at_most_zero(excess);
            }
            Primitive::Abs { a, result } => {
                [*a, -*a].into_iter().for_each(|side| self.ordered(side, *result, Atom::TRUE));
            }
            Primitive::Times { a, b, result } => self.product(*a, *b, *result),
            Primitive::Element { index, array, result } => self.element(*index, array, *result),
            Primitive::AllDifferent { terms, except }
                if self.are_small(terms)
                    && (self.is_thorough
                        || terms.iter().any(|term| self.has_atoms(term.var()))) =>
            {
                self.distinct(terms, |value| !except.contains(value));
            }
            Primitive::Circuit { next, .. } if self.are_small(next) => {
                self.distinct(next, |_| true);
                let mut arcs = Vec::new();
                for (from, &to) in next.iter().enumerate() {
                    for value in self.domains.values(to).filter(|&v| (v as usize) < next.len()) {
                        arcs.push((from, value as usize, self.atom(to.equals(value))));
                    }
                }
                self.program.tours.push(Tour { nodes: next.len(), arcs });
            }
            Primitive::Cardinality { terms, counts } if self.are_small(terms) => {
                for &(value, count) in counts {
                    self.total(terms.iter().map(|&term| (term, 1)), value, count);
                }
            }
            Primitive::BinPacking { items, loads } if loads.len() as u64 <= MOST_VALUES => {
                for (bin, &load) in loads.iter().enumerate() {
                    self.total(items.iter().copied(), bin as i64, load);
                }
            }
            Primitive::Inverse { f, g } if self.are_small(f) && self.are_small(g) => {
                for (i, &forth) in f.iter().enumerate() {
                    for (j, &back) in g.iter().enumerate() {
                        let sum = self.atom(forth.equals(j as i64));
                        let difference = sum.plus(-1, &self.atom(back.equals(i as i64)));
                        self.add(difference, true);
                    }
                }
            }
            _ => {}
        }
    }

    fn linear(&mut self, linear: &Linear, guard: Atom, is_equation: bool) {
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

    /// A disequality over two small domains, as a clause for each value of the first.
    fn differ(&mut self, linear: &Linear, guard: Atom) {
        let [(v, x), (w, y)] = linear.terms[..] else { return };
        let (x, y, w) = (View::from(x), View::from(y), i128::from(w));
        for value in self.domains.values(x).take(MOST_VALUES as usize) {
            let rest = linear.constant - i128::from(v) * i128::from(value);
            if let Some(other) = i64::try_from(rest / w).ok().filter(|_| rest % w == 0) {
                self.clause([!guard, x.differs_from(value), y.differs_from(other)].into_iter());
            }
        }
    }

    fn clause(&mut self, atoms: impl Iterator<Item = Atom> + Clone) {
        if !atoms.clone().any(|atom| self.domains.is_true(atom)) {
            let missing = atoms.fold(Sum::constant(1), |sum, atom| sum.plus(-1, &self.atom(atom)));
            self.at_most_zero(missing);
        }
    }

    /// `guard → a ≤ b`.
    fn ordered(&mut self, a: View, b: View, guard: Atom) {
        let difference = self.view(a).plus(-1, &self.view(b));
        self.guarded(difference, guard);
    }

    /// `guard → sum ≤ 0`: without the guard, the sum may reach its maximum.
    fn guarded(&mut self, sum: Sum, guard: Atom) {
        let most = sum.terms.iter().fold(sum.constant, |most, &(column, weight)| {
            let (min, max) = self.program.columns[column as usize].bounds(self.domains);
            most.saturating_add(weight.saturating_mul(if weight > 0 { max } else { min }.into()))
        });
        if most > 0 {
            let relaxed = sum.plus(-most, &self.atom(!guard));
            self.at_most_zero(relaxed);
        }
    }

    /// Each factor's distance from either of its bounds is at least 0, and so is their product.
    fn product(&mut self, a: View, b: View, result: View) {
        for (a, b, result) in [(a, b, result), (-a, -b, result), (-a, b, -result), (a, -b, -result)]
        {
            let (least_a, least_b) = (self.domains.min(a), self.domains.min(b));
            let corner = Sum::constant(-i128::from(least_a) * i128::from(least_b));
            let plane = corner.plus(least_b, &self.view(a)).plus(least_a, &self.view(b));
            let excess = plane.plus(-1, &self.view(result));
            self.at_most_zero(excess);
        }
    }

    fn element(&mut self, index: View, array: &[View], result: View) {
        if !self.are_small(&[index]) {
            return;
        }
        let entry = |at: i64| Some((index.equals(at), *array.get(usize::try_from(at).ok()?)?));
        let choices: Vec<_> = self.domains.values(index).filter_map(entry).collect();
        let is_constant = choices.iter().all(|choice| self.domains.is_fixed(choice.1));
        for sign in if is_constant { &[1][..] } else { &[1, -1] } {
            let turn = |view: View| if *sign > 0 { view } else { -view };
            let mut excess = Sum::default().plus(-1, &self.view(turn(result)));
            for &(is_chosen, entry) in &choices {
                excess = excess.plus(self.domains.min(turn(entry)), &self.atom(is_chosen));
                if !self.domains.is_fixed(entry) && self.domains.size(entry) <= 2 {
                    self.ordered(turn(entry), turn(result), is_chosen);
                }
            }
            self.add(excess, is_constant);
        }
    }

    fn distinct(&mut self, terms: &[View], counts: impl Fn(i64) -> bool) {
        let mut takers = BTreeMap::<i64, Vec<Atom>>::new();
        for &term in terms {
            for value in self.domains.values(term) {
                takers.entry(value).or_default().push(term.equals(value));
            }
        }
        let is_permutation = takers.len() == terms.len() && takers.keys().all(|&v| counts(v));
        for (_, atoms) in takers.into_iter().filter(|&(value, _)| counts(value)) {
            let sum = atoms.iter().fold(Sum::constant(-1), |sum, &a| sum.plus(1, &self.atom(a)));
            self.add(sum, is_permutation);
        }
    }

    /// `total` is the weight of the terms that take the value.
    fn total(&mut self, terms: impl Iterator<Item = (View, i64)>, value: i64, total: View) {
        let start = Sum::default().plus(-1, &self.view(total));
        let sum = terms.fold(start, |sum, (term, w)| sum.plus(w, &self.atom(term.equals(value))));
        self.add(sum, true);
    }

    fn are_small(&self, terms: &[View]) -> bool {
        let sizes = || terms.iter().map(|&term| self.domains.size(term));
        sizes().all(|size| size <= MOST_VALUES) && sizes().sum::<u64>() < MOST_ENTRIES as u64 / 4
    }
}
