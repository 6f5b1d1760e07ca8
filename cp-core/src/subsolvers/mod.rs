//! The ways of searching that a portfolio takes turns between. None knows of another: each reads and
//! sends [`Message`]s through its [`Link`].

mod branch_and_bound;
mod branch_and_cut;
mod cdcl;
mod completion;
mod core_guided;
mod dfs;
mod enumeration;
mod feasibility_jump;
mod knowledge;
mod link;
mod lns;
mod local_search;
mod message;
mod probing;

pub(crate) use branch_and_cut::BranchAndCut;
pub(crate) use cdcl::{Cdcl, CdclConfig, CdclTask};
pub(crate) use core_guided::CoreGuided;
pub(crate) use dfs::{DepthFirst, DfsTask};
pub(crate) use enumeration::Enumeration;
pub(crate) use feasibility_jump::FeasibilityJump;
pub(crate) use knowledge::Knowledge;
pub(crate) use link::{Account, Link, Mailbox, Port};
pub(crate) use lns::Lns;
pub(crate) use local_search::LocalSearch;
pub(crate) use message::{Cube, Found, Message, Seen, Tree};

use crate::engine::{Engine, Running};

pub(crate) trait Subsolver: Send {
    /// Does about this much work, unless it has nothing to do. Says whether it made progress that
    /// deserves more steps.
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool>;

    /// All its work so far, at [`WORK_PER_SECOND`](crate::WORK_PER_SECOND).
    fn work(&self) -> u64;

    /// Its memory, in the units of [`Kernel::size`](crate::kernel::Kernel::size).
    fn size(&self) -> u64;

    /// Whether it has nothing more to give, and can be freed.
    fn is_spent(&self, _knowledge: &Knowledge) -> bool {
        false
    }

    /// Whether it can do nothing until it is given a cube.
    fn needs_cube(&self) -> bool {
        false
    }

    /// Whether the statistics should name the learning engine while it leads its worker.
    fn learns(&self) -> bool {
        true
    }

    /// From 0 to 1: how well it seems to suit the problem, apart from its progress.
    fn promise(&self, _link: &Link) -> f64 {
        0.0
    }

    /// Gets ready to go on after a step that was interrupted, or with other assumptions. If it
    /// cannot, it is built anew.
    fn recover(&mut self) -> bool {
        false
    }

    /// The engine whose learned clauses are worth keeping for later questions.
    fn engine(&self) -> Option<&Engine> {
        None
    }
}
