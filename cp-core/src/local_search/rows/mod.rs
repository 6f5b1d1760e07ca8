//! Arrays whose rows each have many rules of their own, and are tied together only by sums: a
//! roster is the usual case. The move is to solve one row anew.

mod coupling;
mod diagram;
mod layers;
mod partition;
mod path;
mod prices;
mod rules;
mod search;

use std::sync::Arc;

use super::Moves;
use super::budget::Limit;
use super::graph::{Dependence, gcd};
use super::partial::Partial;
use super::problem::Problem;
use coupling::Couplings;
use diagram::Probe;
use layers::Layers;
use rules::Rules;
use search::Search;

/// The supports of all constraints hold no more decisions than this.
const MOST_OCCURRENCES: usize = 8_000_000;
/// The rows and the couplings must take in this share of the constraints.
const LEAST_SHARE: f64 = 0.7;

struct Row {
    /// Its decisions, ascending, and the values of each.
    cells: Vec<usize>,
    values: Vec<Vec<i64>>,
}

impl Row {
    fn position(&self, cell: usize) -> usize {
        self.cells.partition_point(|&other| other < cell)
    }

    /// By position and value.
    fn zeros(&self) -> Vec<Vec<i64>> {
        self.values.iter().map(|values| vec![0; values.len()]).collect()
    }
}

pub(super) fn read(problem: &Arc<Problem>, limit: &mut Limit) -> Option<Box<dyn Moves>> {
    let graph = &problem.graph;
    let (mut supports, mut occurrences) = (Vec::new(), 0);
    for &constraint in &problem.constraints {
        supports.push(graph.support(constraint));
        occurrences += supports[supports.len() - 1].len();
        limit
            .spend(40 * supports[supports.len() - 1].len() as u64)
            .filter(|()| occurrences < MOST_OCCURRENCES)?;
    }
    let row = |cells: Vec<usize>| Row {
        values: cells.iter().map(|&cell| graph.domain(cell).iter().collect()).collect(),
        cells,
    };
    let rows: Vec<_> = partition::rows(problem, &supports, limit)?.into_iter().map(row).collect();
    let mut row_of = vec![None; graph.decision_count()];
    (0..rows.len()).for_each(|at| rows[at].cells.iter().for_each(|&cell| row_of[cell] = Some(at)));
    let (dependence, by_row) =
        (graph.dependence(Some), graph.dependence(|cell| Some(row_of[cell].unwrap_or(rows.len()))));
    let own_row = |node: super::graph::Id| match by_row[node.index()] {
        Dependence::One(row) => Some(row as usize).filter(|&row| row < rows.len()),
        _ => None,
    };

    let mut probe = Probe { graph, partial: Partial::new(graph), dependence: &dependence };
    let (mut rules, mut couplings) =
        (rows.iter().map(Rules::new).collect::<Vec<_>>(), Couplings::default());
    let (is_cell, mut left_out) = (|decision: usize| row_of[decision].is_some(), 0);
    for (&constraint, cells) in problem.constraints.iter().zip(&supports) {
        let in_row = own_row(constraint)
            .and_then(|at| rules[at].add_constraint(constraint, cells, &rows[at], &mut probe));
        left_out += usize::from(
            in_row.or_else(|| couplings.add(constraint, None, &is_cell, &mut probe)).is_none(),
        );
        limit
            .spend(300 + probe.partial.take_work())
            .filter(|()| left_out as f64 <= (1.0 - LEAST_SHARE) * supports.len() as f64)?;
    }
    let mut other_terms = Vec::new();
    for term in graph.linear(problem.objective).terms {
        let in_row = own_row(term.1)
            .and_then(|at| rules[at].add_cost(term, &graph.support(term.1), &rows[at], &mut probe));
        let taken = in_row.or_else(|| couplings.add(term.1, Some(term.0), &is_cell, &mut probe));
        other_terms.extend(taken.is_none().then_some(term));
        limit.spend(300 + probe.partial.take_work())?;
    }
    (!couplings.all.is_empty()).then_some(())?;
    let layers: Vec<_> = rows
        .iter()
        .zip(&rules)
        .map(|(row, rules)| Layers::new(row, rules, limit))
        .collect::<Option<_>>()?;
    Some(Box::new(Search::new(
        problem,
        rows.into_iter().zip(layers).collect(),
        couplings.all,
        &other_terms,
    )))
}
