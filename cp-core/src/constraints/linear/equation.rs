//! `w₁·x₁ + … + wₙ·xₙ = total`, on the bounds: an inequality each way, woken as one.

use super::inequality::{Inequality, Wide};
use crate::flat::Linear;
use crate::kernel::{Atom, Context, Past, Priority, Propagation, Propagator, Subscriptions};

pub(crate) struct LinearEq<W> {
    sides: [Inequality<W>; 2],
}

impl<W: Wide> LinearEq<W> {
    pub fn new(linear: &Linear) -> Self {
        Self { sides: [Inequality::new(linear), Inequality::new(&linear.clone().mirrored())] }
    }

    fn cues_per_side(&self) -> usize {
        self.sides[0].terms.len() + 1
    }
}

impl<W: Wide> Propagator for LinearEq<W> {
    fn subscribe(&self, on: &mut Subscriptions) {
        for &(_, x) in &self.sides[0].terms {
            on.bounds_change(x.into());
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        loop {
            let (slacks, widest) = self.sides[0].slacks(cx);
            let Some(side) = slacks.iter().position(|&slack| slack < widest) else { return Ok(()) };
            self.sides[side].enforce(slacks[side], side * self.cues_per_side(), cx)?;
            cx.spend(self.cues_per_side())?;
        }
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let side = usize::from(cue as usize >= self.cues_per_side());
        self.sides[side].explain(cue as usize - side * self.cues_per_side(), then, because);
    }

    fn priority(&self) -> Priority {
        self.sides[0].priority()
    }

    fn is_idempotent(&self) -> bool {
        true
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let linear = case.linear(4);
        (crate::flat::Primitive::LinearEq(linear.clone()), move |v: &Values| {
            v.sum(&linear) == linear.constant
        })
    });
}
