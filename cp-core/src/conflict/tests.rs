use std::time::Duration;

use super::{Verdict, find};
use crate::model::samples::{self, assignments, holds};
use crate::rng::Rng;
use crate::{Constraint, ConstraintId, Model, Options};

fn has_solution(model: &Model, members: &[ConstraintId]) -> bool {
    assignments(model).any(|values| members.iter().all(|&id| holds(model, id, &values)))
}

#[test]
fn a_conflict_has_no_solution_and_has_one_without_any_member() {
    let (mut solved, mut largest) = (0, 0);
    for seed in 0..600 {
        let model = samples::model(&mut Rng::new(seed), 10);
        match find(&model, Options::new()).unwrap() {
            Verdict::Conflict(conflict) => {
                let members = conflict.constraints();
                assert!(conflict.is_minimal() && !has_solution(&model, members), "seed {seed}");
                for dropped in 0..members.len() {
                    let rest = [&members[..dropped], &members[dropped + 1..]].concat();
                    assert!(has_solution(&model, &rest), "seed {seed}: {members:?}");
                }
                largest = largest.max(members.len());
            }
            Verdict::Solution(solution) => {
                assert!(model.constraints().all(|(id, _)| holds(&model, id, solution.values())));
                solved += 1;
            }
            Verdict::Unknown => panic!("seed {seed}: no limit was set"),
        }
    }
    assert!((30..400).contains(&solved) && largest >= 5, "{solved} solved, largest {largest}");
}

#[test]
fn a_long_cycle_is_found_among_harmless_constraints() {
    let mut model = Model::new();
    let x = model.ints(100, 0..=300);
    let mut cycle = Vec::new();
    for i in 0..x.len() {
        model.post(x[i].differs_from(x[(i + 7) % x.len()]));
        cycle.push(model.post(x[i].less_than(x[(i + 1) % x.len()])));
    }
    cycle.sort_unstable();
    let Verdict::Conflict(conflict) = find(&model, Options::new()).unwrap() else { panic!() };
    assert_eq!((conflict.constraints(), conflict.is_minimal()), (&cycle[..], true));
}

#[test]
fn an_empty_domain_is_a_conflict_of_no_constraints() {
    let mut model = Model::new();
    let (x, _) = (model.int(0..=3), model.int(crate::IntSet::default()));
    model.post(x.at_least(2));
    let Verdict::Conflict(conflict) = find(&model, Options::new()).unwrap() else { panic!() };
    assert_eq!((conflict.constraints(), conflict.is_minimal()), (&[][..], true));
}

/// The first two constraints clash at once. Whether the second is needed is a very hard question.
#[test]
fn a_conflict_that_time_cuts_short_is_not_called_minimal() {
    let mut model = Model::new();
    let (pigeons, crowded) = (model.ints(24, 1..=23), model.bool());
    let apart = pigeons.iter().enumerate().flat_map(|(i, &a)| {
        pigeons[..i].iter().map(move |&b| ((a - b) * (a - b + 50)).differs_from(0))
    });
    let first = model.post(Constraint::all(apart.map(Constraint::from).chain([crowded.into()])));
    let second = model.post(!crowded);
    let options = Options::new().time_limit(Duration::from_millis(1500));
    let Verdict::Conflict(conflict) = find(&model, options).unwrap() else { panic!() };
    assert_eq!((conflict.constraints(), conflict.is_minimal()), (&[first, second][..], false));
}
