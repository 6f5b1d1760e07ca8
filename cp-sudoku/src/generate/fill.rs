//! A random full grid.

use cp_core::{Branch, Engine, Model, Options, Solver, Status, ValueOrder};
use fastrand::Rng;

use super::Recipe;
use crate::Error;

/// The model, with values tried in random order.
pub(super) fn shuffled(model: &Model) -> Model {
    let mut model = model.clone();
    model.branch(Branch::on(model.vars()).value(ValueOrder::Random));
    model
}

pub(super) fn grid(shuffled: &Model, recipe: &Recipe, rng: &mut Rng) -> Result<Vec<u8>, Error> {
    let options = Options::new()
        .engine(Engine::Learning)
        .seed(rng.u64(..))
        .interrupt(recipe.interrupt.clone());
    let outcome = Solver::with_options(shuffled, options).solve()?;
    match outcome.solution() {
        Some(solution) => Ok(solution.values().iter().map(|&value| value as u8).collect()),
        None if outcome.status() == Status::Unsatisfiable => Err(Error::NoGrid(recipe.rules)),
        None => Err(Error::Interrupted),
    }
}
