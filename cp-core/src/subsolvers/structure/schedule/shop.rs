//! A layout that is a shop: each operation takes one machine, perhaps of its choice, and the goal
//! is the time of one node.

use super::layout::{LONGEST, Layout};
use super::links::{Arcs, Link, reversed, topological_order};
use crate::constraints;
use crate::flat::{Flat, FlatTask};
use crate::kernel::{Atom, Kernel, Mode, View};
use crate::stop::Stop;

/// One way to do an operation.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub machine: usize,
    pub duration: i64,
    pub chosen: Atom,
}

/// The successors of a node, each with the least wait before it.
type Waits = Vec<(usize, i64)>;

pub(super) struct Shop {
    /// By node. One that is no operation has none, and takes no time.
    pub choices: Vec<Vec<Choice>>,
    /// An arc's length is the least wait from the earlier's end to the later's start.
    pub successors: Arcs,
    pub predecessors: Arcs,
    pub releases: Vec<i64>,
    /// By node: the least time from its start to the last node's, with the machines left aside.
    pub tails: Vec<i64>,
    pub machines: usize,
    pub goal: usize,
}

/// A task, with its machine and the atom under which it takes that machine.
type Use = (usize, FlatTask, Atom);

impl Shop {
    pub fn read(flat: &Flat, layout: &Layout, stop: &Stop) -> Option<Self> {
        let [(_, goal)] = layout.cost[..] else { return None };
        let uses = machine_uses(flat, layout)?;
        let mut links = vec![Vec::new(); layout.nodes.len()];
        for link in &layout.links {
            links[link.from].push((link.guard == Atom::TRUE).then_some(link)?);
        }
        let is_open = |view: View| flat.domains[view.var().index()].size() > 1;
        let is_flexible = layout.links.iter().any(|link| !link.terms.is_empty())
            || uses.iter().flatten().any(|u| is_open(u.1.duration) || u.2 != Atom::TRUE);
        let kernel = if is_flexible {
            Some(constraints::build(flat, Mode::Plain, false, stop)?)
        } else {
            None
        };
        let mut probe = Probe::new(flat, kernel)?;

        let nodes = uses.iter().zip(&links).map(|(uses, links)| probe.operation(uses, links));
        let (choices, successors): (Vec<_>, Arcs) = nodes.collect::<Option<_>>()?;
        let mut tails = vec![0; choices.len()];
        for node in topological_order(&successors, |_| 0)?.into_iter().rev() {
            let rest = successors[node].iter().map(|&(to, wait)| wait + tails[to]).max();
            let duration = choices[node].iter().map(|choice| choice.duration).min();
            tails[node] = duration.unwrap_or(0) + rest.unwrap_or(0);
        }
        Some(Self {
            choices,
            predecessors: reversed(&successors),
            successors,
            releases: layout.nodes.iter().map(|node| node.release).collect(),
            tails,
            machines: layout.resources.len(),
            goal,
        })
    }

    /// Whether some node is due well before the goal's own limit would have it.
    pub fn has_deadlines(&self, layout: &Layout) -> bool {
        let durations = self.choices.iter().filter_map(|all| all.iter().map(|c| c.duration).min());
        let horizon = layout.nodes[self.goal].deadline.min(durations.sum());
        layout.nodes.iter().zip(&self.tails).any(|(node, tail)| node.deadline + tail < horizon / 2)
    }
}

/// By node. `None` if some resource can serve two at once.
fn machine_uses(flat: &Flat, layout: &Layout) -> Option<Vec<Vec<Use>>> {
    let mut uses = vec![Vec::new(); layout.nodes.len()];
    for (machine, resource) in layout.resources.iter().enumerate() {
        let capacity = flat.bounds(resource.capacity).1;
        for &(node, task) in &resource.tasks {
            let (least, most) = flat.bounds(task.demand);
            let chosen = match (least, task.present) {
                _ if most <= 0 || flat.bounds(task.duration).1 <= 0 => continue,
                (1.., present) => present,
                (_, Atom::TRUE) => task.demand.at_least(1),
                _ => return None,
            };
            if most <= capacity / 2 || task.start != layout.nodes[node].time {
                return None;
            }
            uses[node].push((machine, task, chosen));
        }
    }
    Some(uses)
}

/// Finds out by propagation what a choice of machine entails, however the model says it.
struct Probe<'a> {
    flat: &'a Flat,
    /// A shop with no choices needs none.
    kernel: Option<Kernel>,
}

impl<'a> Probe<'a> {
    fn new(flat: &'a Flat, mut kernel: Option<Kernel>) -> Option<Self> {
        let is_consistent = kernel.as_mut().is_none_or(|kernel| kernel.propagate().is_ok());
        is_consistent.then_some(Self { flat, kernel })
    }

    /// A node's choices and successors. Its waits must be the same for every choice.
    fn operation(&mut self, uses: &[Use], links: &[&Link]) -> Option<(Vec<Choice>, Waits)> {
        let waits = |probe: &Self, duration: i64| -> Option<Vec<_>> {
            let gap = |link: &Link| link.gap(|view| probe.least(view));
            links.iter().map(|link| Some((link.to, gap(link)? - duration))).collect()
        };
        let (mut choices, mut successors) = (Vec::new(), waits(self, 0)?);
        for &(machine, task, chosen) in uses {
            if !self.assume_only([chosen]) {
                continue;
            }
            let duration = Some(self.least(task.duration)).filter(|d| (1..LONGEST).contains(d))?;
            let known = std::mem::replace(&mut successors, waits(self, duration)?);
            let excludes =
                |other: &Choice| self.kernel.as_ref().is_some_and(|k| k.cx.is_false(other.chosen));
            if !choices.is_empty() && (known != successors || !choices.iter().all(excludes)) {
                return None;
            }
            choices.push(Choice { machine, duration, chosen });
        }
        let may_skip = !uses.is_empty() && self.assume_only(uses.iter().map(|used| !used.2));
        self.assume_only([]);
        (!may_skip).then_some((choices, successors))
    }

    fn least(&self, view: View) -> i64 {
        self.kernel.as_ref().map_or_else(|| self.flat.bounds(view).0, |kernel| kernel.cx.min(view))
    }

    /// Says whether propagation allows the atoms.
    fn assume_only(&mut self, atoms: impl IntoIterator<Item = Atom>) -> bool {
        let mut atoms = atoms.into_iter();
        let Some(kernel) = &mut self.kernel else { return atoms.all(|atom| atom == Atom::TRUE) };
        kernel.backtrack(0);
        atoms.all(|atom| {
            !kernel.cx.is_false(atom) && {
                kernel.decide(atom);
                kernel.propagate().is_ok()
            }
        })
    }
}
