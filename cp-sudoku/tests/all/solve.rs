//! Verdicts and counts, against brute force.

use cp_sudoku::{Cell, Generator, Grid, Rules, Sudoku, Variant, Verdict};
use fastrand::Rng;

use crate::meaning::{count, scattered, size, solves, with_any_variants};

#[test]
fn verdicts_and_counts_agree_with_brute_force_under_every_variant() {
    let mut rng = Rng::with_seed(1);
    let shapes = [(2, 2, 0..6), (1, 4, 0..6), (2, 3, 12..24), (3, 2, 12..24)];
    for (rows, columns, givens) in shapes {
        for rules in with_any_variants(Rules::with_boxes(rows, columns).unwrap()) {
            let mut sudoku = Sudoku::new(rules);
            for _ in 0..8 {
                let puzzle = scattered(rules, rng.usize(givens.clone()), &mut rng);
                let expected = count(rules, &mut puzzle.cells().to_vec());
                assert_eq!(
                    sudoku.count(&puzzle, u64::MAX).unwrap().solutions,
                    expected,
                    "{rules} {puzzle}"
                );
                let is_right = match sudoku.solve(&puzzle).unwrap() {
                    Verdict::NoSolution => expected == 0,
                    Verdict::Unique(only) => expected == 1 && solves(rules, &puzzle, &only),
                    Verdict::Multiple(a, b) => {
                        a != b && solves(rules, &puzzle, &a) && solves(rules, &puzzle, &b)
                    }
                    _ => false,
                };
                assert!(is_right, "{rules} {puzzle}");
            }
        }
    }
}

#[test]
fn windows_lie_where_windoku_has_them() {
    let rules = Rules::CLASSIC.with(Variant::Windoku);
    let shaded = |row| (0..9).filter(move |&column| rules.is_in_window(Cell { row, column }));
    assert!((0..9).filter(|&row| shaded(row).eq([1, 2, 3, 5, 6, 7])).eq([1, 2, 3, 5, 6, 7]));
    assert!([0, 4, 8].into_iter().all(|row| shaded(row).count() == 0));
}

#[test]
fn the_groups_that_windows_imply_lose_no_solution() {
    let rules = Rules::CLASSIC.with(Variant::Windoku);
    let solution = Generator::new(rules).next().unwrap().unwrap().solution;
    let mut cells = solution.cells().to_vec();
    cells[27..].fill(0);
    cells[72..].copy_from_slice(&solution.cells()[72..]);
    let found = Sudoku::new(rules).count(&Grid::new(cells.clone()).unwrap(), u64::MAX).unwrap();
    assert_eq!(found.solutions, count(rules, &mut cells));
}

#[test]
fn clashing_givens_are_named() {
    let mut cells = vec![0; 81];
    (cells[2], cells[13]) = (7, 7);
    let puzzle = Grid::new(cells).unwrap();
    let verdict = Sudoku::new(Rules::CLASSIC.with(Variant::AntiKnight)).solve(&puzzle);
    assert_eq!(
        verdict,
        Ok(Verdict::Invalid(Cell { row: 0, column: 2 }, Cell { row: 1, column: 4 }))
    );
}

#[test]
fn nearly_empty_grids_of_every_size_have_several_solutions() {
    let mut rng = Rng::with_seed(2);
    for rules in [4, 6, 8, 9, 12, 16].map(size) {
        for givens in [0, rules.size() / 2] {
            let puzzle = scattered(rules, givens, &mut rng);
            let verdict = Sudoku::new(rules).solve(&puzzle).unwrap();
            let Verdict::Multiple(a, b) = verdict else { panic!("{puzzle}: {verdict:?}") };
            assert!(a != b && solves(rules, &puzzle, &a) && solves(rules, &puzzle, &b));
        }
    }
}
