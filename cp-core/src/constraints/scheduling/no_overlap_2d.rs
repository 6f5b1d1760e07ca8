//! No two rectangles overlap: of each pair, one lies left of, right of, below or above the other.

use super::tasks::Task;
use crate::kernel::{
    Atom, Context, Domains, Priority, Propagation, Propagator, Rule, Subscriptions, View,
};

const ONE_SIDE: Rule =
    Rule::new("rectangles-apart", "only one side of the other rectangle is left for this one");
const NO_SIDE: Rule = Rule::new(
    "rectangles-overlap",
    "two rectangles overlap wherever they go, unless one of them has no area",
);

/// Its extents along the two axes. Both are present if it has an area.
pub(crate) type Rectangle = [Task; 2];

pub(crate) struct NoOverlap2d {
    rectangles: Box<[Rectangle]>,
    /// The rectangles that have changed, as a list and by rectangle.
    changed: Vec<usize>,
    is_changed: Box<[bool]>,
}

/// The four ways to be apart, each as an end that would not pass a start.
pub(crate) fn sides([ax, ay]: &Rectangle, [bx, by]: &Rectangle) -> [(View, View); 4] {
    [(ax.end, bx.start), (bx.end, ax.start), (ay.end, by.start), (by.end, ay.start)]
}

impl NoOverlap2d {
    pub fn new(rectangles: &[Rectangle]) -> Self {
        let is_changed = vec![false; rectangles.len()].into();
        Self { rectangles: rectangles.into(), changed: Vec::new(), is_changed }
    }
}

impl Propagator for NoOverlap2d {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (i, rectangle) in self.rectangles.iter().enumerate() {
            rectangle.iter().for_each(|extent| extent.subscribe(on.tagged(i)));
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        self.changed.drain(..).for_each(|i| self.is_changed[i] = false);
        while let Some(i) = cx.next_change() {
            if !std::mem::replace(&mut self.is_changed[i], true) {
                self.changed.push(i);
            }
        }
        for &i in &self.changed {
            for (j, other) in self.rectangles.iter().enumerate() {
                if j > i || !self.is_changed[j] {
                    separate(&self.rectangles[i], other, cx)?;
                }
            }
            cx.spend(4 * self.rectangles.len())?;
        }
        Ok(())
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}

#[inline]
fn separate(a: &Rectangle, b: &Rectangle, cx: &mut Context) -> Propagation {
    let sides = sides(a, b);
    let mut open = (0..4).filter(|&side| cx.min(sides[side].0) <= cx.max(sides[side].1));
    let (only, None) = (open.next(), open.next()) else { return Ok(()) };
    let explain_others = |cx: &Domains, because: &mut Vec<Atom>| {
        for (end, start) in (0..4).filter(|&side| Some(side) != only).map(|side| sides[side]) {
            because.extend([end.at_least(cx.max(start) + 1), start.at_most(cx.max(start))]);
        }
    };
    let solid = [a[0].present, b[0].present];
    match only.map(|side| sides[side]) {
        Some((end, start)) if solid.iter().all(|&atom| cx.is_true(atom)) => {
            for (from, to) in [(end, start), (-start, -end)] {
                let bound = cx.min(from);
                let because = ONE_SIDE.with(|cx, because| {
                    explain_others(cx, because);
                    because.extend([solid[0], solid[1], from.at_least(bound)]);
                });
                cx.remove_below(to, bound, because)?;
            }
        }
        Some(_) => {}
        None => {
            if let Some(known) = solid.iter().position(|&atom| cx.is_true(atom)) {
                let because = NO_SIDE.with(|cx, because| {
                    explain_others(cx, because);
                    because.push(solid[known]);
                });
                cx.enforce(!solid[1 - known], because)?;
            }
        }
    }
    Ok(())
}

#[test]
fn agrees_with_its_meaning() {
    use super::tasks::cases::{origin, size};
    use crate::constraints::harness::{self, Values};
    use crate::flat::{FlatRectangle, Primitive};
    harness::check(|case| {
        let (x, y, variety) = (origin(case), origin(case), [0.0, 0.3][case.up_to(1)]);
        let rectangles: Vec<_> = (0..case.up_to(4).max(case.up_to(3)))
            .map(|_| FlatRectangle {
                x: case.view_in(x..=x + 4),
                y: case.view_in(y..=y + 3),
                width: size(case, 3, variety),
                height: size(case, 3, variety),
            })
            .collect();
        (Primitive::NoOverlap2d { rectangles: rectangles.clone() }, move |v: &Values| {
            let mut covered = std::collections::BTreeSet::new();
            rectangles.iter().all(|r| {
                let mut columns = v.of(r.x)..v.of(r.x) + v.of(r.width);
                let rows = v.of(r.y)..v.of(r.y) + v.of(r.height);
                columns.all(|x| rows.clone().all(|y| covered.insert((x, y))))
            })
        })
    });
}
