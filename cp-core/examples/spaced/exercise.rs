use cp_core::custom::{Conflict, Propagator, Pruner};

/// Any two terms are at least `gap` apart.
pub struct Spaced {
    pub gap: i64,
}

impl Propagator for Spaced {
    fn holds(&self, values: &[i64]) -> bool {
        (0..values.len()).all(|i| (0..i).all(|j| (values[i] - values[j]).abs() >= self.gap))
    }

    fn propagate(&self, _pruner: &mut Pruner) -> Result<(), Conflict> {
        // Your turn: once a term is fixed, remove the values near it from the others.
        Ok(())
    }
}
