//! Finds the loads and times that a model carries along a circuit.
//!
//! Each arc is supposed in turn, to see which bounds and difference constraints follow from it. A
//! resource is then a variable for each node, such that the differences lead from the tail's
//! variable to the head's. Any such choice is sound; a poor one is only weak.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::constraints::rows::{Arc, LARGEST, Resource, Transit};
use crate::flat::{Flat, Linear, Primitive};
use crate::kernel::{Atom, Claim, Domains, Signed, VarId, View};

/// A longer linear constraint is unlikely to become a difference when one arc is taken.
const MOST_TERMS: usize = 4;
/// How many variables one arc may fix, which bounds the work for it.
const MOST_FIXED: usize = 16;
/// Each costs a pass over the arcs.
const MOST_RESOURCES: usize = 4;

/// `from + gap ≤ to`, if the arc is taken. A bound has the constant's variable on one side.
#[derive(Clone, Copy)]
struct Difference {
    arc: u32,
    from: Signed,
    gap: i64,
    to: Signed,
}

pub(super) fn find_resources(
    flat: &Flat,
    domains: &Domains,
    next: &[View],
    arcs: &[Arc],
) -> Vec<Resource> {
    let index = Index::new(flat, domains);
    let mut differences = Vec::new();
    for (at, arc) in (0..).zip(arcs) {
        let mut supposition = Supposition { arc: at, found: &mut differences, known: Vec::new() };
        supposition.follow(next[arc.from].equals(arc.to as i64), &index, domains);
    }
    let levels = group_by_node(&differences, arcs, next.len()).into_iter().take(MOST_RESOURCES);
    let mut resources: Vec<_> =
        levels.filter_map(|levels| resource(&levels, &differences, arcs, domains)).collect();
    resources.sort_by(|a, b| a.0.total_cmp(&b.0));
    resources.into_iter().map(|resource| resource.1).collect()
}

#[derive(Clone, Copy)]
enum Consequence<'a> {
    Holds(Atom),
    /// With whether it is an equation.
    Linear(&'a Linear, bool),
    Element {
        index: View,
        array: &'a [View],
        result: View,
    },
}

/// What may follow when a variable becomes known, each with its condition. Those whose condition
/// is an equality are filed under its value.
#[derive(Default)]
struct Index<'a>(FxHashMap<(VarId, Option<i64>), Vec<Implication<'a>>>);

type Implication<'a> = (Atom, Consequence<'a>);

impl<'a> Index<'a> {
    fn new(flat: &'a Flat, domains: &Domains) -> Self {
        let mut index = Self::default();
        for posted in &flat.constraints {
            let (guard, is_always) = (posted.guard, domains.is_true(posted.guard));
            match &posted.primitive {
                Primitive::Clause(atoms) => {
                    let all = atoms.iter().copied().chain([!guard]);
                    let open: SmallVec<[_; 3]> =
                        all.filter(|&a| !domains.is_false(a)).take(3).collect();
                    if let [a, b] = open[..] {
                        index.file(a.var(), !a, Consequence::Holds(b));
                        index.file(b.var(), !b, Consequence::Holds(a));
                    }
                }
                Primitive::LinearLe(linear) | Primitive::LinearEq(linear)
                    if linear.terms.len() <= MOST_TERMS =>
                {
                    let is_equation = matches!(posted.primitive, Primitive::LinearEq(_));
                    let consequence = Consequence::Linear(linear, is_equation);
                    if is_always {
                        linear
                            .terms
                            .iter()
                            .for_each(|t| index.file(t.1.var(), Atom::TRUE, consequence));
                    } else {
                        index.file(guard.var(), guard, consequence);
                    }
                }
                &Primitive::Element { index: at, ref array, result } if is_always => {
                    index.file(
                        at.var(),
                        Atom::TRUE,
                        Consequence::Element { index: at, array, result },
                    );
                }
                Primitive::Inverse { f, g } if is_always && f.len() <= 500 => {
                    for (i, j) in (0..f.len()).flat_map(|i| (0..g.len()).map(move |j| (i, j))) {
                        let (forth, back) = (f[i].equals(j as i64), g[j].equals(i as i64));
                        index.file(forth.var(), forth, Consequence::Holds(back));
                        index.file(back.var(), back, Consequence::Holds(forth));
                    }
                }
                _ => {}
            }
        }
        index
    }

    fn file(&mut self, var: VarId, condition: Atom, consequence: Consequence<'a>) {
        let value = (condition.claim == Claim::Equal).then_some(condition.value);
        if var != VarId::ZERO {
            self.0.entry((var, value)).or_default().push((condition, consequence));
        }
    }

