//! Each technique on small random problems, written in several ways, against the engine's optimum.

use std::sync::Arc;

use super::{improvers, neighbourhoods};
use crate::compile::{Settings, compile};
use crate::constraints;
use crate::flat::Flat;
use crate::kernel::{Atom, Mode, View};
use crate::rng::Rng;
use crate::stop::Stop;
use crate::{Cond, Constraint, Expr, Model, Solver, Table, Task};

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
    model.minimize(Expr::max(ends));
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

fn for_each_case(check: impl Fn(&Model, &Flat, &mut Rng, &str)) {
    type Family = fn(usize, &mut Rng) -> Model;
    let families: [(Family, _); 4] = [(shop, 3), (flexible_shop, 2), (project, 2), (tour, 4)];
    for (family, (make, forms)) in families.into_iter().enumerate() {
        for (form, seed) in (0..forms).flat_map(|form| (0..3).map(move |seed| (form, seed))) {
            let mut rng = Rng::new(seed);
            let model = make(form, &mut rng);
            let flat = compile(&model, &Settings { presolve: true, ..Settings::default() });
            let label = format!("family {family}, form {form}, seed {seed}");
            check(&model, &flat.expect("it is valid"), &mut rng, &label);
        }
    }
}

/// The solution that the atoms lead to with no backtracking, if there is one.
fn complete(flat: &Flat, atoms: &[Atom]) -> Option<Vec<i64>> {
    let mut kernel = constraints::build(flat, Mode::Plain, false, &Stop::default())?;
    atoms.iter().try_for_each(|&atom| kernel.impose(atom)).ok()?;
    let vars: Vec<View> = kernel.cx.vars().map(View::from).collect();
    for &x in flat.goals.iter().chain(&vars) {
        kernel.propagate().ok()?;
        kernel.impose(x.at_most(kernel.cx.min(x))).ok()?;
    }
    kernel.propagate().ok()?;
    Some(vars.iter().map(|&x| kernel.cx.min(x)).collect())
}

/// Checks every proposal, and returns the last.
fn improve(model: &Model, flat: &Flat, turns: usize, rng: &mut Rng, label: &str) -> Vec<i64> {
    let (goal, stop, mut best) = (flat.goals[0], Stop::default(), None::<Vec<i64>>);
    let mut improver = improvers(flat, Some(goal), &stop).into_iter().next().expect(label);
    for _ in 0..turns {
        let atoms = improver.improve(best.as_deref(), 300_000, rng, &stop);
        if !atoms.is_empty() {
            let values = complete(flat, &atoms).expect(label);
            model.verify(&flat.model_values(&values)).expect(label);
            let cost = |values: &[i64]| goal.value_at(values[goal.var().index()]);
            assert!(best.is_none_or(|best| cost(&values) < cost(&best)), "no better: {label}");
            best = Some(values);
        }
    }
    best.expect(label)
}

#[test]
fn improvers_propose_only_solutions_and_reach_small_optima() {
    for_each_case(|model, flat, rng, label| {
        let (goal, best) = (flat.goals[0], improve(model, flat, 10, rng, label));
        let optimum = Solver::new(model).solve().expect(label);
        assert_eq!(optimum.bound(), [goal.value_at(best[goal.var().index()])], "{label}");
    });
}

#[test]
fn a_neighbourhood_holds_its_own_solution() {
    for_each_case(|model, flat, rng, label| {
        let solution = improve(model, flat, 1, rng, label);
        let value = |view: View| view.value_at(solution[view.var().index()]);
        for mut neighbourhood in neighbourhoods(flat, flat.goals[0]) {
            let kept = neighbourhood.keep(&solution, 0.2, rng);
            assert!(kept.atoms.len() + kept.orders.len() > 0, "{label}");
            assert!(kept.atoms.iter().all(|atom| atom.admits(value(atom.var().into()))), "{label}");
            assert!(kept.orders.iter().all(|&(a, b)| value(a) <= value(b)), "{label}");
        }
    });
}
