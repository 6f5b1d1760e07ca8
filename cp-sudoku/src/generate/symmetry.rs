//! Patterns for the givens.

use std::str::FromStr;

use crate::Error;

/// A movement of the grid that leaves the pattern of givens as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// Any pattern.
    #[default]
    None,
    /// A half turn, as in most newspapers.
    Rotate180,
    /// A quarter turn.
    Rotate90,
    /// Left and right change places.
    Mirror,
    /// Top and bottom change places.
    Flip,
    /// Rows and columns change places.
    Diagonal,
}

impl Symmetry {
    /// The sets of cells that are given, or left blank, together.
    pub(super) fn orbits(self, size: usize) -> Vec<Vec<usize>> {
        let last = size - 1;
        let image = |cell: usize| {
            let (i, j) = (cell / size, cell % size);
            let (i, j) = match self {
                Self::None => (i, j),
                Self::Rotate180 => (last - i, last - j),
                Self::Rotate90 => (j, last - i),
                Self::Mirror => (i, last - j),
                Self::Flip => (last - i, j),
                Self::Diagonal => (j, i),
            };
            i * size + j
        };
        let orbit = |start| {
            std::iter::successors(Some(start), move |&cell| {
                Some(image(cell)).filter(|&next| next != start)
            })
        };
        let firsts = (0..size * size).filter(|&start| orbit(start).min() == Some(start));
        firsts.map(|start| orbit(start).collect()).collect()
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Ok(match name {
            "none" => Self::None,
            "rotate180" => Self::Rotate180,
            "rotate90" => Self::Rotate90,
            "mirror" => Self::Mirror,
            "flip" => Self::Flip,
            "diagonal" => Self::Diagonal,
            _ => {
                let known =
                    "the symmetries are none, rotate180, rotate90, mirror, flip and diagonal";
                return Err(Error::Shape(known.into()));
            }
        })
    }
}
