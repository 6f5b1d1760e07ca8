//! A local search on the rows of the linear relaxation.

mod repair;

pub(crate) use repair::Repair;
