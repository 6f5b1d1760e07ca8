//! Overload checking and edge finding for tasks that share one machine, on Vilím's Θ-Λ-tree (2004).
//!
//! The tasks that must run within a period have to fit into it. If one more would not fit, that one
//! ends after the period, and so comes after all of them.

use super::tasks::{Order, Task, ThetaTree, Window, both_ways, read_windows};
use crate::constraints::common::backoff::Redundant;
use crate::kernel::{Atom, Conflict, Context, Rule, Subscriptions};

const OVERLOAD: Rule = Rule::new(
    "machine-overload",
    "these tasks together take longer than the period they must share",
);
const LAST: Rule = Rule::new(
    "edge-finding",
    "a task that cannot fit into a period along with the tasks due in it must go beyond them all",
);
const LEFT_OUT: Rule = Rule::new(
    "machine-overload-absent",
    "an optional task is left out if it would overload the period in which it must run",
);

pub(crate) struct EdgeFinding {
    tasks: [Box<[Task]>; 2],
    /// For each way: by earliest start and by latest end.
    orders: [[Order; 2]; 2],
    windows: Vec<Window>,
    leaves: Box<[usize]>,
    tree: ThetaTree,
}

impl EdgeFinding {
    pub fn new(tasks: &[Task]) -> Self {
        Self {
            tasks: both_ways(tasks),
            orders: [(); 2].map(|()| [(); 2].map(|()| Order::new(tasks.len()))),
            windows: Vec::new(),
            leaves: vec![0; tasks.len()].into(),
            tree: ThetaTree::default(),
        }
    }

    /// Takes the deadlines from last to first. The tree's members are the present tasks due by the
    /// deadline; its candidates are those due later, and the optional ones due by then.
    fn delay_starts(&mut self, way: usize, cx: &mut Context) -> Result<bool, Conflict> {
        let Self { tasks, orders, windows, leaves, tree } = self;
        let (tasks, [by_start, by_end]) = (&tasks[way], &mut orders[way]);
        read_windows(tasks, cx, windows);
        let by_start = by_start.sort_by(|task| windows[task].earliest_start);
        tree.clear(tasks.len());
        for (leaf, &(start, task)) in by_start.iter().enumerate() {
            leaves[task] = leaf;
            if windows[task].is_present {
                tree.set_member(leaf, start, windows[task].duration);
            } else if !cx.is_false(tasks[task].present) && windows[task].duration > 0 {
                tree.set_candidate(leaf, start, windows[task].duration);
            }
        }
        cx.spend(40 * tasks.len())?;

        let (machine, mut pruned) = (Machine { tasks, windows, by_start }, false);
        for &(deadline, last) in by_end.sort_by(|task| windows[task].latest_end).iter().rev() {
            if tree.end() > deadline {
                let first = tree.critical_leaf(deadline + 1);
                let (from, work) = (by_start[first].0, machine.work(tree, first));
                return Err(cx.fail(OVERLOAD.with(|_, because| {
                    machine.explain(tree, first, from, from + work - 1, because);
                })));
            }
            while tree.end_with_candidate() > deadline {
                let (first, leaf) = tree.critical_leaf_and_candidate(deadline + 1);
                // A reason may name every task, which on a huge machine must not outlast the limit.
                cx.spend(tasks.len() / 256)?;
                pruned |= machine.exclude(tree, first, by_start[leaf].1, cx)?;
                tree.remove(leaf);
            }
            let window = &windows[last];
            if window.is_present {
                tree.set_candidate(leaves[last], window.earliest_start, window.duration);
            } else {
                tree.remove(leaves[last]);
            }
        }
        Ok(pruned)
    }
}

struct Machine<'a> {
    tasks: &'a [Task],
    windows: &'a [Window],
    /// The tree's leaves.
    by_start: &'a [(i64, usize)],
}

impl Machine<'_> {
    /// Task `i` does not fit in with the members from leaf `first` on.
    fn exclude(
        &self,
        tree: &ThetaTree,
        first: usize,
        i: usize,
        cx: &mut Context,
    ) -> Result<bool, Conflict> {
        let (task, window) = (&self.tasks[i], &self.windows[i]);
        if window.is_present && tree.end() <= cx.min(task.start) {
            return Ok(false);
        }
        let from = self.by_start[first].0;
        let to = from + self.work(tree, first) + window.duration - 1;
        let explain = |because: &mut Vec<Atom>| {
            self.explain(tree, first, from, to, because);
            because.extend([task.start.at_least(from), task.duration.at_least(window.duration)]);
        };
        if window.is_present {
            let start = tree.end();
            let because = LAST.with(|_, because| {
                explain(because);
                because.push(task.present);
                let critical = tree.critical_leaf(start);
                if critical != first {
                    self.explain(tree, critical, self.by_start[critical].0, to, because);
                }
            });
            cx.remove_below(task.start, start, because)?;
        } else {
            let because = LEFT_OUT.with(|_, because| {
                explain(because);
                because.push(task.end.at_most(to));
            });
            cx.enforce(!task.present, because)?;
        }
        Ok(true)
    }

    fn work(&self, tree: &ThetaTree, first: usize) -> i64 {
        tree.members_from(first).map(|leaf| self.windows[self.by_start[leaf].1].duration).sum()
    }

    /// The members from leaf `first` on all run within `from..to`.
    fn explain(&self, tree: &ThetaTree, first: usize, from: i64, to: i64, because: &mut Vec<Atom>) {
        for i in tree.members_from(first).map(|leaf| self.by_start[leaf].1) {
            let task = &self.tasks[i];
            because.extend([task.start.at_least(from), task.end.at_most(to)]);
            task.explain_length(self.windows[i].duration, because);
        }
    }
}

impl Redundant for EdgeFinding {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.tasks[0].iter().for_each(|task| task.subscribe(on));
    }

    fn prune(&mut self, cx: &mut Context) -> Result<bool, Conflict> {
        Ok(self.delay_starts(0, cx)? | self.delay_starts(1, cx)?)
    }
}

#[test]
fn agrees_with_its_meaning() {
    super::tasks::cases::check_machine(|post, tasks| {
        // The weakest company that makes it complete, so that it has the most left to do.
        let one = crate::kernel::View::constant(1);
        let time_table = super::time_table::TimeTable::new(post, tasks, one);
        post.propagator(time_table);
        post.propagator(crate::constraints::common::backoff::Backoff::new(EdgeFinding::new(tasks)));
    });
}
