//! A neighbourhood that frees some tasks, and keeps the order of the others but not their times.

use std::sync::Arc;

use super::super::{Kept, Neighbourhood};
use super::layout::{Layout, Resource};
use crate::flat::FlatTask;
use crate::kernel::{Atom, VarId, View};
use crate::rng::Rng;

/// Which tasks are freed.
#[derive(Clone, Copy)]
pub(super) enum Focus {
    /// Those that start one after another.
    Period,
    /// Any.
    Tasks,
    /// Those on a few resources.
    Resources,
}

pub(super) struct PartialOrder {
    pub layout: Arc<Layout>,
    pub focus: Focus,
}

impl Neighbourhood for PartialOrder {
    fn keep(&mut self, solution: &[i64], freedom: f64, rng: &mut Rng) -> Kept {
        let value = |view: View| view.value_at(solution[view.var().index()]);
        let is_free = self.choose_free(&value, freedom, rng);
        let mut kept = Kept::default();
        for resource in &self.layout.resources {
            let mut users = Vec::new();
            for (_, task) in resource.tasks.iter().filter(|(node, _)| !is_free[*node]) {
                let is_present = task.present.admits(value(task.present.var().into()));
                kept.atoms.push(if is_present { task.present } else { !task.present });
                if is_present {
                    kept.atoms.extend([task.duration, task.demand].map(|x| x.equals(value(x))));
                    users.extend((value(task.duration) > 0).then_some(task));
                }
            }
            chain(resource, users, &value, &mut kept.orders);
        }
        kept.atoms.retain(|atom: &Atom| atom.var() != VarId::ZERO);
        kept.orders.retain(|(end, start)| end.var() != start.var());
        kept.orders.sort_unstable();
        kept.orders.dedup();
        kept
    }
}

impl PartialOrder {
    /// By node.
    fn choose_free(&self, value: &impl Fn(View) -> i64, freedom: f64, rng: &mut Rng) -> Vec<bool> {
        let Layout { nodes, resources, .. } = &*self.layout;
        let count = ((freedom * nodes.len() as f64) as usize).clamp(2, nodes.len());
        let mut ranked: Vec<_> = (0..nodes.len()).collect();
        rng.shuffle(&mut ranked);
        match self.focus {
            Focus::Tasks => {}
            Focus::Period => {
                ranked.sort_by_key(|&node| value(nodes[node].time));
                let first = rng.below(nodes.len()).saturating_sub(count / 2);
                ranked.rotate_left(first.min(nodes.len() - count));
            }
            Focus::Resources => {
                let mut ranks = vec![u64::MAX; nodes.len()];
                for resource in resources {
                    let rank = rng.next();
                    for &(node, task) in &resource.tasks {
                        if task.present.admits(value(task.present.var().into()))
                            && value(task.demand) > 0
                        {
                            ranks[node] = ranks[node].min(rank);
                        }
                    }
                }
                ranked.sort_by_key(|&node| ranks[node]);
            }
        }
        let mut is_free = vec![false; nodes.len()];
        ranked[..count].iter().for_each(|&node| is_free[node] = true);
        is_free
    }
}

/// Lets each task take over its share of the resource from tasks that have ended, and keeps it
/// after those. Whatever their times then, these tasks cannot overload the resource.
fn chain(
    resource: &Resource,
    mut users: Vec<&FlatTask>,
    value: &impl Fn(View) -> i64,
    orders: &mut Vec<(View, View)>,
) {
    users.sort_by_key(|task| value(task.start));
    // The ends of tasks, ascending, each with the share that it has not yet handed on.
    let mut holders: Vec<(View, i64)> = Vec::new();
    let mut untouched = value(resource.capacity);
    for task in users {
        let fresh = value(task.demand).min(untouched);
        let mut wanted = value(task.demand) - fresh;
        untouched -= fresh;
        for (end, share) in &mut holders {
            if wanted == 0 {
                break;
            }
            let taken = wanted.min(*share);
            (wanted, *share) = (wanted - taken, *share - taken);
            orders.push((*end, task.start));
        }
        let end = task.start.plus(value(task.duration));
        let at = holders.partition_point(|holder| value(holder.0) <= value(end));
        holders.insert(at, (end, value(task.demand)));
        holders.retain(|holder| holder.1 > 0);
    }
}
