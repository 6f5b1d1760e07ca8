//! Techniques for models with a tour.

mod arcs;
mod costs;
mod descent;
mod functions;
mod kicks;

use std::sync::Arc;

use super::{Improver, Neighbourhood};
use crate::flat::{Flat, Primitive};
use crate::kernel::{Atom, View};
use arcs::Arcs;
use costs::Costs;
use kicks::Kicks;

pub(super) fn improver(flat: &Flat, goal: Option<View>) -> Option<Box<dyn Improver>> {
    Some(Box::new(Kicks::new(Costs::read(flat, goal)?)))
}

pub(super) fn neighbourhoods(flat: &Flat, goal: View) -> Vec<Box<dyn Neighbourhood>> {
    let always = flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE);
    let mut circuits = always.filter_map(|posted| match &posted.primitive {
        Primitive::Circuit { next, partial } => Some((next, *partial)),
        _ => None,
    });
    let (Some((next, partial)), None) = (circuits.next(), circuits.next()) else {
        return Vec::new();
    };
    let costs = if partial { None } else { Costs::read(flat, Some(goal)) };
    let kinds = [None].into_iter().chain(costs.map(|costs| Some(Arc::new(costs))));
    kinds.map(|costs| Box::new(Arcs { next: next.clone(), costs }) as _).collect()
}
