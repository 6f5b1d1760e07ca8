//! allDifferent on every value, by Régin's algorithm (1994). If `k` terms have only `k` values
//! between them, a *Hall set*, they use those values up, and no other term can have one.
//!
//! Keep a *matching*: a different value for each term. Let a term *lead to* the owners of its other
//! values. A group of terms that leads to nobody else, and to no free value, is a Hall set.
//! Forward checking runs beside this, and first, so fixed terms need no thought here.
//!
//! ```
//! use cp_core::{Constraint, Model, Options, Strength, trace};
//! let mut model = Model::new();
//! let terms = [model.int([1, 3]), model.int([1, 3]), model.int(1..=4)];
//! model.post(Constraint::all_different(terms).strength(Strength::Domain));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[2], [2, 4].into());
//! # Ok::<(), cp_core::Error>(())
//! ```

use super::matching::Matching;
use crate::IntSet;
use crate::constraints::Poster;
use crate::constraints::common::are_independent;
use crate::kernel::{
    Atom, Context, Past, Priority, Propagation, Propagator, Rule, Subscriptions, View,
};

pub(crate) struct AllDifferentDomain {
    terms: Box<[View]>,
    /// The domains as they were posted.
    domains: Box<[IntSet]>,
    /// Backtracking only adds values, so the matching stays good, for the past as well.
    matching: Matching,
    /// The terms that term `i` leads to are `arcs[starts[i]..starts[i + 1]]`.
    arcs: Vec<u32>,
    starts: Box<[u32]>,
    /// By term: the state of the search for groups, or for a free value.
    marks: Box<[u32]>,
    stack: Vec<u32>,
    path: Vec<(u32, u32, u32)>,
}

const HALL_SET: Rule = Rule::new(
    "hall-set",
    "some terms have only as many values as there are terms, and use them up",
);
const TOO_FEW: Rule = Rule::new("too-few-values", "some terms have too few values between them");

const UNSEEN: u32 = 0;
/// The mark of a term that leads to a free value. A closed group's marks count down from it.
const LOOSE: u32 = u32::MAX;

impl AllDifferentDomain {
    pub fn new(post: &Poster, terms: &[View]) -> Self {
        let domains: Box<[_]> = terms.iter().map(|&term| post.members(term)).collect();
        Self {
            terms: terms.into(),
            matching: Matching::new(&domains),
            domains,
            arcs: Vec::new(),
            starts: vec![0; terms.len() + 1].into(),
            marks: vec![UNSEEN; terms.len()].into(),
            stack: Vec::new(),
            path: Vec::new(),
        }
    }

    /// Finds the term a value, by a chain of terms that each give theirs up to the one before.
    fn rematch(&mut self, needy: usize, cx: &mut Context) -> Propagation {
        let is_free = |owner: &Option<usize>| owner.is_none_or(|owner| owner == needy);
        self.marks.fill(UNSEEN);
        self.stack.clear();
        self.stack.push(needy as u32);
        let (mut next, mut steps) = (0, self.terms.len());
        while let Some(mut i) = self.stack.get(next).map(|&i| i as usize) {
            let free = cx.find_value(self.terms[i], |value| {
                let owner = self.matching.owner(value);
                steps += 1;
                if let Some(owner) = owner.filter(|&j| j != needy && self.marks[j] == UNSEEN) {
                    self.marks[owner] = i as u32 + 1;
                    self.stack.push(owner as u32);
                }
                is_free(&owner)
            });
            if let Some(mut value) = free {
                self.matching.release(needy);
                while i != needy {
                    value = self.matching.give(i, value);
                    i = self.marks[i] as usize - 1;
                }
                self.matching.give(needy, value);
                return cx.spend(steps);
            }
            next += 1;
        }
        Err(cx.fail(TOO_FEW.lazily(self.terms.len() + needy)))
    }

    /// Lists who leads to whom. A term with a free value is loose, and its list is cut short there.
    fn list_arcs(&mut self, cx: &Context) {
        self.arcs.clear();
        for (i, &term) in self.terms.iter().enumerate() {
            let mut lead = |value| self.matching.owner(value).map(|j| self.arcs.push(j as u32));
            let is_apart =
                cx.is_fixed(term) || cx.find_value(term, |v| lead(v).is_none()).is_some();
            self.marks[i] = if is_apart { LOOSE } else { UNSEEN };
            self.starts[i + 1] = self.arcs.len() as u32;
        }
    }

