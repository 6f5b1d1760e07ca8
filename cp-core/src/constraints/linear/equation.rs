//! `w₁·x₁ + … + wₙ·xₙ = total`, on the bounds: an inequality each way, woken as one.

use super::congruence;
use super::inequality::{Inequality, Wide};
use crate::flat::Linear;
use crate::kernel::{Atom, Context, Past, Priority, Propagation, Propagator, Subscriptions};

/// Bounds that still move after this many rounds are creeping. Tests get there at once.
const ROUNDS_BEFORE_ALIGNING: u64 = if cfg!(any(test, feature = "audit")) { 2 } else { 32 };

pub(crate) struct LinearEq<W> {
    sides: [Inequality<W>; 2],
    /// The same equation, if two of its weights exceed 1.
    weighted: Option<Box<Linear>>,
}

impl<W: Wide> LinearEq<W> {
    pub fn new(linear: &Linear) -> Self {
        let sides = [Inequality::new(linear), Inequality::new(&linear.clone().mirrored())];
        let is_weighted = linear.terms.iter().filter(|term| term.0 > 1).count() > 1;
        Self { sides, weighted: is_weighted.then(|| linear.clone().into()) }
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
        let mut rounds = 0;
        loop {
            let (slacks, widest) = self.sides[0].slacks(cx);
            let Some(side) = slacks.iter().position(|&slack| slack < widest) else { return Ok(()) };
            self.sides[side].enforce(slacks[side], side * self.cues_per_side(), cx)?;
            cx.spend(self.cues_per_side())?;
            rounds += 1;
            if let Some(equation) =
                self.weighted.as_ref().filter(|_| rounds % ROUNDS_BEFORE_ALIGNING == 0)
            {
                congruence::align(equation, cx)?;
            }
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
