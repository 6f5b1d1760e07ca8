//! From a compiled model to linear rows that all of its solutions satisfy.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::program::{Column, LARGEST, Program, Sum, Tour};
use crate::flat::{Flat, Linear, Posted, Primitive};
use crate::kernel::{Atom, Claim, Domains, VarId, View};

/// A larger domain does not get a column for each value.
const MOST_VALUES: u64 = 300;
const FEW_VALUES: u64 = 8;
/// Past this many coefficients, the remaining constraints are left out.
const MOST_ENTRIES: usize = 400_000;

struct Linearizer<'a> {
    domains: &'a Domains,
    program: Program,
    indices: FxHashMap<Column, u32>,
    /// By variable: the values of its equality columns, and of its bound columns.
    atoms: BTreeMap<VarId, [Vec<i64>; 2]>,
    entries: usize,
}

/// Column 0 is the goal's variable, which must not be fixed.
pub(super) fn linearize(flat: &Flat, domains: &Domains, goal: VarId) -> Program {
    let (program, indices, atoms) = Default::default();
    let mut rows = Linearizer { domains, program, indices, atoms, entries: 0 };
    rows.column(Column::Var(goal));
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
    for (var, [values, bounds]) in rows.atoms.clone() {
        rows.link(var.into(), values, bounds);
    }
    rows.program
}

impl Linearizer<'_> {
    fn constraint(&mut self, Posted { primitive, guard, .. }: &Posted) {
        match primitive {
            Primitive::Clause(atoms) => self.clause(atoms.iter().copied().chain([!*guard])),
            Primitive::LinearLe(linear) => self.linear(linear, *guard, false),
            Primitive::LinearEq(linear) => self.linear(linear, *guard, true),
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
            Primitive::AllDifferent { terms, except } if self.are_small(terms) => {
                if terms.iter().any(|term| self.atoms.contains_key(&term.var())) {
                    self.distinct(terms, |value| !except.contains(value));
                }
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
        if is_precedence && !self.domains.is_true(guard) {
            // As one row it would say next to nothing while its guard is a fraction.
            self.pair(linear, guard);
            if is_equation {
                self.pair(&linear.clone().mirrored(), guard);
            }
            return;
        }
        let start = Sum::constant(-linear.constant);
        let sum = linear.terms.iter().fold(start, |sum, &(w, x)| sum.plus(w, &self.view(x.into())));
        if self.domains.is_true(guard) {
            return self.add(sum, is_equation);
        }
        if is_equation {
            self.guarded(Sum::default().plus(-1, &sum), guard);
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

    /// Ties a variable's atoms to each other, and to its own column if it has one.
    fn link(&mut self, x: View, mut values: Vec<i64>, mut bounds: Vec<i64>) {
        let (min, max) = (self.domains.min(x), self.domains.max(x));
        let is_complete = !values.is_empty() && 3 * values.len() as u64 >= self.domains.size(x);
        if is_complete {
            values = self.domains.values(x).collect();
        }
        bounds.sort_unstable();
        let mut weighted = |rows: &mut Self, weight: &dyn Fn(i64) -> i128| {
            let terms = values.iter().filter(|&&value| weight(value) != 0);
            terms.fold(Sum::default(), |sum, &v| sum.plus(weight(v), &rows.atom(x.equals(v))))
        };
        let weighted = &mut weighted;
        let taken = weighted(self, &|_| 1).plus(-1, &Sum::constant(1));
        if values.len() > 1 {
            self.add(taken, is_complete);
        }
        for &bound in bounds.iter().filter(|_| !values.is_empty()) {
            let above =
                weighted(self, &|v| (v >= bound).into()).plus(-1, &self.atom(x.at_least(bound)));
            self.add(above, is_complete);
        }
        for pair in bounds.windows(2).filter(|_| !is_complete) {
            let step = self.atom(x.at_least(pair[1])).plus(-1, &self.atom(x.at_least(pair[0])));
            self.at_most_zero(step);
        }
        if !self.indices.contains_key(&Column::Var(x.var())) {
            return;
        }
        let (min, max) = (i128::from(min), i128::from(max));
        let above_min = Sum::constant(min).plus(-1, &self.view(x));
        let below_max = Sum::constant(-max).plus(1, &self.view(x));
        if !values.is_empty() {
            let rise = weighted(self, &|v| i128::from(v) - min).plus(1, &above_min);
            self.add(rise, is_complete);
        }
        if !values.is_empty() && !is_complete {
            let fall = weighted(self, &|v| max - i128::from(v)).plus(1, &below_max);
            self.at_most_zero(fall);
        }
        if !bounds.is_empty() && !is_complete {
            let (mut rise, mut fall) = (above_min, below_max);
            for (at, &bound) in bounds.iter().enumerate() {
                let before = at.checked_sub(1).map_or(min, |at| bounds[at].into());
                let after = bounds.get(at + 1).map_or(max + 1, |&next| next.into());
                rise = rise.plus(i128::from(bound) - before, &self.atom(x.at_least(bound)));
                fall = fall.plus(after - i128::from(bound), &self.atom(!x.at_least(bound)));
            }
            self.at_most_zero(rise);
            self.at_most_zero(fall);
        }
    }

    fn are_small(&self, terms: &[View]) -> bool {
        let sizes = || terms.iter().map(|&term| self.domains.size(term));
        sizes().all(|size| size <= MOST_VALUES) && sizes().sum::<u64>() < MOST_ENTRIES as u64 / 4
    }

    fn view(&mut self, view: View) -> Sum {
        match self.domains.value(view) {
            Some(value) => Sum::constant(value),
            None => Sum::constant(view.offset)
                .plus(view.signed.orient(1), &self.column(Column::Var(view.var()))),
        }
    }

    fn atom(&mut self, atom: Atom) -> Sum {
        let x = View::from(atom.var());
        let (min, max) = (self.domains.min(x), self.domains.max(x));
        if self.domains.is_true(atom) || self.domains.is_false(atom) {
            Sum::constant(self.domains.is_true(atom))
        } else if min + 1 == max {
            let (view, offset) = if atom.admits(max) { (x, -min) } else { (-x, max) };
            Sum::constant(offset).plus(1, &self.view(view))
        } else if atom.claim == Claim::Unequal || atom.signed.is_negated() {
            Sum::constant(1).plus(-1, &self.atom(!atom))
        } else {
            self.column(Column::Atom(atom))
        }
    }

    fn column(&mut self, column: Column) -> Sum {
        let columns = &mut self.program.columns;
        Sum::column(*self.indices.entry(column).or_insert_with(|| {
            if let Column::Atom(atom) = column {
                let kind = usize::from(atom.claim == Claim::AtLeast);
                self.atoms.entry(atom.var()).or_default()[kind].push(atom.value);
            }
            columns.push(column);
            columns.len() as u32 - 1
        }))
    }

    fn at_most_zero(&mut self, sum: Sum) {
        self.add(sum, false);
    }

    fn add(&mut self, sum: Sum, is_equation: bool) {
        let is_bounded = |&(column, _): &(u32, i128)| {
            let (min, max) = self.program.columns[column as usize].bounds(self.domains);
            -LARGEST <= min && max <= LARGEST
        };
        if sum.terms.iter().all(is_bounded) {
            self.entries += sum.terms.len();
            self.program.rows.extend(sum.into_row(is_equation));
        }
    }
}
