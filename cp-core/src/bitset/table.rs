//! Vectors looked up by position, in one instruction. A bounds check and a shift would add three
//! more to every lookup in the hottest loops.
//!
//! # Safety
//! Every table has [`SLOTS`] vectors, and a [`Slot`] can be made only for a position below that.
#![allow(unsafe_code)]

use std::ops::{Index, IndexMut};

use super::lanes::Lanes;

pub(super) const SLOTS: usize = 1024;

/// A position in a [`Table`], in eighths of a vector: the processor's addressing scales that up to
/// bytes at no cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(u16);

impl Slot {
    pub fn new(position: usize) -> Self {
        assert!(position < SLOTS);
        Self(8 * position as u16)
    }

    #[inline(always)]
    pub fn position(self) -> usize {
        usize::from(self.0 / 8)
    }

    #[inline(always)]
    fn bytes<V>(self) -> usize {
        const { assert!(size_of::<V>().is_multiple_of(8)) };
        usize::from(self.0) * (size_of::<V>() / 8)
    }
}

pub(super) struct Table<V>(pub [V; SLOTS]);

impl<V: Lanes> Table<V> {
    pub fn filled(vector: V) -> Box<Self> {
        Box::new(Self([vector; SLOTS]))
    }
}

impl<V> Index<Slot> for Table<V> {
    type Output = V;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &V {
        // SAFETY: the offset is a whole number of vectors, and fewer than the table has.
        unsafe { &*self.0.as_ptr().byte_add(slot.bytes::<V>()) }
    }
}

impl<V> IndexMut<Slot> for Table<V> {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut V {
        // SAFETY: as above.
        unsafe { &mut *self.0.as_mut_ptr().byte_add(slot.bytes::<V>()) }
    }
}

#[test]
fn a_slot_is_the_same_as_a_checked_index() {
    fn compare<V>(mut table: Table<V>) {
        for position in 0..SLOTS {
            let checked = &raw const table.0[position];
            assert_eq!(&raw const table[Slot::new(position)], checked);
            assert_eq!((&raw mut table[Slot::new(position)]).cast_const(), checked);
        }
    }
    compare(Table([[0_u16; 8]; SLOTS]));
    compare(Table([[0_u16; 16]; SLOTS]));
    compare(Table([[0_u16; 32]; SLOTS]));
}
