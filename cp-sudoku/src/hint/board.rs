//! A grid with pencil marks.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::deduction::Deduction;
use crate::group::Group;

/// Bit `k` stands for position `k` in a group, or for the value `k + 1`.
pub(super) type Set = u32;

pub(super) fn only(value: u8) -> Set {
    1 << (value - 1)
}

pub(super) fn positions(mut set: Set) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(position)
    })
}

pub(super) fn values(set: Set) -> impl Iterator<Item = u8> + Clone {
    positions(set).map(|position| position as u8 + 1)
}

/// The least value of a set that has one.
pub(super) fn least(set: Set) -> u8 {
    set.trailing_zeros() as u8 + 1
}

/// The model's groups, indexed for the techniques.
#[derive(Debug)]
pub(crate) struct Geometry {
    pub(super) size: usize,
    /// The groups with as many cells as there are values: each value needs a place in each.
    pub(super) houses: Vec<Group>,
    pub(super) houses_of: Vec<Vec<usize>>,
    /// For each cell, the others that it "sees": those that share any group with it.
    pub peers: Vec<Vec<usize>>,
    sees: Vec<FixedBitSet>,
}

impl Geometry {
    pub fn new(size: usize, groups: &[Group]) -> Self {
        let mut sees = vec![FixedBitSet::with_capacity(size * size); size * size];
        for Group { cells, .. } in groups {
            for &cell in cells {
                sees[cell].extend(cells.iter().copied().filter(|&other| other != cell));
            }
        }
        let mut houses: Vec<Group> =
            groups.iter().filter(|g| g.cells.len() == size).cloned().collect();
        // A box of one row or one column is only that line again.
        let is_line =
            |cells: &[usize]| [size - 1, size * (size - 1)].contains(&(cells[size - 1] - cells[0]));
        houses.retain(|house| !(house.name.is_area() && is_line(&house.cells)));
        // People look in the boxes first.
        houses.sort_by_key(|house| !house.name.is_area());
        let mut houses_of = vec![Vec::new(); size * size];
        for (index, house) in houses.iter().enumerate() {
            house.cells.iter().for_each(|&cell| houses_of[cell].push(index));
        }
        Self {
            size,
            houses,
            houses_of,
            peers: sees.iter().map(|set| set.ones().collect()).collect(),
            sees,
        }
    }

    pub(super) fn sees(&self, a: usize, b: usize) -> bool {
        self.sees[a].contains(b)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub(super) geometry: Arc<Geometry>,
    /// The values that each cell may yet take; none once it is filled.
    pub(super) candidates: Vec<Set>,
    /// 0 for an open cell.
    pub(super) values: Vec<u8>,
}

impl Board {
    pub fn new(geometry: Arc<Geometry>, cells: &[u8]) -> Self {
        let candidates = vec![Set::MAX >> (Set::BITS as usize - geometry.size); cells.len()];
        let mut board = Self { geometry, candidates, values: vec![0; cells.len()] };
        for (cell, &value) in cells.iter().enumerate().filter(|&(_, &value)| value != 0) {
            board.place(cell, value);
        }
        board
    }

    fn place(&mut self, cell: usize, value: u8) {
        (self.candidates[cell], self.values[cell]) = (0, value);
        for &peer in &self.geometry.peers[cell] {
            self.candidates[peer] &= !only(value);
        }
    }

    pub(super) fn apply(&mut self, deduction: &Deduction) {
        if let Some((cell, value)) = deduction.placement {
            self.place(cell, value);
        }
        for &(cell, value) in &deduction.removals {
            self.candidates[cell] &= !only(value);
        }
    }

    pub(super) fn is_open(&self, cell: usize) -> bool {
        self.values[cell] == 0
    }

    pub(super) fn allows(&self, cell: usize, value: u8) -> bool {
        self.candidates[cell] & only(value) != 0
    }

    pub(super) fn all_values(&self) -> std::ops::RangeInclusive<u8> {
        1..=self.geometry.size as u8
    }

    /// The positions in a house at which a value is a candidate.
    pub(super) fn places(&self, house: &Group, value: u8) -> Set {
        let cells = house.cells.iter().rev();
        cells.fold(0, |places, &cell| places << 1 | Set::from(self.allows(cell, value)))
    }

    /// The candidates for a value that see all of `cells`.
    pub(super) fn seeing_all(
        &self,
        cells: &[usize],
        value: u8,
    ) -> impl Iterator<Item = (usize, u8)> {
        let peers = self.geometry.peers[cells[0]].iter().copied();
        peers
            .filter(move |&peer| self.allows(peer, value))
            .filter(move |&peer| cells.iter().all(|&cell| self.geometry.sees(cell, peer)))
            .map(move |peer| (peer, value))
    }
}
