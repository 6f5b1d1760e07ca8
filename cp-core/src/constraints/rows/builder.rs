//! The columns of a linear program, and the rows that tie a variable's columns to each other.
//!
//! A variable that merely restates others gets no column: each would cost the simplex a tight row.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::functions::Functions;
use super::program::{Column, LARGEST, Program, Row, Sum};
use crate::flat::{Flat, Linear, Primitive};
use crate::kernel::{Atom, Claim, Domains, VarId, View};

/// A larger domain does not get a column for each value.
pub(crate) const MOST_VALUES: u64 = 500;
/// A domain this small is better described value by value than by its bounds.
pub(crate) const FEW_VALUES: u64 = 8;
/// No one constraint gets more columns than this.
const MOST_COLUMNS: u64 = 200_000;

pub(crate) struct Builder<'a> {
    pub domains: &'a Domains,
    pub program: Program,
    /// Rows are wanted even where they say little about fractions.
    pub is_thorough: bool,
    /// The coefficients so far.
    pub entries: usize,
    /// The layers of decision diagrams so far.
    pub layers: u32,
    indices: FxHashMap<Column, u32>,
    /// By variable: the values of its equality columns, and of its bound columns.
    atoms: BTreeMap<VarId, [Vec<i64>; 2]>,
    /// By atom of a flag: the atom of a wider variable that implies it, or `None` if several do.
    causes: FxHashMap<Atom, Option<Atom>>,
    absorbed: FxHashSet<Atom>,
    functions: Functions,
}

/// A clause as `cause → effect`, if the effect is about a flag and the cause about a wider variable.
fn implication(clause: &[Atom], domains: &Domains) -> Option<(Atom, Atom)> {
    let &[a, b] = clause else { return None };
    let span = |atom: Atom| domains.upper(atom.signed).abs_diff(domains.lower(atom.signed));
    let (cause, effect) = if span(a) == 1 { (!b, a) } else { (!a, b) };
    let x = View::from(effect.var());
    let (min, max) = (domains.min(x), domains.max(x));
    let is_open = span(effect) == 1 && effect.admits(min) != effect.admits(max);
    (is_open && domains.size(cause.signed.into()) > 2)
        .then(|| (cause, if effect.admits(max) { x.at_least(max) } else { x.at_most(min) }))
}

