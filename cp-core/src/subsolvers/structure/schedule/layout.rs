//! The schedule in a flat model: its points in time, their precedences, and the resources.
//!
//! Whatever else the model says is left out, so a schedule of the layout is only a proposal.

use rustc_hash::FxHashMap;

use super::super::objective;
use super::links::Link;
use crate::flat::{Flat, FlatTask, Primitive};
use crate::kernel::{Atom, VarId, View};

/// Durations, gaps and release times stay within this, so that no path can overflow.
pub(super) const LONGEST: i64 = 1 << 41;
const MOST_NODES: usize = 1 << 18;
const FAR: i64 = 1 << 60;

/// A point in time: a task's start, or a variable that precedences tie to one.
pub(super) struct Node {
    pub time: View,
    pub release: i64,
    pub deadline: i64,
}

pub(super) struct Resource {
    /// Each with the node of its start.
    pub tasks: Vec<(usize, FlatTask)>,
    pub capacity: View,
}

#[derive(Default)]
pub(super) struct Layout {
    pub nodes: Vec<Node>,
    pub node_of: FxHashMap<VarId, usize>,
    /// The first nodes are the starts, and this is how many.
    pub starts: usize,
    pub links: Vec<Link>,
    pub resources: Vec<Resource>,
    /// The nodes that the goal wants early, with weights.
    pub cost: Vec<(i64, usize)>,
}

impl Layout {
    /// The starts and the resources alone.
    pub fn of_resources(flat: &Flat) -> Option<Self> {
        let mut layout = Self::default();
        for posted in flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE) {
            let (tasks, capacity) = match &posted.primitive {
                Primitive::Disjunctive { tasks } => (tasks, View::constant(1)),
                Primitive::Cumulative { tasks, capacity } => (tasks, *capacity),
                _ => continue,
            };
            let tasks = tasks.iter().map(|task| (layout.node(flat, task.start), *task)).collect();
            layout.resources.push(Resource { tasks, capacity });
        }
        layout.starts = layout.nodes.len();
        (layout.starts > 1).then_some(layout)
    }

    pub fn read(flat: &Flat, goal: Option<View>) -> Option<Self> {
        let mut layout = Self::of_resources(flat)?;
        layout.read_links(flat);
        layout.read_cost(flat, goal);
        let is_modest = |&(node, task): &(usize, FlatTask)| {
            let time = layout.nodes[node].time;
            task.start.signed == time.signed
                && task.start.offset.abs_diff(time.offset) < LONGEST as u64
        };
        let fits = layout.nodes.len().max(layout.tasks().count()) <= MOST_NODES
            && layout.nodes.iter().all(|node| node.release < LONGEST && node.deadline > -LONGEST)
            && layout.tasks().all(is_modest);
        fits.then_some(layout)
    }

    pub fn tasks(&self) -> impl Iterator<Item = &(usize, FlatTask)> {
        self.resources.iter().flat_map(|resource| &resource.tasks)
    }

    /// Puts the tasks and the goal at these times, from left to right, so that each of them meets
    /// little that is not yet in its place. The engine works out the other nodes.
    pub fn placements(&self, times: &[i64]) -> impl Iterator<Item = Atom> {
        let mut nodes: Vec<_> = (0..self.starts).chain(self.cost.iter().map(|t| t.1)).collect();
        nodes.sort_by_key(|&node| times[node]);
        nodes.into_iter().map(|node| self.nodes[node].time.equals(times[node]))
    }

    pub fn times(&self, values: &[i64]) -> Vec<i64> {
        let time = |node: &Node| node.time.value_at(values[node.time.var().index()]);
        self.nodes.iter().map(|node| time(node).clamp(-FAR, FAR)).collect()
    }

    pub fn node(&mut self, flat: &Flat, time: View) -> usize {
        let known = self.node_of.get(&time.var()).copied();
        known.unwrap_or_else(|| {
            let (min, max) = flat.bounds(time);
            self.nodes.push(Node { time, release: min.max(-LONGEST), deadline: max.min(FAR) });
            if time.var() != VarId::ZERO {
                self.node_of.insert(time.var(), self.nodes.len() - 1);
            }
            self.nodes.len() - 1
        })
    }

    fn read_cost(&mut self, flat: &Flat, goal: Option<View>) {
        let mut is_tied: Vec<_> = (0..self.nodes.len()).map(|node| node < self.starts).collect();
        self.links.iter().for_each(|link| is_tied[link.to] = true);
        let is_known = |var| self.node_of.get(&var).is_some_and(|&node| is_tied[node]);
        let terms = objective::terms(flat, goal, is_known).into_iter();
        let terms = terms.map(|(weight, x)| (weight, x, self.node_of[&x.var()]));
        let wanted_early = terms.filter(|&(_, x, node)| self.nodes[node].time.signed == x);
        self.cost = wanted_early.map(|(weight, _, node)| (weight, node)).collect();
    }
}
