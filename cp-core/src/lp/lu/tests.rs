//! The reference is the matrix itself: a solution is multiplied back.

use super::{Entry, Lu};
use crate::rng::Rng;

fn random_vector(rng: &mut Rng, size: usize, most: usize) -> Vec<Entry> {
    let mut indices: Vec<_> = (0..size as u32).collect();
    rng.shuffle(&mut indices);
    indices.truncate(1 + rng.below(most));
    indices.into_iter().map(|at| (at, [1.0, -1.0, 1.0, 2.0, -0.5, 3.0][rng.below(6)])).collect()
}

fn dense(entries: &[Entry], size: usize) -> Vec<f64> {
    let mut values = vec![0.0; size];
    entries.iter().for_each(|&(at, value)| values[at as usize] += value);
    values
}

fn assert_solves(lu: &mut Lu, matrix: &[Vec<Entry>], rng: &mut Rng, seed: u64) {
    let size = matrix.len();
    let (rhs, mut solution) = (random_vector(rng, size, 3), Vec::new());
    let assert_is_rhs = |product: Vec<f64>, solution: &[Entry]| {
        let tolerance = 1e-7 * solution.iter().fold(1.0, |most, entry| entry.1.abs().max(most));
        for (found, expected) in product.into_iter().zip(dense(&rhs, size)) {
            assert!((found - expected).abs() < tolerance, "seed {seed}: {found} for {expected}");
        }
    };
    lu.solve(&rhs, &mut solution);
    let scaled = |&(at, x): &Entry| matrix[at as usize].iter().map(move |&(row, a)| (row, a * x));
    assert_is_rhs(dense(&solution.iter().flat_map(scaled).collect::<Vec<_>>(), size), &solution);
    lu.solve_transposed(&rhs, &mut solution);
    let y = dense(&solution, size);
    let dot = |column: &Vec<Entry>| column.iter().map(|&(row, a)| a * y[row as usize]).sum();
    assert_is_rhs(matrix.iter().map(dot).collect(), &solution);
}

#[test]
fn solves_hold_after_factorising_repairing_and_updating() {
    let (mut lu, mut repairs, mut updates) = (Lu::default(), 0, 0);
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let (size, most) = (1 + rng.below(if seed % 4 == 0 { 150 } else { 12 }), 1 + rng.below(7));
        let mut matrix: Vec<_> = (0..size).map(|_| random_vector(rng, size, most)).collect();
        for (column, row) in lu.factorize(size, |at| &matrix[at]) {
            matrix[column as usize] = vec![(row, -1.0)];
            repairs += 1;
        }
        for _ in 0..40 {
            assert_solves(&mut lu, &matrix, rng, seed);
            let (entering, mut solution) = (random_vector(rng, size, most), Vec::new());
            lu.solve_entering(&entering, &mut solution);
            let largest = solution.iter().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
            let (leaving, pivot) = *largest.expect("the matrix is regular");
            lu.solve_leaving(leaving as usize, &mut solution);
            lu.update(leaving as usize, pivot);
            matrix[leaving as usize] = entering;
            updates += 1;
        }
        assert_eq!(lu.factorize(size, |at| &matrix[at]), [], "seed {seed}");
        assert_solves(&mut lu, &matrix, rng, seed);
    }
    assert!(repairs > 100 && updates > 100);
}

#[test]
fn an_arrow_matrix_has_no_fill_in_and_a_sparse_solve_skips_its_zeros() {
    let size = 5000;
    let spoke = |at: u32| vec![(0, 1.0), (at, 2.0)];
    let hub = (0..size as u32).map(|row| (row, if row == 0 { 3.0 } else { 1.0 })).collect();
    let arrow: Vec<Vec<Entry>> = [hub].into_iter().chain((1..size as u32).map(spoke)).collect();
    let mut lu = Lu::default();
    assert_eq!(lu.factorize(size, |at| &arrow[at]), []);
    assert_eq!(lu.l_rows.entry_count() + lu.u_rows.entry_count(), 2 * (size - 1));

    let (before, mut solution) = (lu.work, Vec::new());
    lu.solve(&arrow[7], &mut solution);
    assert_eq!(solution, [(7, 1.0)]);
    assert!(lu.work - before < size as u64 / 10);
}
