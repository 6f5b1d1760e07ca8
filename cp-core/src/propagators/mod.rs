//! The propagators, one to a file: meaning, rule, subscriptions, pruning, explanation, tests.

pub(crate) mod at_most_one;
pub(crate) mod equal;
#[cfg(test)]
pub(crate) mod harness;
pub(crate) mod linear_domain;
pub(crate) mod linear_eq;
pub(crate) mod linear_le;
pub(crate) mod linear_ne;
