//! The columns of a linear program, and the rows that tie a variable's columns to each other.
//!
//! A variable that merely restates others gets no column: each would cost the simplex a tight row.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{Column, LARGEST, Program, Sum};
use crate::flat::{Flat, Linear, Primitive};
use crate::kernel::{Atom, Claim, Domains, VarId, View};

/// A larger domain does not get a column for each value.
pub(super) const MOST_VALUES: u64 = 300;

pub(super) struct Builder<'a> {
    pub domains: &'a Domains,
    pub program: Program,
    /// Rows are wanted even where they say little about fractions.
    pub is_thorough: bool,
    /// The coefficients so far.
    pub entries: usize,
    indices: FxHashMap<Column, u32>,
    /// By variable: the values of its equality columns, and of its bound columns.
    atoms: BTreeMap<VarId, [Vec<i64>; 2]>,
    /// By atom of a flag: the atom of a wider variable that implies it, or `None` if several do.
    causes: FxHashMap<Atom, Option<Atom>>,
    absorbed: FxHashSet<Atom>,
    /// The variables that are an entry of a constant array, with its index.
    lookups: FxHashMap<VarId, (View, &'a [View])>,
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
        let (program, indices, atoms, causes, absorbed, lookups) = Default::default();
        let mut new = Self {
            domains,
            program,
            is_thorough: goal.is_none(),
            entries: 0,
            indices,
            atoms,
            causes,
            absorbed,
            lookups,
        };
        goal.into_iter().for_each(|goal| _ = new.column(Column::Var(goal)));
        for posted in flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE) {
            match &posted.primitive {
                Primitive::Clause(atoms) => {
                    if let Some((cause, effect)) =
                        implication(atoms, domains).filter(|i| Some(i.1.var()) != goal)
                    {
                        new.causes
                            .entry(effect)
                            .and_modify(|old| *old = None)
                            .or_insert(Some(cause));
                    }
                }
                // An index of more than two values has atoms of its own, so no definition is circular.
                Primitive::Element { index, array, result }
                    if (3..=MOST_VALUES).contains(&domains.size(*index))
                        && *result == result.var().into()
                        && Some(result.var()) != goal
                        && array.iter().all(|&entry| domains.is_fixed(entry)) =>
                {
                    new.lookups.entry(result.var()).or_insert((*index, array));
                }
                _ => {}
            }
        }
        new
    }

    pub fn finish(mut self) -> Program {
        for (var, [values, bounds]) in self.atoms.clone() {
            self.link(var.into(), values, bounds);
        }
        self.program
    }

    pub fn has_atoms(&self, var: VarId) -> bool {
        self.atoms.contains_key(&var)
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
        if !self.indices.contains_key(&Column::Var(x.var())) && !self.lookups.contains_key(&x.var())
        {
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
        let value = match (sides, self.lookups.get(&x.var()).copied()) {
            ([Some(high), Some(low)], _) if high == !low => {
                Sum::constant(min).plus(1, &self.atom(high))
            }
            (_, Some((index, array))) => self.lookup(index, array),
            _ => self.column(Column::Var(x.var())),
        };
        Sum::constant(view.offset).plus(view.signed.orient(1), &value)
    }

    fn lookup(&mut self, index: View, array: &[View]) -> Sum {
        let domains = self.domains;
        let entry = |at: i64| Some((at, domains.min(*array.get(usize::try_from(at).ok()?)?)));
        let entries = domains.values(index).filter_map(entry);
        entries
            .fold(Sum::default(), |sum, (at, value)| sum.plus(value, &self.atom(index.equals(at))))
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

    /// Whether a clause's cause has already stood in for its effect.
    pub fn is_absorbed(&self, clause: &[Atom]) -> bool {
        implication(clause, self.domains).is_some_and(|(_, effect)| self.absorbed.contains(&effect))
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

    pub fn at_most_zero(&mut self, sum: Sum) {
        self.add(sum, false);
    }

    pub fn add(&mut self, sum: Sum, is_equation: bool) {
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
