//! Random tasks for the harness, and what it means for them to share a resource.

use super::Task;
use crate::constraints::Poster;
use crate::constraints::harness::{Case, Values};
use crate::flat::FlatTask;
use crate::kernel::{Atom, View};

/// Up to five tasks that crowd each other, near zero or near the limits of time.
pub(crate) fn tasks(case: &mut Case, most_demand: i64) -> Vec<FlatTask> {
    let count = case.up_to(5).max(case.up_to(5));
    let origin = origin(case);
    let latest = origin + case.between(2, 2 + 2 * count as i64);
    let variety = [0.0, 0.15, 0.4][case.up_to(2)];
    let task = |case: &mut Case| FlatTask {
        start: case.view_in(origin..=latest),
        duration: size(case, 4, variety),
        demand: if most_demand > 1 { size(case, most_demand, variety) } else { View::constant(1) },
        present: if case.rng.chance(variety) { case.atom() } else { Atom::TRUE },
    };
    (0..count).map(|_| task(case)).collect()
}

pub(crate) fn origin(case: &mut Case) -> i64 {
    [0, 0, -3, -3, (1 << 61) - 64, 64 - (1 << 61)][case.up_to(5)]
}

pub(crate) fn size(case: &mut Case, most: i64, variety: f64) -> View {
    if case.rng.chance(variety) {
        case.view_in(0..=most)
    } else {
        View::constant(case.between(0, most).max(case.between(0, most)))
    }
}

/// The highest load. It is reached as some task starts.
pub(crate) fn peak(tasks: &[FlatTask], v: &Values) -> i128 {
    let load = |time: i128| -> i128 {
        let runs = |task: &&FlatTask| {
            v.holds(task.present) && (0..v.of(task.duration)).contains(&(time - v.of(task.start)))
        };
        tasks.iter().filter(runs).map(|task| v.of(task.demand)).sum()
    };
    tasks.iter().map(|task| load(v.of(task.start))).max().unwrap_or(0)
}

/// Checks a machine's propagator that `post` adds, without the order Booleans that would hide it.
pub(crate) fn check_machine(post: fn(&mut Poster, &[Task])) {
    crate::constraints::harness::check(|case| {
        let tasks = tasks(case, 1);
        let posted = tasks.clone();
        (
            move |poster: &mut Poster| {
                let tasks = poster.lasting_tasks(&posted);
                post(poster, &tasks);
            },
            move |v: &Values| peak(&tasks, v) <= 1,
        )
    });
}

/// The same for a cumulative resource.
pub(crate) fn check_resource(post: fn(&mut Poster, &[Task], View)) {
    crate::constraints::harness::check(|case| {
        let capacity = size(case, 4, 0.3);
        let tasks = tasks(case, 3);
        let posted = tasks.clone();
        (
            move |poster: &mut Poster| {
                let tasks: Vec<_> = posted.iter().map(|task| poster.task(task)).collect();
                post(poster, &tasks, capacity);
            },
            move |v: &Values| peak(&tasks, v) <= v.of(capacity),
        )
    });
}
