//! The random variables of one test case.

use std::ops::RangeInclusive;

use super::Consistency;
use crate::flat::Linear;
use crate::kernel::{Atom, VarId, View};
use crate::rng::Rng;
use crate::{IntSet, MAX_VALUE, Strength};

/// Brute force stays quick below this many assignments.
const MOST_ASSIGNMENTS: u64 = 3000;

pub(crate) struct Case {
    pub rng: Rng,
    pub(super) domains: Vec<IntSet>,
    pub(super) strength: Option<Strength>,
    pub(super) consistency: Option<Consistency>,
    /// Whether what it prunes depends on its earlier runs, so that it has no one fixpoint.
    pub has_memory: bool,
}

impl Case {
    pub(super) fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let strengths =
            [None, None, Some(Strength::Value), Some(Strength::Bounds), Some(Strength::Domain)];
        let strength = strengths[rng.below(strengths.len())];
        Self {
            rng,
            domains: vec![IntSet::from([0])],
            strength,
            consistency: None,
            has_memory: false,
        }
    }

    /// Posts at this strength, and holds each fixpoint to this level, unless the case is guarded.
    pub fn claim(&mut self, strength: Strength, consistency: Consistency) {
        (self.strength, self.consistency) = (Some(strength), Some(consistency));
    }

    pub fn use_default_strength(&mut self) {
        self.strength = None;
    }

    /// A number in `0..=most`.
    pub fn up_to(&mut self, most: usize) -> usize {
        self.rng.below(most + 1)
    }

    pub fn between(&mut self, min: i64, max: i64) -> i64 {
        self.rng.between(min, max)
    }

    /// A new variable over exactly this domain.
    pub fn var(&mut self, domain: impl Into<IntSet>) -> View {
        self.domains.push(domain.into());
        VarId(self.domains.len() as u32 - 1).into()
    }

    /// A new variable over some of the range, perhaps with holes, perhaps behind a sign and offset.
    pub fn fresh(&mut self, range: RangeInclusive<i64>) -> View {
        let assignments: u64 = self.domains.iter().map(IntSet::size).product();
        let room = (MOST_ASSIGNMENTS / assignments).clamp(1, 6) as usize;
        let (min, max) = range.into_inner();
        let count = 1 + self.rng.below(room).max(self.rng.below(room));
        let values: Vec<i64> = if self.rng.chance(0.5) {
            (0..count).map(|_| self.between(min, max)).collect()
        } else {
            let start = self.between(min, max.saturating_sub(count as i64 - 1).max(min));
            (start..=max).take(count).collect()
        };
        let is_small = min.abs().max(max.abs()) < 1 << 60;
        let offset = if is_small && self.rng.chance(0.3) { self.between(-3, 3) } else { 0 };
        if self.rng.chance(0.2) {
            (-self.var(values.iter().map(|v| offset - v).collect::<IntSet>())).plus(offset)
        } else {
            self.var(values.iter().map(|v| v - offset).collect::<IntSet>()).plus(offset)
        }
    }

    /// A view within the range: mostly a new variable, sometimes a constant or an earlier variable.
    pub fn view_in(&mut self, range: RangeInclusive<i64>) -> View {
        let earlier = self.rng.below(self.domains.len());
        let domain = &self.domains[earlier];
        match self.rng.below(10) {
            0 => View::constant(self.between(*range.start(), *range.end())),
            1 | 2 if domain.iter().all(|value| range.contains(&value)) => {
                VarId(earlier as u32).into()
            }
            _ => self.fresh(range),
        }
    }

    /// A view near zero.
    pub fn view(&mut self) -> View {
        self.view_in(-3..=5)
    }

    /// A view near zero, spread wide, or near the 64-bit limits.
    pub fn wild_view(&mut self) -> View {
        match self.rng.below(12) {
            0 => self.fresh(MAX_VALUE - 5..=MAX_VALUE),
            1 => self.fresh(-MAX_VALUE..=5 - MAX_VALUE),
            2 => self.var([-MAX_VALUE, 1, MAX_VALUE]),
            3 => self.var([-5000, 0, 2, 1 << 33]),
            _ => self.view(),
        }
    }

    /// A view with few values, which others are likely to share, or now and then a wild one.
    pub fn small_view(&mut self) -> View {
        if self.rng.chance(0.15) { self.wild_view() } else { self.view_in(-1..=2) }
    }

    /// An atom: of a Boolean, or about one value of a view.
    pub fn atom(&mut self) -> Atom {
        let view = if self.rng.chance(0.5) { self.view_in(0..=1) } else { self.view() };
        let value = self.member(view);
        [view.at_least(value), view.at_most(value), view.equals(value), view.differs_from(value)]
            [self.rng.below(4)]
    }

    /// One of the view's values.
    pub fn member(&mut self, view: View) -> i64 {
        let domain = &self.domains[view.var().index()];
        let at = self.rng.below(domain.size() as usize);
        view.value_at(domain.iter().nth(at).expect("an index below the size"))
    }

    /// A sum of up to `most` terms, and a constant near one of its values.
    pub fn linear(&mut self, most: usize) -> Linear {
        let flags_only = self.rng.chance(0.2);
        let term = |case: &mut Self| {
            let weight = if case.rng.chance(0.5) { 1 } else { case.between(-4, 4) };
            (weight, if flags_only { case.view_in(0..=1) } else { case.wild_view() })
        };
        let terms: Vec<_> = (0..self.up_to(most)).map(|_| term(self)).collect();
        let mut linear = Linear::of_views(terms, 0);
        let values =
            linear.terms.iter().map(|&(w, x)| i128::from(w) * i128::from(self.member(x.into())));
        linear.constant = values.sum::<i128>() + i128::from(self.between(-1, 1));
        linear
    }
}
