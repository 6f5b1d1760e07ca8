//! What the rules mean, written without the model, and a brute-force counter on top of that.

use cp_sudoku::{Cell, Grid, Rules, Variant};

pub const VARIANTS: [Variant; 4] =
    [Variant::Diagonal, Variant::Windoku, Variant::AntiKnight, Variant::AntiKing];

pub fn size(size: usize) -> Rules {
    Rules::for_size(size).unwrap()
}

/// The rules under each of the 16 combinations of variants.
pub fn with_any_variants(rules: Rules) -> impl Iterator<Item = Rules> {
    (0..16).map(move |set| {
        (0..4).filter(|bit| set >> bit & 1 == 1).map(|bit| VARIANTS[bit]).fold(rules, Rules::with)
    })
}

fn must_differ(rules: Rules, a: usize, b: usize) -> bool {
    let (n, (height, width)) = (rules.size(), rules.box_shape());
    let ((i, j), (k, l)) = ((a / n, a % n), (b / n, b % n));
    let (down, across) = (i.abs_diff(k), j.abs_diff(l));
    let window = |row, column| {
        rules
            .is_in_window(Cell { row, column })
            .then_some((row / (height + 1), column / (width + 1)))
    };
    let is_diagonal = (i == j && k == l) || (i + j == n - 1 && k + l == n - 1);
    a != b
        && (down * across == 0
            || (i / height, j / width) == (k / height, l / width)
            || (rules.has(Variant::Diagonal) && is_diagonal)
            || (window(i, j).is_some() && window(i, j) == window(k, l))
            || (rules.has(Variant::AntiKnight) && down * across == 2)
            || (rules.has(Variant::AntiKing) && down * across == 1))
}

fn fits(rules: Rules, cells: &[u8], at: usize, value: u8) -> bool {
    (0..cells.len()).all(|other| cells[other] != value || !must_differ(rules, at, other))
}

pub fn solves(rules: Rules, puzzle: &Grid, solution: &Grid) -> bool {
    let cells = solution.cells();
    solution.is_full()
        && (0..cells.len()).all(|at| {
            [0, cells[at]].contains(&puzzle.cells()[at]) && fits(rules, cells, at, cells[at])
        })
}

/// The number of ways to complete cells that do not clash.
pub fn count(rules: Rules, cells: &mut [u8]) -> u64 {
    let Some(at) = cells.iter().position(|&value| value == 0) else { return 1 };
    let mut total = 0;
    for value in 1..=rules.size() as u8 {
        if fits(rules, cells, at, value) {
            cells[at] = value;
            total += count(rules, cells);
            cells[at] = 0;
        }
    }
    total
}

/// Up to `givens` random values that do not clash.
pub fn scattered(rules: Rules, givens: usize, rng: &mut fastrand::Rng) -> Grid {
    let mut cells = vec![0; rules.size().pow(2)];
    for _ in 0..givens {
        let (at, value) = (rng.usize(..cells.len()), rng.u8(1..=rules.size() as u8));
        if fits(rules, &cells, at, value) {
            cells[at] = value;
        }
    }
    Grid::new(cells).unwrap()
}
