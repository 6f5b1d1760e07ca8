//! A goal as the sum that defines it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::flat::{Flat, Linear, Primitive};
use crate::kernel::{Atom, Signed, View};

/// In every solution, `goal ≥ Σ weight · term + constant`. Weights are positive.
#[derive(Clone, Debug)]
pub(crate) struct Objective {
    pub terms: Vec<(i64, Signed)>,
    pub constant: i128,
}

/// Sums of sums are opened this many times over.
const DEPTH: usize = 4;
/// No more sums than this are opened, which keeps the constant far from overflow.
const MOST_OPENED: usize = 10_000;
/// The linear constraints are read at most this many times over, and so many terms more, so the
/// time is linear.
const READS: usize = 2;
const FREE_READS: usize = 500_000;

impl Objective {
    pub fn new(flat: &Flat, goal: View) -> Self {
        let mut sum = Self { terms: vec![(1, goal.signed)], constant: goal.offset.into() };
        // By term: the constraints that push it up.
        let mut pushers = FxHashMap::<Signed, Vec<(usize, &Linear)>>::default();
        for (index, posted) in flat.constraints.iter().enumerate() {
            let (linear, is_equation) = match &posted.primitive {
                Primitive::LinearEq(linear) if posted.guard == Atom::TRUE => (linear, true),
                Primitive::LinearLe(linear) if posted.guard == Atom::TRUE => (linear, false),
                _ => continue,
            };
            for &(_, x) in &linear.terms {
                for pushed in [-x, x].into_iter().take(1 + usize::from(is_equation)) {
                    pushers.entry(pushed).or_default().push((index, linear));
                }
            }
        }
        let mut used = FxHashSet::default();
        let mut reads_left = FREE_READS + READS * pushers.values().map(Vec::len).sum::<usize>();
        for _ in 0..DEPTH {
            let mut opened = Self { terms: Vec::new(), constant: sum.constant };
            for &(weight, x) in &sum.terms {
                let mut all =
                    pushers.get(&x).into_iter().flatten().filter(|p| !used.contains(&p.0));
                let only = all.next().filter(|_| all.next().is_none() && used.len() < MOST_OPENED);
                let part = only.and_then(|&(index, linear)| {
                    reads_left = reads_left.checked_sub(linear.terms.len())?;
                    Some((index, solve_for(x, weight, linear, flat)?))
                });
                match part {
                    Some((index, part)) => {
                        used.insert(index);
                        opened.terms.extend(part.terms);
                        opened.constant += part.constant;
                    }
                    None => opened.terms.push((weight, x)),
                }
            }
            match opened.gathered() {
                Some(opened) => sum = opened,
                None => break,
            }
        }
        sum
    }

    /// With each variable once, unless a weight grows too great.
    fn gathered(self) -> Option<Self> {
        let total: i128 = self.terms.iter().map(|term| i128::from(term.0)).sum();
        (total < 1 << 60).then(|| {
            let views = self.terms.iter().map(|&(weight, x)| (weight, View::from(x)));
            Self { terms: Linear::of_views(views, 0).terms, constant: self.constant }
        })
    }
}

/// `weight · x` in terms of the others, if the constraint looks like the definition of `x`.
fn solve_for(x: Signed, weight: i64, linear: &Linear, flat: &Flat) -> Option<Objective> {
    let span = |&(weight, x): &(i64, Signed)| {
        let domain = &flat.domains[x.var().index()];
        i128::from(weight)
            * i128::from(domain.max().unwrap_or(0).abs_diff(domain.min().unwrap_or(0)))
    };
    let own = linear.terms.iter().find(|term| term.1.var() == x.var())?;
    let others = linear.terms.iter().filter(|term| term.1.var() != x.var());
    let wider = others.clone().filter(|term| span(term) > span(own)).count();
    let stands_apart = others.clone().all(|term| term.1.is_negated() != own.1.is_negated());
    let is_total = wider == 0 || own.0 == 1 && (stands_apart || wider == 1 && span(own) > 1);
    if !is_total || weight % own.0 != 0 || linear.constant.abs() > i64::MAX.into() {
        return None;
    }
    // From `w·(−x) + rest ≤ c` follows `w·x ≥ rest − c`; an equation can be turned round first.
    let (scale, turned) = (weight / own.0, own.1 == x);
    let terms = others.map(|&(w, y)| Some((w.checked_mul(scale)?, if turned { -y } else { y })));
    let constant = i128::from(scale) * if turned { linear.constant } else { -linear.constant };
    (constant.abs() < 1 << 100)
        .then_some(Objective { terms: terms.collect::<Option<_>>()?, constant })
}
