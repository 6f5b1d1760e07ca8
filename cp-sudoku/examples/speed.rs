//! Solves a file of one-line puzzles through the libraries, for `bench/sudoku_speed.py` to time.
//!
//! - `speed alone FILE` asks about one puzzle at a time.
//! - `speed tidy FILE` asks about all at once, with a model of its own.
//! - `speed shuffled FILE` declares that model's variables and constraints in a random order.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufWriter, Write};

use cp_core::{Batch, Constraint, Givens, Model};
use cp_sudoku::{Grid, Reader, Rules, Sudoku};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let usage = "usage: speed alone|tidy|shuffled FILE";
    let [mode, path] = &args[..] else { return Err(usage.into()) };
    let puzzles = Reader::new(std::fs::File::open(path)?).only(Rules::CLASSIC);
    let grids = puzzles.map(|found| Ok(found?.grid)).collect::<Result<Vec<_>, Box<dyn Error>>>()?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    match mode.as_str() {
        "alone" => alone(&grids, &mut out)?,
        "tidy" => together(&grids, |count| (0..count).collect(), &mut out)?,
        "shuffled" => together(&grids, random_order, &mut out)?,
        _ => return Err(usage.into()),
    }
    Ok(out.flush()?)
}

fn alone(grids: &[Grid], out: &mut impl Write) -> Outcome {
    let mut sudoku = Sudoku::new(Rules::CLASSIC);
    for grid in grids {
        let verdict = sudoku.solve(grid)?;
        let cells = verdict.solution().unwrap_or(grid).cells();
        print(|cell| cells[cell], verdict.status(), out)?;
    }
    Ok(())
}

fn together(grids: &[Grid], order: fn(usize) -> Vec<usize>, out: &mut impl Write) -> Outcome {
    let (mut model, place) = (Model::new(), order(81));
    let vars = model.ints(81, 1..=9);
    for group in order(27) {
        let holds = |&cell: &usize| {
            [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3].contains(&group)
        };
        let cells = order(81).into_iter().filter(holds);
        model.post(Constraint::all_different(cells.map(|cell| vars[place[cell]])));
    }
    let mut givens = Givens::new();
    for grid in grids {
        let mut row = [0; 81];
        place.iter().zip(grid.cells()).for_each(|(&place, &value)| row[place] = value);
        givens.push_row(row, []);
    }
    for answer in Batch::new(&model).solve(&givens, 2)?.iter() {
        let values = answer.first().and_then(|values| values.as_bytes()).unwrap_or(&[0; 81]);
        let status = ["none", "unique", "multiple"][answer.count() as usize];
        print(|cell| values[place[cell]], status, out)?;
    }
    Ok(())
}

fn random_order(count: usize) -> Vec<usize> {
    let (mut order, random): (Vec<_>, _) = ((0..count).collect(), RandomState::new());
    order.sort_by_key(|item| random.hash_one(item));
    order
}

fn print(value: impl Fn(usize) -> u8, status: &str, out: &mut impl Write) -> Outcome {
    out.write_all(&std::array::from_fn::<_, 81, _>(|cell| b'0' + value(cell)))?;
    Ok(writeln!(out, " {status}")?)
}
