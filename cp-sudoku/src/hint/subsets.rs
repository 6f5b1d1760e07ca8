//! Hall's theorem, three ways: k things that have only k options between them use those up.
//!
//! | Technique | Things | Options |
//! |---|---|---|
//! | naked subset | cells of a house | values |
//! | hidden subset | values | cells of a house |
//! | fish | parallel houses | the houses that cross them, for one value |

use super::Technique;
use super::board::{Board, Set, positions, values};
use super::deduction::{Deduction, Why};
use crate::group::{Group, Name};

/// Offers `use_up` each choice of `k` things with `k` options in all, until it makes something of one.
fn hall_set<T>(
    options: &[Set],
    k: u32,
    use_up: &mut dyn FnMut(Set, Set) -> Option<T>,
) -> Option<T> {
    fn extend<T>(
        options: &[Set],
        k: u32,
        (things, union): (Set, Set),
        use_up: &mut dyn FnMut(Set, Set) -> Option<T>,
    ) -> Option<T> {
        if things.count_ones() == k {
            return use_up(things, union);
        }
        let later = (Set::BITS - things.leading_zeros()) as usize..options.len();
        later
            .filter(|&next| options[next] != 0 && (union | options[next]).count_ones() <= k)
            .find_map(|next| {
                extend(options, k, (things | 1 << next, union | options[next]), use_up)
            })
    }
    extend(options, k, (0, 0), use_up)
}

fn cells_at(house: &Group, set: Set) -> impl Iterator<Item = usize> {
    positions(set).filter_map(|position| house.cells.get(position).copied())
}

fn candidates_in(
    board: &Board,
    cells: impl Iterator<Item = usize>,
    set: Set,
) -> impl Iterator<Item = (usize, u8)> {
    cells.flat_map(move |cell| values(board.candidates[cell] & set).map(move |value| (cell, value)))
}

pub(super) fn naked(board: &Board, k: u32, technique: Technique) -> Option<Deduction> {
    board.geometry.houses.iter().find_map(|house| {
        let options: Vec<Set> = house.cells.iter().map(|&cell| board.candidates[cell]).collect();
        hall_set(&options, k, &mut |cells, values| {
            let pattern = || {
                (Why::NakedSubset { values, group: house.name }, cells_at(house, cells).collect())
            };
            Deduction::removing(
                technique,
                candidates_in(board, cells_at(house, !cells), values),
                pattern,
            )
        })
    })
}

pub(super) fn hidden(board: &Board, k: u32, technique: Technique) -> Option<Deduction> {
    board.geometry.houses.iter().find_map(|house| {
        let options: Vec<Set> =
            board.all_values().map(|value| board.places(house, value)).collect();
        hall_set(&options, k, &mut |values, cells| {
            let pattern = || {
                (Why::HiddenSubset { values, group: house.name }, cells_at(house, cells).collect())
            };
            Deduction::removing(
                technique,
                candidates_in(board, cells_at(house, cells), !values),
                pattern,
            )
        })
    })
}

pub(super) fn fish(board: &Board, k: u32, technique: Technique) -> Option<Deduction> {
    let family = |is_member: fn(Name) -> bool| -> Vec<&Group> {
        board.geometry.houses.iter().filter(|house| is_member(house.name)).collect()
    };
    // Position k of each row lies in column k, and the other way round.
    let (rows, columns) = (
        family(|name| matches!(name, Name::Row(_))),
        family(|name| matches!(name, Name::Column(_))),
    );
    board.all_values().find_map(|value| {
        [(&rows, &columns), (&columns, &rows)].into_iter().find_map(|(lines, crossing)| {
            let options: Vec<Set> = lines.iter().map(|line| board.places(line, value)).collect();
            hall_set(&options, k, &mut |bases, covers| {
                let candidates_along = |within: Set| {
                    let cells =
                        positions(covers).flat_map(move |cover| cells_at(crossing[cover], within));
                    cells.filter(|&cell| board.allows(cell, value))
                };
                let names = |family: &[&Group], set| {
                    positions(set).map(|index| family[index].name).collect()
                };
                Deduction::removing(
                    technique,
                    candidates_along(!bases).map(|cell| (cell, value)),
                    || {
                        let why = Why::Fish {
                            value,
                            bases: names(lines, bases),
                            covers: names(crossing, covers),
                        };
                        (why, candidates_along(bases).collect())
                    },
                )
            })
        })
    })
}
