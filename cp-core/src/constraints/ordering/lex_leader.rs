//! The first sides of the pairs come no later in dictionary order than the second sides. It adds no
//! variable, so a search can take it on at any restart, in order to break a symmetry.

use crate::constraints::Poster;
use crate::flat::Image;
use crate::kernel::{
    Atom, Context, Domains, Propagation, Propagator, Rule, Subscriptions, TrailedInt,
};
use crate::model::Relation::{AtLeast, AtMost};

const LEADER: Rule =
    Rule::new("lex-leader", "of two symmetric solutions, only the earlier one is looked for");

impl Poster<'_> {
    pub fn lex_leader(&mut self, pairs: &[[Image; 2]]) {
        if let [[Image::Truth(a), Image::Truth(b)]] = *pairs {
            return self.clause([!a, b]);
        }
        let tied = self.new_trailed(0);
        self.propagator(LexLeader { pairs: pairs.into(), tied });
    }
}

struct LexLeader {
    pairs: Box<[[Image; 2]]>,
    /// This many of the first pairs are known to be equal.
    tied: TrailedInt,
}

fn bounds(image: Image, cx: &Domains) -> (i64, i64) {
    match image {
        Image::View(view) => (cx.min(view), cx.max(view)),
        Image::Truth(atom) => (cx.is_true(atom).into(), (!cx.is_false(atom)).into()),
    }
}

impl Propagator for LexLeader {
    fn subscribe(&self, on: &mut Subscriptions) {
        for &[a, b] in &self.pairs {
            match a {
                Image::View(view) => on.min_change(view),
                Image::Truth(atom) => on.atom(atom),
            }
            match b {
                Image::View(view) => on.max_change(view),
                Image::Truth(atom) => on.atom(!atom),
            }
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        while let (earlier, [[a, b], ..]) = self.pairs.split_at(cx.get(self.tied) as usize) {
            let (least, most) = (bounds(*a, cx).0, bounds(*b, cx).1);
            for (relation, value, known, other) in [(AtLeast, least, a, b), (AtMost, most, b, a)] {
                let because = LEADER.with(|cx, because| {
                    let ties = earlier.iter().flat_map(|&[a, b]| {
                        let value = bounds(b, cx).1;
                        [a.atom(AtLeast, value), b.atom(AtMost, value)]
                    });
                    let atoms = ties.chain([known.atom(relation, value)]);
                    because.extend(atoms.filter(|&atom| atom != Atom::TRUE));
                });
                cx.enforce(other.atom(relation, value), because)?;
            }
            let now = (bounds(*a, cx).0, bounds(*b, cx).1);
            if now.0 < now.1 {
                break;
            } else if now != (least, most) {
                continue; // Both sides have one variable, and moved each other.
            }
            cx.set(self.tied, earlier.len() as u64 + 1);
        }
        Ok(())
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Case, Values};
    harness::check(|case| {
        let pair = |case: &mut Case| match case.rng.chance(0.5) {
            true => [(); 2].map(|()| Image::Truth(case.atom())),
            false => [(); 2].map(|()| Image::View(case.small_view())),
        };
        let pairs: Vec<_> = (0..case.up_to(4)).map(|_| pair(case)).collect();
        let posted = pairs.clone();
        (
            move |post: &mut Poster| post.lex_leader(&posted),
            move |v: &Values| {
                let side = |side: usize| {
                    pairs.iter().map(move |pair| match pair[side] {
                        Image::View(view) => v.of(view),
                        Image::Truth(atom) => v.holds(atom).into(),
                    })
                };
                side(0).le(side(1))
            },
        )
    });
}
