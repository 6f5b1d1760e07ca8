//! The compact form of `regular`: Pesant's filtering (2004) without the unrolled graph. It keeps a
//! bit for each state between two terms, and reads the transitions from one shared list.

use crate::constraints::Poster;
use crate::constraints::common::ones;
use crate::kernel::{
    Atom, Context, Past, Priority, Propagation, Propagator, Rule, Subscriptions, TrailedInt, View,
};
use crate::{Automaton, IntSet};

const DEAD_END: Rule = Rule::new("path-support", "no accepted sequence has this value here");
const NO_PATH: Rule = Rule::new("path-none", "no accepted sequence is left");

/// The sets of states take up to this many words, which is 100 MB.
const MOST_WORDS: usize = 1 << 23;

pub(super) struct StateSets {
    terms: Box<[View]>,
    alphabet: Box<[i64]>,
    /// By state: each transition's position in the alphabet, and its next state.
    exits: Box<[Vec<(u32, u32)>]>,
    /// Before each term and after the last: the words of the states that may still lie on a path.
    states: Box<[TrailedInt]>,
    /// By term: whether it, or a set of states beside it, has changed.
    is_stale: Box<[bool]>,
    /// For the term in hand: the states before and after it that its transitions use, and by letter,
    /// whether it has the value and whether a transition uses it.
    used: Box<[u64]>,
    letters: Box<[(bool, bool)]>,
}

impl StateSets {
    /// Also keeps the terms within the alphabet. Gives `None` if even this form is too large.
    pub fn new(post: &mut Poster, terms: &[View], automaton: &Automaton) -> Option<Self> {
        let transitions = &automaton.transitions;
        let sorted = |set: IntSet| set.iter().collect::<Box<[i64]>>();
        let names =
            sorted(transitions.iter().flat_map(|t| [t.0, t.2]).chain([automaton.start]).collect());
        let words = names.len().div_ceil(64);
        if terms.is_empty() || (terms.len() + 1) * words > MOST_WORDS {
            return None;
        }
        let values: IntSet = transitions.iter().map(|t| t.1).collect();
        terms.iter().for_each(|&term| post.restrict(term, &values));
        let alphabet = sorted(values);
        let position = |list: &[i64], item: i64| list.partition_point(|&other| other < item) as u32;
        let mut exits = vec![Vec::new(); names.len()];
        for &(from, value, to) in transitions.iter() {
            exits[position(&names, from) as usize]
                .push((position(&alphabet, value), position(&names, to)));
        }
        let set = |has: &dyn Fn(i64) -> bool| -> Vec<u64> {
            let word = |names: &[i64]| {
                names.iter().rev().fold(0, |w, &name| w << 1 | u64::from(has(name)))
            };
            names.chunks(64).map(word).collect()
        };
        let first = set(&|state| state == automaton.start);
        let last = set(&|state| automaton.accept.contains(state));
        let all = [first, set(&|_| true).repeat(terms.len() - 1), last].into_iter().flatten();
        Some(Self {
            terms: terms.into(),
            exits: exits.into(),
            states: all.map(|word| post.new_trailed(word)).collect(),
            is_stale: vec![false; terms.len()].into(),
            used: vec![0; 2 * words].into(),
            letters: vec![(false, false); alphabet.len()].into(),
            alphabet,
        })
    }

    /// Keeps the states on either side of a term, and its values, that a possible transition uses.
    fn refresh(&mut self, at: usize, cx: &mut Context) -> Propagation {
        let (term, words) = (self.terms[at], self.used.len() / 2);
        let states = &self.states[at * words..][..2 * words];
        self.is_stale[at] = false;
        self.used.fill(0);
        for (letter, &value) in self.letters.iter_mut().zip(&self.alphabet) {
            *letter = (cx.contains(term, value), false);
        }
        let mut steps = self.alphabet.len() + 2 * words;
        for word in 0..words {
            for bit in ones(cx.get(states[word])) {
                let exits = &self.exits[64 * word + bit];
                steps += exits.len();
                for &(letter, to) in exits {
                    let (has, is_used) = &mut self.letters[letter as usize];
                    let next = words + to as usize / 64;
                    let is_live = u64::from(*has) & cx.get(states[next]) >> (to % 64);
                    *is_used |= is_live == 1;
                    self.used[word] |= is_live << bit;
                    self.used[next] |= is_live << (to % 64);
                }
            }
        }
        cx.spend(steps)?;
        if self.used.iter().all(|&word| word == 0) {
            return Err(cx.fail(NO_PATH.lazily(self.terms.len())));
        }
        for (word, (&state, &used)) in states.iter().zip(&self.used).enumerate() {
            let neighbour = if word < words { at.wrapping_sub(1) } else { at + 1 };
            if cx.get(state) != used {
                cx.set(state, used);
                self.is_stale.get_mut(neighbour).into_iter().for_each(|is_stale| *is_stale = true);
            }
        }
        for (&(has, is_used), &value) in self.letters.iter().zip(&self.alphabet) {
            if has && !is_used {
                cx.remove(term, value, DEAD_END.lazily(at))?;
            }
        }
        Ok(())
    }
}

impl Propagator for StateSets {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (at, &term) in self.terms.iter().enumerate() {
            on.tagged(at).any_change(term);
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        self.is_stale.fill(false);
        while let Some(at) = cx.next_change() {
            self.is_stale[at] = true;
        }
        for at in (0..self.terms.len()).chain((0..self.terms.len()).rev()) {
            if self.is_stale[at] {
                self.refresh(at, cx)?;
            }
        }
        Ok(())
    }

    /// Every value that the other terms had lost. A shorter reason would take a pass over the graph.
    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        for (_, &term) in self.terms.iter().enumerate().filter(|&(at, _)| at != cue as usize) {
            match then.value(term) {
                Some(value) => because.push(term.equals(value)),
                None => {
                    let lost = self.alphabet.iter().filter(|&&value| !then.contains(term, value));
                    because.extend(lost.map(|&value| term.differs_from(value)));
                }
            }
        }
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn is_idempotent(&self) -> bool {
        crate::constraints::common::are_independent(self.terms.iter().copied())
    }
}

#[test]
fn agrees_with_its_meaning() {
    use super::tests::{any_terms, independent_terms, regular};
    use crate::flat::Primitive;
    for draw in [any_terms, independent_terms] {
        crate::constraints::harness::check(|case| {
            let mut terms = draw(case);
            terms.push(case.fresh(-1..=2));
            let (primitive, meaning) = regular(case, terms);
            let post = move |post: &mut Poster| {
                let Primitive::Regular { terms, automaton } = &primitive else { unreachable!() };
                let propagator = StateSets::new(post, terms, automaton).unwrap();
                post.propagator(propagator);
            };
            (post, meaning)
        });
    }
}
