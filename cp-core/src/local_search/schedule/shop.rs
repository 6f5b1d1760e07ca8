//! A layout that is a shop: each operation takes one machine, perhaps of its choice, and the goal
//! is the time of one node. Any further resource for one at a time is kept pair by pair.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::layout::{Booking, Layout, Mode};
use super::links::{Arcs, reversed, topological_order};

/// Each pair is one more arc in every longest path, so there are only so many for each node.
const PAIRS_PER_NODE: usize = 10;
const MOST_NODES_WITH_SETUPS: usize = 3000;

/// One way to do an operation: its mode of the same number.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub machine: usize,
    pub duration: i64,
}

/// Two operations that do not overlap, with the wait from the end of each to the start of the other.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub nodes: [usize; 2],
    pub waits: [i64; 2],
}

pub(super) struct Shop {
    /// By node. One that is no operation has none, and takes no time.
    pub choices: Vec<Vec<Choice>>,
    /// An arc's length is the least wait from the earlier's end to the later's start.
    pub successors: Arcs,
    pub predecessors: Arcs,
    pub pairs: Vec<Pair>,
    /// By node: the pairs that it is in.
    pub pairs_of: Vec<Vec<usize>>,
    /// By two operations, with room for the anchors; empty if there are none.
    setups: Vec<i64>,
    pub releases: Vec<i64>,
    /// The nodes that may have to end before the goal does, each with its latest end.
    pub deadlines: Vec<(usize, i64)>,
    /// The arcs into the goal that are not there for a deadline.
    pub ends: Vec<(usize, i64)>,
    /// By node: the least time from its start to the last node's, with the machines left aside.
    pub tails: Vec<i64>,
    pub machines: usize,
    pub goal: usize,
}

impl Shop {
    pub fn read(layout: &Layout) -> Option<Self> {
        let (count, machines, goal) = (layout.nodes.len(), layout.capacities.len(), layout.goal());
        let mut users: Vec<Vec<usize>> = vec![Vec::new(); machines];
        for (node, booking) in (0..count).flat_map(|node| {
            layout.nodes[node].modes.iter().flat_map(|mode| &mode.bookings).map(move |b| (node, b))
        }) {
            (booking.demand > layout.capacities[booking.resource] / 2).then_some(())?;
            users[booking.resource].push(node);
        }
        let machine_of = |mode: &Mode| {
            let from_the_start = mode.bookings.iter().filter(|booking| booking.offset == 0);
            let own = from_the_start
                .max_by_key(|own| (users[own.resource].len(), Reverse(own.resource)))?;
            Some(Choice { machine: own.resource, duration: own.duration })
        };
        let choices: Vec<Vec<_>> = layout
            .nodes
            .iter()
            .map(|node| node.modes.iter().filter_map(machine_of).collect())
            .collect();
        let mut choosers: Vec<_> = layout.nodes.iter().filter_map(|node| node.chooser).collect();
        choosers.sort_unstable();
        let is_whole = |(node, own): (&super::layout::Node, &Vec<Choice>)| {
            own.len() == node.modes.len() || node.modes.len() == 1
        };
        (choosers.is_sorted_by(|a, b| a < b) && layout.nodes.iter().zip(&choices).all(is_whole))
            .then_some(())?;

        // What differs from mode to mode, but for the duration, is taken at its strictest.
        let modes = |node: usize| {
            let durations = choices[node].iter().map(|choice| choice.duration).chain([0]);
            layout.nodes[node].modes.iter().zip(durations)
        };
        let waits = |node: usize| {
            let mut waits = BTreeMap::new();
            for (to, wait) in modes(node).flat_map(|(mode, duration)| {
                mode.successors.iter().map(move |arc| (arc.0, arc.1 - duration))
            }) {
                waits
                    .entry(to)
                    .and_modify(|known: &mut i64| *known = wait.max(*known))
                    .or_insert(wait);
            }
            Vec::from_iter(waits)
        };
        let mut successors: Arcs = (0..count).map(waits).collect();
        let latest_ends: Vec<_> = (0..count)
            .map(|node| {
                modes(node).map(|(mode, duration)| mode.deadline + duration).min().unwrap_or(0)
            })
            .collect();
        let (mut tails, mut to_goal) = (vec![0; count], vec![None; count]);
        for node in topological_order(&successors, |_| 0)?.into_iter().rev() {
            let duration = choices[node].iter().map(|choice| choice.duration).min().unwrap_or(0);
            tails[node] = duration
                + successors[node].iter().map(|&(to, wait)| wait + tails[to]).max().unwrap_or(0);
            // An arc to the goal is dropped if a longer path leads there.
            let onward =
                successors[node].iter().filter_map(|&(to, wait)| Some(wait + to_goal[to]?)).max();
            successors[node].retain(|&(to, wait)| to != goal || Some(wait) > onward);
            let direct = successors[node].iter().find(|arc| arc.0 == goal).map(|arc| arc.1);
            to_goal[node] = direct.or(onward).map(|wait| wait + duration);
        }
        let ends = std::mem::take(&mut reversed(&successors)[goal]);
        // A horizon that leaves room for most of the work, end to end, is no deadline.
        let total: i64 =
            choices.iter().filter_map(|all| all.iter().map(|choice| choice.duration).min()).sum();
        let horizon = latest_ends[..goal].iter().copied().max().unwrap_or(0);
        let is_due = |&node: &usize| {
            layout.goal_weight == 0
                || latest_ends[node] + tails[node] < horizon.min(total) / 2
                || to_goal[node].is_none()
                || latest_ends[node] + tails[node] < horizon - total / 4
        };
        let deadlines: Vec<_> =
            (0..goal).filter(is_due).map(|node| (node, latest_ends[node])).collect();
        deadlines.iter().for_each(|&(node, _)| successors[node].push((goal, 0)));

        let pairs = pairs(layout, &choices, &users)?;
        let mut pairs_of = vec![Vec::new(); count];
        (0..pairs.len())
            .for_each(|at| pairs[at].nodes.iter().for_each(|&node| pairs_of[node].push(at)));
        let side = if layout.setups.is_empty() {
            0
        } else {
            (count <= MOST_NODES_WITH_SETUPS).then_some(count + machines + 1)?
        };
        let mut setups = vec![0; side * side];
        layout.setups.iter().for_each(|(&(from, to), &setup)| setups[from * side + to] = setup);
        let releases = layout
            .nodes
            .iter()
            .map(|node| node.modes.iter().map(|mode| mode.release).max().unwrap_or(0))
            .collect();
        let predecessors = reversed(&successors);
        Some(Self {
            choices,
            successors,
            predecessors,
            pairs,
            pairs_of,
            setups,
            releases,
            deadlines,
            ends,
            tails,
            machines,
            goal,
        })
    }

