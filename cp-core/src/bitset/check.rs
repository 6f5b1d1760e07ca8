//! Checks full assignments, in all lanes at once, against the model as it was declared.
//!
//! This shares neither code nor derived structure with the filtering.

use super::lanes::{LaneSet, Lanes};
use super::statement::Statement;
use super::table::Table;

/// The lanes that hold a solution.
#[inline(always)]
pub(super) fn solutions<V: Lanes>(statement: &Statement, values: &Table<V>) -> LaneSet {
    let (mut faults, mut least) = (V::zero(), V::splat(1));
    for (&value, &declared) in values.0.iter().zip(&statement.domains) {
        faults = faults | value.rest() | value & !V::splat(declared);
        least = least.min(value);
    }
    for scope in &statement.groups {
        let mut seen = V::zero();
        for &var in scope {
            seen = seen | values[var];
        }
        faults = faults | (seen.size() - V::splat(scope.len() as u16));
    }
    for edge in &statement.edges {
        let shifted = values[edge.y].shift_up(edge.shift.into());
        faults = faults | values[edge.x] & shifted;
    }
    faults.zero_lanes() & !least.zero_lanes()
}
