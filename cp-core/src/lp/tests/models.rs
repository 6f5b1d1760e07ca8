//! Small random models of the kinds that each technique is for, already flat.

use crate::flat::{Flat, Linear, Posted, Primitive};
use crate::kernel::{Atom, VarId, View};
use crate::rng::Rng;
use crate::{Automaton, IntSet};

pub struct Maker {
    pub flat: Flat,
    /// Solutions are told apart by this many of the first variables.
    pub decisions: usize,
    rng: Rng,
}

impl Maker {
    pub fn new(seed: u64) -> Self {
        let flat = Flat { domains: vec![(0..=0).into()], ..Flat::default() };
        Self { flat, decisions: 0, rng: Rng::new(seed) }
    }

    fn var(&mut self, domain: impl Into<IntSet>) -> View {
        self.flat.domains.push(domain.into());
        VarId(self.flat.domains.len() as u32 - 1).into()
    }

    fn decisions(&mut self, count: usize, min: i64, max: i64) -> Vec<View> {
        let vars = (0..count).map(|_| self.var(min..=max)).collect();
        self.decisions = self.flat.domains.len();
        vars
    }

    fn post_if(&mut self, guard: Atom, primitive: Primitive) {
        self.flat.constraints.push(Posted { primitive, guard, strength: None, origin: None });
    }

    fn post(&mut self, primitive: Primitive) {
        self.post_if(Atom::TRUE, primitive);
    }

    fn at_most(&mut self, guard: Atom, terms: Vec<(i64, View)>, limit: i64) {
        self.post_if(guard, Primitive::LinearLe(Linear::of_views(terms, limit)));
    }

    fn entry(&mut self, index: View, array: &[i64]) -> View {
        let result = self.var(array.iter().copied().collect::<IntSet>());
        let array = array.iter().map(|&value| View::constant(value)).collect();
        self.post(Primitive::Element { index, array, result });
        result
    }

    /// The goal's variable is the sum, or its negation, or is reached through a partial sum.
    fn minimize(&mut self, mut terms: Vec<(i64, View)>) {
        for _ in 0..=self.rng.below(2) {
            let (total, offset) = (self.var(-100_000..=100_000), self.rng.between(-9, 9));
            let total = if self.rng.chance(0.5) { total } else { -total }.plus(offset);
            terms.push((-1, total));
            self.post(Primitive::LinearEq(Linear::of_views(terms, 0)));
            (terms, self.flat.goals) = (vec![(1, total)], vec![total]);
        }
    }

    /// Weighted sums, conflicts between pairs, and short sums with odd limits.
    pub fn packing(&mut self) {
        let (flags, wider) = (self.decisions(8, 0, 1), self.decisions(2, -1, 2));
        let all = [&flags[..], &wider[..]].concat();
        for _ in 0..=self.rng.below(3) {
            let mut terms: Vec<_> = all.iter().map(|&x| (self.rng.between(-3, 12), x)).collect();
            terms.retain(|term| term.0 != 0 && self.rng.chance(0.7));
            let limit = self.rng.between(5, 25);
            self.at_most(Atom::TRUE, terms, limit);
        }
        for _ in 0..self.rng.below(16) {
            let mut members = flags.clone();
            self.rng.shuffle(&mut members);
            let (size, sign) =
                (2 + self.rng.below(5) / 4, if self.rng.chance(0.1) { -1 } else { 1 });
            self.at_most(Atom::TRUE, members[..size].iter().map(|&x| (sign, x)).collect(), sign);
        }
        let costs = all.iter().map(|&x| (self.rng.between(-40, -5), x)).collect();
        self.minimize(costs);
    }

    /// Each duty takes two people, and no one has more than `most`. There is no goal.
    pub fn duties(&mut self, people: usize, duties: usize, most: i64) {
        let on = self.decisions(people * duties, 0, 1);
        for duty in 0..duties {
            let staff = on[duty..].iter().step_by(duties).map(|&x| (1, x));
            self.post(Primitive::LinearEq(Linear::of_views(staff, 2)));
        }
        for own in on.chunks(duties) {
            self.at_most(Atom::TRUE, own.iter().map(|&x| (1, x)).collect(), most);
        }
    }

