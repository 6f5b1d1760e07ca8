//! A library user's propagator, held to its own meaning once its terms are fixed.

use std::sync::Arc;

use crate::custom::{self, Pruner, Wake};
use crate::flat::Image;
use crate::kernel::{Context, Propagation, Propagator, Rule, Subscriptions, View};

const BROKEN: Rule = Rule::new("custom-check", "these values break the constraint");

pub(crate) struct Custom {
    views: Vec<View>,
    terms: Vec<Image>,
    inner: Arc<dyn custom::Propagator>,
}

impl Custom {
    pub fn new(views: &[View], inner: Arc<dyn custom::Propagator>) -> Self {
        Self {
            views: views.to_vec(),
            terms: views.iter().copied().map(Image::View).collect(),
            inner,
        }
    }
}

impl Propagator for Custom {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (term, &view) in self.views.iter().enumerate() {
            match self.inner.subscribe(term) {
                Wake::OnFix => on.fix(view),
                Wake::OnBounds => on.bounds_change(view),
                Wake::OnAnyChange => on.any_change(view),
            }
        }
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let mut pruner = Pruner { terms: &self.terms, cx, conflict: None };
        // The pruner remembers a conflict, so one that the user's code drops is not lost.
        _ = self.inner.propagate(&mut pruner);
        pruner.conflict.map_or(Ok(()), Err)?;
        let values: Option<Vec<_>> = self.views.iter().map(|&view| cx.value(view)).collect();
        let Some(values) = values.filter(|values| !self.inner.holds(values)) else { return Ok(()) };
        let assignment = self.views.iter().zip(values).map(|(view, value)| view.equals(value));
        Err(cx.fail(BROKEN.because(assignment)))
    }
}

#[test]
fn agrees_with_its_meaning_even_if_it_prunes_little_and_drops_conflicts() {
    use crate::constraints::harness::{self, Values};
    use crate::custom::{Conflict, Fact};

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
