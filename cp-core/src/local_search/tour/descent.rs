//! Shortens a tour until no move helps: swapping two neighbouring segments (Or-opt and Or-3opt),
//! and, where direction costs nothing, reversing one (2-opt).
//!
//! A move begins by giving a node one of its nearest neighbours as successor, and is followed up
//! only while the arcs removed so far cost more than those added.

use super::matrix::{Matrix, least_by_key};

const NEIGHBOURS: usize = 8;

pub(super) struct Descent {
    pub tour: Vec<usize>,
    position: Vec<usize>,
    nearest: Vec<Vec<usize>>,
    is_symmetric: bool,
    /// The nodes beside which something has changed: those whose don't-look bit is off.
    dirty: Vec<usize>,
    pub work: u64,
}

impl Descent {
    /// Begins with the tour that always goes to the nearest node not yet visited.
    pub fn new(costs: &Matrix) -> Self {
        let count = costs.count();
        let nearest = |from: usize| {
            least_by_key((0..count).filter(|&to| to != from), NEIGHBOURS, |&to| costs.at(from, to))
        };
        let mut tour: Vec<_> = (0..count).collect();
        for at in 1..count {
            let next = (at..count).min_by_key(|&other| costs.at(tour[at - 1], tour[other]));
            tour.swap(at, next.unwrap_or(at));
        }
        let mut this = Self {
            tour: tour.clone(),
            position: vec![0; count],
            nearest: (0..count).map(nearest).collect(),
            is_symmetric: costs.is_symmetric(),
            dirty: tour.clone(),
            work: 0,
        };
        this.set(&tour);
        this
    }

    pub fn set(&mut self, tour: &[usize]) {
        self.tour.copy_from_slice(tour);
        tour.iter().enumerate().for_each(|(at, &node)| self.position[node] = at);
        self.work += tour.len() as u64;
    }

    pub fn mark_all_dirty(&mut self) {
        self.dirty.clone_from(&self.tour);
    }

    pub fn descend(&mut self, costs: &Matrix) {
        // With a few one-way arcs, a reversal can fail to gain what it promised.
        let mut moves_left = 20 * self.tour.len();
        while let Some(node) = self.dirty.pop() {
            if moves_left > 0
                && (self.improve(costs, node, true)
                    || (self.is_symmetric && self.improve(costs, node, false)))
            {
                moves_left -= 1;
            }
        }
    }

    #[inline]
    fn step(&self, node: usize, forward: bool) -> usize {
        let (at, last) = (self.position[node], self.tour.len() - 1);
        self.tour[match forward {
            true if at == last => 0,
            true => at + 1,
            false if at == 0 => last,
            false => at - 1,
        }]
    }

    #[inline]
    fn steps_between(&self, from: usize, to: usize, forward: bool) -> usize {
        let (from, to) = if forward { (from, to) } else { (to, from) };
        let (from, to) = (self.position[from], self.position[to]);
        if to >= from { to - from } else { to + self.tour.len() - from }
    }

    /// Tries to replace the arc that leaves `a`. Backwards, the whole tour is read in reverse.
    #[inline]
    fn improve(&mut self, costs: &Matrix, a: usize, forward: bool) -> bool {
        let a_next = self.step(a, forward);
        self.work += 4;
        for near in 0..self.nearest[a].len() {
            let b = self.nearest[a][near];
            let gain = costs.at(a, a_next) - costs.at(a, b);
            if gain <= 0 {
                break;
            }
            self.work += 8;
            let b_next = self.step(b, forward);
            if self.is_symmetric && gain + costs.at(b, b_next) > costs.at(a_next, b_next) {
                self.dirty.extend([a, a_next, b, b_next]);
                let (first, last) = if forward { (a_next, b) } else { (b, a_next) };
                self.reverse(first, last);
                return true;
            }
            // a → b … c_before → a_next … b_before → c
            let b_before = self.step(b, !forward);
            let gain = gain + costs.at(b_before, b);
            for &c in &self.nearest[b_before] {
                let gain = gain - costs.at(b_before, c);
                if gain <= 0 {
                    break;
                }
                self.work += 4;
                let (c_before, steps) = (self.step(c, !forward), self.steps_between(b, c, forward));
                if (1..=self.steps_between(b, a, forward)).contains(&steps)
                    && gain + costs.at(c_before, c) > costs.at(c_before, a_next)
                {
                    let firsts = if forward { [a_next, b, c] } else { [a, b_before, c_before] };
                    self.swap_segments(firsts);
                    return true;
                }
            }
        }
        false
    }

    /// Reverses the segment, or else all the rest if that is shorter.
    fn reverse(&mut self, first: usize, last: usize) {
        let (count, length) = (self.tour.len(), self.steps_between(first, last, true) + 1);
        let (from, length) = match 2 * length <= count {
            true => (self.position[first], length),
            false => (self.position[last] + 1, count - length),
        };
        for step in 0..length / 2 {
            let (i, j) = ((from + step) % count, (from + length - 1 - step) % count);
            self.tour.swap(i, j);
            (self.position[self.tour[i]], self.position[self.tour[j]]) = (i, j);
        }
        self.work += length as u64;
    }

    /// Cuts the tour before each of three nodes, and joins the segments in the other order.
    pub fn swap_segments(&mut self, firsts: [usize; 3]) {
        for node in firsts {
            self.dirty.extend([self.step(node, false), node]);
        }
        let mut cuts = firsts.map(|node| self.position[node]);
        cuts.sort_unstable();
        self.tour[cuts[0]..cuts[2]].rotate_left(cuts[1] - cuts[0]);
        (cuts[0]..cuts[2]).for_each(|at| self.position[self.tour[at]] = at);
        self.work += (cuts[2] - cuts[0]) as u64;
    }
}