    /// Convex powers of variables with a fixed total.
    pub fn powers(&mut self) {
        let (min, exponent) = (self.rng.between(-6, 2), self.rng.between(2, 4));
        let (bases, mut costs) = (self.decisions(3, min, min + 11), Vec::new());
        let total =
            Linear::of_views(bases.iter().map(|&x| (1, x)), 3 * min + self.rng.between(3, 25));
        self.post(Primitive::LinearEq(total));
        for a in bases {
            let result = self.var(-30_000..=30_000);
            self.post(match exponent {
                2 => Primitive::Times { a, b: a, result },
                _ => Primitive::Pow { a, b: View::constant(exponent), result },
            });
            costs.extend([(1, result), (self.rng.between(1, 5), a)]);
        }
        self.minimize(costs);
    }

    /// A tour through depots and customers, with a load or a time in one of three wordings.
    pub fn routing(&mut self) {
        let (nodes, depots, wording) = (7, 1 + self.rng.below(3), self.rng.below(3));
        let next = self.decisions(nodes, 0, nodes as i64 - 1);
        let partial = self.rng.chance(0.1);
        self.post(Primitive::Circuit { next: next.clone(), partial });
        let (horizon, mut levels) = (self.rng.between(10, 30), vec![View::constant(0); depots]);
        for _ in depots..nodes {
            let opens = if wording == 0 { self.rng.between(0, horizon) } else { 0 };
            let closes = if wording == 0 { opens + self.rng.between(1, 15) } else { horizon };
            levels.push(self.var(opens..=closes));
        }
        let demands: Vec<_> = (0..nodes).map(|_| self.rng.between(0, 20) / 2).collect();
        let places: Vec<_> = (0..nodes).map(|_| self.rng.between(0, 40)).collect();
        let mut costs = Vec::new();
        for (from, &to) in next.iter().enumerate() {
            let distance = |place: &i64| (place - places[from]).abs() + self.rng.between(0, 5);
            let distances: Vec<_> = places.iter().map(distance).collect();
            costs.push((1, self.entry(to, &distances)));
            if wording == 2 {
                let (result, demand) = (self.var(0..=horizon), self.entry(to, &demands));
                self.post(Primitive::Element { index: to, array: levels.clone(), result });
                let sum = Linear::of_views([(1, levels[from]), (1, demand), (-1, result)], 0);
                self.post_if(to.at_least(depots as i64), Primitive::LinearEq(sum));
                continue;
            }
            for head in (depots..nodes).filter(|&head| head != from) {
                let gap = if wording == 0 { distances[head] / 6 } else { demands[head] };
                self.at_most(
                    to.equals(head as i64),
                    vec![(1, levels[from]), (-1, levels[head])],
                    -gap,
                );
            }
        }
        if self.rng.chance(0.3) {
            self.at_most(Atom::TRUE, vec![(1, next[0]), (-1, next[1])], -1);
        }
        self.minimize(costs);
    }

    /// Lines of shifts under rules of sequence and a count, and a penalty for each day's shortfall.
    pub fn roster(&mut self) {
        let (people, days) = (2, 4 + self.rng.below(5) / 4);
        let shifts = self.decisions(people * days, 0, 2);
        let works: Vec<_> = shifts.iter().map(|&shift| self.entry(shift, &[0, 1, 1])).collect();
        let mut costs: Vec<_> = shifts.iter().map(|&x| (self.rng.between(1, 3), x)).collect();
        for (line, works) in shifts.chunks(days).zip(works.chunks(days)) {
            if self.rng.chance(0.3) {
                let steps =
                    [(0, 0, 0), (0, 1, 1), (0, 2, 1), (1, 1, 2), (1, 2, 2), (2, 0, 0), (2, 2, 1)];
                let automaton = Automaton::new(0, steps, [0, 2]);
                self.post(Primitive::Regular { terms: line.to_vec(), automaton });
            } else {
                for run in line.windows(3) {
                    let [a, b, c] = [0, 1, 2].map(|at| run[at].equals(0));
                    self.post(Primitive::Clause(vec![!a, b, !c]));
                    self.post(Primitive::Clause(vec![a, !b, c]));
                    self.post(Primitive::Clause(vec![!run[0].equals(2), !run[1].equals(1)]));
                }
            }
            let most = self.rng.between(2, 4);
            self.at_most(Atom::TRUE, works.iter().map(|&x| (1, x)).collect(), most);
        }
        for day in 0..days {
            let (lacking, wanted) = (self.var(0..=2), self.rng.between(0, 2));
            let staff = works[day..].iter().step_by(days).chain([&lacking]);
            self.at_most(Atom::TRUE, staff.map(|&x| (-1, x)).collect(), -wanted);
            costs.push((self.rng.between(10, 30), lacking));
        }
        self.minimize(costs);
    }
}
