use std::sync::Arc;

use super::assert_solves;
use crate::rng::Rng;
use crate::{Cond, Constraint, Expr, Model};

fn tour(form: usize, rng: &mut Rng) -> Model {
    const TOWNS: usize = 9;
    let mut distances = [[(); TOWNS]; TOWNS].map(|row| row.map(|()| rng.between(1, 50)));
    if rng.chance(0.5) {
        (0..TOWNS).for_each(|a| (0..a).for_each(|b| distances[a][b] = distances[b][a]));
    }
    let mut model = Model::new();
    let x = model.ints(TOWNS, 1..=TOWNS as i64);
    let all: Arc<[Expr]> = distances.iter().flatten().map(|&distance| distance.into()).collect();
    let distance =
        |a: Expr, b: Expr| Expr::lookup(Arc::clone(&all), [(a, 1, TOWNS), (b, 1, TOWNS)]);
    let cost = |at: usize| match form {
        0 => distance((at as i64 + 1).into(), x[at].into()),
        1 => Expr::weighted_sum((1..).zip(distances[at]).map(|(to, d)| (d, x[at].equals(to)))),
        _ => distance(x[at].into(), x[(at + 1) % TOWNS].into()),
    };
    model.minimize(Expr::sum((0..TOWNS).map(cost)));
    model.post(match form {
        0 | 1 => Constraint::circuit(x.clone(), 1),
        2 => Constraint::all_different(x.clone()),
        _ => Constraint::all([Constraint::all_different(x.clone()), x[0].equals(1).into()]),
    });
    model
}

/// Six customers, and three copies of the depot.
fn routes(form: usize, rng: &mut Rng) -> Model {
    const STOPS: usize = 9;
    let places: Vec<_> = (0..STOPS)
        .map(|at| if at < 6 { (rng.between(-9, 9), rng.between(-9, 9)) } else { (0, 0) })
        .collect();
    let distance =
        |a: usize, b: usize| (places[a].0 - places[b].0).abs() + (places[a].1 - places[b].1).abs();
    let demands: Vec<_> = (0..STOPS).map(|at| if at < 6 { rng.between(2, 5) } else { 0 }).collect();
    let mut model = Model::new();
    let next = model.ints(STOPS, 0..=8);
    let mut along = |most: i64, at_depot: fn(usize) -> i64| -> Vec<_> {
        (0..STOPS)
            .map(|at| model.int(if at < 6 { 0..=most } else { at_depot(at)..=at_depot(at) }))
            .collect()
    };
    let (load, time, van) = (along(12, |_| 0), along(45, |_| 0), along(2, |at| at as i64 - 6));
    let arc = |from: usize, to: usize| next[from].equals(to as i64);
    model.post(if form == 3 {
        Constraint::all_different(&next)
    } else {
        Constraint::circuit(&next, 0)
    });
    for from in 0..STOPS {
        let (onward, is_last) = (|of: &[_]| Expr::element(of, next[from]), next[from].at_least(6));
        model.post(is_last.clone() | onward(&van).equals(van[from]));
        for to in (0..6).filter(|&to| to != from) {
            let is_later = (time[from] + distance(from, to) + 1).at_most(time[to]);
            model.post(arc(from, to).implies(is_later));
        }
        match form {
            0 | 5 => {
                _ = model.post(
                    is_last
                        | onward(&load)
                            .equals(load[from] + Expr::element(demands.clone(), next[from])),
                )
            }
            1 if from < 6 => _ = model.post(load[from].equals(onward(&load) + demands[from])),
            2 | 3 => (0..6).for_each(|to| {
                let slack = 20 * (1 - Expr::from(arc(from, to)));
                model.post((load[from] + demands[to]).at_most(load[to] + slack));
            }),
            _ => {}
        }
    }
    match form {
        0 => _ = model.post(Constraint::increasing(&next[6..])),
        4 => {
            let loads = model.ints(3, 0..=12);
            model.post(Constraint::bin_packing(van.iter().zip(demands.clone()), loads, 0));
        }
        5 => _ = model.post(Cond::all([van[0].differs_from(van[1]), van[2].differs_from(van[3])])),
        _ => {}
    }
    model.minimize(Expr::sum(
        (0..STOPS).map(|from| Expr::element((0..STOPS).map(|to| distance(from, to)), next[from])),
    ));
    model
}

/// A town that is left out costs its prize.
fn prize_tour(_: usize, rng: &mut Rng) -> Model {
    let mut model = Model::new();
    let next = model.ints(7, 0..=6);
    model.post(Constraint::subcircuit(&next, 0));
    model.post(next[0].differs_from(0));
    let mut costs = |from: usize| {
        (0..7).map(|to| rng.between(1, if to == from { 25 } else { 40 })).collect::<Vec<_>>()
    };
    model.minimize(Expr::sum((0..7).map(|from| Expr::element(costs(from), next[from]))));
    model
}

#[test]
fn tours() {
    assert_solves(tour, 4);
    assert_solves(prize_tour, 1);
}

#[test]
fn vehicle_routes() {
    assert_solves(routes, 6);
}
