//! Time-tabling, with the pointwise explanations of Schutt, Feydy, Stuckey and Wallace (2011).
//!
//! At no time do the running tasks together demand more than the capacity.
//!
//! A task that must start before it can end surely runs in between: that is its compulsory part.
//! The compulsory parts add up to a profile, and every task must keep clear of the times at which
//! the profile leaves it too little.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, Task, trace};
//! let mut model = Model::new();
//! let (a, b) = (model.int(0..=1), model.int(0..=9));
//! let tasks = [Task::new(a, 4).demand(2), Task::new(b, 2).demand(2), Task::new(20, 1)];
//! model.post(Constraint::cumulative(tasks, 3));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[1], (4..=9).into()); // The first surely runs in 1..4.
//! # Ok::<(), cp_core::Error>(())
//! ```

use smallvec::SmallVec;

use super::tasks::{Profile, Step, Task, Window, both_ways, push_unless_constant, read_windows};
use crate::kernel::{
    Atom, Context, Past, Priority, Propagation, Propagator, Rule, Subscriptions, TrailedInt, View,
};

const PEAK: Rule =
    Rule::new("time-table-peak", "the capacity must cover the tasks that surely run together");
const NO_ROOM: Rule = Rule::new(
    "time-table",
    "a task cannot run at a time when those that surely run then leave it too little",
);
const LEFT_OVER: Rule = Rule::new(
    "time-table-demand",
    "a task can use no more than is left by those that surely run beside it",
);
const LEFT_OUT: Rule = Rule::new(
    "time-table-absent",
    "an optional task is left out if it would run at a time with too little left for it",
);

/// A task is moved past a step one time point after another, which makes for the most general
/// explanations, unless that would take more moves than this.
const MOST_MOVES: i64 = 4;

/// What an explanation needs to know of an inference, besides the domains.
#[derive(Clone, Copy)]
enum Inference {
    Peak { time: i64 },
    Delay { way: usize, task: usize, step_from: i64 },
    Demand { task: usize, time: i64 },
    Absence { task: usize, time: i64 },
}

pub(crate) struct TimeTable {
    tasks: [Box<[Task]>; 2],
    capacity: View,
    /// The tasks whose presence or demand may be open.
    flexible: Box<[usize]>,
    windows: Vec<Window>,
    profile: Profile,
    /// The cues are places in here. The length says how many have outlived backtracking.
    journal: Vec<Inference>,
    journal_length: TrailedInt,
}

impl TimeTable {
    pub fn new(post: &mut crate::constraints::Poster, tasks: &[Task], capacity: View) -> Self {
        let is_flexible = |task: &Task| !post.is_true(task.present) || !post.is_fixed(task.demand);
        Self {
            tasks: both_ways(tasks),
            capacity,
            flexible: (0..tasks.len()).filter(|&i| is_flexible(&tasks[i])).collect(),
            windows: Vec::new(),
            profile: Profile::default(),
            journal: Vec::new(),
            journal_length: post.new_trailed(0),
        }
    }
}

impl Propagator for TimeTable {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.tasks[0].iter().for_each(|task| task.subscribe(on));
        on.max_change(self.capacity);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        self.journal.truncate(cx.get(self.journal_length) as usize);
        read_windows(&self.tasks[0], cx, &mut self.windows);
        self.profile.rebuild(&self.windows);
        cx.spend(2 * self.windows.len() + 8 * self.profile.steps.len())?;
        let Some(&peak) = self.profile.steps.iter().max_by_key(|step| step.load) else {
            return Ok(());
        };
        if peak.load > cx.min(self.capacity) {
            let cue = self.note(Inference::Peak { time: middle(peak.from, peak.to) }, cx);
            cx.remove_below(self.capacity, peak.load, PEAK.lazily(cue))?;
        }
        for at in 0..self.flexible.len() {
            self.limit_use(self.flexible[at], cx)?;
        }

