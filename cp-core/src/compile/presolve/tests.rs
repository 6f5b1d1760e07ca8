//! What presolve makes of the usual ways of writing things. The random models of the integration
//! tests check that the answers stay right.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::compile::{Settings, compile};
use crate::flat::{Atom, Flat, Image, Primitive};
use crate::stop::Stop;
use crate::{Branch, Cond, Constraint, Expr, Model};

fn presolved(model: &Model, keep_all_solutions: bool) -> Flat {
    compile(model, &Settings { presolve: true, keep_all_solutions, ..Settings::default() }).unwrap()
}

/// The kinds of constraint that are left, each with its number. A `?` marks a guard.
fn census(flat: &Flat) -> String {
    let kind = |posted: &crate::flat::Posted| {
        let text = format!("{:?}", posted.primitive);
        let name: String = text.chars().take_while(char::is_ascii_alphanumeric).collect();
        name + if posted.guard == Atom::TRUE { "" } else { "?" }
    };
    let mut kinds: Vec<String> = flat.constraints.iter().map(kind).collect();
    kinds.sort();
    let runs = kinds.chunk_by(String::eq).map(|run| format!("{} {}", run.len(), run[0]));
    runs.collect::<Vec<_>>().join(", ")
}

fn open_vars(flat: &Flat) -> usize {
    flat.domains.len() - 1
}

fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..items.len()).flat_map(move |j| (0..j).map(move |i| (items[i], items[j])))
}

#[test]
fn an_alias_becomes_a_view() {
    let mut model = Model::new();
    let (x, y) = (model.int(0..=9), model.int(0..=9));
    model.post(y.equals(3 - x));
    let flat = presolved(&model, true);
    assert_eq!((census(&flat), &flat.domains[1..]), (String::new(), &[(0..=3).into()][..]));
    assert_eq!(flat.model_values(&[0, 1]), [1, 2]);
}

#[test]
fn a_boolean_gives_way_to_the_atom_that_it_equals() {
    let mut model = Model::new();
    let (x, y, b) = (model.int(0..=9), model.int(0..=9), model.bool());
    model.post(b.iff(x.equals(5)));
    model.post(b | y.at_most(2));
    let flat = presolved(&model, true);
    assert_eq!((census(&flat).as_str(), open_vars(&flat)), ("1 Clause", 2));
    assert!(matches!(flat.model_vars[2], Image::Truth(_)));
}

#[test]
fn a_big_weight_becomes_a_guard() {
    let mut model = Model::new();
    let (x, y, b) = (model.int(0..=50), model.int(0..=50), model.bool());
    model.post((x + 4).at_most(y + 1000 * b));
    assert_eq!(census(&presolved(&model, true)), "1 LinearLe?");
}

#[test]
fn pairs_become_global_constraints() {
    let mut model = Model::new();
    let (queens, flags, starts) = (model.ints(6, 1..=9), model.bools(6), model.ints(5, 0..=99));
    pairs(&queens).for_each(|(a, b)| _ = model.post(a.differs_from(b)));
    pairs(&flags).for_each(|(a, b)| _ = model.post(!a | !b));
    pairs(&starts).for_each(|(a, b)| _ = model.post((a + 3).at_most(b) | (b + 3).at_most(a)));
    let flat = presolved(&model, true);
    assert_eq!(census(&flat), "1 AllDifferent, 1 Disjunctive, 1 LinearLe");
    assert_eq!(open_vars(&flat), 17);
}

#[test]
fn opposite_orders_of_distinct_variables_share_a_boolean() {
    let mut model = Model::new();
    let (x, y, before, after) = (model.int(0..=9), model.int(0..=9), model.bool(), model.bool());
    model.post(Constraint::all_different([x, y]));
    model.post(before.iff(x.less_than(y)));
    model.post(after.iff(y.less_than(x)));
    let flat = presolved(&model, true);
    assert_eq!((census(&flat).as_str(), open_vars(&flat)), ("1 AllDifferent, 2 LinearLe?", 3));
}

#[test]
fn a_longer_clause_is_subsumed() {
    let mut model = Model::new();
    let b = model.bools(4);
    model.post(b[0] | b[1]);
    model.post(b[0] | b[1] | b[2] | b[3]);
    assert_eq!(census(&presolved(&model, true)), "1 Clause");
}

