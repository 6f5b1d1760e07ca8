//! Variables, views and atoms: the words in which the engine speaks.

use std::ops::{Neg, Not};

/// A variable of the compiled model. Booleans are variables over `0..=1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VarId(pub u32);

impl VarId {
    /// The first variable is always fixed to 0, which makes constants ordinary views.
    pub const ZERO: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn plus(self) -> Signed {
        Signed(self.0 << 1)
    }
}

/// `x` or `-x`. An upper bound on `x` is a lower bound on `-x`, so only lower bounds need code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Signed(pub u32);

impl Signed {
    #[inline]
    pub fn var(self) -> VarId {
        VarId(self.0 >> 1)
    }

    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Turns a value of this into a value of its variable, or back.
    #[inline]
    pub fn orient(self, value: i64) -> i64 {
        if self.is_negated() { value.saturating_neg() } else { value }
    }
}

impl Neg for Signed {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// `±x + offset`. Whoever makes one sees to it that its values and offset lie within `±MAX_VALUE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct View {
    pub signed: Signed,
    pub offset: i64,
}

impl View {
    pub const fn constant(value: i64) -> Self {
        Self { signed: VarId::ZERO.plus(), offset: value }
    }

    #[inline]
    pub fn var(self) -> VarId {
        self.signed.var()
    }

    #[inline]
    pub fn plus(self, offset: i64) -> Self {
        Self { signed: self.signed, offset: self.offset + offset }
    }

    /// Its value when its variable takes `value`.
    #[inline]
    pub fn value_at(self, value: i64) -> i64 {
        self.signed.orient(value) + self.offset
    }

    /// Takes the offset out. A result beyond 64 bits saturates to just outside every domain.
    #[inline]
    fn unshift(self, value: i64) -> i64 {
        value.saturating_sub(self.offset).max(-i64::MAX)
    }

    #[inline]
    pub fn at_least(self, value: i64) -> Atom {
        Atom::at_least(self.signed, self.unshift(value))
    }

    #[inline]
    pub fn at_most(self, value: i64) -> Atom {
        Atom::at_least(-self.signed, -self.unshift(value))
    }

    #[inline]
    pub fn equals(self, value: i64) -> Atom {
        let value = self.signed.orient(self.unshift(value));
        Atom { signed: self.var().plus(), claim: Claim::Equal, value }
    }

    #[inline]
    pub fn differs_from(self, value: i64) -> Atom {
        !self.equals(value)
    }
}

impl From<Signed> for View {
    #[inline]
    fn from(signed: Signed) -> Self {
        Self { signed, offset: 0 }
    }
}

impl From<VarId> for View {
    #[inline]
    fn from(var: VarId) -> Self {
        var.plus().into()
    }
}

impl Neg for View {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { signed: -self.signed, offset: -self.offset }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Claim {
    AtLeast,
    Equal,
    Unequal,
}

/// `±x ≥ v`, `x = v` or `x ≠ v`. Every Boolean in the engine is an atom: `b` is `b ≥ 1`.
///
/// Under `Equal` and `Unequal` the variable is never negated. The value is never `i64::MIN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Atom {
    pub signed: Signed,
    pub claim: Claim,
    pub value: i64,
}

impl Atom {
    pub const TRUE: Self = Self::at_least(Signed(0), 0);
    pub const FALSE: Self = Self::at_least(Signed(1), 1);

    #[inline]
    pub const fn at_least(signed: Signed, value: i64) -> Self {
        Self { signed, claim: Claim::AtLeast, value }
    }

    #[inline]
    pub fn var(self) -> VarId {
        self.signed.var()
    }

    /// Whether it holds when its variable takes `value`.
    pub fn admits(self, value: i64) -> bool {
        match self.claim {
            Claim::AtLeast => self.signed.orient(value) >= self.value,
            Claim::Equal => value == self.value,
            Claim::Unequal => value != self.value,
        }
    }
}

impl Not for Atom {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self.claim {
            Claim::AtLeast => Self::at_least(-self.signed, 1_i64.saturating_sub(self.value)),
            Claim::Equal => Self { claim: Claim::Unequal, ..self },
            Claim::Unequal => Self { claim: Claim::Equal, ..self },
        }
    }
}
