//! The model: a variable for each cell, and an allDifferent for each row, column and box.
//! The givens are not part of it, so that one compiled model serves every puzzle.

use cp_core::{Constraint, Model};

use crate::group::{Group, Name, pairs};
use crate::{Rules, variants};

/// The cells of each rule.
pub(crate) fn groups(rules: Rules) -> Vec<Group> {
    let (n, (height, width)) = (rules.size(), rules.box_shape());
    let mut groups = Vec::new();
    for i in 0..n {
        groups.push(Group::of(Name::Row(i), n, (0..n).map(|j| (i, j))));
    }
    for j in 0..n {
        groups.push(Group::of(Name::Column(j), n, (0..n).map(|i| (i, j))));
    }
    for (k, (r, c)) in pairs(n / height, n / width).enumerate() {
        let cells = pairs(height, width).map(|(i, j)| (height * r + i, width * c + j));
        groups.push(Group::of(Name::Box(k), n, cells));
    }
    groups.extend(variants::groups(rules));
    groups
}

/// The model, and its groups. Its variables are the cells in row order.
pub(crate) fn declare(rules: Rules) -> (Model, Vec<Group>) {
    let (n, groups) = (rules.size(), groups(rules));
    let mut model = Model::new();
    let sudoku = model.ints(n * n, 1..=n as i64);
    for cells in groups.iter().map(|group| &group.cells).chain(&variants::implied(rules)) {
        model.post(Constraint::all_different(cells.iter().map(|&cell| sudoku[cell])));
    }
    (model, groups)
}
