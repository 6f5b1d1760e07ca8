//! A deduction as data, which `words` turns into sentences only when asked.

use super::Technique;
use super::board::Set;
use crate::group::Name;

#[derive(Clone, Debug)]
pub(super) struct Deduction {
    pub technique: Technique,
    pub why: Why,
    /// The cells of the pattern.
    pub cells: Vec<usize>,
    pub placement: Option<(usize, u8)>,
    pub removals: Vec<(usize, u8)>,
}

impl Deduction {
    pub fn placing(technique: Technique, why: Why, cell: usize, value: u8) -> Self {
        Self {
            technique,
            why,
            cells: vec![cell],
            placement: Some((cell, value)),
            removals: Vec::new(),
        }
    }

    /// `None` if there is nothing to remove: a pattern that changes nothing is no hint.
    pub fn removing(
        technique: Technique,
        removals: impl Iterator<Item = (usize, u8)>,
        pattern: impl FnOnce() -> (Why, Vec<usize>),
    ) -> Option<Self> {
        let removals: Vec<_> = removals.collect();
        let (why, cells) = (!removals.is_empty()).then(pattern)?;
        Some(Self { technique, why, cells, placement: None, removals })
    }
}

#[derive(Clone, Debug)]
pub(super) enum Why {
    /// What rules the other values out; filled in only for a hint that someone may read.
    OnlyValue(Vec<(Obstacle, Set)>),
    OnlyPlace(Name),
    /// The value's places in `group`, which may all lie `within` another.
    Confined {
        value: u8,
        group: Name,
        within: Option<Name>,
    },
    NakedSubset {
        values: Set,
        group: Name,
    },
    HiddenSubset {
        values: Set,
        group: Name,
    },
    Fish {
        value: u8,
        bases: Vec<Name>,
        covers: Vec<Name>,
    },
    /// The cells are the pivot, the wing with `x`, and the wing with `y`.
    XyWing {
        x: u8,
        y: u8,
        z: u8,
    },
    /// The first link is the assumption.
    Chain {
        links: Vec<Link>,
        end: DeadEnd,
    },
    Trial {
        candidates: Set,
    },
}

/// Why a cell cannot take a value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Obstacle {
    Group(Name),
    /// A cell that it sees by a chess move.
    Move,
    EarlierStep,
}

/// A value that an assumption forces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub cell: usize,
    pub value: u8,
    /// The group in which it is the value's last place; `None` if it is the cell's last value.
    pub group: Option<Name>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum DeadEnd {
    NoValue(usize),
    NoPlace(u8, Name),
}
