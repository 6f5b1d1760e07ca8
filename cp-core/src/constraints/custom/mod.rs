//! A library user's propagator, held to its own meaning once its terms are fixed.

mod terms;

use std::sync::Arc;

pub(crate) use terms::decide;
use terms::{Now, Then, atom};

use super::Poster;
use super::common::log::Log;
use crate::custom::{self, CurrentTerms, Fact, Pruner, Store, Terms, Wake};
use crate::flat::Image;
use crate::kernel::{
    Atom, Conflict, Context, Past, Propagation, Propagator, Rule, Subscriptions, TrailedInt, View,
};

const CUSTOM: Rule = Rule::new("custom", "the constraint's own propagator says so");
const BROKEN: Rule = Rule::new("custom-check", "these values break the constraint");

impl Poster<'_> {
    pub(super) fn custom(&mut self, views: &[View], inner: Arc<dyn custom::Propagator>) {
        let propagator = Custom {
            views: views.to_vec(),
            terms: views.iter().copied().map(Image::View).collect(),
            state: inner.state().into_iter().map(|value| self.new_trailed(value as u64)).collect(),
            fixed: self.new_trailed(0),
            lazy: Log::new(self),
            inner,
        };
        self.propagator(propagator);
    }

    /// The last resort for a constraint too large for any propagator: test it once all is fixed.
    pub(super) fn check_only(
        &mut self,
        terms: &[View],
        holds: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
    ) {
        self.custom(terms, Arc::new(CheckOnly(holds)));
    }
}

struct CheckOnly<F>(F);

impl<F: Fn(&[i64]) -> bool + Send + Sync + 'static> custom::Propagator for CheckOnly<F> {
    fn holds(&self, values: &[i64]) -> bool {
        self.0(values)
    }

    fn propagate(&self, _: &mut Pruner) -> Result<(), custom::Conflict> {
        Ok(())
    }

    fn subscribe(&self, _term: usize) -> Wake {
        Wake::OnFix
    }
}

struct Custom {
    views: Vec<View>,
    terms: Vec<Image>,
    inner: Arc<dyn custom::Propagator>,
    state: Vec<TrailedInt>,
    /// This many of the first terms are known to be fixed.
    fixed: TrailedInt,
    /// The facts that were inferred lazily, with the user's cues.
    lazy: Log<(Fact, u64)>,
}

impl Propagator for Custom {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (term, &view) in self.views.iter().enumerate() {
            match self.inner.subscribe(term) {
                Wake::OnFix => on.tagged(term).fix(view),
                Wake::OnBounds => on.tagged(term).bounds_change(view),
                Wake::OnAnyChange => on.tagged(term).any_change(view),
            }
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let Self { views, terms, inner, state, fixed, lazy } = self;
        let mut run = Run { terms, state, lazy, cx, conflict: None };
        // The run remembers a conflict, so one that the user's code drops is not lost.
        _ = inner.propagate(&mut Pruner(&mut run));
        run.conflict.map_or(Ok(()), Err)?;
        let known = cx.get(*fixed) as usize;
        let count = known + views[known..].iter().take_while(|&&view| cx.is_fixed(view)).count();
        cx.set(*fixed, count as u64);
        if count < views.len() {
            return Ok(());
        }
        let values: Vec<_> = views.iter().map(|&view| cx.min(view)).collect();
        if inner.holds(&values) {
            return Ok(());
        }
        Err(cx.fail(BROKEN.because(views.iter().zip(values).map(|(x, value)| x.equals(value)))))
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let (&(fact, cue), terms) = (self.lazy.get(cue), &self.terms[..]);
        for fact in self.inner.explain(fact, cue, &custom::Past(&Then { terms, domains: then })) {
            let atom = atom(fact, terms);
            assert!(then.is_true(atom), "a propagator's reason was not true yet: {fact:?}");
            because.push(atom);
        }
    }
}

/// One run of the user's propagator.
struct Run<'a> {
    terms: &'a [Image],
    state: &'a [TrailedInt],
    lazy: &'a mut Log<(Fact, u64)>,
    cx: &'a mut Context,
    conflict: Option<Conflict>,
}

impl Run<'_> {
    fn now(&self) -> Now<'_> {
        Now { terms: self.terms, domains: self.cx }
    }

    fn is_news(&self, atom: Atom) -> bool {
        self.conflict.is_none() && !self.cx.is_true(atom)
    }

    fn outcome(&self) -> Result<(), custom::Conflict> {
        if self.conflict.is_some() { Err(custom::Conflict(())) } else { Ok(()) }
    }
}

