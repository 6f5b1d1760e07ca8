//! The schedule in a model: its points in time, their precedences, and the resources.
//!
//! A point may have modes, such as a choice of machine. What each mode entails is found by
//! assuming it and evaluating the rest partially.

use rustc_hash::FxHashMap;

use super::links;
use super::machines::{self, Disjunction};
use crate::local_search::budget::Limit;
use crate::local_search::graph::{Dependence, Global, Graph, Id, Op};
use crate::local_search::partial::Partial;
use crate::local_search::problem::Problem;

/// Durations, gaps and release times stay within this, so that no path can overflow.
pub(super) const LONGEST: i64 = 1 << 41;
const MOST_NODES: usize = 1 << 18;
const MOST_MODES: u64 = 256;

/// A node's use of a resource, from `offset` after its time.
#[derive(Clone, Copy)]
pub(super) struct Booking {
    pub resource: usize,
    pub offset: i64,
    pub duration: i64,
    pub demand: i64,
}

#[derive(Clone, Default)]
pub(super) struct Mode {
    /// Of the decision that chooses.
    pub value: i64,
    /// The node's time less the value of its decision.
    pub shift: i64,
    pub release: i64,
    pub deadline: i64,
    pub bookings: Vec<Booking>,
    /// Each with the least gap from this node's time to its own.
    pub successors: Vec<(usize, i64)>,
}

pub(super) struct Node {
    /// The goal has none.
    pub decision: Option<usize>,
    pub chooser: Option<usize>,
    /// At least one.
    pub modes: Vec<Mode>,
}

#[derive(Default)]
pub(super) struct Layout {
    /// The last is the goal: the makespan, or whatever maximum of times the objective has.
    pub nodes: Vec<Node>,
    pub node_of: FxHashMap<usize, usize>,
    pub capacities: Vec<i64>,
    /// By pair of nodes: what must pass between them on a machine, beyond the first one's duration.
    pub setups: FxHashMap<(usize, usize), i64>,
    /// The goal's weight in the objective, and the other terms.
    pub goal_weight: i64,
    pub other_terms: Vec<(i64, Id)>,
}

/// A task of a global constraint. Rectangles of height 1 are tasks on the machine of their `lane`.
struct Task {
    resource: usize,
    terms: [Id; 4],
}

impl Layout {
    pub fn read(problem: &Problem, limit: &mut Limit) -> Option<Self> {
        let (graph, mut this) = (&problem.graph, Self::default());
        let tasks = this.read_tasks(problem);
        let disjunctions: Vec<_> =
            problem.constraints.iter().filter_map(|&id| Disjunction::of(graph, id)).collect();
        let starts =
            tasks.iter().filter_map(|task| times_in(graph, task.terms[0]).map(|own| own.1).next());
        starts
            .chain(disjunctions.iter().flat_map(|own| own.times))
            .for_each(|time| this.add_node(time));
        (2..MOST_NODES).contains(&this.nodes.len()).then_some(())?;
        limit.spend(40 * graph.len() as u64)?;
        links::add_linked_nodes(&mut this, problem);

        let choosers = graph
            .dependence(|decision| (!this.node_of.contains_key(&decision)).then_some(decision));
        let mut of_node: Vec<Vec<&Task>> = this.nodes.iter().map(|_| Vec::new()).collect();
        for task in &tasks {
            let node = match times_in(graph, task.terms[0]).next() {
                Some((_, time)) => this.node_of[&time],
                None => this.add_fixed_node(&mut of_node),
            };
            of_node[node].push(task);
            for term in task.terms {
                match (choosers[term.index()], this.nodes[node].chooser) {
                    (Dependence::None, _) => {}
                    (Dependence::One(own), None) => this.nodes[node].chooser = Some(own as usize),
                    (Dependence::One(own), Some(known)) if own as usize == known => {}
                    _ => return None,
                }
            }
        }
        machines::find_choosers(&mut this, graph, &disjunctions);
        let (mut partial, mut lanes) = (Partial::new(graph), FxHashMap::default());
        for (node, tasks) in of_node.iter().enumerate() {
            this.read_modes(node, tasks, graph, &mut partial, &mut lanes)?;
            limit.spend(partial.take_work())?;
        }
        links::read(&mut this, problem, limit)?;
        machines::gather(&mut this, graph, &disjunctions, limit)?;
        (!this.capacities.is_empty()).then_some(this)
    }

    pub fn goal(&self) -> usize {
        self.nodes.len() - 1
    }

    pub fn add_node(&mut self, decision: usize) {
        if *self.node_of.entry(decision).or_insert(self.nodes.len()) == self.nodes.len() {
            self.nodes.push(Node { decision: Some(decision), chooser: None, modes: Vec::new() });
        }
    }

    fn add_fixed_node(&mut self, of_node: &mut Vec<Vec<&Task>>) -> usize {
        self.nodes.push(Node { decision: None, chooser: None, modes: Vec::new() });
        of_node.push(Vec::new());
        self.nodes.len() - 1
    }

    fn read_tasks(&mut self, problem: &Problem) -> Vec<Task> {
        let (graph, mut tasks) = (&problem.graph, Vec::new());
        for &constraint in &problem.constraints {
            let resource = self.capacities.len();
            match graph.op(graph.as_test(constraint).0) {
                Op::Global(Global::Cumulative, terms) => {
                    self.capacities.push(graph.bounds(terms[0]).1);
                    let each = terms[1..].chunks_exact(3);
                    tasks.extend(
                        each.map(|own| Task {
                            resource,
                            terms: [own[0], own[1], own[2], Id::FALSE],
                        }),
                    );
                }
                Op::Global(Global::NoOverlap2d, terms)
                    if terms.chunks(4).all(|own| own[3] == Id::TRUE) =>
                {
                    self.capacities.push(1);
                    let each = terms.chunks_exact(4);
                    tasks.extend(
                        each.map(|own| Task {
                            resource,
                            terms: [own[0], own[2], Id::TRUE, own[1]],
                        }),
                    );
                }
                _ => {}
            }
        }
        tasks
    }