#[test]
fn a_distance_that_is_only_compared_needs_no_variable() {
    let mut model = Model::new();
    let (x, y, b) = (model.int(0..=99), model.int(0..=99), model.bool());
    model.post(b | (x - y).abs().at_least(7));
    let flat = presolved(&model, true);
    assert_eq!(census(&flat), "1 Clause, 2 LinearLe?");
    assert!(flat.domains[3..].iter().all(|domain| domain.size() == 2));
}

#[test]
fn an_assignment_costs_at_least_the_cheapest_of_each_row() {
    let mut model = Model::new();
    let costs = [[3, 5, 9, 4, 8], [7, 2, 6, 9, 9], [4, 4, 1, 8, 5]];
    let rows = costs.map(|_| model.bools(5));
    rows.iter().for_each(|row| _ = model.post(Expr::sum(row).equals(1)));
    let chosen = rows.iter().flatten();
    model.branch(Branch::on(chosen.clone()));
    model.minimize(Expr::weighted_sum(costs.into_iter().flatten().zip(chosen)));
    let flat = presolved(&model, false);
    let goal = flat.goals[0];
    assert_eq!(goal.value_at(flat.domains[goal.var().index()].min().unwrap()), 3 + 2 + 1);
}

#[test]
fn a_large_matrix_needs_no_variable_for_a_pair_of_indices() {
    let mut model = Model::new();
    let (x, distances): (_, Arc<[Expr]>) =
        (model.ints(3, 0..=9), (0..100).map(|at| (at * at % 17).into()).collect());
    let distance = |(a, b)| Expr::lookup(distances.clone(), [a, b].map(|x| (Expr::from(x), 0, 10)));
    model.post(Expr::sum(pairs(&x).map(distance)).equals(20));
    let flat = presolved(&model, true);
    assert_eq!((census(&flat).as_str(), open_vars(&flat)), ("1 LinearEq, 3 MatrixEntry", 6));
}

#[test]
fn a_goal_keeps_one_equation_over_all_of_its_terms() {
    let mut model = Model::new();
    let (x, part, total) = (model.ints(5, 0..=9), model.int(0..=99), model.int(0..=999));
    model.post(Constraint::all_different(&x));
    model.post(part.equals(x[0] + x[1] + x[2]));
    model.post(total.equals(2 * part + x[3] + 3 * x[4]));
    model.minimize(total);
    let flat = presolved(&model, false);
    assert_eq!(census(&flat), "1 AllDifferent, 1 LinearEq");
    let equation = flat.constraints.iter().find_map(|posted| posted.primitive.linear());
    assert_eq!(equation.unwrap().terms.len(), 6);
}

#[test]
fn only_a_search_for_one_solution_loosens_definitions() {
    let mut model = Model::new();
    let (x, y, end, b) = (model.int(0..=9), model.int(0..=9), model.int(0..=9), model.bools(2));
    model.post(end.equals(Expr::max([x, y])));
    model.post(b[0].iff((x + 2).at_most(y)));
    model.post(b[1].iff((2 * x + 3 * y).at_least(20)));
    model.post(Cond::any(&b));
    model.branch(Branch::on([x, y]));
    model.minimize(end);
    assert_eq!(census(&presolved(&model, true)), "1 Clause, 4 LinearLe?, 1 Max");
    assert_eq!(census(&presolved(&model, false)), "2 LinearLe, 2 LinearLe?");
}

#[test]
fn a_cycle_of_precedences_is_refuted_however_wide_the_domains() {
    let mut model = Model::new();
    let x = model.ints(5, 0..=1 << 50);
    (0..5).for_each(|at| _ = model.post(x[at].less_than(x[(at + 1) % 5])));
    let flat = presolved(&model, true);
    assert!(matches!(&flat.constraints[0].primitive, Primitive::Clause(atoms) if atoms.is_empty()));
}

#[test]
fn an_interrupt_ends_a_long_compilation() {
    let mut model = Model::new();
    let x = model.ints(10_000, 0..=9);
    x.windows(2).for_each(|pair| _ = model.post(pair[0].differs_from(pair[1])));
    let flat = compile(&model, &Settings::default()).unwrap();
    let stop = Stop::new(None, Some(Arc::new(AtomicBool::new(true))));
    let settings = Settings { stop, ..Settings::default() };
    assert!(compile(&model, &settings).unwrap().interrupted);
    assert!(super::presolve(flat, &settings).interrupted);
}
