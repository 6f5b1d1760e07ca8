//! Local search. It only suggests: an engine completes and checks whatever it finds.

use super::completion::complete;
use super::structure::{self, Improver};
use super::{Link, Subsolver};
use crate::engine::{Engine, Running};
use crate::rng::Rng;

pub(crate) struct LocalSearch {
    improvers: Vec<Box<dyn Improver>>,
    /// It is built for the first suggestion.
    engine: Option<Engine>,
    rng: Rng,
    steps: usize,
    /// The work outside the engine.
    work: u64,
}

impl LocalSearch {
    /// Gives `None` if no local search suits the model.
    pub fn new(link: &mut Link) -> Option<Self> {
        let improvers =
            structure::improvers(&link.problem.flat, Some(link.query.goal?), link.monitor.stop);
        let rng = Rng::new(!link.seed());
        (!improvers.is_empty()).then(|| Self { improvers, engine: None, rng, steps: 0, work: 0 })
    }
}

impl Subsolver for LocalSearch {
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        let (before, best) = (link.account.improvements, link.knowledge().best());
        let turn = self.steps % self.improvers.len();
        let atoms =
            self.improvers[turn].improve(best.as_deref(), budget, &mut self.rng, link.monitor.stop);
        (self.steps, self.work) = (self.steps + 1, self.work + budget);
        if !atoms.is_empty() {
            let engine = match &mut self.engine {
                Some(engine) => engine,
                none => none.insert(link.new_local_engine()?),
            };
            complete(&atoms, engine, link)?;
        }
        Ok(link.account.improvements > before)
    }

    fn work(&self) -> u64 {
        self.work + self.engine.as_ref().map_or(0, Engine::work)
    }

    fn size(&self) -> u64 {
        self.engine.as_ref().map_or(0, |engine| engine.kernel.size())
    }

    /// While nobody has a solution, it is the likeliest to find one.
    fn promise(&self, link: &Link) -> f64 {
        if link.cost().is_none() { 1.0 } else { 0.0 }
    }

    fn recover(&mut self) -> bool {
        true
    }
}
