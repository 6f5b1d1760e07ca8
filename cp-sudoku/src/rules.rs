//! Which kind of Sudoku: the shape of its boxes, and its extra rules.

use std::fmt;
use std::str::FromStr;

use crate::{Cell, Error};

/// The most rows that a grid may have.
pub const MAX_SIZE: usize = 32;

/// The sizes that need no announcing, largest first.
pub(crate) const USUAL_SIZES: [usize; 6] = [25, 16, 12, 9, 6, 4];

/// A rule on top of rows, columns and boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// No value twice on either long diagonal.
    Diagonal,
    /// No value twice in a window: a box-sized area one cell away from the edge and the others.
    Windoku,
    /// Cells a knight's move apart differ.
    AntiKnight,
    /// Cells that touch, even at a corner, differ.
    AntiKing,
}

impl Variant {
    pub(crate) const ALL: [Self; 4] =
        [Self::Diagonal, Self::Windoku, Self::AntiKnight, Self::AntiKing];

    /// The rule in a sentence, for players.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Diagonal => "No value repeats on either long diagonal.",
            Self::Windoku => "No value repeats in a shaded window.",
            Self::AntiKnight => "Cells a knight's move apart differ.",
            Self::AntiKing => "Cells that touch, even at a corner, differ.",
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Diagonal => "diagonal",
            Self::Windoku => "windoku",
            Self::AntiKnight => "anti-knight",
            Self::AntiKing => "anti-king",
        })
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let plain = |name: &str| name.trim().replace(['-', '_'], "").to_lowercase();
        Self::ALL.into_iter().find(|variant| plain(&variant.to_string()) == plain(name)).ok_or_else(
            || Error::Shape("the variants are diagonal, windoku, anti-knight and anti-king".into()),
        )
    }
}

/// The shape of the boxes, which fixes the size of the grid, and any variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    // Bytes, since every grid has room for its rules.
    box_rows: u8,
    box_columns: u8,
    variants: u8,
}

impl Rules {
    /// Nine rows, nine columns and nine boxes of 3×3.
    pub const CLASSIC: Self = Self { box_rows: 3, box_columns: 3, variants: 0 };

    /// Boxes of this many rows and columns. Boxes of one row make a Latin square.
    pub fn with_boxes(rows: usize, columns: usize) -> Result<Self, Error> {
        if !(4..=MAX_SIZE).contains(&rows.saturating_mul(columns)) {
            let reason =
                format!("a box has 4 to {MAX_SIZE} cells, so it cannot be {rows}×{columns}");
            return Err(Error::Shape(reason));
        }
        Ok(Self { box_rows: rows as u8, box_columns: columns as u8, variants: 0 })
    }

    /// The usual boxes for a size: as square as can be, and no taller than wide.
    pub fn for_size(size: usize) -> Result<Self, Error> {
        if !(4..=MAX_SIZE).contains(&size) {
            return Err(Error::Shape(format!("sizes run from 4 to {MAX_SIZE}, not {size}")));
        }
        match (2..=size.isqrt()).rfind(|&rows| size.is_multiple_of(rows)) {
            Some(rows) => Self::with_boxes(rows, size / rows),
            None => Err(Error::Shape(format!(
                "a {size}×{size} grid cannot be cut into boxes; boxes of 1x{size} make a Latin square"
            ))),
        }
    }

    /// Every shape of box for a size, from the Latin square's single row on. Boxes of a single
    /// column add nothing to that.
    pub(crate) fn all_of_size(size: usize) -> impl Iterator<Item = Self> + Clone {
        let heights = (1..size).filter(move |&rows| size.is_multiple_of(rows));
        heights.filter_map(move |rows| Self::with_boxes(rows, size / rows).ok())
    }

    /// The same rules and one more.
    pub fn with(self, variant: Variant) -> Self {
        Self { variants: self.variants | 1 << variant as u8, ..self }
    }

    /// The number of rows, of columns and of values.
    pub fn size(self) -> usize {
        usize::from(self.box_rows) * usize::from(self.box_columns)
    }

    /// The rows and the columns of one box.
    pub fn box_shape(self) -> (usize, usize) {
        (self.box_rows.into(), self.box_columns.into())
    }

    /// Whether a variant applies.
    pub fn has(self, variant: Variant) -> bool {
        self.variants & 1 << variant as u8 != 0
    }

    /// The variants that apply.
    pub fn variants(self) -> impl Iterator<Item = Variant> {
        Variant::ALL.into_iter().filter(move |&variant| self.has(variant))
    }

    /// Whether a cell lies in one of the windows of [`Variant::Windoku`], if that applies.
    pub fn is_in_window(self, cell: Cell) -> bool {
        let (down, across) = self.windows();
        let is_inside = |at: usize, side: usize, windows: usize| {
            !at.is_multiple_of(side + 1) && at < windows * (side + 1)
        };
        self.has(Variant::Windoku)
            && is_inside(cell.row, self.box_rows.into(), down)
            && is_inside(cell.column, self.box_columns.into(), across)
    }

    /// How many windows fit down and across.
    pub(crate) fn windows(self) -> (usize, usize) {
        let fit = |side: usize| (self.size() - 1) / (side + 1);
        (fit(self.box_rows.into()), fit(self.box_columns.into()))
    }
}

/// As in "9×9 diagonal anti-king".
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}×{0}", self.size())?;
        self.variants().try_for_each(|variant| write!(f, " {variant}"))
    }
}