impl<'a> Builder<'a> {
    pub fn new(flat: &'a Flat, domains: &'a Domains, goal: Option<VarId>) -> Self {
        let (program, indices, atoms, causes, absorbed) = Default::default();
        let mut new = Self {
            domains,
            program,
            is_thorough: goal.is_none(),
            entries: 0,
            layers: 0,
            indices,
            atoms,
            causes,
            absorbed,
            functions: Functions::find(flat, domains, goal),
        };
        goal.into_iter().for_each(|goal| _ = new.column(Column::Var(goal)));
        for posted in flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE) {
            if let Primitive::Clause(atoms) = &posted.primitive
                && let Some((cause, effect)) = implication(atoms, domains)
                && Some(effect.var()) != goal
                && new.functions.get(effect.var()).is_none()
            {
                new.causes.entry(effect).and_modify(|old| *old = None).or_insert(Some(cause));
            }
        }
        new
    }

    pub fn finish(mut self) -> Program {
        for (var, [values, bounds]) in self.atoms.clone() {
            self.link(var.into(), values, bounds);
        }
        if !self.is_thorough {
            merge_parallel(&mut self.program.rows);
        }
        self.program
    }

    /// Whether the terms may have a column for each value.
    pub fn are_small(&self, terms: &[View]) -> bool {
        let sizes = || terms.iter().map(|&term| self.domains.size(term));
        sizes().all(|size| size <= MOST_VALUES) && sizes().sum::<u64>() <= MOST_COLUMNS
    }

    pub fn has_atoms(&self, var: VarId) -> bool {
        self.atoms.contains_key(&var)
            || self
                .functions
                .get(var)
                .is_some_and(|function| self.has_atoms(function.argument.var()))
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

    pub fn view(&mut self, view: View) -> Sum {
        if let Some(value) = self.domains.value(view) {
            return Sum::constant(value);
        }
        let x = View::from(view.var());
        let (min, max) = (self.domains.min(x), self.domains.max(x));
        let sides = [x.at_least(max), x.at_most(min)].map(|side| self.cause_of(side));
        let value = match (sides, self.functions.get(x.var())) {
            ([Some(high), Some(low)], _) if high == !low => {
                Sum::constant(min).plus(1, &self.atom(high))
            }
            (_, Some(_)) if min + 1 == max => {
                self.image(x.at_least(max)).plus(1, &Sum::constant(min))
            }
            (_, Some(function)) => {
                let (argument, mut pairs) = (function.argument, function.pairs.clone());
                pairs.retain(|pair| pair.0 != 0);
                let add =
                    |sum: Sum, (result, at)| sum.plus(result, &self.atom(argument.equals(at)));
                pairs.into_iter().fold(Sum::default(), add)
            }
            _ => self.column(Column::Var(x.var())),
        };
        Sum::constant(view.offset).plus(view.signed.orient(1), &value)
    }

    /// An equality or a lower bound of a function, in terms of its argument's values.
    fn image(&mut self, atom: Atom) -> Sum {
        let function = self.functions.get(atom.var()).expect("the caller has looked");
        let (argument, pairs) = (function.argument, &function.pairs);
        let range = function.range(atom.value, atom.claim == Claim::AtLeast);
        let (start, sign, pairs) = match 2 * range.len() <= pairs.len() {
            true => (0, 1, pairs[range].to_vec()),
            false => (1, -1, [&pairs[..range.start], &pairs[range.end..]].concat()),
        };
        let add = |sum: Sum, (_, at)| sum.plus(sign, &self.atom(argument.equals(at)));
        pairs.into_iter().fold(Sum::constant(start), add)
    }

    /// The one atom of a wider variable that implies a flag's atom.
    fn cause_of(&self, effect: Atom) -> Option<Atom> {
        self.causes.get(&effect).copied().flatten()
    }

    /// A sum that is at most a constraint's own less its constant, and whether it is equal to that.
    pub fn at_most_sum(&mut self, linear: &Linear) -> (Sum, bool) {
        let (mut sum, mut is_exact) = (Sum::constant(-linear.constant), true);
        for &(weight, x) in &linear.terms {
            let raised = Atom::at_least(x, self.domains.upper(x));
            let term = match self.cause_of(raised) {
                Some(cause) if self.cause_of(!raised) != Some(!cause) => {
                    is_exact = false;
                    self.absorbed.insert(raised);
                    Sum::constant(self.domains.lower(x)).plus(1, &self.atom(cause))
                }
                _ => self.view(x.into()),
            };
            sum = sum.plus(weight, &term);
        }
        (sum, is_exact)
    }

    /// Whether a clause's cause has already stood in for its effect, or it only defines a function.
    pub fn is_absorbed(&self, clause: &[Atom]) -> bool {
        implication(clause, self.domains).is_some_and(|(_, effect)| self.absorbed.contains(&effect))
            || self.functions.is_definition(clause, self.domains)
    }

    pub fn atom(&mut self, atom: Atom) -> Sum {
        let x = View::from(atom.var());
        let (min, max) = (self.domains.min(x), self.domains.max(x));
        if self.domains.is_true(atom) || self.domains.is_false(atom) {
            Sum::constant(self.domains.is_true(atom))
        } else if min + 1 == max {
            let (view, offset) = if atom.admits(max) { (x, -min) } else { (-x, max) };
            Sum::constant(offset).plus(1, &self.view(view))
        } else if atom.claim == Claim::Unequal || atom.signed.is_negated() {
            Sum::constant(1).plus(-1, &self.atom(!atom))
        } else if self.functions.get(x.var()).is_some() {
            self.image(atom)
        } else if atom.claim == Claim::AtLeast && self.domains.size(x) <= FEW_VALUES {
            let (above, below): (Vec<_>, _) = self.domains.values(x).partition(|&v| atom.admits(v));
            let (start, sign, values) =
                if above.len() < below.len() { (0, 1, above) } else { (1, -1, below) };
            let start = Sum::constant(start);
            values.into_iter().fold(start, |sum, value| sum.plus(sign, &self.atom(x.equals(value))))
        } else {
            self.column(Column::Atom(atom))
        }
    }

    pub fn column(&mut self, column: Column) -> Sum {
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

    pub fn at_most_zero(&mut self, sum: Sum) {
        self.add(sum, false);
    }

    /// `guard → sum ≤ 0`: without the guard, the sum may reach its maximum (a big M).
    pub fn guarded(&mut self, sum: Sum, guard: Atom) {
        let most = sum.terms.iter().fold(sum.constant, |most, &(column, weight)| {
            let (min, max) = self.program.columns[column as usize].bounds(self.domains);
            most.saturating_add(weight.saturating_mul(if weight > 0 { max } else { min }.into()))
        });
        if most > 0 {
            let relaxed = sum.plus(-most, &self.atom(!guard));
            self.at_most_zero(relaxed);
        }
    }

    /// `guard → a ≤ b`.
    pub fn ordered(&mut self, a: View, b: View, guard: Atom) {
        let difference = self.view(a).plus(-1, &self.view(b));
        self.guarded(difference, guard);
    }

    /// `total` is the weight of the terms that take the value.
    pub fn total(&mut self, terms: impl Iterator<Item = (View, i64)>, value: i64, total: View) {
        let start = Sum::default().plus(-1, &self.view(total));
        let sum = terms.fold(start, |sum, (term, w)| sum.plus(w, &self.atom(term.equals(value))));
        self.add(sum, true);
    }

    /// Whether its columns are small enough for a row.
    pub fn is_bounded(&self, sum: &Sum) -> bool {
        sum.terms.iter().all(|&(column, _)| {
            let (min, max) = self.program.columns[column as usize].bounds(self.domains);
            -LARGEST <= min && max <= LARGEST
        })
    }

    pub fn add(&mut self, sum: Sum, is_equation: bool) {
        if self.is_bounded(&sum) {
            self.entries += sum.terms.len();
            self.program.rows.extend(sum.into_row(is_equation));
        }
    }
}

/// Makes one row of those that bound the same sum, unless they contradict each other.
fn merge_parallel(rows: &mut Vec<Row>) {
    for row in rows.iter_mut().filter(|row| row.terms[0].1 < 0) {
        row.terms.iter_mut().for_each(|term| term.1 = -term.1);
        (row.low, row.high) = (row.high.map(|high| -high), row.low.map(|low| -low));
    }
    rows.sort_by(|a, b| a.terms.cmp(&b.terms));
    rows.dedup_by(|next, kept| {
        let (low, high) = (kept.low.max(next.low), kept.high.into_iter().chain(next.high).min());
        let merges = next.terms == kept.terms && low.zip(high).is_none_or(|(a, b)| a <= b);
        if merges {
            (kept.low, kept.high) = (low, high);
        }
        merges
    });
}
