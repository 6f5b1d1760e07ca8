//! Tasks on machines and on cumulative resources. Only orders and modes are searched: the times
//! follow from them.

mod dispatch;
mod justify;
mod layout;
mod links;
mod machines;
mod moves;
mod project;
mod relinking;
mod sequences;
mod shop;
mod tabu;

use std::sync::Arc;

use super::Moves;
use super::budget::Limit;
use super::graph::Dependence;
use super::problem::Problem;
use justify::Justify;
use layout::Layout;
use relinking::Relinking;
use shop::Shop;

/// One list schedule can take quadratic time, and is not interrupted.
const MOST_TO_JUSTIFY: usize = 5_000;

pub(super) fn read(problem: &Arc<Problem>, limit: &mut Limit) -> Option<Box<dyn Moves>> {
    let layout = Layout::read(problem, limit)?;
    limit.spend(1000 * layout.nodes.len() as u64)?;
    // The tabu search is much the stronger, but shortens just one path.
    let times = problem.graph.dependence(|decision| layout.node_of.get(&decision).copied());
    let has_one_path =
        layout.other_terms.iter().all(|term| times[term.1.index()] == Dependence::None);
    Some(match has_one_path.then(|| Shop::read(&layout)).flatten() {
        Some(shop) => Box::new(Relinking::new(problem, layout, shop)),
        None if layout.nodes.len() > MOST_TO_JUSTIFY => return None,
        None => Box::new(Justify::new(problem, layout)),
    })
}
