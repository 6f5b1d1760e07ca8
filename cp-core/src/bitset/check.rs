//! Checks full assignments, in all lanes at once, against the model as it was declared.
//!
//! This shares neither code nor derived structure with the filtering.

use super::lanes::{LaneSet, Lanes};
use super::statement::Statement;

/// The lanes that hold a solution.
#[inline(always)]
pub(super) fn solutions<V: Lanes>(statement: &Statement, values: &[V]) -> LaneSet {
    let (mut faults, mut least) = (V::zero(), V::splat(1));
    for (&value, &declared) in values.iter().zip(&statement.domains) {
        faults = faults | value.rest() | value & V::splat(!declared);
        least = least.min(value);
    }
    for scope in &statement.groups {
        let mut seen = V::zero();
        for &var in scope {
            seen = seen | values[var as usize];
        }
        faults = faults | (seen.size() - V::splat(scope.len() as u16));
    }
    for edge in &statement.edges {
        let shifted = values[edge.y as usize].shift_up(edge.shift.into());
        faults = faults | values[edge.x as usize] & shifted;
    }
    faults.zero_lanes() & !least.zero_lanes()
}
