//! Local search on the model's own expression graph.
//!
//! `decisions` finds the variables that the others follow from. Each shape that is found among
//! them brings its own moves, and whatever those do not keep is a weighted violation (`side`). A
//! model with no shape still has the moves of `anneal`.

mod anneal;
mod budget;
mod cooling;
mod decisions;
mod evaluator;
mod graph;
mod partial;
mod problem;
mod rows;
mod schedule;
mod side;
#[cfg(test)]
mod tests;
mod tour;

use std::sync::Arc;

use crate::rng::Rng;
use crate::{Expr, Model, Var};
use anneal::Annealing;
use budget::{Budget, Limit};
use problem::Problem;

/// The share of the work that the moves for any model get beside those of a shape, as one in so many.
const GENERAL_SHARE: u64 = 40;
/// On a larger graph those moves take too long to set up, for what little they can do there.
const LARGEST_FOR_GENERAL_MOVES: u64 = 3_000_000;
/// The work, for each node of the graph, to set the decisions that a shape leaves open.
const COMPLETION_WORK: u64 = 400;

/// A resumable search with one family of moves.
trait Moves: Send {
    /// Takes note of a solution, which may be its own. A cost of `i64::MAX` marks a starting point
    /// that need not be feasible.
    fn adopt(&mut self, decisions: &[i64], cost: i64);

    /// Works until the budget is spent, or until it has a first solution. Gives a value for every
    /// decision if it has found something better than it knew.
    fn run(&mut self, budget: &mut Budget, rng: &mut Rng) -> Option<Vec<i64>>;

    /// The decisions that it sets, the most telling first.
    fn decisions(&self) -> &[usize];
}

/// Each gives `None` unless the problem has its shape.
type Reader = fn(&Arc<Problem>, &mut Limit) -> Option<Box<dyn Moves>>;
const SHAPES: [Reader; 3] = [tour::read, schedule::read, rows::read];

pub(crate) enum Candidate {
    /// A value for each of the model's variables, checked against the model.
    Solution(Vec<i64>),
    /// Values for an exact search to complete.
    Partial(Vec<(Var, i64)>),
}

struct Searcher {
    moves: Box<dyn Moves>,
    /// Sets the decisions that the moves leave open.
    completion: Option<Annealing>,
    /// Its work so far, over its share. The lowest goes next.
    pass: u64,
    stride: u64,
}

pub(crate) struct LocalSearch {
    model: Model,
    problem: Arc<Problem>,
    searchers: Vec<Searcher>,
    best_cost: i64,
    rng: Rng,
    work: u64,
}

impl LocalSearch {
    /// Minimises `objective`. Gives `None` if the model is too large or `is_stopped` says so.
    pub fn new(
        model: &Model,
        objective: &Expr,
        seed: u64,
        is_stopped: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let mut limit = Limit::new(is_stopped);
        let problem = Arc::new(decisions::read(model, objective, &mut limit)?);
        let searcher = |moves, stride| Searcher { moves, completion: None, pass: 0, stride };
        let shaped = SHAPES.iter().filter_map(|read| read(&problem, &mut limit));
        let searchers: Vec<_> = shaped.map(|moves| searcher(moves, 1)).collect();
        let (model, rng) = (model.clone(), Rng::new(seed));
        let is_of_use = problem.graph.size <= LARGEST_FOR_GENERAL_MOVES || !searchers.is_empty();
        (is_of_use && !is_stopped()).then_some(Self {
            model,
            problem,
            searchers,
            best_cost: i64::MAX,
            rng,
            work: limit.work,
        })
    }

