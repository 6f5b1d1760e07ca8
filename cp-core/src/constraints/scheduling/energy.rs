//! Time-table edge finding (Vilím, 2011; Schutt, Feydy and Stuckey, 2013).
//!
//! A resource offers `capacity × length` of energy in any period, and its tasks cannot use more.
//!
//! This is time-table edge finding. A quick scan over the periods from an earliest start to a
//! latest end picks out those that look too full, and each of them is then added up exactly.
//! Posting has shown that all the energies fit 64 bits.

use super::tasks::{Order, Profile, Task, Window, both_ways, push_unless_constant, read_windows};
use crate::constraints::common::backoff::Redundant;
use crate::kernel::{Atom, Conflict, Context, Domains, Rule, Subscriptions, View};

const OVERLOAD: Rule =
    Rule::new("energy-overload", "the work that must be done in a period needs this much capacity");
const SQUEEZE: Rule = Rule::new(
    "energy-edge-finding",
    "the others' work leaves so little of a period that most of this task must fall outside it",
);

pub(crate) struct Energy {
    tasks: [Box<[Task]>; 2],
    capacity: View,
    by_start: [Order; 2],
    windows: Vec<Window>,
    profile: Profile,
    /// The energy of the profile from each step on.
    energy_from: Vec<i64>,
    loose: Vec<Loose>,
    ends: Vec<i64>,
}

/// A task that is longer than its compulsory part.
struct Loose {
    task: usize,
    window: Window,
    free_length: i64,
    /// The energy of the profile from its earliest start on.
    profile_after: i64,
}

impl Energy {
    pub fn new(tasks: &[Task], capacity: View) -> Self {
        Self {
            tasks: both_ways(tasks),
            capacity,
            by_start: [(); 2].map(|()| Order::new(tasks.len())),
            windows: Vec::new(),
            profile: Profile::default(),
            energy_from: Vec::new(),
            loose: Vec::new(),
            ends: Vec::new(),
        }
    }
}

impl Redundant for Energy {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.tasks[0].iter().for_each(|task| task.subscribe(on));
        on.max_change(self.capacity);
    }

    fn prune(&mut self, cx: &mut Context) -> Result<bool, Conflict> {
        let mut pruned = false;
        for way in 0..2 {
            self.prepare(way, cx);
            cx.spend(16 * self.windows.len())?;
            for &to in &self.ends {
                cx.spend(self.loose.len())?;
                if let Some((from, squeezed)) = self.crowded_period(to, cx.max(self.capacity)) {
                    cx.spend(4 * self.windows.len())?;
                    let period = Period { tasks: &self.tasks[way], from, to };
                    pruned |= period.prune(self.capacity, squeezed, cx)?;
                }
            }
        }
        Ok(pruned)
    }
}

impl Energy {
    fn prepare(&mut self, way: usize, cx: &Context) {
        read_windows(&self.tasks[way], cx, &mut self.windows);
        self.profile.rebuild(&self.windows);
        self.energy_from.clear();
        self.energy_from.resize(self.profile.steps.len() + 1, 0);
        for (at, step) in self.profile.steps.iter().enumerate().rev() {
            self.energy_from[at] = self.energy_from[at + 1] + step.load * (step.to - step.from);
        }
        self.loose.clear();
        let by_start = self.by_start[way].sort_by(|task| self.windows[task].earliest_start);
        for &(start, task) in by_start {
            let window = self.windows[task];
            let free_length = window.duration - (window.earliest_end - window.latest_start).max(0);
            if window.is_present && window.demand > 0 && free_length > 0 {
                let profile_after = energy_after(&self.profile, &self.energy_from, start);
                self.loose.push(Loose { task, window, free_length, profile_after });
            }
        }
        self.ends.clear();
        self.ends.extend(self.loose.iter().map(|loose| loose.window.latest_end));
        self.ends.sort_unstable();
        self.ends.dedup();
    }

