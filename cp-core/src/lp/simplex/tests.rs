use super::{Entry, Simplex, Status};
use crate::rng::Rng;

/// A program as plain data, which shares nothing with the method.
#[derive(Default)]
struct Plain {
    costs: Vec<f64>,
    bounds: Vec<(f64, f64)>,
    rows: Vec<(Vec<Entry>, f64, f64)>,
}

impl Plain {
    /// Duality is the oracle: an optimum is feasible, and its multipliers prove that nothing beats
    /// it. Gives the optimum, if there is one.
    fn verify(&self, simplex: &Simplex, status: Status, seed: u64) -> Option<f64> {
        let is_optimal = status == Status::Optimal;
        let mut rest = if is_optimal { self.costs.clone() } else { vec![0.0; self.costs.len()] };
        let mut bound = 0.0;
        for (row, weight) in simplex.multipliers(status).into_iter().filter(|m| m.1.abs() > 1e-7) {
            let (terms, low, high) = &self.rows[row];
            bound += weight * if weight > 0.0 { low } else { high };
            terms.iter().for_each(|&(at, a)| rest[at as usize] -= weight * a);
        }
        bound += rest.iter().zip(&self.bounds).map(|(d, b)| (d * b.0).min(d * b.1)).sum::<f64>();
        if !is_optimal {
            assert!(status == Status::Infeasible && bound > 1e-8, "seed {seed}: no contradiction");
            return None;
        }
        let cost: f64 = self.costs.iter().enumerate().map(|(at, c)| c * simplex.value(at)).sum();
        assert!((cost - bound).abs() < 1e-4, "seed {seed}: {cost} against {bound}");
        let columns = self.bounds.iter().enumerate().map(|(at, b)| (simplex.value(at), b.0, b.1));
        let rows = self.rows.iter().map(|(terms, low, high)| {
            (terms.iter().map(|&(at, a)| a * simplex.value(at as usize)).sum(), *low, *high)
        });
        for (value, low, high) in columns.chain(rows) {
            assert!((low - 1e-5..=high + 1e-5).contains(&value), "seed {seed}: infeasible");
        }
        Some(cost)
    }

    fn load(&self) -> Simplex {
        let mut simplex = Simplex::new(&self.costs);
        self.rows.iter().for_each(|row| simplex.add_row(row.0.clone(), row.1, row.2));
        self.bounds.iter().enumerate().for_each(|(at, b)| simplex.set_bounds(at, b.0, b.1));
        simplex
    }
}

/// Solves in many short steps.
fn finish(simplex: &mut Simplex, budget: u64) -> Status {
    let mut steps = (0..1_000_000).map(|_| simplex.solve(f64::MAX, budget));
    steps.find(|&status| status != Status::Unfinished).expect("it cycles")
}

#[test]
fn every_status_comes_with_its_proof_as_rows_and_bounds_change() {
    let mut counts = [0; 2];
    for seed in 0..400 {
        let mut rng = Rng::new(seed);
        let count = 2 + rng.below(if seed % 8 == 0 { 80 } else { 12 });
        let costs = (0..count).map(|_| rng.between(-9, 9) as f64).collect();
        let mut plain = Plain { costs, bounds: vec![(0.0, 0.0); count], rows: Vec::new() };
        let mut simplex = plain.load();
        for _ in 0..12 {
            for _ in 0..rng.below(2 + count / 5) {
                let terms = (0..count as u32).map(|column| (column, rng.between(-3, 3) as f64));
                let mut terms: Vec<_> = terms.filter(|term| term.1 != 0.0).collect();
                terms.retain(|_| rng.chance(8.0 / count as f64));
                let low = rng.between(-12, 2) as f64;
                let high = low + [0.0, 9.0, f64::INFINITY][rng.below(3)];
                simplex.add_row(terms.clone(), low, high);
                plain.rows.push((terms, low, high));
            }
            for column in 0..count {
                let low = rng.between(-4, 0) as f64;
                plain.bounds[column] = (low, low + rng.below(7) as f64);
                simplex.set_bounds(column, low, plain.bounds[column].1);
            }
            let status = finish(&mut simplex, 500);
            counts[usize::from(plain.verify(&simplex, status, seed).is_some())] += 1;
            if rng.chance(0.4) {
                let keep: Vec<_> =
                    (0..plain.rows.len()).map(|row| simplex.is_tight(row) || row % 3 > 0).collect();
                simplex.retain_rows(&keep);
                super::retain_by_index(&mut plain.rows, |row| keep[row]);
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

/// The dual of a shortest-path problem, with a tight row for each node, against Bellman–Ford.
#[test]
fn a_large_program_has_the_optimum_that_shortest_paths_give() {
    let (nodes, mut rng) = (1600, Rng::new(1));
    let mut plain = Plain { costs: vec![-1.0; nodes], ..Plain::default() };
    plain.bounds = (0..nodes).map(|node| (0.0, if node == 0 { 0.0 } else { 1e4 })).collect();
    let mut arcs = Vec::new();
    for to in (1..nodes).flat_map(|to| [to; 3]) {
        let (from, length) = (rng.below(to), rng.between(1, 50) as f64);
        plain.rows.push((vec![(to as u32, 1.0), (from as u32, -1.0)], f64::NEG_INFINITY, length));
        arcs.push((from, to, length));
    }
    let mut distances: Vec<_> = plain.bounds.iter().map(|bounds| bounds.1).collect();
    for (from, to, length) in arcs {
        distances[to] = distances[to].min(distances[from] + length);
    }
    let mut simplex = plain.load();
    assert_eq!(simplex.solve(f64::MAX, 10_000), Status::Unfinished);
    let status = finish(&mut simplex, 100_000);
    let optimum = plain.verify(&simplex, status, 0).expect("it is feasible");
    assert!((optimum + distances.iter().sum::<f64>()).abs() < 1e-4);
    assert!((0..plain.rows.len()).filter(|&row| simplex.is_tight(row)).count() >= nodes - 1);
}

/// Assignment problems are as degenerate as can be. The reference tries every subset.
#[test]
fn assignment_problems_have_the_optimum_of_dynamic_programming() {
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let size = 2 + rng.below(10);
        let costs: Vec<_> = (0..size * size).map(|_| rng.between(0, 4) as f64).collect();
        let mut least = vec![0.0; 1 << size];
        for set in 1..1_usize << size {
            let row = set.count_ones() as usize - 1;
            let members = (0..size).filter(|member| set >> member & 1 == 1);
            let options = members.map(|last| least[set ^ 1 << last] + costs[row * size + last]);
            least[set] = options.fold(f64::MAX, f64::min);
        }
        let mut plain = Plain { costs, bounds: vec![(0.0, 1.0); size * size], rows: Vec::new() };
        for (line, (a, b)) in (0..size).flat_map(|line| [(line, (size, 1)), (line, (1, size))]) {
            let terms = (0..size).map(|at| ((line * a + at * b) as u32, 1.0));
            plain.rows.push((terms.collect(), 1.0, 1.0));
        }
        let mut simplex = plain.load();
        let status = finish(&mut simplex, u64::MAX);
        let optimum = plain.verify(&simplex, status, seed).expect("it is feasible");
        assert!((optimum - least[(1 << size) - 1]).abs() < 1e-6, "seed {seed}");
    }
}
