//! Vilím's detectable precedences (2004), on a Θ-tree.
//!
//! No two present tasks overlap. Posting makes a task of no length absent.
//!
//! If one task cannot end before another's latest start, the other comes first. A task starts no
//! earlier than all those found to come before it can have ended.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, Task, trace};
//! let mut model = Model::new();
//! let (a, b, c) = (model.int(0..=4), model.int(0..=4), model.int(2..=9));
//! model.post(Constraint::disjunctive([a, b, c].map(|start| Task::new(start, 3))));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[2], (6..=9).into()); // Both of the others come first.
//! # Ok::<(), cp_core::Error>(())
//! ```

use super::tasks::{Order, Task, ThetaTree, Window, both_ways, read_windows};
use crate::kernel::{Atom, Context, Priority, Propagation, Propagator, Rule, Subscriptions};

const AFTER: Rule = Rule::new(
    "detectable-precedence",
    "on one machine, a task waits for all those that it cannot come before",
);
const LEFT_OUT: Rule = Rule::new(
    "detectable-precedence-absent",
    "an optional task is left out if those that it would wait for end too late",
);

pub(crate) struct DetectablePrecedences {
    tasks: [Box<[Task]>; 2],
    /// For each way: by earliest start, by latest start and by earliest end.
    orders: [[Order; 3]; 2],
    windows: Vec<Window>,
    leaves: Box<[usize]>,
    tree: ThetaTree,
}

impl DetectablePrecedences {
    pub fn new(tasks: &[Task]) -> Self {
        Self {
            tasks: both_ways(tasks),
            orders: [(); 2].map(|()| [(); 3].map(|()| Order::new(tasks.len()))),
            windows: Vec::new(),
            leaves: vec![0; tasks.len()].into(),
            tree: ThetaTree::default(),
        }
    }

    fn delay_starts(&mut self, way: usize, cx: &mut Context) -> Propagation {
        let Self { tasks, orders, windows, leaves, tree } = self;
        let (tasks, [by_start, by_latest_start, by_end]) = (&tasks[way], &mut orders[way]);
        read_windows(tasks, cx, windows);
        let by_start = by_start.sort_by(|task| windows[task].earliest_start);
        by_start.iter().enumerate().for_each(|(leaf, &(_, task))| leaves[task] = leaf);
        let mut waiting = by_latest_start.sort_by(|task| windows[task].latest_start);
        let insert = |tree: &mut ThetaTree, task: usize| {
            tree.set_member(leaves[task], windows[task].earliest_start, windows[task].duration);
        };
        tree.clear(tasks.len());

        for &(end, i) in by_end.sort_by(|task| windows[task].earliest_end) {
            while let [(latest_start, earlier), rest @ ..] = waiting
                && *latest_start < end
            {
                if windows[*earlier].is_present {
                    insert(tree, *earlier);
                }
                waiting = rest;
            }
            let (task, window) = (&tasks[i], &windows[i]);
            let bound = if window.is_present { window.earliest_start } else { window.latest_start };
            if tree.end() <= bound || cx.is_false(task.present) {
                continue;
            }
            let is_member = window.is_present && window.latest_start < end;
            if is_member {
                tree.remove(leaves[i]);
            }
            if tree.end() > bound {
                // A reason may name every task, which on a huge machine must not outlast the limit.
                cx.spend(tasks.len() / 256)?;
                let start = tree.end().min(window.latest_start + 1);
                let explain = |because: &mut Vec<Atom>| {
                    let earlier = tree.members_from(tree.critical_leaf(start));
                    let earlier = earlier.map(|leaf| by_start[leaf].1);
                    explain(task, start, earlier.map(|j| (&tasks[j], &windows[j])), because);
                };
                if window.is_present {
                    let because = AFTER.with(|_, because| {
                        explain(because);
                        because.push(task.present);
                    });
                    cx.remove_below(task.start, start, because)?;
                } else {
                    let because = LEFT_OUT.with(|_, because| {
                        explain(because);
                        because.push(task.start.at_most(start - 1));
                    });
                    cx.enforce(!task.present, because)?;
                }
            }
            if is_member {
                insert(tree, i);
            }
        }
        cx.spend(24 * tasks.len())
    }
}

/// The earlier tasks all start before this one can end, and cannot all be done before `start`.
fn explain<'a>(
    task: &Task,
    start: i64,
    earlier: impl Iterator<Item = (&'a Task, &'a Window)> + Clone,
    because: &mut Vec<Atom>,
) {
    let work: i64 = earlier.clone().map(|(_, window)| window.duration).sum();
    let latest = earlier.clone().map(|(_, window)| window.latest_start).max();
    let latest = latest.expect("some task comes first");
    because.push(task.end.at_least(latest + 1));
    for (other, window) in earlier {
        because.extend([other.start.at_least(start - work), other.start.at_most(latest)]);
        other.explain_length(window.duration, because);
    }
}

impl Propagator for DetectablePrecedences {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.tasks[0].iter().for_each(|task| task.subscribe(on));
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        (0..2).try_for_each(|way| self.delay_starts(way, cx))
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}

#[test]
fn agrees_with_its_meaning() {
    super::tasks::cases::check_machine(|post, tasks| {
        post.propagator(DetectablePrecedences::new(tasks));
    });
}