    /// The start of a period ending at `to` that is overloaded, or would be if the task given with
    /// it started as early as it can.
    fn crowded_period(&self, to: i64, capacity: i64) -> Option<(i64, Option<usize>)> {
        let mut used = -energy_after(&self.profile, &self.energy_from, to);
        let (mut most_extra, mut hungriest, mut found) = (0, None, None);
        let count = self.loose.partition_point(|loose| loose.window.earliest_start < to);
        for Loose { task, window, free_length, profile_after } in self.loose[..count].iter().rev() {
            let from = window.earliest_start;
            used += window.demand * (free_length - (window.latest_end - to).max(0)).max(0);
            let if_early = window.earliest_end.min(to) - from;
            let extra = window.demand * (if_early - (to - window.latest_start).max(0));
            if extra > most_extra {
                (most_extra, hungriest) = (extra, Some(*task));
            }
            let left = capacity * (to - from) - used - profile_after;
            if left < 0 {
                return Some((from, None));
            }
            if left < most_extra {
                found = Some((from, hungriest));
                most_extra = left;
            }
        }
        found
    }
}

fn energy_after(profile: &Profile, energy_from: &[i64], time: i64) -> i64 {
    let later = profile.after(time);
    let passed = later.first().map_or(0, |step| step.load * (time - step.from).max(0));
    energy_from[profile.steps.len() - later.len()] - passed
}

struct Period<'a> {
    tasks: &'a [Task],
    from: i64,
    to: i64,
}

impl Period<'_> {
    fn prune(
        &self,
        capacity: View,
        squeezed: Option<usize>,
        cx: &mut Context,
    ) -> Result<bool, Conflict> {
        let (length, most) = (self.to - self.from, cx.max(capacity));
        let used: i64 = self.uses(squeezed, cx).map(|(_, time, demand)| time * demand).sum();
        let left = most * length - used;
        if left < 0 {
            return Err(cx.fail(OVERLOAD.with(|cx, because| {
                because.push(capacity.at_most(most));
                self.explain(squeezed, -left - 1, cx, because);
            })));
        }
        let Some(task) = squeezed.map(|task| &self.tasks[task]) else { return Ok(false) };
        let window = task.window(cx);
        let allowed = left / window.demand;
        let if_early = (window.earliest_end - self.from).min(window.duration).min(length);
        if if_early <= allowed || self.to - allowed <= window.earliest_start {
            return Ok(false);
        }
        let because = SQUEEZE.with(|cx, because| {
            because.extend([capacity.at_most(most), task.demand.at_least(window.demand)]);
            because.push(task.end.at_least(self.from + allowed + 1));
            task.explain_length(allowed + 1, because);
            self.explain(squeezed, window.demand * (allowed + 1) - left - 1, cx, because);
        });
        cx.remove_below(task.start, self.to - allowed, because).map(|()| true)
    }

    /// The tasks that must use some of the period, with the least time and demand of each.
    fn uses<'a>(
        &'a self,
        except: Option<usize>,
        cx: &'a Domains,
    ) -> impl Iterator<Item = (&'a Task, i64, i64)> {
        self.tasks.iter().enumerate().filter_map(move |(i, task)| {
            let window = task.window(cx);
            let time = window.least_overlap(self.from, self.to);
            let counts = Some(i) != except && window.is_present && time > 0 && window.demand > 0;
            counts.then_some((task, time, window.demand))
        })
    }

    /// The `spare` energy is spent on leaving tasks out, and then on shortening their stay.
    fn explain(
        &self,
        except: Option<usize>,
        mut spare: i64,
        cx: &Domains,
        because: &mut Vec<Atom>,
    ) {
        let mut uses: Vec<_> = self.uses(except, cx).collect();
        uses.sort_unstable_by_key(|&(_, time, demand)| time * demand);
        for (task, time, demand) in uses {
            let cut = time.min(spare / demand);
            spare -= cut * demand;
            let time = time - cut;
            if time > 0 {
                because.push(task.end.at_least(self.from + time));
                because.push(task.start.at_most(self.to - time));
                push_unless_constant(task.demand.at_least(demand), because);
                task.explain_length(time, because);
            }
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    super::tasks::cases::check_resource(|post, tasks, capacity| {
        let time_table = super::time_table::TimeTable::new(post, tasks, capacity);
        post.propagator(time_table);
        post.propagator(crate::constraints::common::backoff::Backoff::new(Energy::new(
            tasks, capacity,
        )));
    });
}
