use cp_core::custom::{Conflict, Fact, Propagator, Pruner, Wake};

/// Any two terms are at least `gap` apart.
pub struct Spaced {
    pub gap: i64,
}

impl Propagator for Spaced {
    fn holds(&self, values: &[i64]) -> bool {
        (0..values.len()).all(|i| (0..i).all(|j| (values[i] - values[j]).abs() >= self.gap))
    }

    fn subscribe(&self, _term: usize) -> Wake {
        Wake::OnFix
    }

    fn propagate(&self, pruner: &mut Pruner) -> Result<(), Conflict> {
        let count = pruner.domains().count();
        for term in 0..count {
            if !pruner.domains().is_fixed(term) {
                continue;
            }
            let taken = pruner.domains().min(term);
            for other in (0..count).filter(|&other| other != term) {
                for near in taken - self.gap + 1..taken + self.gap {
                    pruner.infer(Fact::DiffersFrom(other, near), &[Fact::Equals(term, taken)])?;
                }
            }
        }
        Ok(())
    }
}
