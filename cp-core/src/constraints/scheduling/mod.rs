//! Posting machines, cumulative resources and rectangles.

mod detectable_precedences;
mod edge_finding;
mod energy;
mod no_overlap_2d;
mod tasks;
mod time_table;

use self::detectable_precedences::DetectablePrecedences;
use self::edge_finding::EdgeFinding;
use self::energy::Energy;
use self::no_overlap_2d::{NoOverlap2d, Rectangle, sides};
use self::tasks::Task;
use self::time_table::TimeTable;
use crate::constraints::Poster;
use crate::constraints::common::backoff::Backoff;
use crate::flat::{FlatRectangle, FlatTask, Primitive};
use crate::kernel::{Atom, View};

/// Up to this many tasks or rectangles, a learning kernel gets a Boolean for each way in which two
/// can be apart. Nogoods over those hold wherever in time the pair lies.
const MOST_ORDERED: usize = 64;

impl Poster<'_> {
    pub(super) fn disjunctive(&mut self, tasks: &[FlatTask]) {
        let tasks = self.lasting_tasks(tasks);
        self.machine(&tasks);
    }

    fn machine(&mut self, tasks: &[Task]) {
        if tasks.len() < 2 {
            return;
        }
        if self.learns() && tasks.len() <= MOST_ORDERED {
            for (i, a) in tasks.iter().enumerate() {
                tasks[..i].iter().for_each(|b| self.one_after_the_other(a, b));
            }
        } else {
            self.propagator(DetectablePrecedences::new(tasks));
        }
        if tasks.len() > 2 {
            self.propagator(Backoff::new(EdgeFinding::new(tasks)));
        }
    }

    pub(super) fn cumulative(&mut self, tasks: &[FlatTask], capacity: View) {
        self.clause([capacity.at_least(0)]);
        let most = self.max(capacity);
        let mut users = Vec::new();
        for &(mut task) in tasks {
            if self.max(task.demand) <= 0 || !self.can_last(&task) {
                continue;
            }
            // A demand of all or nothing is an optional task in disguise.
            if self.min(task.demand) == 0 && self.size(task.demand) == 2 {
                task.present = self.conjunction(&[task.present, task.demand.at_least(1)]);
                task.demand = View::constant(self.max(task.demand));
            }
            let least = self.min(task.demand);
            self.fits_alone(&task, capacity);
            if least <= most {
                users.push(task);
            }
        }
        if users.iter().map(|task| self.max(task.demand)).sum::<i64>() <= self.min(capacity) {
            return;
        }

        // No two of the hungriest tasks fit side by side.
        users.sort_by_key(|task| std::cmp::Reverse(self.min(task.demand)));
        let clash = |pair: &[FlatTask]| self.min(pair[0].demand) + self.min(pair[1].demand) > most;
        let exclusive = 1 + users.windows(2).take_while(|pair| clash(pair)).count();
        let is_machine =
            exclusive >= users.len() && users.iter().all(|task| self.is_fixed(task.demand));
        if is_machine || exclusive > 2 {
            self.disjunctive(&users[..exclusive.min(users.len())]);
        }
        if is_machine {
            // A later task's clause may have raised a demand, and no profile will see to that.
            users.iter().for_each(|task| self.fits_alone(task, capacity));
        } else {
            let tasks: Vec<_> = users.iter().map(|task| self.task(task)).collect();
            self.resource(&tasks, capacity);
        }
    }

    fn fits_alone(&mut self, task: &FlatTask, capacity: View) {
        let least = self.min(task.demand);
        self.clause([!task.present, task.duration.at_most(0), capacity.at_least(least)]);
    }

    fn resource(&mut self, tasks: &[Task], capacity: View) {
        let time_table = TimeTable::new(self, tasks, capacity);
        self.propagator(time_table);
        let first = tasks.iter().map(|task| self.min(task.start)).min().unwrap_or(0);
        let last = tasks.iter().map(|task| self.max(task.end)).max().unwrap_or(0);
        let demand: i128 = tasks.iter().map(|task| i128::from(self.max(task.demand))).sum();
        if (demand + i128::from(self.max(capacity))) * i128::from(last - first) < 1 << 61 {
            self.propagator(Backoff::new(Energy::new(tasks, capacity)));
        }
    }

    pub(super) fn no_overlap_2d(&mut self, flat: &[FlatRectangle]) {
        let mut extents = [Vec::new(), Vec::new()];
        let mut rectangles: Vec<Rectangle> = Vec::new();
        for &FlatRectangle { x, y, width, height } in flat {
            let present = self.conjunction(&[width.at_least(1), height.at_least(1)]);
            if !self.is_false(present) {
                let along = FlatTask { start: x, duration: width, demand: height, present };
                let across = FlatTask { start: y, duration: height, demand: width, present };
                rectangles.push([self.task(&along), self.task(&across)]);
                extents[0].push(along);
                extents[1].push(across);
            }
        }
        if self.learns() && rectangles.len() <= MOST_ORDERED {
            for (i, a) in rectangles.iter().enumerate() {
                for b in &rectangles[..i] {
                    self.some_order([a[0].present, b[0].present], &sides(a, b));
                }
            }
        } else {
            self.propagator(NoOverlap2d::new(&rectangles));
        }
        // Seen along either axis, the rectangles are tasks that share the room across it.
        for axis in (0..2).filter(|_| rectangles.len() > 2) {
            let across = || rectangles.iter().map(|rectangle| rectangle[1 - axis]);
            let bottom = across().map(|side| self.min(side.start)).fold(i64::MAX, i64::min);
            let top = self.greatest(across().map(|side| side.end).collect());
            self.cumulative(&extents[axis], top.plus(-bottom));
        }
    }

    fn greatest(&mut self, terms: Vec<View>) -> View {
        let min = terms.iter().map(|&term| self.min(term)).fold(i64::MIN, i64::max);
        let max = terms.iter().map(|&term| self.max(term)).fold(i64::MIN, i64::max);
        let result = self.new_var(min..=max);
        self.always().primitive(&Primitive::Max { terms, result });
        result
    }

    /// The task with its end, which all constraints on the task share.
    pub fn task(&mut self, &FlatTask { start, duration, demand, present }: &FlatTask) -> Task {
        let plain = |view| self.value(view).map_or(view, View::constant);
        let (duration, demand) = (plain(duration), plain(demand));
        let end = if let Some(length) = self.value(duration) {
            start.plus(length)
        } else if let Some(&end) = self.kernel.helpers.sums.get(&(start, duration)) {
            end
        } else {
            let (min, max) = (self.min(start), self.max(start));
            let end = self.new_var(min + self.min(duration)..=max + self.max(duration));
            self.always().sum_equals([(1, start), (1, duration), (-1, end)], 0);
            self.kernel.helpers.sums.insert((start, duration), end);
            end
        };
        Task { start, end, duration, demand, present }
    }

    /// The tasks of a machine, on which one that takes no time counts as absent.
    pub fn lasting_tasks(&mut self, tasks: &[FlatTask]) -> Vec<Task> {
        let mut lasting = Vec::new();
        for task in tasks {
            if self.can_last(task) {
                let present = self.conjunction(&[task.present, task.duration.at_least(1)]);
                lasting.push(self.task(&FlatTask { present, demand: View::constant(1), ..*task }));
            }
        }
        lasting
    }

    fn can_last(&self, task: &FlatTask) -> bool {
        self.max(task.duration) > 0 && !self.is_false(task.present)
    }

    fn one_after_the_other(&mut self, a: &Task, b: &Task) {
        let ways = [(a.end, b.start), (b.end, a.start)];
        let is_certain = !self.is_guarded() && self.is_true(a.present) && self.is_true(b.present);
        let is_new = |way| self.known_order(way).is_none();
        if is_certain && ways.into_iter().all(is_new) {
            let a_first = self.new_bool();
            self.define_order(a_first, ways[0]);
            self.define_order(!a_first, ways[1]);
        } else {
            self.some_order([a.present, b.present], &ways);
        }
    }

    /// If both are present, some end comes no later than its start.
    fn some_order(&mut self, present: [Atom; 2], ways: &[(View, View)]) {
        if ways.iter().any(|&way| self.known_order(way) == Some(Atom::TRUE)) {
            return;
        }
        let mut clause = vec![!present[0], !present[1]];
        for &way in ways {
            clause.push(self.known_order(way).unwrap_or_else(|| {
                let order = self.new_bool();
                self.define_order(order, way);
                order
            }));
        }
        self.clause(clause);
    }

    /// An atom that implies `end ≤ start`, and may be true whenever that holds.
    fn known_order(&self, (end, start): (View, View)) -> Option<Atom> {
        if self.max(end) <= self.min(start) {
            Some(Atom::TRUE)
        } else if self.min(end) > self.max(start) {
            Some(Atom::FALSE)
        } else {
            self.kernel.helpers.orders.get(&(end, start)).copied()
        }
    }

    fn define_order(&mut self, order: Atom, (end, start): (View, View)) {
        self.kernel.helpers.orders.insert((end, start), order);
        self.with_guard(order).sum_at_most([(1, end), (-1, start)], 0);
    }
}

