//! The domains of every lane, and how one lane's are moved in and out.

use super::lanes::{Bits, LaneSet, Lanes, PART, Part};
use super::table::Table;

/// One vector for each variable, padded with fixed ones to tiles of [`PART`] vectors.
///
/// Filtering wants a variable's lanes side by side, and copying wants a lane's variables side by
/// side. [`turn`](Self::turn) goes from either layout to the other.
pub(super) struct Board<V> {
    pub table: Box<Table<V>>,
    vars: usize,
}

/// What the domains add up to, lane by lane.
pub(super) struct Census<V> {
    pub total_size: V,
    pub has_empty: LaneSet,
    /// Where there is no empty domain, all are fixed.
    pub is_full: LaneSet,
}

impl<V: Lanes> Board<V> {
    #[inline(always)]
    pub fn new(vars: usize) -> Self {
        Self { table: Table::filled(V::splat(1)), vars }
    }

    /// The length of a row: one lane's domains.
    #[inline(always)]
    pub fn row_len(&self) -> usize {
        self.vars.div_ceil(PART)
    }

    #[inline(always)]
    fn tiles(&mut self) -> &mut [[V; PART]] {
        let len = self.row_len();
        &mut self.table.0.as_chunks_mut().0[..len]
    }

    #[inline(always)]
    pub fn census(&self) -> Census<V> {
        let (mut total_size, mut least) = (V::zero(), V::splat(1));
        // By fours, so that few steps wait for the one before.
        let quads = self.vars.div_ceil(4);
        for &[a, b, c, d] in &self.table.0.as_chunks().0[..quads] {
            total_size = total_size + ((a.size() + b.size()) + (c.size() + d.size()));
            least = least.min(a.min(b).min(c.min(d)));
        }
        let is_full = total_size.equal_lanes(V::splat(4 * quads as Bits));
        Census { total_size, has_empty: least.zero_lanes(), is_full }
    }

    #[inline(always)]
    pub fn note_sizes(&self, sizes: &mut [V]) {
        for (size, domain) in sizes.iter_mut().zip(&self.table.0[..self.vars]) {
            *size = domain.size();
        }
    }

    /// Transposes each square of eight variables by eight lanes: three perfect shuffles do it.
    #[inline(always)]
    pub fn turn(&mut self) {
        for tile in self.tiles() {
            *tile = shuffle(shuffle(shuffle(*tile)));
        }
    }

    /// Copies a lane out of a turned board.
    #[inline(always)]
    pub fn read(&mut self, lane: usize, row: &mut [Part]) {
        for (part, tile) in row.iter_mut().zip(self.tiles()) {
            *part = tile[lane % PART].parts()[lane % V::COUNT / PART];
        }
    }

    /// Copies a lane into a turned board.
    #[inline(always)]
    pub fn write(&mut self, lane: usize, row: &[Part]) {
        for (part, tile) in row.iter().zip(self.tiles()) {
            tile[lane % PART].parts_mut()[lane % V::COUNT / PART] = *part;
        }
    }

    /// One domain in a turned board.
    #[inline(always)]
    pub fn domain_mut(&mut self, lane: usize, var: usize) -> &mut Bits {
        &mut self.tiles()[var / PART][lane % PART].parts_mut()[lane % V::COUNT / PART][var % PART]
    }
}

#[inline(always)]
fn shuffle<V: Lanes>([a, b, c, d, e, f, g, h]: [V; PART]) -> [V; PART] {
    let ((a, b), (c, d), (e, f), (g, h)) = (a.zip(e), b.zip(f), c.zip(g), d.zip(h));
    [a, b, c, d, e, f, g, h]
}