    /// Whether it has found a tour, a schedule or rows, on which it can be expected to lead.
    pub fn has_shape(&self) -> bool {
        self.searchers.first().is_some_and(|searcher| searcher.stride == 1)
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// The variables of a solution that the others follow from, with their values.
    pub fn decisions_in(&self, model_values: &[i64]) -> Vec<(Var, i64)> {
        let origins = self.problem.origins.iter();
        let assignment = origins.flat_map(|origin| origin.assignment(origin.value(model_values)));
        assignment.map(|(var, value)| (Var(var as u32), value)).collect()
    }

    /// Takes note of a solution of the model, from anyone.
    pub fn offer(&mut self, model_values: &[i64]) {
        let decisions = self.problem.decisions_of(model_values);
        let cost = self.problem.graph.evaluate(&decisions)[self.problem.objective.index()];
        self.work += 3 * self.problem.graph.len() as u64;
        if cost < self.best_cost {
            self.adopt(&decisions, cost);
        }
    }

    /// Starts from these values, which may be incomplete or break constraints.
    pub fn start_from(&mut self, start: &[(Var, i64)]) {
        let values = self.problem.graph.evaluate(&self.problem.default_decisions());
        let mut model_values: Vec<_> =
            self.problem.vars.iter().map(|id| values[id.index()]).collect();
        start.iter().for_each(|&(var, value)| model_values[var.index()] = value);
        let decisions = self.problem.decisions_of(&model_values);
        self.add_general_moves(&decisions);
        self.searchers.iter_mut().for_each(|searcher| searcher.moves.adopt(&decisions, i64::MAX));
    }

    fn adopt(&mut self, decisions: &[i64], cost: i64) {
        self.best_cost = cost;
        self.add_general_moves(decisions);
        self.searchers.iter_mut().for_each(|searcher| searcher.moves.adopt(decisions, cost));
    }

    /// Beside a shape they wait until there is something to start from.
    fn add_general_moves(&mut self, decisions: &[i64]) {
        let is_missing = self.searchers.last().is_none_or(|searcher| searcher.stride == 1);
        if is_missing && self.problem.graph.size <= LARGEST_FOR_GENERAL_MOVES {
            let moves =
                Box::new(Annealing::new(&self.problem, (0..decisions.len()).collect(), decisions));
            let pass = self.searchers.first().map_or(0, |searcher| searcher.pass);
            self.searchers.push(Searcher { moves, completion: None, pass, stride: GENERAL_SHARE });
        }
    }

    /// Works for about this long, and gives what it has found if that beats all that it knows.
    pub fn step(&mut self, work: u64) -> Option<Candidate> {
        if self.searchers.is_empty() {
            self.add_general_moves(&self.problem.default_decisions());
        }
        let mut budget = Budget::new(work);
        let searcher = self.searchers.iter_mut().min_by_key(|searcher| searcher.pass)?;
        let found = searcher.moves.run(&mut budget, &mut self.rng);
        let found = found.map(|decisions| {
            searcher.completed(decisions, &self.problem, &mut budget, &mut self.rng)
        });
        searcher.pass += budget.spent.max(work / 8) * searcher.stride;
        self.work += budget.spent;

        let (decisions, problem) = (found?, Arc::clone(&self.problem));
        let values = problem.graph.evaluate(&decisions);
        let cost = values[problem.objective.index()];
        self.work += 20 * problem.graph.len() as u64;
        if problem.broken(&values).next().is_none() {
            let model_values: Vec<_> = problem.vars.iter().map(|id| values[id.index()]).collect();
            if cost >= self.best_cost {
                return None;
            } else if self.model.verify(&model_values).is_ok() {
                self.adopt(&decisions, cost);
                return Some(Candidate::Solution(model_values));
            }
        }
        let own = searcher.moves.decisions().iter();
        let assignment = own.flat_map(|&at| problem.origins[at].assignment(decisions[at]));
        Some(Candidate::Partial(assignment.map(|(var, value)| (Var(var as u32), value)).collect()))
    }
}

impl Searcher {
    /// The decisions, with the open ones set so that the constraints hold, if that is quickly done.
    fn completed(
        &mut self,
        decisions: Vec<i64>,
        problem: &Arc<Problem>,
        budget: &mut Budget,
        rng: &mut Rng,
    ) -> Vec<i64> {
        let mut is_open = vec![true; decisions.len()];
        self.moves.decisions().iter().for_each(|&decision| is_open[decision] = false);
        let open: Vec<_> = (0..decisions.len()).filter(|&decision| is_open[decision]).collect();
        if open.is_empty() {
            return decisions;
        }
        let completion =
            self.completion.get_or_insert_with(|| Annealing::new(problem, open, &decisions));
        completion.restart(&decisions);
        let mut own =
            Budget::new((COMPLETION_WORK * problem.graph.len() as u64).min(budget.spent + 100_000));
        let completed = completion.run(&mut own, rng);
        budget.spend(own.spent);
        completed.unwrap_or(decisions)
    }
}
