//! The arguments that the Sudoku commands share.

use std::ffi::OsString;

use cp_core::Options;
use cp_sudoku::{Grid, Rules, Variant};

use crate::args::{EffortArgs, EngineArg};
use crate::exit::Failure;

/// Which kind of Sudoku.
#[derive(clap::Args, Clone, Debug)]
pub struct RulesArgs {
    /// Rows in the grid [default: as in the input, or else 9]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Rows and columns of a box, such as 2x4 [default: as square as can be]
    #[arg(long = "box", value_name = "RxC", value_parser = parse_box)]
    boxes: Option<Rules>,
    /// Extra rules, in any combination: diagonal, windoku, anti-knight, anti-king
    #[arg(long = "variant", value_name = "NAME,…", value_delimiter = ',')]
    variants: Vec<Variant>,
}

fn parse_box(text: &str) -> Result<Rules, String> {
    let sides = text.split_once(['x', 'X', '×']);
    let (rows, columns) = (sides
        .and_then(|(r, c)| r.trim().parse().ok().zip(c.trim().parse().ok())))
    .ok_or("expected rows and columns, such as 2x3")?;
    Rules::with_boxes(rows, columns).map_err(|error| error.to_string())
}

impl RulesArgs {
    /// The rules, if the arguments fix the size.
    pub fn fixed(&self) -> Result<Option<Rules>, Failure> {
        match (self.size, self.boxes.map(Rules::size)) {
            (Some(size), Some(cells)) if size != cells => Err(Failure::input(format!(
                "--box gives boxes of {cells} cells, which do not fit --size {size}"
            ))),
            (size, cells) => size.or(cells).map(|size| self.for_size(size)).transpose(),
        }
    }

    /// The rules when there is no grid to take the size from.
    pub fn or_classic(&self) -> Result<Rules, Failure> {
        self.fixed()?.map_or_else(|| self.for_size(9), Ok)
    }

    /// The rules that the grid's file states, and those of the arguments.
    pub fn for_grid(&self, grid: &Grid) -> Result<Rules, Failure> {
        let Some(stated) = grid.rules() else { return self.for_size(grid.size()) };
        let (rows, columns) = stated.box_shape();
        if self.boxes.is_some_and(|boxes| boxes.box_shape() != (rows, columns)) {
            let cause = format!("the puzzle's file states boxes of {rows}x{columns}, unlike --box");
            return Err(Failure::input(cause));
        }
        Ok(self.variants.iter().copied().fold(stated, Rules::with))
    }

    pub fn for_size(&self, size: usize) -> Result<Rules, Failure> {
        let rules = self.boxes.map_or_else(|| Rules::for_size(size), Ok)?;
        Ok(self.variants.iter().copied().fold(rules, Rules::with))
    }
}

/// Some puzzles, and how to work on them.
#[derive(clap::Args, Clone, Debug)]
pub struct PuzzleArgs {
    /// A file of puzzles in any usual form, or a puzzle itself [default: standard input]
    #[arg(value_name = "FILE", allow_hyphen_values = true)]
    pub input: Option<OsString>,
    #[command(flatten)]
    pub rules: RulesArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
    /// The machinery that does the search
    #[arg(long, value_enum, default_value_t)]
    pub engine: EngineArg,
    /// Print a line of JSON for each puzzle
    #[arg(long)]
    pub json: bool,
    /// Report the number of puzzles and the time taken, on standard error
    #[arg(long)]
    pub stats: bool,
}

impl PuzzleArgs {
    pub fn options(&self) -> Options {
        self.effort.options().engine(self.engine.into())
    }
}
