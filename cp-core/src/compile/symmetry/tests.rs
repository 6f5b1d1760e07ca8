use super::lex_leaders;
use crate::compile::{Settings, compile};
use crate::constraints::{self, Poster};
use crate::flat::{Flat, View};
use crate::kernel::{Kernel, Mode};
use crate::rng::Rng;
use crate::stop::Stop;
use crate::{Automaton, Cond, Constraint, Expr, Model, Table, Task, Var};

/// Visits every solution.
fn each(kernel: &mut Kernel, count: usize, visit: &mut dyn FnMut(&Kernel)) {
    if kernel.propagate().is_err() {
        return;
    }
    let open = kernel.cx.vars().take(count).map(View::from).find(|&x| !kernel.cx.is_fixed(x));
    let Some(x) = open else { return visit(kernel) };
    let (level, least) = (kernel.level(), x.at_most(kernel.cx.min(x)));
    for side in [least, !least] {
        kernel.decide(side);
        each(kernel, count, visit);
        kernel.backtrack(level);
    }
}

fn kernel(flat: &Flat, breaks_symmetry: bool) -> Kernel {
    let stop = Stop::default();
    let mut kernel = constraints::build(flat, Mode::Plain, false, &stop).unwrap();
    for pairs in lex_leaders(flat, &stop).iter().filter(|_| breaks_symmetry) {
        Poster::new(&mut kernel).lex_leader(pairs);
    }
    kernel
}

/// The goals' values in each solution, sorted.
fn costs(flat: &Flat, breaks_symmetry: bool) -> Vec<Vec<i64>> {
    let mut kernel = kernel(flat, breaks_symmetry);
    let (mut costs, count) = (Vec::new(), kernel.cx.var_count());
    each(&mut kernel, count, &mut |kernel| {
        costs.push(flat.goals.iter().map(|&goal| kernel.cx.min(goal)).collect());
    });
    costs.sort_unstable();
    costs
}

fn flat(model: &Model, presolve: bool) -> Flat {
    let flat = compile(model, &Settings { presolve, ..Settings::default() }).unwrap();
    Flat { may_drop_solutions: true, ..flat }
}

#[test]
fn one_solution_is_left_of_interchangeable_values_or_variables() {
    let mut path = Model::new();
    let x = path.ints(4, 1..=4);
    path.post(Constraint::all_different(&x[..3]));
    path.post(Constraint::all_different([x[0], x[1], x[3]]));
    path.post(x[2].differs_from(x[3]));
    let mut wide = Model::new();
    let y = wide.ints(3, 1..=9);
    wide.post(Expr::sum(&y).equals(5));
    assert_eq!(costs(&flat(&path, false), false).len(), 24);
    assert_eq!(costs(&flat(&path, false), true).len(), 1);
    assert_eq!(costs(&flat(&wide, false), true).len(), 2, "1 + 1 + 3 and 1 + 2 + 2");
}

#[test]
fn pigeons_in_a_matrix_of_booleans_are_refuted_by_plain_search() {
    let mut model = Model::new();
    let at: Vec<_> = (0..13).map(|_| model.bools(12)).collect();
    at.iter().for_each(|row| _ = model.post(Cond::any(row)));
    (0..12).for_each(|hole| _ = model.post(Expr::sum(at.iter().map(|row| row[hole])).at_most(1)));
    let flat = flat(&model, false);
    assert!(!lex_leaders(&flat, &Stop::default()).is_empty(), "without them it takes 12! nodes");
    assert!(costs(&flat, true).is_empty());
}

#[test]
fn nothing_is_broken_where_all_solutions_are_wanted() {
    let mut model = Model::new();
    let x = model.ints(3, 1..=3);
    model.post(Constraint::all_different(x));
    for (presolve, keep_all_solutions) in [(true, true), (false, false), (true, false)] {
        let settings = Settings { presolve, keep_all_solutions, ..Settings::default() };
        let leaders = lex_leaders(&compile(&model, &settings).unwrap(), &Stop::default());
        assert_eq!(leaders.is_empty(), !presolve || keep_all_solutions);
    }
}

/// A kind of constraint with its constants drawn, to be posted on several orders of the variables.
fn pattern(rng: &mut Rng) -> impl Fn(&[Var]) -> Constraint + use<> {
    let (kind, a, b) = (rng.below(16), rng.between(0, 2), rng.between(1, 3));
    let table = Table::new((0..6).map(|_| [rng.between(0, 2), rng.between(0, 2)]));
    let automaton = Automaton::new(
        0,
        [(0, a, 1), (0, b, 0), (1, 0, 0), (1, 1, 1)].into_iter().skip(usize::from(a == b)),
        [0, 1],
    );
    move |x| match kind {
        0 => x[0].differs_from(x[1] + a / 2).into(),
        1 => Constraint::all_different_except(&x[..3], [a + b]),
        2 => (x[0].equals(a) | x[1].differs_from(b) | x[2].at_least(b)).into(),
        3 => (x[0] + b * x[1] - x[2]).at_most(a + 1).into(),
        4 => (x[0].equals(x[1]) | x[2].equals(x[3])).into(),
        5 => Constraint::cardinality(&x[..3], (0..b).map(|value| (value, 1))),
        6 => Constraint::bin_packing([(x[0], 1), (x[1], b.min(2))], [x[2], x[3], x[3]], 0),
        7 => Expr::element(&x[1..], x[0]).differs_from(a).into(),
        8 => Expr::nvalues(&x[..3]).at_most(x[3] + a).into(),
        9 => Constraint::forbidden(&x[..2], &table),
        10 => Constraint::regular(&x[..2], &automaton).only_if(x[2].equals(a)),
        11 => Constraint::disjunctive([Task::new(x[0], 1), Task::new(x[1], b.min(2))]),
        12 => Expr::max(&x[..2]).differs_from(x[2] * x[3]).into(),
        13 => Cond::odd(x.iter().map(|x| x.equals(a))).into(),
        14 => Constraint::lex_less_eq(&x[..2], &x[2..]).only_if(x[0].at_least(b)),
        _ => (x[0] + x[1] - x[2] - x[3]).differs_from(a).into(),
    }
}

/// Posting each constraint on every rotation of a cycle makes a model symmetric, or nearly so.
#[test]
fn every_cost_survives_in_random_symmetric_models() {
    let mut reduced = 0;
    for seed in 0..1500 {
        let (mut rng, mut model) = (Rng::new(seed), Model::new());
        let top = [1, 2, 2, 3, 4][rng.below(5)];
        let mut x = model.ints(4, 0..=top);
        let cycle = 2 + rng.below(3);
        for _ in 0..=rng.below(2) {
            let (pattern, mut places) = (pattern(&mut rng), [0, 1, 2, 3]);
            rng.shuffle(&mut places);
            for _ in 0..cycle {
                x[..cycle].rotate_left(1);
                if rng.chance(0.95) {
                    model.post(pattern(&places.map(|place| x[place])));
                }
            }
        }
        match rng.below(4) {
            0 => model.minimize(Expr::sum(&x)),
            1 => model.maximize(x[3]),
            2 => model.minimize(Expr::nvalues(&x)),
            _ => {}
        }
        let flat = flat(&model, rng.chance(0.5));
        let [mut all, mut kept] = [false, true].map(|breaks| costs(&flat, breaks));
        reduced += usize::from(kept.len() < all.len());
        [&mut all, &mut kept].into_iter().for_each(Vec::dedup);
        assert_eq!(kept, all, "seed {seed}");
    }
    assert!(reduced > 500, "{reduced}");
}
