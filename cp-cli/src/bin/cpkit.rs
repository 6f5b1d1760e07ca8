//! The `cpkit` program.

fn main() {}
