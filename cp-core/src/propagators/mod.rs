//! The propagators, one to a file: meaning, rule, subscriptions, pruning, explanation, tests.

pub(crate) mod at_most_one;
pub(crate) mod circuit;
pub(crate) mod connected;
pub(crate) mod detectable_precedences;
pub(crate) mod edge_finding;
pub(crate) mod energy;
pub(crate) mod equal;
#[cfg(test)]
pub(crate) mod harness;
pub(crate) mod linear_domain;
pub(crate) mod linear_eq;
pub(crate) mod linear_le;
pub(crate) mod linear_ne;
pub(crate) mod no_overlap_2d;
pub(crate) mod patience;
pub(crate) mod tasks;
pub(crate) mod time_table;
