//! At most one of the atoms holds.

use crate::kernel::{Atom, Context, Priority, Propagation, Propagator, Rule, Subscriptions};

pub(crate) struct AtMostOne {
    pub atoms: Box<[Atom]>,
}

const TAKEN: Rule = Rule::new("at-most-one", "one of them holds, so no other can");

impl Propagator for AtMostOne {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (i, &atom) in self.atoms.iter().enumerate() {
            on.tagged(i).atom(atom);
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        while let Some(chosen) = cx.next_change() {
            if cx.is_true(self.atoms[chosen]) {
                for (_, &other) in self.atoms.iter().enumerate().filter(|&(i, _)| i != chosen) {
                    cx.enforce(!other, TAKEN.because([self.atoms[chosen]]))?;
                }
            }
        }
        Ok(())
    }

    fn priority(&self) -> Priority {
        Priority::Constant
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let atoms: Vec<_> = (0..case.up_to(5)).map(|_| case.atom()).collect();
        let propagator = atoms.clone();
        (
            move |post: &mut crate::constraints::Poster| {
                post.propagator(AtMostOne { atoms: propagator.clone().into() })
            },
            move |v: &Values| atoms.iter().filter(|&&atom| v.holds(atom)).count() <= 1,
        )
    });
}