impl Terms for Run<'_> {
    fn count(&self) -> usize {
        self.terms.len()
    }

    fn min(&self, term: usize) -> i64 {
        self.now().min(term)
    }

    fn max(&self, term: usize) -> i64 {
        self.now().max(term)
    }

    fn contains(&self, term: usize, value: i64) -> bool {
        self.now().contains(term, value)
    }
}

impl CurrentTerms for Run<'_> {
    fn size(&self, term: usize) -> u64 {
        self.now().size(term)
    }
}

impl Store for Run<'_> {
    fn infer(&mut self, fact: Option<Fact>, reason: &[Fact]) -> Result<(), custom::Conflict> {
        let terms = self.terms;
        let wanted = fact.map_or(Atom::FALSE, |fact| atom(fact, terms));
        if self.is_news(wanted) {
            let early = reason.iter().find(|&&fact| !self.cx.is_true(atom(fact, terms)));
            assert!(early.is_none(), "a propagator's reason is not true yet: {early:?}");
            let because = CUSTOM.because(reason.iter().map(|&fact| atom(fact, terms)));
            self.conflict = self.cx.enforce(wanted, because).err();
        }
        self.outcome()
    }

    fn infer_lazily(&mut self, fact: Fact, cue: u64) -> Result<(), custom::Conflict> {
        let wanted = atom(fact, self.terms);
        if self.is_news(wanted) {
            let cue = self.lazy.push(self.cx, (fact, cue));
            self.conflict = self.cx.enforce(wanted, CUSTOM.lazily(cue)).err();
        }
        self.outcome()
    }

    fn next_change(&mut self) -> Option<usize> {
        self.cx.next_change()
    }

    fn get(&self, slot: usize) -> i64 {
        self.cx.get(self.state[slot]) as i64
    }

    fn set(&mut self, slot: usize, value: i64) {
        self.cx.set(self.state[slot], value as u64);
    }
}

#[test]
fn agrees_with_its_meaning_even_if_it_prunes_little_and_drops_conflicts() {
    use crate::constraints::harness::{self, Values};
    use crate::custom::Conflict;

    struct Ascending;

    impl custom::Propagator for Ascending {
        fn holds(&self, values: &[i64]) -> bool {
            values.is_sorted()
        }

        fn propagate(&self, pruner: &mut Pruner) -> Result<(), Conflict> {
            let least = pruner.domains().min(0);
            _ = pruner.infer(Fact::AtLeast(1, least), &[Fact::AtLeast(0, least)]);
            Ok(())
        }
    }

    harness::check(|case| {
        let terms = vec![case.view(), case.view(), case.view()];
        let (views, propagator) = (terms.clone(), Arc::new(Ascending));
        let meaning = move |v: &Values| views.iter().map(|&view| v.of(view)).is_sorted();
        (crate::flat::Primitive::Custom { terms, propagator }, meaning)
    });
}

#[test]
fn may_keep_state_hear_changes_and_explain_lazily() {
    use crate::constraints::harness::{self, Values};
    use crate::custom::Conflict;

    /// Term 0 is at least the sum of the others. It keeps that sum, and each term's part in it.
    struct Total(usize);

    impl custom::Propagator for Total {
        fn holds(&self, values: &[i64]) -> bool {
            values[0] >= values[1..].iter().sum()
        }

        fn state(&self) -> Vec<i64> {
            vec![0; self.0]
        }

        fn propagate(&self, pruner: &mut Pruner) -> Result<(), Conflict> {
            while let Some(term) = pruner.next_change() {
                if term > 0 {
                    let least = pruner.domains().min(term);
                    pruner.set(0, pruner.get(0) + least - pruner.get(term));
                    pruner.set(term, least);
                }
            }
            let fresh: i64 = (1..self.0).map(|term| pruner.domains().min(term)).sum();
            assert_eq!(pruner.get(0), fresh);
            pruner.infer_lazily(Fact::AtLeast(0, fresh), fresh as u64)
        }

        fn explain(&self, fact: Fact, cue: u64, then: &custom::Past) -> Vec<Fact> {
            assert_eq!(fact, Fact::AtLeast(0, cue as i64));
            (1..self.0).map(|term| Fact::AtLeast(term, then.min(term))).collect()
        }
    }

    harness::check(|case| {
        let terms: Vec<_> = (0..=case.up_to(3)).map(|_| case.view()).collect();
        let (views, propagator) = (terms.clone(), Arc::new(Total(terms.len())));
        let meaning = move |v: &Values| v.of(views[0]) >= views[1..].iter().map(|&x| v.of(x)).sum();
        (crate::flat::Primitive::Custom { terms, propagator }, meaning)
    });
}
