//! The insides of the `cpkit` and `fzn-cpkit` programs. Nothing here is a stable interface.
