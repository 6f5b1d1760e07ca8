//! Compares the linear constraints that have the same left side, and drops repeated clauses.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{MODEST_VALUE, Presolver, is_live};
use crate::compile::Step;
use crate::flat::{Atom, Linear, Posted, Primitive, Signed, View};

/// Each constraint is compared with this many of those like it.
const MOST_COMPARED: usize = 12;
const SHORTEST_SHARED_SUM: usize = 3;
const LEAST_SHARERS: usize = 3;

/// The values that a constraint allows its left side, turned so that the first term is positive.
#[derive(Clone, Copy, PartialEq)]
enum Allowed {
    Between(i128, i128),
    AllBut(i128),
}

impl Allowed {
    fn implies(self, other: Self) -> bool {
        match (self, other) {
            (Self::Between(a, b), Self::Between(c, d)) => c <= a && b <= d,
            (Self::Between(a, b), Self::AllBut(value)) => !(a..=b).contains(&value),
            (Self::AllBut(_), _) => self == other,
        }
    }

    fn excludes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Between(a, b), Self::Between(c, d)) => b < c || d < a,
            (Self::AllBut(value), other) | (other, Self::AllBut(value)) => {
                other == Self::Between(value, value)
            }
        }
    }

    fn meets_only_at_a_bound(self, other: Self) -> bool {
        matches!((self, other), (Self::Between(a, b), Self::Between(c, d)) if a == d || b == c)
    }
}

fn as_linear(posted: &Posted) -> Option<(&Linear, Allowed)> {
    let linear = posted.primitive.linear()?;
    let is_turned = linear.terms.first()?.1.is_negated();
    let value = if is_turned { -linear.constant } else { linear.constant };
    let allowed = match posted.primitive {
        Primitive::LinearLe(_) if is_turned => Allowed::Between(value, i128::MAX),
        Primitive::LinearLe(_) => Allowed::Between(i128::MIN, value),
        Primitive::LinearEq(_) => Allowed::Between(value, value),
        _ => Allowed::AllBut(value),
    };
    Some((linear, allowed))
}

fn left_side(linear: &Linear) -> impl Iterator<Item = (i64, Signed)> + '_ {
    let is_turned = linear.terms[0].1.is_negated();
    linear.terms.iter().map(move |&(weight, x)| (weight, if is_turned { -x } else { x }))
}

/// What each allows their left side, if they are linear and it is the same.
fn comparable(a: &Posted, b: &Posted) -> Option<(Allowed, Allowed)> {
    let (a, b) = (as_linear(a)?, as_linear(b)?);
    left_side(a.0).eq(left_side(b.0)).then_some((a.1, b.1))
}

/// Whether, guards aside, `b` holds wherever `a` does not.
pub(super) fn are_complementary(a: &Posted, b: &Posted) -> bool {
    comparable(a, b).is_some_and(|pair| match pair {
        (Allowed::Between(i128::MIN, high), Allowed::Between(low, i128::MAX))
        | (Allowed::Between(low, i128::MAX), Allowed::Between(i128::MIN, high)) => low <= high + 1,
        (Allowed::AllBut(value), other) | (other, Allowed::AllBut(value)) => {
            Allowed::Between(value, value).implies(other)
        }
        _ => false,
    })
}

fn fingerprint(posted: &Posted) -> Option<u32> {
    let mut hasher = FxHasher::default();
    match &posted.primitive {
        _ if !is_live(posted) => return None,
        Primitive::Clause(atoms) => atoms.hash(&mut hasher),
        _ => left_side(as_linear(posted)?.0).for_each(|term| term.hash(&mut hasher)),
    }
    Some(hasher.finish() as u32)
}

fn have_same_fingerprint(a: &u64, b: &u64) -> bool {
    a >> 32 == b >> 32
}

