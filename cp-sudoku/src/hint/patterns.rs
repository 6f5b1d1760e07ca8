//! One of a few cells must hold a value, so no cell that sees them all can.

use super::Technique;
use super::board::{Board, least, positions};
use super::deduction::{Deduction, Why};

/// Pointing starts from a box, and claiming from a line.
pub(super) fn confined(board: &Board, technique: Technique) -> Option<Deduction> {
    let houses = &board.geometry.houses;
    let starts =
        houses.iter().filter(|house| house.name.is_area() == (technique == Technique::Pointing));
    let mut cells = Vec::new();
    starts.flat_map(|house| board.all_values().map(move |value| (house, value))).find_map(
        |(house, value)| {
            cells.clear();
            cells.extend(
                positions(board.places(house, value)).map(|position| house.cells[position]),
            );
            let victim =
                board.seeing_all(cells.get(..).filter(|cells| !cells.is_empty())?, value).next()?.0;
            // Where a second group explains it, the hint keeps to that group.
            let within = houses
                .iter()
                .find(|other| cells.iter().chain([&victim]).all(|cell| other.cells.contains(cell)));
            let removals = board
                .seeing_all(&cells, value)
                .filter(|(cell, _)| within.is_none_or(|other| other.cells.contains(cell)));
            let why =
                Why::Confined { value, group: house.name, within: within.map(|other| other.name) };
            Deduction::removing(technique, removals, || (why, cells.clone()))
        },
    )
}

pub(super) fn xy_wing(board: &Board) -> Option<Deduction> {
    let has_two = |cell: &usize| board.candidates[*cell].count_ones() == 2;
    (0..board.candidates.len()).filter(has_two).find_map(|pivot| {
        let xy = board.candidates[pivot];
        let wings = || board.geometry.peers[pivot].iter().copied().filter(has_two);
        wings().filter(|&first| (board.candidates[first] & xy).count_ones() == 1).find_map(
            |first| {
                let xz = board.candidates[first];
                let (x, y, z) = (least(xy & xz), least(xy & !xz), least(xz & !xy));
                wings().filter(|&second| board.candidates[second] == xy ^ xz).find_map(|second| {
                    let pattern = || (Why::XyWing { x, y, z }, vec![pivot, first, second]);
                    Deduction::removing(
                        Technique::XyWing,
                        board.seeing_all(&[first, second], z),
                        pattern,
                    )
                })
            },
        )
    })
}
