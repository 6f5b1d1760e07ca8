//! Techniques for models with machines or cumulative resources.

mod justify;
mod layout;
mod links;
mod moves;
mod partial_order;
mod project;
mod sequences;
mod shop;
mod tabu;

use std::sync::Arc;

use super::{Improver, Neighbourhood};
use crate::flat::Flat;
use crate::kernel::View;
use crate::stop::Stop;
use justify::Justify;
use layout::Layout;
use partial_order::{Focus, PartialOrder};
use shop::Shop;
use tabu::Tabu;

pub(super) fn improvers(flat: &Flat, goal: Option<View>, stop: &Stop) -> Vec<Box<dyn Improver>> {
    let Some(layout) = Layout::read(flat, goal).map(Arc::new) else { return Vec::new() };
    let shop = Shop::read(flat, &layout, stop);
    // The tabu search is much the stronger, but knows no deadlines.
    let suffices = shop.as_ref().is_some_and(|shop| !shop.has_deadlines(&layout));
    let mut improvers: Vec<Box<dyn Improver>> = Vec::new();
    if let Some(shop) = shop {
        improvers.push(Box::new(Tabu::new(Arc::clone(&layout), shop)));
    }
    if !suffices {
        improvers.push(Box::new(Justify::new(flat, layout)));
    }
    improvers
}

pub(super) fn neighbourhoods(flat: &Flat) -> Vec<Box<dyn Neighbourhood>> {
    let Some(layout) = Layout::of_resources(flat).map(Arc::new) else { return Vec::new() };
    let mut focuses = vec![Focus::Period, Focus::Tasks];
    focuses.extend((layout.resources.len() > 2).then_some(Focus::Resources));
    let neighbourhood = |focus| Box::new(PartialOrder { layout: Arc::clone(&layout), focus }) as _;
    focuses.into_iter().map(neighbourhood).collect()
}
