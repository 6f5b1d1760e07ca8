//! Models of any depth fit in a stack of 1 MiB, which is what a Windows program starts with.

use cp_core::{Cond, Constraint, Engine, Expr, Model, Options, Solver, Strength, Var};

const DEPTH: usize = 5_000;

/// Each wraps a term in one more level, and keeps its value if that is 0 or 1.
const TERMS: [fn(Expr, Var) -> Expr; 10] = [
    |term, _| 0 + term,
    |term, _| term.clone() + term.clone() - term,
    |term, _| term.abs(),
    |term, x| term * x,
    |term, _| term / 1,
    |term, x| Expr::max([term, x - 1]),
    |term, _| Expr::element([0, 1], term),
    |term, x| Expr::element([0.into(), term], x),
    |term, x| Expr::if_then_else(x.equals(1), term, 0),
    |term, _| term.at_least(1).into(),
];

const CONDITIONS: [fn(Cond, Var) -> Cond; 4] = [
    |inner, _| !!inner,
    |inner, x| Cond::all([inner, x.at_most(1)]),
    |inner, x| Cond::any([Cond::all([inner, x.at_most(1)]), x.equals(2)]),
    |inner, x| inner ^ x.equals(2),
];

const CONSTRAINTS: [fn(Constraint, Var) -> Constraint; 3] = [
    |inner, x| Constraint::all([inner, x.at_most(1).into()]),
    |inner, x| inner.only_if(x.at_most(1)),
    |inner, x| Constraint::all([inner.strength(Strength::Bounds).only_if(x.at_most(1))]),
];

/// The constraint must mean that `x` is 1.
fn exercise(make: impl FnOnce(Var) -> Constraint + Send + 'static) {
    let run = move || {
        let mut model = Model::new();
        let x = model.int(0..=1);
        let constraint = make(x);
        assert_eq!(constraint.vars(), [x]);
        let id = model.post(constraint.clone());
        assert!(format!("{model:?}").contains("Compare"));
        assert_eq!(model.broken_constraints(&[0]), Ok(vec![id]));
        assert_eq!(model.broken_constraints(&[1]), Ok(vec![]));
        for engine in [Engine::Auto, Engine::Plain, Engine::Learning] {
            let mut solver = Solver::with_options(&model, Options::new().engine(engine));
            assert_eq!(solver.solve().unwrap().solution().map(|found| found[x]), Some(1));
            assert_eq!(solver.count().unwrap().solutions(), 1);
        }
        let copy: Model = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
        assert_eq!(copy.broken_constraints(&[0]), Ok(vec![id]));
        let domains = cp_core::trace::propagate(&model, Options::new()).unwrap().unwrap();
        assert!(domains[0].contains(1));
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn deep_terms() {
    for wrap in TERMS {
        exercise(move |x| {
            let term = (0..DEPTH).fold(Expr::from(x), |term, _| wrap(term, x));
            assert!(term.describe(&|_| "x".to_owned()).len() < 1000);
            term.equals(1).into()
        });
    }
}

#[test]
fn deep_conditions() {
    for wrap in CONDITIONS {
        exercise(move |x| {
            let condition = (0..DEPTH).fold(x.equals(1), |inner, _| wrap(inner, x));
            Constraint::all([x.at_most(1), condition])
        });
    }
}

#[test]
fn deep_constraints() {
    for wrap in CONSTRAINTS {
        exercise(move |x| (0..DEPTH).fold(x.equals(1).into(), |inner, _| wrap(inner, x)));
    }
}
