//! A layout with its modes settled, and the serial schedule generation scheme: one node after
//! another, each as early as those before it allow.

use super::layout::{Booking, Layout};
use super::links::{Arcs, reversed, topological_order};

pub(super) struct Project {
    pub successors: Arcs,
    bookings: Vec<Vec<Booking>>,
    capacities: Vec<i64>,
}

impl Project {
    /// A task is followed by its longest setup, whatever comes next.
    pub fn new(layout: &Layout, modes: &[usize]) -> Self {
        let chosen = layout.nodes.iter().zip(modes).map(|(node, &mode)| &node.modes[mode]);
        let (successors, mut bookings): (Arcs, Vec<_>) =
            chosen.map(|mode| (mode.successors.clone(), mode.bookings.clone())).unzip();
        let mut setups = vec![0; modes.len()];
        layout
            .setups
            .iter()
            .for_each(|(&(from, _), &setup)| setups[from] = setup.max(setups[from]));
        for (bookings, setup) in bookings.iter_mut().zip(setups) {
            bookings.iter_mut().for_each(|booking| booking.duration += setup);
        }
        Self { successors, bookings, capacities: layout.capacities.clone() }
    }

    /// The same project with every time negated.
    pub fn mirrored(&self) -> Self {
        let mirror = |&b: &Booking| Booking { offset: -b.offset - b.duration, ..b };
        Self {
            successors: reversed(&self.successors),
            bookings: self.bookings.iter().map(|all| all.iter().map(mirror).collect()).collect(),
            capacities: self.capacities.clone(),
        }
    }

    /// How long after its time the node begins to use a resource.
    pub fn lead(&self, node: usize) -> i64 {
        self.bookings[node].first().map_or(0, |booking| booking.offset)
    }

    pub fn mean_duration(&self) -> i64 {
        let firsts = || self.bookings.iter().filter_map(|bookings| bookings.first());
        firsts().map(|booking| booking.duration).sum::<i64>() / firsts().count().max(1) as i64
    }

    /// The nodes by their keys, as far as the precedences allow.
    pub fn order(&self, keys: &[i64]) -> Vec<usize> {
        let key = |node: usize| if self.bookings[node].is_empty() { i64::MIN } else { keys[node] };
        topological_order(&self.successors, key).expect("a project has no cycle")
    }

    /// Raises the `times`, which come in as release times, to a schedule. Returns the work done.
    pub fn schedule(&self, keys: &[i64], times: &mut [i64]) -> u64 {
        let mut calendars: Vec<_> = self.capacities.iter().map(|&c| Calendar::new(c)).collect();
        let mut work = 0;
        for node in self.order(keys) {
            let (bookings, mut time, mut content) = (&self.bookings[node], times[node], 0);
            for booking in bookings.iter().cycle() {
                let start = time + booking.offset;
                let fit = calendars[booking.resource].first_fit(start, booking, &mut work);
                time += fit - start;
                content = if fit > start { 1 } else { content + 1 };
                if content == bookings.len() {
                    break;
                }
            }
            for booking in bookings {
                calendars[booking.resource].book(time + booking.offset, booking);
            }
            times[node] = time;
            for &(to, gap) in &self.successors[node] {
                times[to] = times[to].max(time + gap);
            }
            work += 15 * (1 + bookings.len() as u64) + 2 * self.successors[node].len() as u64;
        }
        work
    }
}

/// What is free of a resource from each time on. The last entry has all of it.
struct Calendar(Vec<(i64, i64)>);

impl Calendar {
    fn new(capacity: i64) -> Self {
        Self(vec![(i64::MIN, capacity)])
    }

    #[inline]
    fn entry_at(&self, time: i64) -> usize {
        self.0.partition_point(|entry| entry.0 <= time) - 1
    }

    #[inline]
    fn first_fit(&self, mut start: i64, booking: &Booking, work: &mut u64) -> i64 {
        *work += 5;
        for pair in self.0[self.entry_at(start)..].windows(2) {
            if pair[0].0 >= start + booking.duration {
                break;
            }
            start = if pair[0].1 < booking.demand { pair[1].0 } else { start };
            *work += 1;
        }
        start
    }

    fn book(&mut self, start: i64, booking: &Booking) {
        let [from, to] = [start, start + booking.duration].map(|time| {
            let at = self.entry_at(time);
            if self.0[at].0 == time {
                return at;
            }
            self.0.insert(at + 1, (time, self.0[at].1));
            at + 1
        });
        self.0[from..to].iter_mut().for_each(|entry| entry.1 -= booking.demand);
    }
}
