//! Tours, and sets of routes that a model joins into one tour through copies of a depot.

mod arcs;
mod descent;
mod dimensions;
mod encoding;
mod followers;
mod kicks;
mod matrix;
mod plan;
mod route;
mod search;
mod sisr;
mod symmetry;
mod writer;

use std::sync::Arc;

use super::Moves;
use super::budget::Limit;
use super::problem::Problem;
use arcs::Arcs;
use dimensions::Dimensions;
use encoding::Encoding;
use followers::Followers;
use route::Network;
use search::Search;
use writer::Writer;

pub(super) fn read(problem: &Arc<Problem>, limit: &mut Limit) -> Option<Box<dyn Moves>> {
    Encoding::candidates(problem, limit).into_iter().find_map(|encoding| {
        let Arcs { costs, links, other_terms } = Arcs::read(problem, &encoding, limit)?;
        let count = costs.count();
        limit.spend((20 * count * count + 60 * links.len()) as u64)?;
        let followers = Followers::new(&problem.graph, count, links);
        let mut dimensions = Dimensions::read(problem, &costs, &followers);
        if matches!(&encoding, Encoding::Positions(positions) if positions.values.len() < count) {
            dimensions.depots = vec![count - 1];
        }
        // One predecessor each makes a tour only if something grows along it.
        let carries = !dimensions.times.is_empty() || !dimensions.loads.is_empty();
        let is_tour =
            carries || !matches!(&encoding, Encoding::Successors(next) if !next.is_circuit);
        (is_tour && dimensions.depots.len() < count).then(|| {
            let network = Network { entering: costs.transposed(), costs, dimensions };
            let writer = Writer::new(problem, encoding, followers);
            Box::new(Search::new(problem, network, writer, &other_terms)) as _
        })
    })
}
