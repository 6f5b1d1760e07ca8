use std::sync::Arc;

use super::super::budget::Limit;
use super::super::evaluator::Evaluator;
use super::super::graph::translate;
use super::super::partial::Partial;
use super::read;
use crate::rng::Rng;
use crate::{Automaton, Cond, Constraint, Expr, Model, Rectangle, Table, Task, Var};

struct Maker {
    rng: Rng,
    vars: Vec<Var>,
}

impl Maker {
    fn terms(&mut self, count: usize, depth: u32) -> Vec<Expr> {
        (0..count).map(|_| self.term(depth)).collect()
    }

    fn term(&mut self, depth: u32) -> Expr {
        let kind = self.rng.below(if depth == 0 { 4 } else { 16 });
        let inner = depth.saturating_sub(1);
        match kind {
            0 => self.rng.between(-2, 3).into(),
            1..=3 => self.vars[self.rng.below(self.vars.len())].into(),
            4 | 5 => {
                let count = self.rng.below(7);
                Expr::weighted_sum(
                    self.terms(count, inner).into_iter().map(|t| (self.rng.between(-3, 3), t)),
                )
            }
            6 => self.term(inner) * self.term(inner),
            7 => self.term(inner) / self.term(inner),
            8 => self.term(inner) % self.term(inner),
            9 => self.term(0).pow(self.term(0)) + self.term(inner).abs(),
            10 => Expr::min(self.terms(2, inner)) + Expr::max(self.terms(3, inner)),
            11 => Expr::nvalues(self.terms(3, inner)),
            12 => Expr::element(self.terms(3, inner), self.term(inner)),
            13 => Expr::element([4, -1, 4, 2], self.term(inner)),
            14 => Expr::if_then_else(self.condition(inner), self.term(inner), self.term(inner)),
            _ => self.condition(inner).into(),
        }
    }

    fn condition(&mut self, depth: u32) -> Cond {
        let inner = depth.saturating_sub(1);
        match self.rng.below(if depth == 0 { 4 } else { 9 }) {
            0 => self.term(depth).equals(self.term(depth)),
            1 => self.term(depth).differs_from(self.term(0)),
            2 => self.term(depth).at_most(self.term(depth)),
            3 => self.term(depth).within([-1, 1, 2]),
            4 => Cond::defined(self.term(depth)),
            5 => !self.condition(inner),
            6 => self.condition(inner) & self.condition(inner),
            7 => self.condition(inner) | self.condition(inner) | self.condition(inner),
            _ => self.condition(inner) ^ self.condition(inner),
        }
    }

    fn constraint(&mut self) -> Constraint {
        let ([a, b, c], x) = ([(); 3].map(|()| self.term(1)), self.terms(3, 0));
        let tasks =
            [Task::new(&a, &x[0]).demand(&x[1]), Task::new(&b, 2).present_if(self.condition(0))];
        let constraint = match self.rng.below(26) {
            0 => Constraint::all_different_except(x, [0]),
            1 => Constraint::allowed([a, b], &Table::new([[0, 1], [1, 1], [2, 0]])),
            2 => Constraint::forbidden([a, b], &Table::new([[0, 1], [1, 1]])),
            3 => Constraint::regular(x, &Automaton::new(0, [(0, 0, 0), (0, 1, 1), (1, 0, 0)], [0])),
            4 => Constraint::circuit(x, 0),
            5 => Constraint::subcircuit(x, 0),
            6 => Constraint::inverse([a, b], 0, &x[..2], 0),
            7 => Constraint::cardinality(x, [(0, a), (1, b)]),
            8 => Constraint::disjunctive(tasks),
            9 => Constraint::cumulative(tasks, c),
            10 => Constraint::no_overlap_2d([
                Rectangle::new(a, b, &x[0], 2),
                Rectangle::new(c, &x[1], 2, 1),
            ]),
            11 => Constraint::bin_packing(x.into_iter().zip([1, 2, 1]), [a, b], 0),
            12 => Constraint::increasing(x),
            13 => Constraint::lex_less(x, [a, b]),
            14 => Constraint::value_precedence([0, 1, 2], x),
            15..=17 => x[0].clone().equals(self.term(2)).into(),
            _ => self.condition(2).into(),
        };
        if self.rng.chance(0.2) { constraint.only_if(self.condition(0)) } else { constraint }
    }

