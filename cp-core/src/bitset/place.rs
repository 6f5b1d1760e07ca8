//! Branches on the place of a value in a block, in all lanes at once.
//!
//! In a small block a value has few arrangements, and one decision often settles all its segments.
//! Working on the block with the fewest undecided places takes about a third fewer branches on
//! hard instances than fixing variables does.

use super::blocks::Block;
use super::lanes::{Bits, Lanes};
use super::table::Slot;

/// In a block with more rows than this, a value has too many arrangements.
pub(super) const MAX_ROWS: usize = 3;

/// Either the value lies in this segment, or in another of the segment's row.
pub(super) struct Place<'a> {
    pub value: Bits,
    pub segment: &'a [Slot],
    pub rest_of_row: &'a [Slot],
}

/// Each lane's block, and the values in it to choose from: none if every block is finished.
#[derive(Clone, Copy)]
pub(super) struct Choice<V> {
    block: V,
    pub values: V,
}

impl<V: Lanes> Choice<V> {
    #[inline(always)]
    pub fn none() -> Self {
        Self { block: V::zero(), values: V::zero() }
    }

    /// `undecided` has, for each segment, the values that it may hold and need not.
    #[inline(always)]
    pub fn new(blocks: &[Block], undecided: &[V]) -> Self {
        let (mut best, mut best_key) = (Self::none(), V::splat(Bits::MAX));
        for (at, block) in blocks.iter().enumerate() {
            let segments = &undecided[block.segments()];
            let (values, places) = match block.n {
                2 => survey::<V, 2>(segments),
                _ => survey::<V, MAX_ROWS>(segments),
            };
            // A finished block wraps round to the highest key.
            let key = (places - V::splat(1)).min(best_key);
            best.block = key.if_equal(best_key, best.block, V::splat(at as Bits));
            best.values = key.if_equal(best_key, best.values, values);
            best_key = key;
        }
        best
    }

    /// The first segment that may hold the least of the lane's values.
    #[inline(always)]
    pub fn place<'a>(
        &self,
        lane: usize,
        blocks: &'a [Block],
        undecided: &[V],
    ) -> Option<Place<'a>> {
        let values = self.values.lane(lane);
        let value = (values != 0).then_some(values & values.wrapping_neg())?;
        let block = &blocks[usize::from(self.block.lane(lane))];
        // Stopping at the first would cost a mispredicted jump for nearly every branch.
        let mut possible = 0_u32;
        for open in undecided[block.segments()].iter().rev() {
            possible = 2 * possible + u32::from(open.lane(lane) & value != 0);
        }
        let at = (possible != 0).then_some(possible.trailing_zeros())?;
        let (segment, rest_of_row) = block.segment(at as usize);
        Some(Place { value, segment, rest_of_row })
    }
}

/// The values worth branching on in a block of `N` rows, and the number of its undecided places.
#[inline(always)]
fn survey<V: Lanes, const N: usize>(undecided: &[V]) -> (V, V) {
    let (mut open, mut in_every_row, mut places) = (V::zero(), !V::zero(), V::zero());
    for row in &undecided.as_chunks::<N>().0[..N] {
        let mut in_row = V::zero();
        for &segment in row {
            (in_row, places) = (in_row | segment, places + segment.size());
        }
        (open, in_every_row) = (open | in_row, in_every_row & in_row);
    }
    // A value that is already placed in some row has the fewest arrangements.
    let begun = open & !in_every_row;
    (begun.if_zero(open, begun), places)
}
