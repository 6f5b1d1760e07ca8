//! What subsolvers tell each other: a solution, a bound, a clause or a cube.
//!
//! Each may take for granted that only solutions better than the best are wanted.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::engine::{Clause, Subtree, Values};
use crate::flat::Image;
use crate::{Error, Solution};

/// The outputs of solutions that might be found again.
pub(crate) type Seen = FxHashSet<Box<[i64]>>;

/// The optimum of the linear relaxation at the root.
pub(crate) type RelaxedSolution = Arc<[(Image, f64)]>;

#[derive(Clone)]
pub(crate) enum Message {
    /// A checked solution. Without a goal, it answers the question.
    Solution(Found, Solution),
    /// One of all the solutions, with its outputs if it may be listed twice.
    Listed(Solution, Option<Box<[i64]>>),
    Relaxed(RelaxedSolution),
    /// No solution better than the best costs less than this.
    Bound(i64),
    /// With the subsolver that learned it.
    Clause(usize, Clause),
    /// No solution is left under the assumptions with these indices.
    Core(Vec<usize>),
    /// The sender leaves this part of its cube to another.
    Cube(Tree, Cube),
    /// Nothing is left in the sender's cube.
    CubeDone(Tree),
    Fault(Error),
}

#[derive(Clone)]
pub(crate) struct Found {
    /// Of the compiled model's variables. Empty if only the model's own are known.
    pub values: Values,
    pub cost: i64,
}

/// A part of the search space.
#[derive(Clone, Default)]
pub(crate) struct Cube {
    pub subtree: Subtree,
    /// In an enumeration: what was listed before the space was split.
    pub listed: Option<Arc<Seen>>,
}

/// The two kinds of search branch on different variables, so each splits the space in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tree {
    Cdcl,
    Dfs,
}

impl Tree {
    pub const ALL: [Self; 2] = [Self::Cdcl, Self::Dfs];
}