        let capacity = cx.max(self.capacity);
        let can_move = |w: &Window| {
            w.is_present && (w.earliest_start < w.latest_start || w.earliest_end < w.latest_end)
        };
        let most = self.windows.iter().filter(|w| can_move(w)).map(|w| w.demand).max();
        self.profile.steps.retain(|step| most.unwrap_or(0) > capacity - step.load);
        if self.profile.steps.is_empty() {
            return Ok(());
        }
        for way in 0..2 {
            for task in 0..self.windows.len() {
                let window = &self.windows[task];
                if can_move(window) && window.demand > capacity - peak.load {
                    self.delay(way, task, capacity - window.demand, cx)?;
                }
            }
            self.profile.mirror();
        }
        Ok(())
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let capacity = then.max(self.capacity);
        let (task, from, to, demand) = match self.journal[cue as usize] {
            Inference::Peak { time } => {
                let load = then.needed_min(self.capacity);
                explain_load(
                    self.covering(None, time, time + 1),
                    time,
                    time + 1,
                    load,
                    then,
                    because,
                );
                return;
            }
            Inference::Delay { way, task, step_from } => {
                // It would run at some time in `from..to`, which is one point if that will do.
                let delayed = &self.tasks[way][task];
                let to = then.needed_min(delayed.start).max(step_from + 1);
                let from = to.min(then.min(delayed.end)) - 1;
                let demand = then.min(delayed.demand);
                because.extend([delayed.end.at_least(from + 1), delayed.demand.at_least(demand)]);
                delayed.explain_length((to - from > 1).into(), because);
                if way == 0 { (task, from, to, demand) } else { (task, -to, -from, demand) }
            }
            Inference::Demand { task, time } => {
                let Task { start, end, demand, present, .. } = self.tasks[0][task];
                because.extend([start.at_most(time), end.at_least(time + 1), present]);
                (task, time, time + 1, 1 - then.needed_min(-demand))
            }
            Inference::Absence { task, time } => {
                let Task { start, end, demand, .. } = self.tasks[0][task];
                let least = then.min(demand);
                because.extend([start.at_most(time), end.at_least(time + 1)]);
                because.push(demand.at_least(least));
                (task, time, time + 1, least)
            }
        };
        let others = self.covering(Some(task), from, to);
        let spare = explain_load(others, from, to, capacity - demand + 1, then, because);
        push_unless_constant(self.capacity.at_most(capacity + spare), because);
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}

impl TimeTable {
    /// Moves the task's start past each step that it would overlap and whose load exceeds `room`.
    #[inline]
    fn delay(&mut self, way: usize, task: usize, room: i64, cx: &mut Context) -> Propagation {
        let Task { start, end, duration, .. } = self.tasks[way][task];
        let window = &self.windows[task];
        let own_part = match way {
            0 => window.latest_start..window.earliest_end,
            _ => -window.earliest_end..-window.latest_start,
        };
        let steps = self.profile.steps.len();
        for at in steps - self.profile.after(cx.min(start)).len()..steps {
            let Step { from, to, load } = self.profile.steps[at];
            if from >= cx.min(end) {
                break;
            }
            if load <= room || own_part.contains(&from) {
                continue;
            }
            while cx.min(start) < to.min(cx.min(end)) {
                let length = cx.min(duration);
                let is_far = length > 0 && (to - cx.min(end)) / MOST_MOVES >= length;
                let target = if is_far { to } else { to.min(cx.min(end)) };
                let cue = self.note(Inference::Delay { way, task, step_from: from }, cx);
                cx.remove_below(start, target, NO_ROOM.lazily(cue))?;
            }
        }
        Ok(())
    }