    /// `value` is `None` for a variable that is only known to equal another.
    fn consequences(
        &self,
        var: VarId,
        value: Option<i64>,
    ) -> impl Iterator<Item = Consequence<'a>> {
        let keys = [None].into_iter().chain(value.map(Some));
        let filed = keys.filter_map(move |key| self.0.get(&(var, key))).flatten();
        let holds = move |atom: Atom| atom == Atom::TRUE || value.is_some_and(|v| atom.admits(v));
        filed.filter(move |entry| holds(entry.0)).map(|entry| entry.1)
    }
}

/// What follows from one arc.
struct Supposition<'a> {
    arc: u32,
    found: &'a mut Vec<Difference>,
    /// Variables that equal a constant, or an entry of an array.
    known: Vec<(VarId, View)>,
}

impl Supposition<'_> {
    fn follow(&mut self, arc: Atom, index: &Index, domains: &Domains) {
        self.assume(arc, domains);
        let (mut done, mut linears) = (0, Vec::new());
        while let Some(&(var, equal)) = self.known.get(done) {
            done += 1;
            for consequence in index.consequences(var, domains.value(equal)) {
                match consequence {
                    Consequence::Holds(atom) => self.assume(atom, domains),
                    Consequence::Linear(linear, is_equation) => linears.push((linear, is_equation)),
                    Consequence::Element { index, array, result } => {
                        let at = domains.value(equal).map(|value| index.value_at(value));
                        let entry = at.and_then(|at| array.get(usize::try_from(at).ok()?));
                        if let Some(&entry) = entry {
                            self.equate(result, entry);
                        }
                    }
                }
            }
        }
        for (linear, is_equation) in linears {
            self.reduce(linear, is_equation, domains);
        }
    }

    fn assume(&mut self, atom: Atom, domains: &Domains) {
        let (x, zero) = (View::from(atom.signed), VarId::ZERO.plus());
        if atom.claim == Claim::Equal
            || atom.claim == Claim::AtLeast && atom.value == domains.max(x)
        {
            self.equate(x, View::constant(atom.value));
        }
        if atom.claim != Claim::Unequal && domains.max(x).abs_diff(domains.min(x)) > 1 {
            self.push(zero, atom.value.into(), atom.signed);
        }
    }

    fn equate(&mut self, view: View, equal: View) {
        let is_small = |view: View| view.offset.unsigned_abs() <= LARGEST as u64;
        let is_new = self.known.iter().all(|known| known.0 != view.var());
        if is_new && is_small(view) && is_small(equal) && self.known.len() < MOST_FIXED {
            let signed = equal.plus(-view.offset);
            self.known.push((view.var(), if view.signed.is_negated() { -signed } else { signed }));
        }
    }

    /// Puts in what is known, and keeps what is left if that is a bound or a difference.
    fn reduce(&mut self, linear: &Linear, is_equation: bool, domains: &Domains) {
        let (mut open, mut limit) = (SmallVec::<[_; MOST_TERMS]>::new(), linear.constant);
        for &(weight, x) in &linear.terms {
            let view = match self.known.iter().find(|known| known.0 == x.var()) {
                Some(&(_, equal)) if x.is_negated() => -equal,
                Some(&(_, equal)) => equal,
                None => x.into(),
            };
            let fixed = domains.value(view.signed.into());
            let constant = i128::from(view.offset) + i128::from(fixed.unwrap_or(0));
            let Some(rest) = limit.checked_sub(constant * i128::from(weight)) else { return };
            limit = rest;
            open.extend(fixed.is_none().then_some((i128::from(weight), view.signed)));
        }
        let (weight, x, y) = match open[..] {
            [(weight, x)] => (weight, x, VarId::ZERO.plus()),
            [(weight, x), (same, y)] if same == weight && x.var() != y.var() => (weight, x, y),
            _ => return,
        };
        self.push(x, -limit.div_euclid(weight), -y);
        if is_equation {
            self.push(-y, limit.div_euclid(weight), x);
        }
    }

    fn push(&mut self, from: Signed, gap: i128, to: Signed) {
        if gap.abs() <= LARGEST.into() {
            self.found.push(Difference { arc: self.arc, from, gap: gap as i64, to });
        }
    }
}

impl Difference {
    /// As it is, and with both sides negated.
    fn forms(self) -> [Self; 2] {
        [self, Self { from: -self.to, to: -self.from, ..self }]
    }
}

