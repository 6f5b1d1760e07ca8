//! Domains, the trail, clauses and the propagation loop.

mod atom;

pub(crate) use atom::{Atom, Claim, Signed, VarId, View};
