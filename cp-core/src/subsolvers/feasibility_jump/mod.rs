//! A first solution by Feasibility Jump (Luteberget and Sartor), which an engine then completes.

mod jumps;

use super::completion::complete;
use super::{Knowledge, Link, Subsolver};
use crate::engine::{Engine, Running};
use jumps::Jumps;

pub(crate) struct FeasibilityJump {
    engine: Engine,
    jumps: Jumps,
    suggestions: u32,
}

impl FeasibilityJump {
    /// Gives `None` if it is not needed, or linear rows say too little of the model.
    pub fn new(link: &mut Link) -> Running<Option<Self>> {
        if link.cost().is_some() || !Jumps::suits(&link.problem.flat) {
            return Ok(None);
        }
        let mut engine = link.new_local_engine()?;
        link.restart(&mut engine)?;
        let jumps = Jumps::new(&link.problem.flat, &engine.kernel.cx);
        Ok(Some(Self { engine, jumps, suggestions: 0 }))
    }
}

impl Subsolver for FeasibilityJump {
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        self.engine.charge(budget);
        if let Some(atoms) = self.jumps.run(budget, &mut self.engine.rng) {
            self.suggestions += 1;
            complete(&atoms, &mut self.engine, link)?;
        }
        Ok(false)
    }

    fn work(&self) -> u64 {
        self.engine.work()
    }

    fn size(&self) -> u64 {
        self.engine.kernel.size()
    }

    fn is_spent(&self, knowledge: &Knowledge) -> bool {
        knowledge.cost.is_some() || self.suggestions >= self.engine.params.jump_suggestions
    }

    fn recover(&mut self) -> bool {
        true
    }
}
