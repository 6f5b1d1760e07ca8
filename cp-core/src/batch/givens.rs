//! The instances of a batch.

use crate::Atom;

/// A list of instances of one model, each a set of facts about its variables.
#[derive(Clone, Debug, Default)]
pub struct Givens {
    rows: Vec<u8>,
    atoms: Vec<Atom>,
    /// Where each instance ends in `rows` and in `atoms`.
    ends: Vec<(usize, usize)>,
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
        let given = given.map(|(var, &value)| Atom::equals(crate::Var(var), value.into()));
        given.chain(atoms.iter().copied())
    }

    /// How many variables a model needs for these instances to make sense.
    pub(crate) fn vars_needed(&self) -> usize {
        let rows = (0..self.len()).map(|instance| self.get(instance).0.len());
        rows.chain(self.atoms.iter().map(|atom| atom.var().index() + 1)).max().unwrap_or(0)
    }
}
