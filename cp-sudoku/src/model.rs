//! The model: a variable for each cell, and an allDifferent for each row, column and box.
//! The givens are not part of it, so that one compiled model serves every puzzle.

use cp_core::{Constraint, Model};

use crate::group::{Group, Name};
use crate::{Rules, Variant};

/// The model, and the cells of each of its constraints. Its variables are the cells in row order.
pub(crate) fn declare(rules: Rules) -> (Model, Vec<Group>) {
    let (n, (height, width)) = (rules.size(), rules.box_shape());
    let (mut model, mut groups) = (Model::new(), Vec::new());

    let sudoku = model.ints(n * n, 1..=n as i64);
    let mut all_different = |name, cells: &mut dyn Iterator<Item = (usize, usize)>| {
        let cells: Vec<usize> = cells.map(|(i, j)| n * i + j).collect();
        model.post(Constraint::all_different(cells.iter().map(|&cell| sudoku[cell])));
        groups.push(Group { name, cells });
    };

    for i in 0..n {
        all_different(Name::Row(i), &mut (0..n).map(|j| (i, j)));
    }
    for j in 0..n {
        all_different(Name::Column(j), &mut (0..n).map(|i| (i, j)));
    }
    for (k, (r, c)) in pairs(n / height, n / width).enumerate() {
        let mut cells = pairs(height, width).map(|(i, j)| (height * r + i, width * c + j));
        all_different(Name::Box(k), &mut cells);
    }

    // That is all of classic Sudoku. Each variant adds a few more of the same.
    if rules.has(Variant::Diagonal) {
        all_different(Name::FallingDiagonal, &mut (0..n).map(|i| (i, i)));
        all_different(Name::RisingDiagonal, &mut (0..n).map(|i| (i, n - 1 - i)));
    }
    if rules.has(Variant::Windoku) {
        let (down, across) = rules.windows();
        for (k, (r, c)) in pairs(down, across).enumerate() {
            let (top, left) = (1 + (height + 1) * r, 1 + (width + 1) * c);
            all_different(
                Name::Window(k),
                &mut pairs(height, width).map(|(i, j)| (top + i, left + j)),
            );
        }
    }
    for (variant, name, moves) in [
        (Variant::AntiKnight, Name::KnightsMove, &[(1, -2), (1, 2), (2, -1), (2, 1)][..]),
        (Variant::AntiKing, Name::KingsMove, &[(1, -1), (1, 1)][..]),
    ] {
        for (i, j) in pairs(n, n).filter(|_| rules.has(variant)) {
            for &(down, across) in moves {
                let (k, l) = (i + down, j.wrapping_add_signed(across));
                let same_box = (i / height, j / width) == (k / height, l / width);
                if k < n && l < n && !same_box {
                    all_different(name, &mut [(i, j), (k, l)].into_iter());
                }
            }
        }
    }
    (model, groups)
}

/// Every `(i, j)` with `i < rows` and `j < columns`, in row order.
fn pairs(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |i| (0..columns).map(move |j| (i, j)))
}
