//! Helper variables that several constraints can use, by what they stand for.

use rustc_hash::FxHashMap;

use super::{Atom, VarId, View};

#[derive(Default)]
pub(crate) struct Helpers {
    /// `a + b`.
    pub sums: FxHashMap<(View, View), View>,
    /// An atom that implies `a ≤ b`, and that no constraint stops from being true when that holds.
    pub orders: FxHashMap<(View, View), Atom>,
    /// In teaching mode: the Booleans that hold exactly when all of some atoms do.
    pub conjunctions: FxHashMap<VarId, Vec<Atom>>,
}