    fn model(seed: u64, constraints: usize) -> (Model, Self) {
        let mut model = Model::new();
        let vars =
            [-2..=2, 0..=1, 0..=2, 0..=3, 0..=1, 1..=4].map(|domain| model.int(domain)).into();
        let mut this = Self { rng: Rng::new(seed), vars };
        (0..constraints).for_each(|_| _ = model.post(this.constraint()));
        model.minimize(this.term(2));
        (model, this)
    }

    fn value(&mut self, domain: &crate::IntSet) -> i64 {
        domain.iter().nth(self.rng.below(domain.size() as usize)).unwrap()
    }
}

#[test]
fn the_graph_means_what_the_model_means() {
    for seed in 0..1500 {
        let (model, mut maker) = Maker::model(seed, 1);
        let goal = model.goals()[0].expr();
        let (graph, constraints, objective) =
            translate(&model, goal, &mut Limit::new(&|| false)).unwrap();
        for _ in 0..20 {
            let values: Vec<_> = model.vars().map(|var| maker.value(model.domain(var))).collect();
            let expected = goal.evaluate(&values).filter(|_| model.verify(&values).is_ok());
            let all = graph.evaluate(&values);
            let holds = constraints.iter().all(|id| all[id.index()] == 1);
            assert_eq!(
                holds.then_some(all[objective.index()]),
                expected,
                "seed {seed}, {values:?}"
            );

            let mut partial = Partial::new(&graph);
            partial.values =
                values.iter().map(|&value| maker.rng.chance(0.7).then_some(value)).collect();
            for id in graph.ids() {
                assert!(
                    partial.constant(id).is_none_or(|own| own == all[id.index()]),
                    "seed {seed}"
                );
            }
            for &constraint in constraints.iter().filter(|id| all[id.index()] == 1) {
                partial.inequalities(constraint, &mut |affine| {
                    let sum: i64 =
                        affine.terms.iter().map(|term| term.0 * all[term.1.index()]).sum();
                    assert!(sum + affine.constant <= 0, "seed {seed}, {values:?}");
                });
            }
        }
    }
}

#[test]
fn incremental_evaluation_agrees_with_a_fresh_one() {
    let mut tested = 0;
    for seed in 0..600 {
        let (model, mut maker) = Maker::model(seed, 3);
        let Some(problem) = read(&model).filter(|own| !own.origins.is_empty()).map(Arc::new) else {
            continue;
        };
        let new = |decisions: &[i64]| {
            Evaluator::new(&problem, &problem.constraints, &[(1, problem.objective)], decisions)
        };
        let mut committed = problem.default_decisions();
        let mut evaluator = new(&committed);
        for _ in 0..30 {
            for _ in 0..=maker.rng.below(3) {
                let decision = maker.rng.below(committed.len());
                evaluator.set(decision, maker.value(problem.graph.domain(decision)));
                _ = maker.rng.chance(0.3).then(|| evaluator.cost());
            }
            if maker.rng.chance(0.5) {
                evaluator.commit();
                committed = evaluator.decisions();
            } else {
                evaluator.rollback();
            }
            let values = problem.graph.evaluate(&committed);
            assert!((evaluator.cost() - new(&committed).cost()).abs() < 1e-6, "seed {seed}");
            assert_eq!(evaluator.decisions(), committed);
            assert_eq!(evaluator.objective(), values[problem.objective.index()], "seed {seed}");
            assert_eq!(evaluator.violated().len(), problem.broken(&values).count(), "seed {seed}");
        }
        tested += 1;
    }
    assert!(tested > 200);
}

#[test]
fn definitions_leave_only_the_decisions() {
    let mut model = Model::new();
    let (choice, [start, duration, end, finish, under, over]) =
        (model.bools(3), [(); 6].map(|()| model.int(0..=50)));
    model.post(Expr::sum(&choice).equals(1));
    for (&chosen, time) in choice.iter().zip([4, 7, 5]) {
        model.post(chosen.implies(duration.equals(time)));
    }
    model.post(end.equals(start + duration));
    model.post(end.at_most(finish));
    model.post((start % 7 + under - over).equals(3));
    model.minimize(finish + 10 * under + over);
    let problem = read(&model).unwrap();
    assert_eq!(problem.origins.iter().map(|origin| origin.first_var()).collect::<Vec<_>>(), [0, 3]);
    let values = problem.graph.evaluate(&[2, 8]);
    let values: Vec<_> = problem.vars.iter().map(|id| values[id.index()]).collect();
    assert_eq!(values, [0, 1, 0, 8, 7, 15, 15, 2, 0]);
}
