//! Random global constraints.

use cp_core::{Automaton, Constraint, Expr, Rectangle, Table, Task};

use super::maker::{Maker, STRENGTHS};

pub const GLOBALS: [fn(&mut Maker) -> Constraint; 15] = [
    |m| Constraint::all_different(m.some(5, Maker::argument)),
    |m| Constraint::all_different_except(m.some(5, Maker::argument), m.set()),
    Maker::table,
    |m| Constraint::regular(m.some(5, Maker::argument), &m.automaton()),
    Maker::circuit,
    Maker::inverse,
    |m| {
        let counts = m.some(3, |m| (m.constant(), m.size()));
        Constraint::cardinality(m.some(5, Maker::argument), counts)
    },
    |m| Constraint::disjunctive(m.some(4, Maker::task)),
    |m| Constraint::cumulative(m.some(5, Maker::task), m.size()),
    |m| {
        let rectangle =
            |m: &mut Maker| Rectangle::new(m.argument(), m.argument(), m.size(), m.size());
        Constraint::no_overlap_2d(m.some(4, rectangle))
    },
    Maker::bin_packing,
    |m| Constraint::increasing(m.some(4, Maker::argument)),
    |m| Constraint::lex_less(m.some(3, Maker::argument), m.some(3, Maker::argument)),
    |m| Constraint::lex_less_eq(m.some(3, Maker::argument), m.some(3, Maker::argument)),
    |m| Constraint::value_precedence(m.some(3, Maker::constant), m.some(5, Maker::argument)),
];

impl Maker {
    /// Now and then adds conditions, a strength or a companion.
    pub fn wrap(&mut self, mut constraint: Constraint) -> Constraint {
        while self.rng.chance(0.3) {
            constraint = match self.rng.below(6) {
                0 | 1 => constraint.only_if(self.literal()),
                2 => constraint.only_if(self.condition(self.depth.min(1))),
                3 => Constraint::all([constraint, self.condition(0).into()]),
                _ => constraint.strength(self.one_of(&STRENGTHS)),
            };
        }
        constraint
    }

    fn size(&mut self) -> Expr {
        match self.rng.below(8) {
            0..4 => self.rng.between(1, 3).into(),
            4 => self.constant().into(),
            _ => self.argument(),
        }
    }

    fn task(&mut self) -> Task {
        let task = Task::new(self.argument(), self.size()).demand(self.size());
        if self.rng.chance(0.25) { task.present_if(self.literal()) } else { task }
    }

    fn table(&mut self) -> Constraint {
        let terms = self.some(3, Self::argument);
        let table = Table::new(self.some(12, |this| this.many(terms.len(), Self::constant)));
        let post = if self.rng.chance(0.6) { Constraint::allowed } else { Constraint::forbidden };
        post(terms, &table)
    }

    pub fn automaton(&mut self) -> Automaton {
        let (states, mut transitions) = (self.rng.between(1, 4), Vec::new());
        for (state, value) in (0..states).flat_map(|state| (-1..5).map(move |v| (state, v))) {
            if self.rng.chance(0.8) {
                transitions.push((state, value, self.rng.between(0, states - 1)));
            }
        }
        let accept: cp_core::IntSet = (0..states).filter(|_| self.rng.chance(0.7)).collect();
        Automaton::new(0, transitions, accept)
    }

    /// Terms that are likely to number one of `len` things.
    fn numbers(&mut self, count: usize, first: i64, len: usize) -> Vec<Expr> {
        let last = first.saturating_add(len as i64 - 1).min(cp_core::MAX_VALUE);
        self.many(count, |this| match this.rng.below(6) {
            0 => this.argument(),
            1 => this.rng.between(first, last.max(first)).into(),
            _ => this.var_within(first..=last.max(first)).into(),
        })
    }

    fn circuit(&mut self) -> Constraint {
        let (len, first) = (self.rng.below(5), self.constant());
        let next = self.numbers(len, first, len);
        let post = if self.rng.chance(0.5) { Constraint::circuit } else { Constraint::subcircuit };
        post(next, first)
    }

    fn inverse(&mut self) -> Constraint {
        let (len, f_first, g_first) = (self.rng.below(4), self.constant(), self.constant());
        let f = self.numbers(len, g_first, len);
        if self.rng.chance(0.2) {
            return Constraint::inverse(&f, g_first, &f, g_first);
        }
        let other_len = len + usize::from(self.rng.chance(0.03));
        Constraint::inverse(f, f_first, self.numbers(other_len, f_first, len), g_first)
    }

    fn bin_packing(&mut self) -> Constraint {
        let (items, bins, first) = (self.rng.below(4), self.rng.below(4), self.constant());
        let places = self.numbers(items, first, bins);
        let items: Vec<(Expr, i64)> =
            places.into_iter().map(|bin| (bin, self.constant())).collect();
        let load = |bin: usize| {
            let is_here = |place: &Expr| (place.clone() - first).equals(bin as i64);
            Expr::weighted_sum(items.iter().map(|(place, size)| (*size, is_here(place))))
        };
        let loads: Vec<Expr> = (0..bins)
            .map(|bin| match self.rng.below(4) {
                0 => self.argument(),
                1 => load(bin),
                _ => self.var_within(0..=3).into(),
            })
            .collect();
        Constraint::bin_packing(items, loads, first)
    }
}
