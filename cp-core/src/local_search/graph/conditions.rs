//! Makes conditions, each in its simplest form.

use super::{Graph, Id, Op, gcd};
use crate::IntSet;

/// A test of a lookup among constants becomes a test of its index, if that has no more values.
const MOST_ENTRIES_TESTED: i64 = 1024;

/// The values of `x` for which `weight · x + constant` is in the set.
fn preimage(set: &IntSet, weight: i64, constant: i64) -> IntSet {
    let (sign, divisor) = (i128::from(weight.signum()), i128::from(weight).abs());
    let narrow = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    IntSet::from_ranges(set.ranges().map(|range| {
        let [a, b] =
            [*range.start(), *range.end()].map(|end| (end as i128 - constant as i128) * sign);
        narrow(-(-a.min(b)).div_euclid(divisor))..=narrow(a.max(b).div_euclid(divisor))
    }))
}

impl Graph {
    fn range(&self, term: Id) -> IntSet {
        let (low, high) = self.bounds(term);
        (low..=high).into()
    }

    pub fn member(&mut self, term: Id, set: &IntSet) -> Id {
        let (range, mut set) = (self.range(term), set.intersection(&self.range(term)));
        let values = self.as_decision(term).map_or(&range, |decision| self.domain(decision));
        let possible = values.intersection(&set);
        if possible.is_empty() || possible == *values {
            return if possible.is_empty() { Id::FALSE } else { Id::TRUE };
        }
        match *self.op(term) {
            Op::Sum(ref terms, constant) => {
                let divisor = terms.iter().fold(0, |all, term| gcd(all, term.0));
                let factor = divisor.wrapping_mul(terms[0].0.signum());
                if (factor, constant) != (1, 0) && divisor < i64::MAX {
                    let terms: Vec<_> =
                        terms.iter().map(|t| (t.0.wrapping_div(factor), t.1)).collect();
                    let core = self.sum(terms, 0);
                    return self.member(core, &preimage(&set, factor, constant));
                }
            }
            Op::Element { array, index }
                if self.span(index) < MOST_ENTRIES_TESTED
                    && self.constant_arrays.contains(&array) =>
            {
                if let Some(indices) = self.indices_of(array, index, &set) {
                    return self.member(index, &indices);
                }
            }
            Op::Member(inner, ref inside) if set.contains(0) => {
                set = self.range(inner).difference(inside);
                return self.member(inner, &set);
            }
            _ => {}
        }
        if self.is_condition(term) && set.contains(1) {
            return term;
        }
        self.node(Op::Member(term, set), (0, 1))
    }

    /// The values of the index at which the entry is in the set, if all entries are constants.
    fn indices_of(&mut self, array: Id, index: Id, set: &IntSet) -> Option<IntSet> {
        let mut indices = Vec::new();
        for at in self.range(index).iter() {
            if set.contains(self.as_const(self.entry(array, at))?) {
                indices.push(at);
            }
        }
        self.size += self.span(index) as u64 / 4;
        Some(indices.into_iter().collect())
    }

    pub fn equals(&mut self, term: Id, value: i64) -> Id {
        self.member(term, &(value..=value).into())
    }

    pub fn at_most(&mut self, a: Id, b: Id, gap: i64) -> Id {
        let difference = self.minus(a, b);
        self.member(difference, &(i64::MIN..=-gap).into())
    }

    pub fn same(&mut self, a: Id, b: Id) -> Id {
        let difference = self.minus(a, b);
        self.equals(difference, 0)
    }

    /// Goes one level into a conjunction or a disjunction, so that an implication is a clause.
    pub fn not(&mut self, condition: Id) -> Id {
        match self.op(condition).clone() {
            Op::And(parts) => {
                let parts = parts.iter().map(|&part| self.equals(part, 0)).collect();
                self.or(parts)
            }
            Op::Or(parts) => {
                let parts = parts.iter().map(|&part| self.equals(part, 0)).collect();
                self.and(parts)
            }
            _ => self.equals(condition, 0),
        }
    }

    pub fn and(&mut self, parts: Vec<Id>) -> Id {
        self.connective(parts, true)
    }

    pub fn or(&mut self, parts: Vec<Id>) -> Id {
        self.connective(parts, false)
    }

    /// The condition as a test of one term: its own value, if it is no comparison.
    pub fn as_test(&self, condition: Id) -> (Id, IntSet) {
        match self.op(condition) {
            Op::Member(term, set) => (*term, set.clone()),
            _ => (condition, (1..=1).into()),
        }
    }

    /// The parts of a disjunction, or else the condition alone.
    pub fn alternatives<'a>(&'a self, condition: &'a Id) -> &'a [Id] {
        match self.op(*condition) {
            Op::Or(parts) => parts,
            _ => std::slice::from_ref(condition),
        }
    }

    /// Flattens, and merges the tests of one term.
    fn connective(&mut self, parts: Vec<Id>, is_and: bool) -> Id {
        let (neutral, absorbing) =
            if is_and { (Id::TRUE, Id::FALSE) } else { (Id::FALSE, Id::TRUE) };
        let mut flat = Vec::with_capacity(parts.len());
        for part in parts {
            match (self.op(part), is_and) {
                (Op::And(inner), true) | (Op::Or(inner), false) if inner.len() <= 64 => {
                    flat.extend_from_slice(inner);
                }
                _ if part == absorbing => return absorbing,
                _ => flat.extend((part != neutral).then_some(part)),
            }
        }
        let tested = |graph: &Self, part: Id| match graph.op(part) {
            Op::Member(term, _) => *term,
            _ => part,
        };
        flat.sort_unstable_by_key(|&part| (tested(self, part), part));
        let mut merged: Vec<Id> = Vec::with_capacity(flat.len());
        for part in flat {
            match merged.pop_if(|last| tested(self, *last) == tested(self, part)) {
                None => merged.push(part),
                Some(last) => {
                    let ((term, a), (_, b)) = (self.as_test(last), self.as_test(part));
                    let both = if is_and { a.intersection(&b) } else { a.union(&b) };
                    match self.member(term, &both) {
                        test if test == absorbing => return absorbing,
                        test => merged.extend((test != neutral).then_some(test)),
                    }
                }
            }
        }
        match merged[..] {
            [] => neutral,
            [part] => part,
            _ if is_and => self.node(Op::And(merged.into()), (0, 1)),
            _ => self.node(Op::Or(merged.into()), (0, 1)),
        }
    }
}