/// Candidates for resources, the largest first: each has a variable for some of the nodes.
fn group_by_node(
    differences: &[Difference],
    arcs: &[Arc],
    nodes: usize,
) -> Vec<Vec<Option<Signed>>> {
    let is_binary = |d: &&Difference| d.from.var() != VarId::ZERO && d.to.var() != VarId::ZERO;
    let rising = || differences.iter().filter(is_binary).filter(|d| d.gap >= 0);
    // A variable belongs to the node that most of its arcs touch.
    let mut votes = FxHashMap::<VarId, Vec<u32>>::default();
    for difference in rising() {
        let arc = &arcs[difference.arc as usize];
        for var in [difference.from.var(), difference.to.var()] {
            if votes.len() < 8 * nodes || votes.contains_key(&var) {
                let votes = votes.entry(var).or_insert_with(|| vec![0; nodes]);
                [arc.from, arc.to].into_iter().for_each(|node| votes[node] += 1);
            }
        }
    }
    let winner = |votes: Vec<u32>| (0..nodes).max_by_key(|&node| votes[node]).unwrap_or(0);
    let owners: FxHashMap<_, _> =
        votes.into_iter().map(|(var, votes)| (var, winner(votes))).collect();

    let mut neighbours = BTreeMap::<Signed, Vec<Signed>>::new();
    for Difference { arc, from, to, .. } in rising().flat_map(|difference| difference.forms()) {
        let arc = &arcs[arc as usize];
        if [from, to].map(|x| owners.get(&x.var())) == [Some(&arc.from), Some(&arc.to)] {
            neighbours.entry(from).or_default().push(to);
            neighbours.entry(to).or_default().push(from);
        }
    }
    // Where windows are narrow, one resource falls into several components.
    let mut groups: Vec<Vec<Option<Signed>>> = Vec::new();
    while let Some((&first, _)) = neighbours.first_key_value() {
        let (mut levels, mut stack) = (vec![None; nodes], vec![first]);
        while let Some(x) = stack.pop() {
            levels[owners[&x.var()]].get_or_insert(x);
            stack.extend(neighbours.remove(&x).into_iter().flatten());
        }
        let is_apart = |group: &[_]| {
            group.iter().zip(&levels).all(|(a, b): (&Option<_>, _)| a.and(*b).is_none())
        };
        match groups.iter_mut().find(|group| is_apart(group)) {
            Some(group) => group.iter_mut().zip(&levels).for_each(|(a, b)| *a = a.or(*b)),
            None => groups.push(levels),
        }
    }
    groups.sort_by_key(|group| group.iter().filter(|level| level.is_none()).count());
    groups
}

/// Also gives about how many customers fit into one customer's window, which is less the tighter it is.
fn resource(
    levels: &[Option<Signed>],
    differences: &[Difference],
    arcs: &[Arc],
    domains: &Domains,
) -> Option<(f64, Resource)> {
    let zero = VarId::ZERO.plus();
    let level = |node: usize| levels[node].unwrap_or(zero);
    let window = |node: usize| (domains.lower(level(node)), domains.upper(level(node)));
    if (0..levels.len()).map(window).any(|(min, max)| min < -LARGEST || max > LARGEST) {
        return None;
    }
    let unrestricted = |arc: &Arc| Transit {
        latest: window(arc.from).1,
        earliest: window(arc.to).0,
        gap: -4 * LARGEST,
    };
    let mut transits: Vec<_> = arcs.iter().map(unrestricted).collect();
    for Difference { arc, from, gap, to } in differences.iter().flat_map(|d| d.forms()) {
        let (transit, arc) = (&mut transits[arc as usize], &arcs[arc as usize]);
        let (is_tail, is_head) = (from == level(arc.from), to == level(arc.to));
        if is_tail && to.var() != from.var() {
            transit.latest =
                transit.latest.min(domains.upper(to).saturating_sub(gap).max(-2 * LARGEST));
        }
        if is_head && to.var() != from.var() {
            transit.earliest =
                transit.earliest.max(domains.lower(from).saturating_add(gap).min(2 * LARGEST));
        }
        if is_tail && is_head {
            transit.gap = transit.gap.max(gap);
        }
    }
    let mut is_depot: Vec<_> = levels.iter().map(Option::is_none).collect();
    for (transit, arc) in transits.iter_mut().zip(arcs) {
        transit.gap = transit.gap.max(transit.earliest - transit.latest);
        is_depot[arc.to] |= transit.gap < 0 && levels[arc.from].is_some() && arc.from != arc.to;
    }

    let mut least_gaps = vec![None; levels.len()];
    for (transit, arc) in transits.iter_mut().zip(arcs) {
        if is_depot[arc.from] {
            (transit.latest, transit.gap) = (0, 0);
        } else if !is_depot[arc.to] && arc.from != arc.to {
            let least = least_gaps[arc.to].get_or_insert(transit.gap);
            *least = transit.gap.min(*least);
        }
    }
    let customers = || (0..levels.len()).filter(|&node| !is_depot[node]);
    let room: i64 = customers().map(window).map(|(min, max)| max - min).sum();
    let steps: i64 = least_gaps.into_iter().flatten().sum();
    let is_useful = steps > 0 && (levels.len() / 3..levels.len()).contains(&customers().count());
    is_useful.then(|| (room as f64 / steps as f64, Resource { is_depot, transits }))
}
