//! Variables that are functions of one other: entries of constant arrays, and flags that say
//! whether a variable lies in a set. They are written as sums over that variable's values.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{FEW_VALUES, MOST_VALUES};
use crate::flat::{Flat, Primitive};
use crate::kernel::{Atom, Domains, VarId, View};

/// A longer chain of functions is cut, which also keeps definitions from being circular.
const LONGEST_CHAIN: usize = 4;

pub(super) struct Function {
    pub argument: View,
    /// Sorted: each result, with the value of the argument that gives it.
    pub pairs: Vec<(i64, i64)>,
}

#[derive(Default)]
pub(super) struct Functions(FxHashMap<VarId, Function>);

impl Functions {
    pub fn find(flat: &Flat, domains: &Domains, goal: Option<VarId>) -> Self {
        let mut functions = Self::default();
        // By flag and argument: how many clauses speak of just these two, and for each value of
        // the flag, the argument's values that they forbid, as bits.
        let mut forbidden = BTreeMap::<(VarId, VarId), (usize, [u64; 2])>::new();
        for posted in flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE) {
            match &posted.primitive {
                Primitive::Element { index, array, result }
                    if domains.size(*index) <= MOST_VALUES
                        && Some(result.var()) != goal
                        && array.iter().all(|&entry| domains.is_fixed(entry)) =>
                {
                    let pair = |at: i64| {
                        let entry = domains.min(*array.get(usize::try_from(at).ok()?)?);
                        domains.contains(*result, entry).then(|| (result.equals(entry).value, at))
                    };
                    let pairs: Option<Vec<_>> = domains.values(*index).map(pair).collect();
                    pairs.into_iter().for_each(|p| functions.add(result.var(), *index, p, domains));
                }
                Primitive::Clause(atoms) => {
                    let Some((flag, argument)) = flag_and_argument(atoms, domains) else {
                        continue;
                    };
                    let (count, bits) = forbidden.entry((flag, argument)).or_default();
                    *count += 1;
                    for (bits, own) in bits.iter_mut().zip(domains.values(flag.into())) {
                        for (bit, value) in domains.values(argument.into()).enumerate() {
                            let holds =
                                |a: &Atom| a.admits(if a.var() == flag { own } else { value });
                            *bits |= u64::from(!atoms.iter().any(holds)) << bit;
                        }
                    }
                }
                _ => {}
            }
        }
        for ((flag, argument), (count, [not_low, not_high])) in forbidden {
            let (argument, low) = (View::from(argument), domains.min(flag.into()));
            let size = domains.size(argument);
            let is_function = u64::from((not_low ^ not_high).count_ones()) == size;
            // Two clauses may make it one bound of a wide variable, which is better left whole.
            if is_function && (size <= FEW_VALUES || count > 2) && Some(flag) != goal {
                let pair = |(bit, value): (usize, i64)| (low + (not_low >> bit & 1) as i64, value);
                let pairs = domains.values(argument).enumerate().map(pair).collect();
                functions.add(flag, argument, pairs, domains);
            }
        }
        functions
    }

    fn add(
        &mut self,
        result: VarId,
        argument: View,
        mut pairs: Vec<(i64, i64)>,
        domains: &Domains,
    ) {
        let next = |var: &VarId| self.get(*var).map(|function| function.argument.var());
        let chain: Vec<_> = std::iter::successors(Some(argument.var()), next).collect();
        let is_narrower = (2..=domains.size(argument)).contains(&domains.size(result.into()));
        if is_narrower && chain.len() <= LONGEST_CHAIN && !chain.contains(&result) {
            pairs.sort_unstable();
            self.0.entry(result).or_insert(Function { argument, pairs });
        }
    }

    pub fn get(&self, var: VarId) -> Option<&Function> {
        self.0.get(&var)
    }

    /// Whether a clause only helps to define a flag that is a function.
    pub fn is_definition(&self, clause: &[Atom], domains: &Domains) -> bool {
        flag_and_argument(clause, domains).is_some_and(|(flag, argument)| {
            self.get(flag).is_some_and(|function| function.argument == argument.into())
        })
    }
}

impl Function {
    /// The pairs whose result is this value or, if `or_more`, at least this value.
    pub fn range(&self, value: i64, or_more: bool) -> std::ops::Range<usize> {
        let end = self.pairs.partition_point(|pair| or_more || pair.0 <= value);
        self.pairs.partition_point(|pair| pair.0 < value)..end
    }
}

/// The two variables of a clause, if one is a flag and the other is not and has at most 64 values.
fn flag_and_argument(clause: &[Atom], domains: &Domains) -> Option<(VarId, VarId)> {
    let first = clause.first()?.var();
    let second = clause.iter().map(|atom| atom.var()).find(|&var| var != first)?;
    let span = |var: VarId| domains.max(var.into()).abs_diff(domains.min(var.into()));
    let (flag, argument) = if span(first) == 1 { (first, second) } else { (second, first) };
    let is_pair = clause.iter().all(|atom| [first, second].contains(&atom.var()));
    (is_pair && span(flag) == 1 && span(argument) > 1 && domains.size(argument.into()) <= 64)
        .then_some((flag, argument))
}
