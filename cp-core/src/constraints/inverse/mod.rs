//! Posting `f[i] = j ↔ g[j] = i`.

mod channel;
mod rows;

use self::channel::Inverse;
use crate::constraints::Poster;
use crate::constraints::all_different::MOST_LITERALS;
use crate::kernel::View;
use crate::{IntSet, Strength};

/// Mirroring every lost value takes a bit, and in the end an event, for each pair of positions.
const MOST_MIRRORED: usize = 4500;

impl Poster<'_> {
    pub(super) fn inverse(&mut self, f: &[View], g: &[View]) {
        for &term in f.iter().chain(g) {
            self.restrict(term, &(0..=f.len() as i64 - 1).into());
        }
        if self.learns() && (f.len() as u64).pow(2) <= MOST_LITERALS / 4 {
            for (i, forth) in (0..).zip(f) {
                for (j, back) in (0..).zip(g) {
                    self.clause([forth.differs_from(j), back.equals(i)]);
                    self.clause([forth.equals(j), back.differs_from(i)]);
                }
            }
        } else if f.len() > MOST_MIRRORED {
            let propagator = Inverse::of_fixed_terms(f, g);
            self.propagator(propagator);
            return [f, g]
                .into_iter()
                .for_each(|terms| self.all_different(terms, &IntSet::default()));
        } else {
            let propagator = Inverse::new(self, f, g);
            self.propagator(propagator);
        }
        if matches!(self.strength, Some(Strength::Bounds | Strength::Domain)) {
            self.all_different(f, &IntSet::default());
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Case, Values};
    harness::check(|case| {
        let last = case.between(-1, 2);
        let term = |case: &mut Case| match case.up_to(9) {
            0 => case.wild_view(),
            1 | 2 => case.view_in(-1..=last),
            _ => case.var(0..=last),
        };
        // Some lists start with many fixed points, which puts the rest across two words.
        let first = if case.up_to(9) == 0 { 63 } else { 0 };
        let [f, g] = [(); 2].map(|()| {
            let rest = (0..=last).map(|_| if first > 0 { case.var(0..=last) } else { term(case) });
            (0..first).map(View::constant).chain(rest.map(|x| x.plus(first))).collect::<Vec<_>>()
        });
        (crate::flat::Primitive::Inverse { f: f.clone(), g: g.clone() }, move |v: &Values| {
            let back = |x| usize::try_from(v.of(x)).ok().and_then(|j| g.get(j)).map(|&y| v.of(y));
            (0..).zip(&f).all(|(i, &x)| back(x) == Some(i))
        })
    });
}
