//! Small random models, and brute force over them, for testing conflicts and traces.

use super::eval::Evaluator;
use crate::rng::Rng;
use crate::{Cond, Constraint, ConstraintId, Expr, Model, Strength, Table, Task, Var};

/// Five variables of two to four values, under at most so many constraints.
pub fn model(rng: &mut Rng, most_constraints: usize) -> Model {
    let mut model = Model::new();
    let mut vars: Vec<_> = (0..5).map(|_| model.int(0..=rng.between(1, 4).min(3))).collect();
    for _ in 0..=rng.below(most_constraints) {
        rng.shuffle(&mut vars);
        let constraint = constraint(rng, &vars);
        let constraint = match rng.below(8) {
            0 => constraint.only_if(vars[4].at_least(1)),
            1 => constraint.strength(Strength::Value),
            2 => constraint.strength(Strength::Bounds),
            3 => constraint.strength(Strength::Domain),
            _ => constraint,
        };
        model.post(constraint);
    }
    model
}

fn constraint(rng: &mut Rng, x: &[Var]) -> Constraint {
    let (k, three) = (rng.between(0, 3), x[..3].iter().copied());
    let tasks = three.clone().map(|start| Task::new(start, rng.between(1, 2))).collect::<Vec<_>>();
    match rng.below(18) {
        0 => Constraint::all_different(three),
        1 => Constraint::all_different([x[0] + 1, x[1].into(), x[2].into(), x[3].into()]),
        2 => x[0].less_than(x[1]).into(),
        3 => x[0].at_most(x[1]).into(),
        4 | 5 => x[0].differs_from(x[1]).into(),
        6 => x[0].differs_from(k).into(),
        7 => (x[0] + x[1] - x[2]).equals(k).into(),
        8 => (2 * x[0] + x[1] + x[2]).at_least(k + 3).into(),
        9 => (x[0].equals(k) | (x[1] + 1).at_most(x[2])).into(),
        10 => (x[0] * x[1]).at_most(x[2] + k).into(),
        11 => (x[0] - x[1]).abs().differs_from(k).into(),
        12 => Expr::element(three, x[3]).equals(x[4]).into(),
        13 => Expr::sum(x.iter().map(|var| var.equals(k))).equals(1).into(),
        14 => Constraint::disjunctive(tasks),
        15 => Constraint::cumulative(tasks, 2),
        16 => Cond::odd(three.map(|var| var.at_least(1))).into(),
        _ => {
            let rows: Vec<_> = (0..16).map(|_| [(); 3].map(|()| rng.between(0, 3))).collect();
            Constraint::allowed(three, &Table::new(rows))
        }
    }
}

/// Every way to give each variable one of its declared values.
pub fn assignments(model: &Model) -> impl Iterator<Item = Vec<i64>> {
    let extend = |so_far: Vec<Vec<i64>>, var| {
        let values = model.domain(var).iter();
        so_far.iter().flat_map(|start| values.clone().map(|v| [start, &[v][..]].concat())).collect()
    };
    model.vars().fold(vec![Vec::new()], extend).into_iter()
}

pub fn holds(model: &Model, id: ConstraintId, values: &[i64]) -> bool {
    Evaluator::new(values).satisfies(&model.constraint(id).form).expect("the values are small")
}
