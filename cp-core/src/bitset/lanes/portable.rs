//! Vectors as plain arrays: the safe twin of the processor-specific types, and their meaning.

use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

use super::{Bits, LaneSet, Lanes, PART, Part};

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Portable(Part);

impl Portable {
    #[inline]
    fn from_lanes(lane: impl Fn(usize) -> Bits) -> Self {
        Self(from_fn(lane))
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $scalar:path) => {
        impl $trait for Portable {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::from_lanes(|i| $scalar(self.0[i], other.0[i]))
            }
        }
    };
}
operator!(BitAnd, bitand, Bits::bitand);
operator!(BitOr, bitor, Bits::bitor);
operator!(BitXor, bitxor, Bits::bitxor);
operator!(Add, add, Bits::wrapping_add);
operator!(Sub, sub, Bits::wrapping_sub);

impl Not for Portable {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::from_lanes(|i| !self.0[i])
    }
}

impl Lanes for Portable {
    const COUNT: usize = PART;

    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn splat(bits: Bits) -> Self {
        Self([bits; PART])
    }

    #[inline]
    fn parts(&self) -> &[Part] {
        std::slice::from_ref(&self.0)
    }

    #[inline]
    fn parts_mut(&mut self) -> &mut [Part] {
        std::slice::from_mut(&mut self.0)
    }

    #[inline]
    fn min(self, other: Self) -> Self {
        Self::from_lanes(|i| self.0[i].min(other.0[i]))
    }

    #[inline]
    fn saturating_sub(self, other: Self) -> Self {
        Self::from_lanes(|i| self.0[i].saturating_sub(other.0[i]))
    }

    #[inline]
    fn size(self) -> Self {
        Self::from_lanes(|i| self.0[i].count_ones() as Bits)
    }

    #[inline]
    fn shift_up(self, places: u32) -> Self {
        Self::from_lanes(|i| self.0[i] << places)
    }

    #[inline]
    fn shift_down(self, places: u32) -> Self {
        Self::from_lanes(|i| self.0[i] >> places)
    }

    #[inline]
    fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self {
        let equal = Self::from_lanes(|i| Bits::from(self.0[i] == other.0[i]).wrapping_neg());
        then & equal | otherwise & !equal
    }

    #[inline]
    fn equal_lanes(self, other: Self) -> LaneSet {
        (0..PART).map(|i| LaneSet::from(self.0[i] == other.0[i]) << i).sum()
    }

    #[inline]
    fn zip(self, other: Self) -> (Self, Self) {
        let half = |first| Self::from_lanes(|i| [self, other][i % 2].0[first + i / 2]);
        (half(0), half(PART / 2))
    }
}
