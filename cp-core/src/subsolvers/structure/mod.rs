//! Techniques that read the structure of a compiled model, and only ever make suggestions.
//!
//! The engine completes and checks whatever they suggest, so they may ignore constraints that they
//! do not understand. Values are by `VarId`.

mod budget;
mod objective;
mod schedule;
#[cfg(test)]
mod tests;
mod tour;

use crate::flat::Flat;
use crate::kernel::{Atom, View};
use crate::rng::Rng;
use crate::stop::Stop;

/// A constructive heuristic or a local search.
pub(super) trait Improver: Send {
    /// Works for about `work` units, and may go on from
    /// where it stopped last time. `best` is the best solution so far, from anyone.
    /// Gives atoms to try, in order, if it has found something that should be better.
    fn improve(&mut self, best: Option<&[i64]>, work: u64, rng: &mut Rng, stop: &Stop)
    -> Vec<Atom>;
}

/// A way to choose the part of a solution that a large-neighbourhood search leaves as it is.
pub(super) trait Neighbourhood: Send {
    /// `freedom`, between 0 and 1, is about the share of the solution to set free.
    fn keep(&mut self, solution: &[i64], freedom: f64, rng: &mut Rng) -> Kept;
}

#[derive(Default)]
pub(super) struct Kept {
    /// These all hold in the neighbourhood.
    pub atoms: Vec<Atom>,
    /// Each `(a, b)` keeps `a ≤ b`.
    pub orders: Vec<(View, View)>,
}

/// The improvers that suit the model. `goal` is to be minimised.
pub(super) fn improvers(flat: &Flat, goal: Option<View>, stop: &Stop) -> Vec<Box<dyn Improver>> {
    schedule::improvers(flat, goal, stop).into_iter().chain(tour::improver(flat, goal)).collect()
}

/// The neighbourhoods that suit the model, beyond the generic ones.
pub(super) fn neighbourhoods(flat: &Flat, goal: View) -> Vec<Box<dyn Neighbourhood>> {
    schedule::neighbourhoods(flat).into_iter().chain(tour::neighbourhoods(flat, goal)).collect()
}