    /// Tarjan's search for strongly connected components. It marks the terms of each that leads to
    /// no free value with a number of its own, and returns how many those are.
    fn mark_groups(&mut self) -> u32 {
        let (mut visits, mut groups) = (0, 0);
        self.stack.clear();
        for root in 0..self.terms.len() as u32 {
            let mut entering = Some(root).filter(|&i| self.marks[i as usize] == UNSEEN);
            loop {
                if let Some(i) = entering.take() {
                    visits += 1;
                    self.marks[i as usize] = visits;
                    self.stack.push(i);
                    self.path.push((i, visits, self.starts[i as usize]));
                }
                let Some((i, visit, arc)) = self.path.last_mut() else { break };
                let i = *i as usize;
                if *arc == self.starts[i + 1] {
                    if self.marks[i] == *visit {
                        groups += 1;
                        while let Some(member) = self.stack.pop() {
                            self.marks[member as usize] = LOOSE - groups;
                            if member as usize == i {
                                break;
                            }
                        }
                    }
                    self.path.pop();
                    continue;
                }
                let j = self.arcs[*arc as usize];
                match self.marks[j as usize] {
                    UNSEEN => entering = Some(j),
                    LOOSE => {
                        self.stack.drain(..).for_each(|member| self.marks[member as usize] = LOOSE);
                        self.path.clear();
                    }
                    mark => (self.marks[i], *arc) = (self.marks[i].min(mark), *arc + 1),
                }
            }
        }
        groups
    }

    /// Takes each closed group's values from the terms outside it.
    fn prune(&mut self, cx: &mut Context) -> Propagation {
        self.stack.clear();
        self.stack
            .extend((0..self.terms.len() as u32).filter(|&j| self.marks[j as usize] != LOOSE));
        for (i, &term) in self.terms.iter().enumerate() {
            let arcs = &self.arcs[self.starts[i] as usize..self.starts[i + 1] as usize];
            let owners =
                if self.marks[i] == LOOSE && !cx.is_fixed(term) { &self.stack } else { arcs };
            for j in owners.iter().map(|&j| j as usize) {
                if self.marks[j] != LOOSE && self.marks[j] != self.marks[i] {
                    cx.remove(term, self.matching.values[j], HALL_SET.lazily(i))?;
                }
            }
        }
        Ok(())
    }

    /// The values of a term's posted domain that lie within its bounds at that time.
    fn candidates(&self, i: usize, then: &Past) -> impl Iterator<Item = i64> {
        let (min, max) = (then.min(self.terms[i]), then.max(self.terms[i]));
        self.domains[i].ranges().flat_map(move |r| min.max(*r.start())..=max.min(*r.end()))
    }
}

impl Propagator for AllDifferentDomain {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.terms.iter().for_each(|&term| on.any_change(term));
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        for i in 0..self.terms.len() {
            if !cx.contains(self.terms[i], self.matching.values[i]) {
                self.rematch(i, cx)?;
            }
        }
        self.list_arcs(cx);
        if self.mark_groups() > 0 {
            self.prune(cx)?;
        }
        cx.spend(2 * self.arcs.len())
    }

    /// The Hall set is whoever the lost value's owner leads to. None of them has any other value.
    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let needy = (cue as usize).checked_sub(self.terms.len());
        let owner = |value| self.matching.owner(value).expect("a Hall set has no free value");
        let first = needy.unwrap_or_else(|| owner(then.removed_value(self.terms[cue as usize])));
        let (mut set, mut is_in_set) = (vec![first], vec![false; self.terms.len()]);
        is_in_set[first] = true;
        let mut next = 0;
        while let Some(&i) = set.get(next) {
            for value in self.candidates(i, then).filter(|&v| then.contains(self.terms[i], v)) {
                if !std::mem::replace(&mut is_in_set[owner(value)], true) {
                    set.push(owner(value));
                }
            }
            next += 1;
        }
        let is_other =
            |&v: &i64| self.matching.owner(v).is_none_or(|j| !is_in_set[j] || Some(j) == needy);
        for i in set {
            let term = self.terms[i];
            if self.domains[i].size() <= 64 {
                because
                    .extend(self.domains[i].iter().filter(is_other).map(|v| term.differs_from(v)));
            } else {
                because.extend([term.at_least(then.min(term)), term.at_most(then.max(term))]);
                because.extend(
                    self.candidates(i, then).filter(is_other).map(|v| term.differs_from(v)),
                );
            }
        }
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn is_idempotent(&self) -> bool {
        are_independent(self.terms.iter().copied())
    }
}

#[test]
fn agrees_with_its_meaning_and_is_domain_consistent() {
    use crate::constraints::harness::Consistency;
    super::tests::check_consistency(crate::Strength::Domain, Consistency::Domain);
}
