//! The deductions that fill a cell.

use super::Technique;
use super::board::{Board, least};
use super::deduction::{Deduction, Why};

pub(super) fn naked(board: &Board) -> Option<Deduction> {
    let cell = board.candidates.iter().position(|candidates| candidates.is_power_of_two())?;
    Some(Deduction::placing(
        Technique::NakedSingle,
        Why::OnlyValue,
        cell,
        least(board.candidates[cell]),
    ))
}

pub(super) fn hidden(board: &Board) -> Option<Deduction> {
    board.geometry.houses.iter().find_map(|house| {
        let (mut once, mut twice) = (0, 0);
        for &cell in &house.cells {
            twice |= once & board.candidates[cell];
            once |= board.candidates[cell];
        }
        let value = (once != twice).then(|| least(once & !twice))?;
        let cell = *house.cells.iter().find(|&&cell| board.allows(cell, value))?;
        Some(Deduction::placing(Technique::HiddenSingle, Why::OnlyPlace(house.name), cell, value))
    })
}

/// The last resort: the true value of a cell with the fewest candidates.
pub(super) fn trial(board: &Board, solution: &[u8]) -> Option<Deduction> {
    let open = (0..solution.len()).filter(|&cell| board.is_open(cell));
    let cell = open.min_by_key(|&cell| board.candidates[cell].count_ones())?;
    let why = Why::Trial { candidates: board.candidates[cell] };
    Some(Deduction::placing(Technique::Trial, why, cell, solution[cell]))
}
