//! A neighbourhood that frees some tasks, and keeps the order of the others but not their times.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::neighbourhoods::{Kept, Neighbourhood};
use crate::flat::{Flat, FlatTask, Primitive};
use crate::kernel::{Atom, VarId, View};
use crate::rng::Rng;

struct Resource {
    /// Each with the number of its start.
    tasks: Vec<(usize, FlatTask)>,
    capacity: View,
}

#[derive(Default)]
struct Layout {
    starts: Vec<View>,
    resources: Vec<Resource>,
}

/// One for each focus, if the model has resources.
pub(super) fn neighbourhoods(flat: &Flat) -> Vec<Box<dyn Neighbourhood>> {
    let (mut layout, mut numbers) = (Layout::default(), FxHashMap::default());
    for posted in flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE) {
        let (tasks, capacity) = match &posted.primitive {
            Primitive::Disjunctive { tasks } => (tasks, View::constant(1)),
            Primitive::Cumulative { tasks, capacity } => (tasks, *capacity),
            _ => continue,
        };
        let numbered = |task: &FlatTask| {
            let fixed_at = (task.start.var() == VarId::ZERO).then_some(task.start.offset);
            let number = numbers.entry((task.start.var(), fixed_at)).or_insert_with(|| {
                layout.starts.push(task.start);
                layout.starts.len() - 1
            });
            (*number, *task)
        };
        let tasks = tasks.iter().map(numbered).collect();
        layout.resources.push(Resource { tasks, capacity });
    }
    let mut focuses =
        if layout.starts.len() > 1 { vec![Focus::Period, Focus::Tasks] } else { vec![] };
    focuses.extend(
        (layout.starts.len() > 1 && layout.resources.len() > 2).then_some(Focus::Resources),
    );
    let layout = Arc::new(layout);
    let neighbourhood = |focus| Box::new(PartialOrder { layout: Arc::clone(&layout), focus }) as _;
    focuses.into_iter().map(neighbourhood).collect()
}

/// Which tasks are freed.
#[derive(Clone, Copy)]
enum Focus {
    /// Those that start one after another.
    Period,
    /// Any.
    Tasks,
    /// Those on a few resources.
    Resources,
}

struct PartialOrder {
    layout: Arc<Layout>,
    focus: Focus,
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
    /// By start.
    fn choose_free(&self, value: &impl Fn(View) -> i64, freedom: f64, rng: &mut Rng) -> Vec<bool> {
        let Layout { starts, resources } = &*self.layout;
        let count = ((freedom * starts.len() as f64) as usize).clamp(2, starts.len());
        let mut ranked: Vec<_> = (0..starts.len()).collect();
        rng.shuffle(&mut ranked);
        match self.focus {
            Focus::Tasks => {}
            Focus::Period => {
                ranked.sort_by_key(|&node| value(starts[node]));
                let first = rng.below(starts.len()).saturating_sub(count / 2);
                ranked.rotate_left(first.min(starts.len() - count));
            }
            Focus::Resources => {
                let mut ranks = vec![u64::MAX; starts.len()];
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
        let mut is_free = vec![false; starts.len()];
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

#[test]
fn a_neighbourhood_holds_its_own_solution() {
    use crate::compile::{Settings, compile};
    use crate::{Constraint, Model, Solver, Task};
    for seed in 0..20 {
        let (mut rng, mut model) = (Rng::new(seed), Model::new());
        let tasks: Vec<_> =
            (0..8).map(|_| Task::new(model.int(0..=60), rng.between(1, 6))).collect();
        for capacity in [3, 4, 5] {
            let users = tasks.iter().map(|task| task.clone().demand(rng.between(1, 3)));
            model.post(Constraint::cumulative(users, capacity));
        }
        let flat = compile(&model, &Settings::default()).unwrap();
        let outcome = Solver::new(&model).solve().unwrap();
        let solution = [&[0], outcome.solution().unwrap().values()].concat();
        let value = |view: View| view.value_at(solution[view.var().index()]);
        for mut neighbourhood in neighbourhoods(&flat) {
            let orders = neighbourhood.keep(&solution, 0.2, &mut rng).orders;
            assert!(!orders.is_empty() && orders.iter().all(|&(a, b)| value(a) <= value(b)));
        }
    }
}
