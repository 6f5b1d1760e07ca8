//! The language, through its public API.

mod damage;
mod data;
mod docs;
mod errors;
mod fuzz;
mod limits;
mod program;
mod random;
mod rules;
mod support;
mod tables;
mod traps;
