//! Caseau and Laburthe's no-cycle rule (1997), explained as in Francis and Stuckey (2014).
//!
//! Following `next` leads round one tour of all the nodes that are not their own successor.
//!
//! The arcs chosen so far form paths. A path may not close while a node that has to be visited lies
//! off it. Posting keeps the successors in range and all different.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, trace};
//! let mut model = Model::new();
//! let next = [model.int(1..=1), model.int(0..=3), model.int(0..=3), model.int(0..=3)];
//! model.post(Constraint::circuit(next, 0));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[1], (2..=3).into()); // 0 → 1 → 0 would leave out the others.
//! # Ok::<(), cp_core::Error>(())
//! ```

use crate::kernel::{Atom, Context, Domains, Propagation, Propagator, Rule, Subscriptions, View};

const PREVENT: Rule =
    Rule::new("no-short-tour", "a path cannot close while a node that must be visited lies off it");
const CLOSED: Rule = Rule::new("tour-closed", "the tour is closed, so no other node is visited");

pub(crate) struct Circuit {
    next: Box<[View]>,
    /// By node: whether a chosen arc enters it, and the first node of the path that it lies on.
    is_entered: Box<[bool]>,
    path_of: Box<[Option<usize>]>,
    /// The nodes that cannot be their own successor.
    required: Vec<usize>,
}

impl Circuit {
    pub fn new(next: &[View]) -> Self {
        Self {
            next: next.into(),
            is_entered: vec![false; next.len()].into(),
            path_of: vec![None; next.len()].into(),
            required: Vec::new(),
        }
    }

    /// The successor, if it is chosen and is another node.
    #[inline]
    fn arc(&self, node: usize, cx: &Domains) -> Option<usize> {
        cx.value(self.next[node]).map(|to| to as usize).filter(|&to| to != node)
    }

    /// Marks the path from `first`, up to a node with no arc or an arc to a marked node.
    fn follow(&mut self, first: usize, cx: &Domains) -> usize {
        let mut last = first;
        self.path_of[first] = Some(first);
        while let Some(to) = self.arc(last, cx).filter(|&to| self.path_of[to].is_none()) {
            self.path_of[to] = Some(first);
            last = to;
        }
        last
    }

    fn explain_path(&self, first: usize, last: usize, cx: &Domains, because: &mut Vec<Atom>) {
        let mut node = first;
        while node != last {
            let to = cx.min(self.next[node]);
            because.push(self.next[node].equals(to));
            node = to as usize;
        }
    }

    fn keep_open(&self, first: usize, last: usize, cx: &mut Context) -> Propagation {
        if first == last || !cx.contains(self.next[last], first as i64) {
            return Ok(());
        }
        let outside = self.required.iter().find(|&&node| self.path_of[node] != Some(first));
        let Some(&outside) = outside else { return Ok(()) };
        let because = PREVENT.with(|cx, because| {
            self.explain_path(first, last, cx, because);
            because.push(self.next[outside].differs_from(outside as i64));
        });
        cx.remove(self.next[last], first as i64, because)
    }

    fn skip_the_rest(&self, first: usize, last: usize, cx: &mut Context) -> Propagation {
        for node in (0..self.next.len()).filter(|&node| self.path_of[node] != Some(first)) {
            let because = CLOSED.with(|cx, because| {
                self.explain_path(first, last, cx, because);
                because.push(self.next[last].equals(first as i64));
            });
            cx.fix(self.next[node], node as i64, because)?;
        }
        Ok(())
    }
}

impl Propagator for Circuit {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (node, &next) in self.next.iter().enumerate() {
            on.fix(next);
            on.atom(next.differs_from(node as i64));
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        self.is_entered.fill(false);
        self.path_of.fill(None);
        self.required.clear();
        for node in 0..self.next.len() {
            if let Some(to) = self.arc(node, cx) {
                self.is_entered[to] = true;
            }
            if !cx.contains(self.next[node], node as i64) {
                self.required.push(node);
            }
        }
        // Paths are followed from their first nodes. What then remains are cycles.
        for is_cycle in [false, true] {
            for first in 0..self.next.len() {
                let is_new = self.path_of[first].is_none() && self.is_entered[first] == is_cycle;
                if is_new && self.arc(first, cx).is_some() {
                    let last = self.follow(first, cx);
                    self.keep_open(first, last, cx)?;
                    if self.arc(last, cx) == Some(first) {
                        self.skip_the_rest(first, last, cx)?;
                    }
                }
            }
        }
        cx.spend(3 * self.next.len())
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    harness::check(|case| {
        let (count, partial) = (case.up_to(6), case.rng.chance(0.5));
        let mut tour: Vec<i64> = (0..count as i64).collect();
        case.rng.shuffle(&mut tour);
        let next: Vec<_> = (0..count as i64)
            .map(|node| {
                if count < 4 || case.rng.chance(0.1) {
                    return case.view_in(-1..=count as i64);
                }
                let at = tour.iter().position(|&other| other == node).expect("every node is in it");
                let mut choices = vec![tour[(at + 1) % count]];
                choices.extend((partial && case.rng.chance(0.6)).then_some(node));
                choices.extend((0..2).map(|_| case.between(0, count as i64 - 1)));
                case.var(choices.into_iter().collect::<crate::IntSet>())
            })
            .collect();
        (crate::flat::Primitive::Circuit { next: next.clone(), partial }, move |v: &Values| {
            let next: Vec<_> = next.iter().map(|&next| v.of(next) as usize).collect();
            let visited = || (0..count).filter(|&node| !partial || next[node] != node);
            let reaches = |from: usize, to| {
                std::iter::successors(Some(next[from]), |&at| Some(next[at]))
                    .take(count)
                    .any(|at| at == to)
            };
            next.iter().all(|&to| to < count) && visited().all(|a| visited().all(|b| reaches(a, b)))
        })
    });
}
