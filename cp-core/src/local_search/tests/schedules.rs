use super::assert_solves;
use crate::rng::Rng;
use crate::{Cond, Constraint, Expr, Model, Table, Task};

fn shop(form: usize, rng: &mut Rng) -> Model {
    let (mut model, mut ends) = (Model::new(), Vec::new());
    let mut machines = vec![Vec::new(); 4];
    for _ in 0..5 {
        let (mut route, mut ready) = ([0, 1, 2, 3], Expr::from(rng.between(-3, 3)));
        rng.shuffle(&mut route);
        for machine in route {
            let (start, duration) = (model.int(-5..=400), rng.between(1, 15));
            model.post(ready.at_most(start));
            machines[machine].push((start, duration));
            ready = start + duration;
        }
        ends.push(ready);
    }
    for users in machines {
        let tasks = users.iter().map(|&(start, duration)| Task::new(start, duration));
        let apart = |i: usize| {
            let (a, p) = users[i];
            users[..i]
                .iter()
                .map(move |&(b, q)| Cond::any([(a + p).at_most(b), (b + q).at_most(a)]))
        };
        model.post(match form {
            0 => Constraint::disjunctive(tasks),
            1 => Constraint::cumulative(tasks, 1),
            _ => Constraint::all((0..users.len()).flat_map(apart)),
        });
    }
    if form == 3 {
        // A deadline, and two operations of different jobs that must not overlap.
        let (a, b) = (ends[0].clone(), ends[1].clone());
        model.post((a.clone() + 9).at_most(b.clone()) | (b + 9).at_most(a));
        model.post(ends[2].clone().at_most(62));
    }
    model.minimize(Expr::max(ends));
    model
}

/// Each pair has a Boolean for its order, and needs a setup in between.
fn shop_with_setups(form: usize, rng: &mut Rng) -> Model {
    let mut model = Model::new();
    let (starts, finish) = (model.ints(6, 0..=150), model.int(0..=200));
    let jobs: Vec<_> =
        starts.iter().map(|&start| (start, rng.between(3, 9), rng.between(0, 9))).collect();
    for (at, &(a, p, colour)) in jobs.iter().enumerate() {
        model.post((a + p).at_most(finish));
        for &(b, q, other) in &jobs[..at] {
            let (is_first, setup) = (model.bool(), (colour - other).abs());
            if form == 0 {
                model.post(is_first.implies((a + p + setup).at_most(b)));
                model.post((!Cond::from(is_first)).implies((b + q + setup).at_most(a)));
            } else {
                model.post((a + p + setup).at_most(b + 150 * (1 - Expr::from(is_first))));
                model.post((b + q + setup).at_most(a + 150 * Expr::from(is_first)));
            }
        }
    }
    model.minimize(finish);
    model
}

fn flexible_shop(form: usize, rng: &mut Rng) -> Model {
    let (mut model, mut machines) = (Model::new(), vec![Vec::new(); 3]);
    let finish = model.int(0..=300);
    for _ in 0..4 {
        let mut ready = Expr::from(0);
        for _ in 0..3 {
            let (start, machine) = (model.int(0..=300), model.int(0..=2));
            let durations = [(); 3].map(|()| rng.between(1, 12));
            let duration = model.int(1..=12);
            model.post(Constraint::allowed(
                [machine, duration],
                &Table::new((0..).zip(durations).map(|(m, d)| [m, d])),
            ));
            for (m, tasks) in machines.iter_mut().enumerate() {
                let chosen = machine.equals(m as i64);
                tasks.push(match form {
                    0 => Task::new(start, duration).present_if(chosen),
                    _ => Task::new(start, durations[m]).demand(chosen),
                });
            }
            model.post(ready.at_most(start));
            ready = start + duration;
        }
        model.post(ready.at_most(finish));
    }
    machines.into_iter().for_each(|tasks| _ = model.post(Constraint::cumulative(tasks, 1)));
    model.minimize(finish);
    model
}

fn project(form: usize, rng: &mut Rng) -> Model {
    let mut model = Model::new();
    let tasks: Vec<_> = (0..8).map(|_| (model.int(0..=99), rng.between(0, 6))).collect();
    let ends: Vec<_> = tasks.iter().map(|&(start, duration)| start + duration).collect();
    for later in 4..tasks.len() {
        model.post(ends[rng.below(later)].clone().at_most(tasks[later].0));
    }
    for _ in 0..2 {
        let users = tasks.iter().map(|&(start, d)| Task::new(start, d).demand(rng.between(0, 4)));
        model.post(Constraint::cumulative(users, 5));
    }
    model.minimize(if form == 0 { Expr::max(ends) } else { Expr::weighted_sum((1..).zip(ends)) });
    model
}

#[test]
fn shops() {
    assert_solves(shop, 4);
    assert_solves(shop_with_setups, 2);
}

#[test]
fn flexible_shops() {
    assert_solves(flexible_shop, 2);
}

#[test]
fn projects() {
    assert_solves(project, 2);
}