    /// Where the task surely runs if it is present, it can have only what the others leave.
    fn limit_use(&mut self, task: usize, cx: &mut Context) -> Propagation {
        let (window, Task { demand, present, .. }) = (self.windows[task], self.tasks[0][task]);
        let (from, to) = (window.latest_start, window.earliest_end);
        if from >= to || cx.is_false(present) || (window.is_present && cx.is_fixed(demand)) {
            return Ok(());
        }
        let beside = self.profile.after(from).iter().take_while(|step| step.from < to);
        let highest = beside.max_by_key(|step| step.load).copied();
        let step = highest.unwrap_or(Step { from, to, load: 0 });
        let own = if window.has_compulsory_part() { window.demand } else { 0 };
        let left = cx.max(self.capacity) - (step.load - own);
        let time = middle(step.from.max(from), step.to.min(to));
        if window.is_present && cx.max(demand) > left {
            let cue = self.note(Inference::Demand { task, time }, cx);
            cx.remove_above(demand, left, LEFT_OVER.lazily(cue))?;
        } else if window.demand > left {
            let cue = self.note(Inference::Absence { task, time }, cx);
            cx.enforce(!present, LEFT_OUT.lazily(cue))?;
        }
        Ok(())
    }

    /// The tasks that surely ran throughout `from..to` at the last run. That was no earlier than
    /// any inference which still stands, so they include all that the inference rested on.
    fn covering(&self, except: Option<usize>, from: i64, to: i64) -> impl Iterator<Item = &Task> {
        let covers = move |&(task, window): &(usize, &Window)| {
            (window.latest_start <= from) & (to <= window.earliest_end) && Some(task) != except
        };
        self.windows.iter().enumerate().filter(covers).map(|(task, _)| &self.tasks[0][task])
    }

    #[inline]
    fn note(&mut self, inference: Inference, cx: &mut Context) -> usize {
        let cue = self.journal.len();
        if cx.keeps_reasons() {
            self.journal.push(inference);
            cx.set(self.journal_length, cue as u64 + 1);
        }
        cue
    }
}

fn middle(from: i64, to: i64) -> i64 {
    from + (to - from - 1) / 2
}

/// Names as few tasks as will do that run throughout `from..to` and together demand `load`.
/// Returns how much more than that they demand.
fn explain_load<'a>(
    tasks: impl Iterator<Item = &'a Task>,
    from: i64,
    to: i64,
    load: i64,
    then: &Past,
    because: &mut Vec<Atom>,
) -> i64 {
    let mut running: SmallVec<[(bool, i64, &Task); 16]> = SmallVec::new();
    for task in tasks {
        if then.is_true(task.start.at_most(from))
            && then.is_true(task.end.at_least(to))
            && then.is_true(task.present)
        {
            let is_free = then.root_min(-task.start) >= -from && then.root_min(task.end) >= to;
            running.push((is_free, then.min(task.demand), task));
        }
    }
    running.sort_unstable_by_key(|&(is_free, demand, _)| (is_free, demand));
    let mut spare = running.iter().map(|task| task.1).sum::<i64>() - load;
    debug_assert!(spare >= 0, "the profile was built from these tasks");
    for (_, demand, task) in running {
        if demand <= spare {
            spare -= demand;
        } else {
            because.extend([task.start.at_most(from), task.end.at_least(to)]);
            push_unless_constant(task.present, because);
            push_unless_constant(task.demand.at_least(demand), because);
        }
    }
    spare
}

#[test]
fn agrees_with_its_meaning() {
    super::tasks::cases::check_resource(|post, tasks, capacity| {
        let time_table = TimeTable::new(post, tasks, capacity);
        post.propagator(time_table);
    });
}

#[test]
fn passes_a_long_task_in_one_move() {
    use super::tasks::cases::peak;
    use crate::constraints::harness::{self, Values};
    use crate::flat::FlatTask;
    harness::check(|case| {
        let long = 1 << case.between(3, 50);
        let tasks = [(case.view(), long), (case.var([-2, 1, 4, long - 1, long + 2, long + 9]), 1)]
            .map(|(start, least)| FlatTask {
                start,
                duration: case.fresh(least - 1..=least + 1),
                demand: View::constant(1),
                present: Atom::TRUE,
            });
        let post = move |post: &mut crate::constraints::Poster| {
            let tasks = tasks.map(|task| post.task(&task));
            let time_table = TimeTable::new(post, &tasks, View::constant(1));
            post.propagator(time_table);
        };
        (post, move |v: &Values| peak(&tasks, v) <= 1)
    });
}