#[cfg(test)]
mod tests {
    use super::tasks::cases::{peak, size, tasks};
    use crate::constraints::Poster;
    use crate::constraints::harness::{self, Values};
    use crate::flat::Primitive;

    #[test]
    fn disjunctive_agrees_with_its_meaning() {
        harness::check(|case| {
            let tasks = tasks(case, 1);
            let primitive = Primitive::Disjunctive { tasks: tasks.clone() };
            (primitive, move |v: &Values| peak(&tasks, v) <= 1)
        });
    }

    #[test]
    fn cumulative_agrees_with_its_meaning() {
        harness::check(|case| {
            let capacity = if case.rng.chance(0.1) { case.wild_view() } else { size(case, 4, 0.3) };
            let tasks = tasks(case, 3);
            let primitive = Primitive::Cumulative { tasks: tasks.clone(), capacity };
            (primitive, move |v: &Values| peak(&tasks, v) <= v.of(capacity))
        });
    }

    #[test]
    fn a_demand_that_another_task_raises_must_still_fit() {
        use crate::{Constraint, Engine, Model, Options, Solver, Task};
        let mut model = Model::new();
        let (size, length) = (model.int(0..=3), model.int(0..=3));
        // The second task can never run, so the first demands 3 and must take no time.
        let barred = Task::new(size, 2).demand(3).present_if(size.at_most(2));
        let tasks = [Task::new(length, length).demand(size), barred];
        model.post(Constraint::cumulative(tasks, 2));
        for engine in [Engine::Plain, Engine::Learning] {
            let outcome = Solver::with_options(&model, Options::new().engine(engine)).count();
            assert_eq!(outcome.unwrap().solutions(), 1);
        }
    }

    #[test]
    fn machines_share_the_helpers_of_their_tasks() {
        harness::check(|case| {
            let first = tasks(case, 1);
            let mut second = first.clone();
            second.truncate(3);
            second.iter_mut().for_each(|task| task.present = case.atom());
            let mut machines = [first, second];
            case.rng.shuffle(&mut machines);
            let posted = machines.clone();
            (
                move |post: &mut Poster| posted.iter().for_each(|tasks| post.disjunctive(tasks)),
                move |v: &Values| machines.iter().all(|tasks| peak(tasks, v) <= 1),
            )
        });
    }
}
