//! The propagators, one to a file: meaning, rule, subscriptions, pruning, explanation, tests.

pub(crate) mod all_different_bounds;
pub(crate) mod all_different_domain;
pub(crate) mod all_different_value;
pub(crate) mod at_most_one;
pub(crate) mod circuit;
pub(crate) mod common;
pub(crate) mod compact_table;
pub(crate) mod connected;
pub(crate) mod custom;
pub(crate) mod detectable_precedences;
pub(crate) mod divide;
pub(crate) mod edge_finding;
pub(crate) mod element_bounds;
pub(crate) mod element_domain;
pub(crate) mod energy;
pub(crate) mod equal;
#[cfg(test)]
pub(crate) mod harness;
pub(crate) mod inverse;
pub(crate) mod layered_graph;
pub(crate) mod linear_domain;
pub(crate) mod linear_eq;
pub(crate) mod linear_le;
pub(crate) mod linear_ne;
mod matching;
pub(crate) mod matrix_entry;
pub(crate) mod maximum;
pub(crate) mod no_overlap_2d;
pub(crate) mod patience;
pub(crate) mod power;
mod sparse_set;
pub(crate) mod tally;
pub(crate) mod tasks;
pub(crate) mod time_table;
pub(crate) mod times;