    fn read_modes(
        &mut self,
        node: usize,
        tasks: &[&Task],
        graph: &Graph,
        partial: &mut Partial,
        lanes: &mut FxHashMap<(usize, i64), usize>,
    ) -> Option<()> {
        let Node { decision, chooser, .. } = self.nodes[node];
        let values = chooser.map_or((0..=0).into(), |chooser| graph.domain(chooser).clone());
        let (low, high) = decision.map_or((0, 0), |decision| graph.bounds(graph.node_of(decision)));
        (values.size() <= MOST_MODES && low < LONGEST && high > -LONGEST).then_some(())?;
        for value in values.iter() {
            chooser.into_iter().for_each(|chooser| partial.values[chooser] = Some(value));
            let mut bookings = Vec::new();
            for task in tasks {
                let modest =
                    |value: i64| Some(value).filter(|value| value.unsigned_abs() < LONGEST as u64);
                let [duration, demand, lane] =
                    [1, 2, 3].map(|at| partial.constant(task.terms[at]).and_then(modest));
                let (start, mut resource) = (partial.affine(task.terms[0]), task.resource);
                (start.terms.len() == usize::from(decision.is_some())).then_some(())?;
                if lane? != 0 {
                    resource = *lanes.entry((resource, lane?)).or_insert(self.capacities.len());
                    self.capacities.resize(self.capacities.len().max(resource + 1), 1);
                }
                let booking = Booking {
                    resource,
                    offset: modest(start.constant)?,
                    duration: duration?,
                    demand: demand?,
                };
                bookings.extend((booking.duration > 0 && booking.demand > 0).then_some(booking));
            }
            let shift = bookings.first().map_or(0, |first| first.offset);
            bookings.iter_mut().for_each(|booking| booking.offset -= shift);
            if bookings.iter().all(|booking| booking.demand <= self.capacities[booking.resource]) {
                let (release, deadline) =
                    (low.max(-LONGEST) + shift, high.min(LONGEST << 18) + shift);
                self.nodes[node].modes.push(Mode {
                    value,
                    shift,
                    release,
                    deadline,
                    bookings,
                    successors: Vec::new(),
                });
            }
        }
        chooser.into_iter().for_each(|chooser| partial.values[chooser] = None);
        (!self.nodes[node].modes.is_empty()).then_some(())
    }

    /// Calls `visit` with each pair of modes of two nodes assumed.
    pub fn for_each_modes(
        &self,
        nodes: [usize; 2],
        partial: &mut Partial,
        mut visit: impl FnMut([usize; 2], &Partial),
    ) {
        let [a, b] = nodes.map(|node| &self.nodes[node]);
        for (first, a_mode) in a.modes.iter().enumerate() {
            for (second, b_mode) in b.modes.iter().enumerate() {
                if a.chooser.is_none() || a.chooser != b.chooser || a_mode.value == b_mode.value {
                    a.chooser
                        .into_iter()
                        .for_each(|chooser| partial.values[chooser] = Some(a_mode.value));
                    b.chooser
                        .into_iter()
                        .for_each(|chooser| partial.values[chooser] = Some(b_mode.value));
                    visit([first, second], partial);
                }
            }
        }
        [a, b]
            .into_iter()
            .filter_map(|node| node.chooser)
            .for_each(|chooser| partial.values[chooser] = None);
    }

    /// The decisions that a schedule sets: the choices, and then the times.
    pub fn decisions(&self) -> Vec<usize> {
        let mut choosers: Vec<_> = self.nodes.iter().filter_map(|node| node.chooser).collect();
        choosers.sort_unstable();
        choosers.dedup();
        choosers.into_iter().chain(self.nodes.iter().filter_map(|node| node.decision)).collect()
    }

    /// Gives each decision of a node its value.
    pub fn write(&self, node: usize, mode: usize, time: i64, mut set: impl FnMut(usize, i64)) {
        let (node, mode) = (&self.nodes[node], &self.nodes[node].modes[mode]);
        node.chooser.into_iter().for_each(|chooser| set(chooser, mode.value));
        node.decision.into_iter().for_each(|decision| set(decision, time - mode.shift));
    }

    /// The mode and the time of each node.
    pub fn schedule_of(&self, decisions: &[i64]) -> (Vec<usize>, Vec<i64>) {
        let each = self.nodes.iter().map(|node| {
            let chosen = node
                .chooser
                .and_then(|at| node.modes.iter().position(|mode| mode.value == decisions[at]));
            let mode = chosen.unwrap_or(0);
            let time =
                node.decision.map_or(0, |at| decisions[at].clamp(-LONGEST << 18, LONGEST << 18));
            (mode, time + node.modes[mode].shift)
        });
        each.unzip()
    }
}

/// The decisions in a sum that could be points in time, each with its sign, widest first.
pub(super) fn times_in(graph: &Graph, term: Id) -> impl Iterator<Item = (i64, usize)> {
    let mut terms = graph.linear(term).terms;
    terms.retain(|&(weight, id)| matches!(weight, 1 | -1) && !graph.is_condition(id));
    terms.sort_by_key(|term| std::cmp::Reverse(graph.span(term.1)));
    terms.into_iter().filter_map(|(weight, id)| Some((weight, graph.as_decision(id)?)))
}
