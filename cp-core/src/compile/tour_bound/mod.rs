//! Adds a redundant bound on the cost of a tour, nearly as strong as a linear relaxation's.
//!
//! Without its ban on short cycles, and without budgets such as fuel, a tour is an assignment. Each
//! of those rules is an inequality over the arcs, so any multiple of it can be added to the sum that
//! bounds the goal. The multiples are chosen to make the cheapest assignment dear.

mod multipliers;

use super::domains::Bounds;
use crate::assignment::{BARRED, DEAREST, MOST_ROWS};
use crate::flat::{AssignmentCost, Flat, Functions, Linear, Posted, Primitive};
use crate::kernel::{Atom, Signed, VarId, View};
use crate::stop::Stop;
use multipliers::Relaxation;

/// With fewer nodes, search alone is quick.
const LEAST_NODES: usize = 6;
const MOST_BUDGETS: usize = 8;
/// Larger numbers would leave too few bits for the fractions of multipliers.
const LARGEST: i128 = (DEAREST >> 10) as i128;

/// `Σ costs[arc] + Σ others ≤ constant`, over the arcs of the tour.
struct Row {
    costs: Vec<i64>,
    others: Vec<(i64, Signed)>,
    constant: i64,
}

pub(super) fn add(flat: &mut Flat, stop: &Stop) {
    let circuits = flat.constraints.iter().filter_map(|posted| match &posted.primitive {
        Primitive::Circuit { next, .. } if posted.guard == Atom::TRUE => Some(next),
        _ => None,
    });
    let next = circuits.max_by_key(|next| next.len()).cloned().unwrap_or_default();
    if (LEAST_NODES..=MOST_ROWS).contains(&next.len()) {
        try_add(flat, next, stop);
    }
}

fn try_add(flat: &mut Flat, next: Vec<View>, stop: &Stop) -> Option<()> {
    let goal = flat.goals.first()?.signed;
    let mut rows = rows(flat, &next);
    let bounds_goal = |row: &Row| row.others.iter().any(|term| term.1 == -goal);
    let cost = rows.swap_remove(rows.iter().position(bounds_goal)?);
    rows.retain(|row| row.others.iter().all(|term| term.1.var() != goal.var()));
    let budget = |row: Row| {
        let most = modest(i128::from(row.constant) - range(flat, &row.others).0)?;
        Some((row.costs, most))
    };
    let budgets = rows.into_iter().filter_map(budget).take(MOST_BUDGETS).collect();
    let (least, most) = range(flat, &cost.others);
    let limits = modest(-most)?..=modest(-least)?;
    let relaxation = Relaxation::new(next.len(), &cost.costs, budgets);
    let (costs, scale, allowance) = relaxation.strongest(stop)?;

    let mut add = |primitive| {
        flat.constraints.push(Posted {
            primitive,
            guard: Atom::TRUE,
            strength: None,
            origin: None,
        });
    };
    let limit = if let [(1, only)] = cost.others[..] {
        (-only).into()
    } else {
        let limit = VarId(flat.domains.len() as u32);
        flat.domains.push(limits.into());
        let terms = cost.others.into_iter().chain([(1, limit.plus())]).collect();
        add(Primitive::LinearEq(Linear { terms, constant: 0 }));
        View::from(limit)
    };
    let (costs, limit) = (costs.into(), View::plus(limit, cost.constant));
    let sum = AssignmentCost { terms: next, costs, scale, limit, constant: allowance };
    add(Primitive::AssignmentCost(Box::new(sum)));
    Some(())
}

fn modest(value: i128) -> Option<i64> {
    (value.abs() <= LARGEST).then_some(value as i64)
}

fn range(flat: &Flat, terms: &[(i64, Signed)]) -> Bounds {
    terms.iter().fold((0, 0), |(least, most), &(weight, x)| {
        let (min, max) = flat.bounds(x.into());
        let weight = i128::from(weight);
        (least + weight * i128::from(min), most + weight * i128::from(max))
    })
}

/// The inequalities in which a good part of the nodes have a cost.
fn rows(flat: &Flat, next: &[View]) -> Vec<Row> {
    let functions = Functions::new(flat, next, 1);
    let mut rows = Vec::new();
    for posted in flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE) {
        let (linear, is_equation) = match &posted.primitive {
            Primitive::LinearLe(linear) => (linear, false),
            Primitive::LinearEq(linear) => (linear, true),
            _ => continue,
        };
        if 3 * linear.terms.len() >= next.len() && rows.len() < 4 * MOST_BUDGETS {
            rows.extend(row(flat, next, &functions, linear));
            if is_equation {
                rows.extend(row(flat, next, &functions, &linear.clone().mirrored()));
            }
        }
    }
    rows
}

fn row(flat: &Flat, next: &[View], functions: &Functions, linear: &Linear) -> Option<Row> {
    let (mut by_node, mut others) = (vec![Vec::new(); next.len()], Vec::new());
    for &term in &linear.terms {
        match functions.support(term.1.var()) {
            Some(nodes) => by_node[nodes[0]].push(term),
            None => others.push(term),
        }
    }
    if 3 * by_node.iter().filter(|terms| !terms.is_empty()).count() < next.len() {
        return None;
    }
    let cost = |arc: usize| {
        let (from, to) = (arc / next.len(), (arc % next.len()) as i64);
        let total = functions.least_sum(&by_node[from], |_| to);
        total.filter(|_| flat.allows(next[from], to)).map_or(Some(BARRED), modest)
    };
    let costs = (0..next.len().pow(2)).map(cost).collect::<Option<_>>()?;
    Some(Row { costs, others, constant: modest(linear.constant)? })
}

#[test]
fn loses_no_optimum() {
    use crate::rng::Rng;
    use crate::{Constraint, Expr, Model, Options, SearchMode, Solver};
    for seed in 0..40 {
        let (mut rng, mut model) = (Rng::new(seed), Model::new());
        let next = model.ints(7, 0..=6);
        let total = |rng: &mut Rng, least| {
            let row = |&to| Expr::element([(); 7].map(|()| rng.between(least, 20)), to);
            Expr::sum(next.iter().map(row))
        };
        let circuit = if seed % 2 == 0 { Constraint::circuit } else { Constraint::subcircuit };
        model.post(circuit(next.clone(), 0));
        model.post(next[0].differs_from(0));
        model.post(total(&mut rng, 0).at_most(55));
        let extra = model.int(0..=seed as i64 % 3);
        model.post(next[1].at_most(extra + 4));
        model.minimize(total(&mut rng, -5) + 2 * extra);

        let settings = super::Settings { presolve: true, ..Default::default() };
        let flat = super::compile(&model, &settings).expect("it is valid");
        let is_bound = |posted: &Posted| matches!(posted.primitive, Primitive::AssignmentCost(_));
        assert!(flat.constraints.iter().any(is_bound), "seed {seed}");
        // The model's own search runs without presolve.
        let optimum = |mode| {
            let mut solver = Solver::with_options(&model, Options::new().search(mode).threads(1));
            solver.solve().expect("it is valid").solution().map(|best| best.objective().to_vec())
        };
        assert_eq!(optimum(SearchMode::Free), optimum(SearchMode::Model), "seed {seed}");
    }
}