impl Presolver<'_> {
    /// If `relate_guards`, two guards whose constraints cannot both hold get a clause that says
    /// so. That is how the two Booleans of "`a` before `b`, or `b` before `a`" become one.
    pub(super) fn compare_similar_constraints(&mut self, relate_guards: bool) -> Step {
        for group in self.sorted_by_fingerprint()?.chunk_by(have_same_fingerprint) {
            self.pace.spend(group.len())?;
            for (count, &later) in group.iter().enumerate() {
                for &earlier in &group[..count.min(MOST_COMPARED)] {
                    self.compare(earlier as u32 as usize, later as u32 as usize, relate_guards);
                }
            }
        }
        Ok(())
    }

    /// The fingerprint in the high half of each number, and the constraint's place in the low half.
    fn sorted_by_fingerprint(&mut self) -> Step<Vec<u64>> {
        let mut keys = Vec::with_capacity(self.constraints.len());
        for (at, posted) in (0_u64..).zip(&self.constraints) {
            self.pace.spend(2)?;
            keys.extend(fingerprint(posted).map(|print| u64::from(print) << 32 | at));
        }
        keys.sort_unstable();
        Ok(keys)
    }

    /// Gives a variable to each long sum that several constraints compare with constants. They
    /// become clauses about it, and the sum is added up only once.
    pub(super) fn name_shared_sums(&mut self) -> Step {
        let is_long = |linear: &Linear| linear.terms.len() >= SHORTEST_SHARED_SUM;
        if !self.may_alias
            || !self.constraints.iter().any(|c| c.primitive.linear().is_some_and(is_long))
        {
            return Ok(());
        }
        for group in self.sorted_by_fingerprint()?.chunk_by(have_same_fingerprint) {
            self.pace.spend(group.len())?;
            let first = &self.constraints[group[0] as u32 as usize];
            let Some(linear) = first.primitive.linear().filter(|linear| is_long(linear)) else {
                continue;
            };
            let user = |&key: &u64| {
                let at = key as u32 as usize;
                Some((at, comparable(first, &self.constraints[at])?.1))
            };
            let users: Vec<(usize, Allowed)> = group.iter().filter_map(user).collect();
            if users.len() >= LEAST_SHARERS {
                self.name_sum(Linear { terms: left_side(linear).collect(), constant: 0 }, users);
            }
        }
        self.revise_all()
    }

    fn name_sum(&mut self, mut sum: Linear, users: Vec<(usize, Allowed)>) {
        let (low, high) = sum.bounds(&self.domains);
        if low.abs().max(high.abs()) > MODEST_VALUE.into() {
            return;
        }
        let name = self.new_var(low as i64..=high as i64);
        let near = |value: i128| value.clamp(low - 1, high + 1) as i64;
        for (at, allowed) in users {
            let (unless, total) = (!self.remove(at).guard, View::from(name));
            let atom = match allowed {
                Allowed::AllBut(value) => total.differs_from(near(value)),
                Allowed::Between(i128::MIN, most) => total.at_most(near(most)),
                Allowed::Between(least, i128::MAX) => total.at_least(near(least)),
                Allowed::Between(value, _) => total.equals(near(value)),
            };
            self.add_clause([unless, atom]);
        }
        sum.terms.push((1, -name.plus()));
        self.add(Atom::TRUE, Primitive::LinearEq(sum));
    }

    fn compare(&mut self, i: usize, j: usize, relate_guards: bool) {
        let (a, b) = (&self.constraints[i], &self.constraints[j]);
        if !is_live(a) || !is_live(b) {
            return;
        }
        if matches!((&a.primitive, &b.primitive), (Primitive::Clause(a), Primitive::Clause(b)) if a == b)
        {
            self.remove(j);
            return;
        }
        let Some((x, y)) = comparable(a, b) else { return };
        let (g, h) = (a.guard, b.guard);
        let covers = |g: Atom, h: Atom| g == h || g == Atom::TRUE;
        if covers(g, h) && x.implies(y) {
            self.absorb(i, j);
        } else if covers(h, g) && y.implies(x) {
            self.absorb(j, i);
        } else if x.excludes(y) && g != !h && (relate_guards || covers(g, h) || covers(h, g)) {
            self.heritage = (None, b.origin);
            self.add_clause([!g, !h]);
        } else if g == h && x.meets_only_at_a_bound(y) {
            self.remove(i);
            if let Primitive::LinearLe(linear) = self.remove(j).primitive {
                self.add(g, Primitive::LinearEq(linear));
            }
        }
    }

    fn absorb(&mut self, kept: usize, lost: usize) {
        let strength = self.remove(lost).strength;
        self.constraints[kept].strength = self.constraints[kept].strength.max(strength);
    }
}