    pub fn has_setups(&self) -> bool {
        !self.setups.is_empty()
    }

    #[inline]
    pub fn setup(&self, from: usize, to: usize) -> i64 {
        if self.setups.is_empty() {
            0
        } else {
            self.setups[from * (self.choices.len() + self.machines + 1) + to]
        }
    }

    /// Makes a missed deadline count as ending after `target`, by as much.
    pub fn aim_at(&mut self, target: i64) {
        for &(node, latest_end) in &self.deadlines {
            let last = self.successors[node].len() - 1;
            self.successors[node][last].1 = target - latest_end;
        }
        self.predecessors[self.goal].clone_from(&self.ends);
        self.predecessors[self.goal]
            .extend(self.deadlines.iter().map(|&(node, end)| (node, target - end)));
    }
}

/// The pairs that share a resource which is not the machine of both.
fn pairs(layout: &Layout, choices: &[Vec<Choice>], users: &[Vec<usize>]) -> Option<Vec<Pair>> {
    let mut all: BTreeMap<[usize; 2], [i64; 2]> = BTreeMap::new();
    for (resource, users) in users.iter().enumerate() {
        let bookings = |node: usize| {
            let modes = layout.nodes[node].modes.iter().zip(&choices[node]);
            modes.flat_map(move |(mode, choice)| {
                mode.bookings
                    .iter()
                    .filter(move |own| own.resource == resource)
                    .map(move |own| (*own, *choice))
            })
        };
        let is_extra = |&node: &usize| {
            bookings(node).any(|(_, choice): (Booking, Choice)| choice.machine != resource)
        };
        let mut users = users.clone();
        users.dedup();
        for (a, b) in users
            .iter()
            .copied()
            .filter(is_extra)
            .flat_map(|a| users.iter().map(move |&b| (a, b)))
            .filter(|own| own.0 != own.1)
        {
            let wait = |from: usize, to: usize| {
                let end = bookings(from)
                    .map(|(own, choice)| own.offset + own.duration - choice.duration)
                    .max()?;
                Some(
                    end + layout.setups.get(&(from, to)).unwrap_or(&0)
                        - bookings(to).map(|own| own.0.offset).min()?,
                )
            };
            let (a, b) = (a.min(b), a.max(b));
            let known = all.entry([a, b]).or_insert([i64::MIN; 2]);
            *known = [known[0].max(wait(a, b)?), known[1].max(wait(b, a)?)];
            (all.len() <= PAIRS_PER_NODE * choices.len()).then_some(())?;
        }
    }
    Some(all.into_iter().map(|(nodes, waits)| Pair { nodes, waits }).collect())
}
