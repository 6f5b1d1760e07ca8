//! The instances of a batch.

use crate::{Atom, Error, Model, Var};

/// A list of instances of one model, each a set of facts about its variables.
#[derive(Clone, Debug, Default)]
pub struct Givens {
    rows: Vec<u8>,
    atoms: Vec<Atom>,
    /// Where each instance ends in `rows` and in `atoms`.
    ends: Vec<(usize, usize)>,
    longest_row: usize,
}

impl Givens {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an instance in which all the atoms hold.
    pub fn push(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        self.push_row([], atoms);
    }

    /// Like [`push`](Self::push), with a compact form for small positive values: the model's
    /// first variables take the values in `row`, where 0 leaves a variable open.
    #[inline]
    pub fn push_row(&mut self, row: impl AsRef<[u8]>, atoms: impl IntoIterator<Item = Atom>) {
        self.rows.extend_from_slice(row.as_ref());
        self.longest_row = self.longest_row.max(row.as_ref().len());
        self.atoms.extend(atoms);
        self.ends.push((self.rows.len(), self.atoms.len()));
    }

    /// The number of instances.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no instance.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Removes every instance, and keeps the memory for the next ones.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.atoms.clear();
        self.ends.clear();
        self.longest_row = 0;
    }

    /// One instance's row and atoms.
    #[inline]
    pub(crate) fn get(&self, instance: usize) -> (&[u8], &[Atom]) {
        let start = instance.checked_sub(1).map_or((0, 0), |before| self.ends[before]);
        let end = self.ends[instance];
        (&self.rows[start.0..end.0], &self.atoms[start.1..end.1])
    }

    /// Everything that is given in one instance.
    pub(crate) fn atoms(&self, instance: usize) -> impl Iterator<Item = Atom> {
        let (row, atoms) = self.get(instance);
        let given = (0..).zip(row).filter(|(_, value)| **value != 0);
        let given = given.map(|(var, &value)| Atom::equals(Var(var), value.into()));
        given.chain(atoms.iter().copied())
    }

    /// Fails if an instance speaks of a variable that the model lacks.
    pub(crate) fn fit(&self, model: &Model) -> Result<(), Error> {
        let vars = model.vars().len();
        if self.longest_row > vars || self.atoms.iter().any(|atom| atom.var().index() >= vars) {
            let reason = "a given speaks of a variable that the model lacks".into();
            return Err(Error::InvalidModel { constraint: None, reason });
        }
        Ok(())
    }
}
