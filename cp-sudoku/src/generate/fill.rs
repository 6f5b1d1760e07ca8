//! Random full grids: scatter a few values, and let the engine complete them.

use fastrand::Rng;

use crate::{Error, Sudoku, solve};

/// A full grid for each source of randomness, or `None` where the engine met its limit.
pub(super) fn grids(sudoku: &mut Sudoku, rngs: &mut [Rng]) -> Result<Vec<Option<Vec<u8>>>, Error> {
    let size = sudoku.rules.size();
    let mut grids = vec![None; rngs.len()];
    let mut open: Vec<usize> = (0..rngs.len()).collect();
    // The stricter the rules, the fewer values can be scattered without ruling out every grid.
    for scattered in [size * size / 10, size * size / 20, size / 4, 0] {
        sudoku.givens.clear();
        for &index in &open {
            let start = scatter(sudoku, scattered, &mut rngs[index]);
            sudoku.givens.push_row(start, []);
        }
        for (&index, answer) in open.iter().zip(sudoku.batch.solve(&sudoku.givens, 1)?.iter()) {
            match answer.first().map(solve::cells) {
                Some(cells) => grids[index] = Some(relabel(cells, size, &mut rngs[index])),
                // Every grid can be relabelled to have any given row.
                None if scattered == 0 && !answer.is_cut_short() => {
                    return Err(Error::NoGrid(sudoku.rules));
                }
                None => {}
            }
        }
        open.retain(|&index| grids[index].is_none());
    }
    Ok(grids)
}

/// One full row and up to `count` other values, no two of which clash.
fn scatter(sudoku: &Sudoku, count: usize, rng: &mut Rng) -> Vec<u8> {
    let (size, geometry) = (sudoku.rules.size(), sudoku.geometry());
    let mut cells = vec![0; size * size];
    cells[size * rng.usize(..size)..][..size].copy_from_slice(&shuffled_values(size, rng));
    for _ in 0..count {
        let (cell, value) = (rng.usize(..cells.len()), rng.u8(1..=size as u8));
        if cells[cell] == 0 && geometry.peers[cell].iter().all(|&peer| cells[peer] != value) {
            cells[cell] = value;
        }
    }
    cells
}

/// Hides the engine's habit of trying small values first.
fn relabel(cells: &[u8], size: usize, rng: &mut Rng) -> Vec<u8> {
    let labels = shuffled_values(size, rng);
    cells.iter().map(|&value| labels[usize::from(value) - 1]).collect()
}

fn shuffled_values(size: usize, rng: &mut Rng) -> Vec<u8> {
    let mut values: Vec<u8> = (1..=size as u8).collect();
    rng.shuffle(&mut values);
    values
}
