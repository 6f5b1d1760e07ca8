//! The techniques, their usual names and their levels.

use std::fmt;

use crate::Level;

/// A kind of deduction. They are tried in the order in which they compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// A cell has one candidate.
    NakedSingle,
    /// A value has one place in a group.
    HiddenSingle,
    /// All of a value's places in a box see some other cell.
    Pointing,
    /// All of a value's places in a line see some other cell.
    Claiming,
    /// Two cells of a group have two candidates between them.
    NakedPair,
    /// Two values have two places in a group between them.
    HiddenPair,
    /// Three cells of a group have three candidates between them.
    NakedTriple,
    /// Three values have three places in a group between them.
    HiddenTriple,
    /// In two lines, a value's places lie on two crossing lines.
    XWing,
    /// A cell with x or y sees one with x or z and one with y or z, so one of those two is z.
    XyWing,
    /// Four cells of a group have four candidates between them.
    NakedQuad,
    /// Four values have four places in a group between them.
    HiddenQuad,
    /// An X-wing on three lines.
    Swordfish,
    /// An X-wing on four lines.
    Jellyfish,
    /// A candidate leads through a few singles to a cell with no value or a value with no place.
    Contradiction,
    /// The same, through more singles than one can easily hold in mind.
    LongContradiction,
    /// Nothing else applies: the value comes from the engine's search.
    Trial,
}

impl Technique {
    pub(super) const ALL: [Self; 17] = [
        Self::NakedSingle,
        Self::HiddenSingle,
        Self::Pointing,
        Self::Claiming,
        Self::NakedPair,
        Self::HiddenPair,
        Self::NakedTriple,
        Self::HiddenTriple,
        Self::XWing,
        Self::XyWing,
        Self::NakedQuad,
        Self::HiddenQuad,
        Self::Swordfish,
        Self::Jellyfish,
        Self::Contradiction,
        Self::LongContradiction,
        Self::Trial,
    ];

    /// How hard it is.
    pub fn level(self) -> Level {
        match self {
            _ if self <= Self::HiddenSingle => Level::Easy,
            _ if self <= Self::HiddenPair => Level::Medium,
            _ if self <= Self::Jellyfish => Level::Hard,
            Self::Contradiction => Level::Expert,
            _ => Level::Extreme,
        }
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NakedSingle => "naked single",
            Self::HiddenSingle => "hidden single",
            Self::Pointing => "pointing",
            Self::Claiming => "claiming",
            Self::NakedPair => "naked pair",
            Self::HiddenPair => "hidden pair",
            Self::NakedTriple => "naked triple",
            Self::HiddenTriple => "hidden triple",
            Self::XWing => "X-wing",
            Self::XyWing => "XY-wing",
            Self::NakedQuad => "naked quad",
            Self::HiddenQuad => "hidden quad",
            Self::Swordfish => "swordfish",
            Self::Jellyfish => "jellyfish",
            Self::Contradiction => "contradiction",
            Self::LongContradiction => "long contradiction",
            Self::Trial => "trial",
        })
    }
}
