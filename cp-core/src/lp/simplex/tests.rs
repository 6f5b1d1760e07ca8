use super::*;
use crate::rng::Rng;

/// Duality is the oracle: an optimum is feasible, and its multipliers prove that nothing beats it.
#[test]
fn every_verdict_comes_with_its_proof() {
    let mut verdicts = [0; 2];
    for seed in 0..500 {
        let mut rng = Rng::new(seed);
        let count = 2 + rng.below(12);
        let costs: Vec<_> = (0..count).map(|_| rng.between(-9, 9) as f64).collect();
        let mut simplex = Simplex::new(costs.clone());
        for _ in 0..10 {
            let terms = (0..count as u32).map(|column| (column, rng.between(-3, 3) as f64));
            let (terms, low) = (terms.collect(), rng.between(-12, 2) as f64);
            simplex.add_row(terms, low, low + [0.0, 9.0, f64::INFINITY][rng.below(3)]);
            for column in 0..count {
                let low = rng.between(-4, 0) as f64;
                simplex.set_bounds(column, low, low + rng.below(7) as f64);
            }
            let verdict = simplex.solve((f64::MIN, f64::MAX), u64::MAX);
            let is_optimal = verdict == Verdict::Optimal;
            verdicts[usize::from(is_optimal)] += 1;
            let mut rest = if is_optimal { costs.clone() } else { vec![0.0; count] };
            let mut bound = 0.0;
            for (row, weight) in
                simplex.multipliers(verdict).into_iter().filter(|m| m.1.abs() > 1e-7)
            {
                bound +=
                    weight * if weight > 0.0 { &simplex.low } else { &simplex.high }[count + row];
                simplex.rows[row].iter().for_each(|&(at, a)| rest[at as usize] -= weight * a);
            }
            let least = |at: usize| (rest[at] * simplex.low[at]).min(rest[at] * simplex.high[at]);
            bound += (0..count).map(least).sum::<f64>();
            if !is_optimal {
                assert!(bound > 1e-8, "seed {seed}: no contradiction");
                continue;
            }
            let values = &simplex.values;
            let cost: f64 = costs.iter().zip(values).map(|(cost, value)| cost * value).sum();
            assert!((cost - bound).abs() < 1e-5, "seed {seed}: {cost} against {bound}");
            let sums =
                simplex.rows.iter().map(|row| row.iter().map(|t| t.1 * values[t.0 as usize]).sum());
            for (at, value) in values[..count].iter().copied().chain(sums).enumerate() {
                assert!((simplex.low[at] - 1e-5..=simplex.high[at] + 1e-5).contains(&value));
            }
            simplex.drop_slack_rows(0, |row| row % 3 > 0);
        }
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}
