//! Holds a propagator to its meaning, by brute force.
//!
//! For many small random cases, with and without a guard, it checks that:
//! - search finds exactly the meaning's solutions, in all three modes;
//! - propagation reaches a fixpoint, at the level of consistency claimed;
//! - every atom of an explanation was true before what it explains, even when asked much later;
//! - no solution satisfies an explanation and violates its conclusion;
//! - every solution satisfies the constraint's linear rows.
//!
//! `CPKIT_HARNESS_CASES` sets the number of cases, and `CPKIT_HARNESS_SEED` the first one.

mod case;

use std::collections::BTreeSet;

pub(crate) use case::Case;

use crate::constraints::Poster;
use crate::flat::{Linear, Primitive};
use crate::kernel::trail::{Change, Position, Reason};
use crate::kernel::{Analysis, Atom, Kernel, Mode, VarId, View};
use crate::rng::Rng;
use crate::stop::Stop;

/// What a fixpoint promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Consistency {
    /// Each bound is part of a solution in which the others lie within their bounds.
    Bounds,
    /// Each value is part of a solution.
    Domain,
}

/// A full assignment, by `VarId`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Values(Vec<i64>);

impl Values {
    pub fn of(&self, view: View) -> i128 {
        view.value_at(self.0[view.var().index()]).into()
    }

    pub fn holds(&self, atom: Atom) -> bool {
        atom.admits(self.0[atom.var().index()])
    }

    pub fn sum(&self, linear: &Linear) -> i128 {
        linear.terms.iter().map(|&(weight, x)| i128::from(weight) * self.of(x.into())).sum()
    }
}

/// A primitive, or a function that posts something more particular.
pub(crate) trait Post {
    fn post(&self, poster: &mut Poster);

    fn describe(&self) -> String {
        String::new()
    }

    /// The primitive whose linear rows should be checked too.
    fn primitive(&self) -> Option<&Primitive> {
        None
    }
}

impl Post for Primitive {
    fn post(&self, poster: &mut Poster) {
        poster.primitive(self);
    }

    fn describe(&self) -> String {
        format!("{self:?}")
    }

    fn primitive(&self) -> Option<&Primitive> {
        Some(self)
    }
}

impl<F: Fn(&mut Poster)> Post for F {
    fn post(&self, poster: &mut Poster) {
        self(poster);
    }
}

impl Poster<'_> {
    /// A variable that the constraint defines, and that brute force therefore need not try.
    pub fn helper_within(&mut self, limits: std::ops::RangeInclusive<i64>) -> View {
        let helper = self.helper(*limits.start(), *limits.end());
        self.restrict(helper, &limits.into());
        helper
    }
}

/// `make` draws a case's variables, and returns a way to post the constraint and its meaning.
pub(crate) fn check<P: Post, M: Fn(&Values) -> bool>(make: impl Fn(&mut Case) -> (P, M)) {
    let setting =
        |name, default| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    let first: u64 = setting("CPKIT_HARNESS_SEED", 0);
    for seed in first..first + setting("CPKIT_HARNESS_CASES", 300) {
        let mut case = Case::new(seed);
        let (constraint, meaning) = make(&mut case);
        let guard = if seed % 4 == 3 { case.atom() } else { Atom::TRUE };
        let label = format!(
            "seed {seed}: {} if {guard:?} at {:?} over {:?}",
            constraint.describe(),
            case.strength,
            case.domains
        );
        let bench = Bench { case, guard, post: &constraint, label };
        bench.run(&|values| !values.holds(guard) || meaning(values));
    }
}

struct Bench<'a> {
    case: Case,
    guard: Atom,
    post: &'a dyn Post,
    label: String,
}

/// Every assignment that takes one value from each list.
fn product(choices: impl Iterator<Item = Vec<i64>>) -> Vec<Values> {
    choices.fold(vec![Values(Vec::new())], |partial, choice| {
        let extend = |start: &Values, &value| Values([&start.0[..], &[value]].concat());
        partial
            .iter()
            .flat_map(|start| choice.iter().map(move |value| extend(start, value)))
            .collect()
    })
}

impl Bench<'_> {
    fn run(&self, meaning: &dyn Fn(&Values) -> bool) {
        let all = product(self.case.domains.iter().map(|domain| domain.iter().collect()));
        let solutions: BTreeSet<_> = all.into_iter().filter(meaning).collect();
        if let Some(primitive) = self.post.primitive() {
            let (domains, values) = (&self.case.domains, solutions.iter().map(|own| &own.0[..]));
            let is_sound = super::rows::testing::admits_all(domains, self.guard, primitive, values);
            assert!(is_sound, "a linear row excludes a solution: {}", self.label);
        }
        let mut rng = self.case.rng.clone();
        // What is posted may depend on the mode, so each mode's form is explained in turn.
        for posted_for in [Mode::Plain, Mode::Learning, Mode::Teaching] {
            let mut kernel = self.kernel(posted_for, Mode::Plain);
            let mut extended = Vec::new();
            self.descend(&mut kernel, &mut rng, &mut |kernel| extended.push(assignment(kernel)));
            let found =
                extended.iter().map(|values| Values(values.0[..self.case.domains.len()].into()));
            assert_eq!(found.collect::<BTreeSet<_>>(), solutions, "{posted_for:?}, {}", self.label);

            let mode = if posted_for == Mode::Plain { Mode::Learning } else { posted_for };
            let mut kernel = self.kernel(posted_for, mode);
            self.wander(&mut kernel, &extended, meaning, &mut rng);
            self.learn(&mut kernel, &extended, &mut rng);
        }
    }

    fn kernel(&self, posted_for: Mode, mode: Mode) -> Kernel {
        let mut kernel = Kernel::new(posted_for, Stop::default());
        self.case.domains.iter().for_each(|domain| _ = kernel.add_var(domain));
        self.post.post(&mut Poster::for_test(&mut kernel, self.guard, self.case.strength));
        kernel.set_mode(mode);
        kernel
    }

    /// Lists the solutions, with every value of the helpers' too.
    fn descend(&self, kernel: &mut Kernel, rng: &mut Rng, found: &mut dyn FnMut(&Kernel)) {
        if kernel.propagate().is_err() {
            return;
        }
        let decision = random_decision(kernel, self.case.domains.len(), rng)
            .or_else(|| random_decision(kernel, kernel.cx.var_count(), rng));
        let Some(atom) = decision else { return found(kernel) };
        let level = kernel.level();
        for side in [atom, !atom] {
            kernel.decide(side);
            self.descend(kernel, rng, found);
            kernel.backtrack(level);
        }
    }

    /// Decides and backtracks at random, checking every explanation on the way.
    fn wander(
        &self,
        kernel: &mut Kernel,
        solutions: &[Values],
        meaning: &dyn Fn(&Values) -> bool,
        rng: &mut Rng,
    ) {
        for _ in 0..25 {
            let failed = kernel.propagate().is_err();
            let decision = random_decision(kernel, kernel.cx.var_count(), rng).filter(|_| !failed);
            if !failed && !self.case.has_memory {
                self.check_fixpoint(kernel, meaning);
            }
            match decision {
                Some(atom) => kernel.decide(atom),
                None => {
                    self.check_explanations(kernel, failed, solutions, rng);
                    if kernel.level() == 0 {
                        return;
                    }
                    kernel.backtrack(rng.below(kernel.level()));
                }
            }
        }
        kernel.backtrack(0);
    }

    fn check_fixpoint(&self, kernel: &mut Kernel, meaning: &dyn Fn(&Values) -> bool) {
        let sizes = |kernel: &Kernel| {
            kernel.cx.vars().map(|var| kernel.cx.size(var.into())).collect::<Vec<_>>()
        };
        let before = sizes(kernel);
        kernel.wake_all();
        let is_stable = kernel.propagate().is_ok() && sizes(kernel) == before;
        assert!(is_stable, "a second run prunes more, so a wake-up is missing: {}", self.label);

        let Some(consistency) = self.case.consistency.filter(|_| self.guard == Atom::TRUE) else {
            return;
        };
        let (cx, is_domain) = (&kernel.cx, consistency == Consistency::Domain);
        let views = || cx.vars().take(self.case.domains.len()).map(View::from);
        let choices =
            |x| if is_domain { cx.values(x).collect() } else { (cx.min(x)..=cx.max(x)).collect() };
        let supports: Vec<_> = product(views().map(choices)).into_iter().filter(meaning).collect();
        for x in views() {
            for value in cx.values(x).filter(|&v| is_domain || v == cx.min(x) || v == cx.max(x)) {
                let is_supported = supports.iter().any(|values| values.of(x) == value.into());
                assert!(is_supported, "{x:?} = {value} has no support: {}", self.label);
            }
        }
    }

    fn check_explanations(
        &self,
        kernel: &Kernel,
        failed: bool,
        solutions: &[Values],
        rng: &mut Rng,
    ) {
        let trail = &kernel.cx.trail;
        for at in
            (1..trail.end().0).map(Position).filter(|&at| trail[at].reason != Reason::Decision)
        {
            let (mut goal, mut because) = (trail[at].atom(), Vec::new());
            if trail[at].change == Change::Bound && rng.chance(0.5) {
                goal.value = rng.between(trail[at].old + 1, goal.value);
            }
            kernel.explain_event(at, goal, &mut because);
            self.check_inference(kernel, at, &because, goal, solutions);
        }
        if failed && kernel.level() > 0 {
            let mut because = Vec::new();
            kernel.explain_failure(&mut because);
            self.check_inference(kernel, trail.end(), &because, Atom::FALSE, solutions);
        }
    }

    fn check_inference(
        &self,
        kernel: &Kernel,
        at: Position,
        because: &[Atom],
        goal: Atom,
        solutions: &[Values],
    ) {
        for &atom in because {
            let mut is_earlier = kernel.cx.is_true(atom);
            if is_earlier {
                kernel.cx.causes_of(atom, |cause| is_earlier &= cause.at < at);
            }
            assert!(
                is_earlier,
                "{atom:?} was not yet true, in {because:?} → {goal:?}: {}",
                self.label
            );
        }
        let breaks = |v: &&Values| because.iter().all(|&atom| v.holds(atom)) && !v.holds(goal);
        let witness = solutions.iter().find(breaks);
        assert!(
            witness.is_none(),
            "{because:?} → {goal:?} is false for {witness:?}: {}",
            self.label
        );
    }

    /// Dives again and again with learning, which must lose no solution and invent none.
    fn learn(&self, kernel: &mut Kernel, solutions: &[Values], rng: &mut Rng) {
        let mut analysis = Analysis::default();
        for _ in 0..60 {
            if kernel.propagate().is_err() {
                if analysis.learn(kernel).is_none() {
                    return assert!(
                        solutions.is_empty(),
                        "learning lost every solution: {}",
                        self.label
                    );
                }
                let atoms: Vec<_> =
                    analysis.clause.iter().map(|&lit| kernel.cx.literals.atom(lit)).collect();
                let lost = solutions.iter().find(|v| !atoms.iter().any(|&atom| v.holds(atom)));
                assert!(lost.is_none(), "the learned {atoms:?} loses {lost:?}: {}", self.label);
            } else if let Some(atom) = random_decision(kernel, kernel.cx.var_count(), rng) {
                kernel.decide(atom);
            } else {
                assert!(
                    solutions.contains(&assignment(kernel)),
                    "a false solution: {}",
                    self.label
                );
                kernel.backtrack(0);
            }
        }
    }
}

fn assignment(kernel: &Kernel) -> Values {
    Values(kernel.cx.vars().map(|var| kernel.cx.min(var.into())).collect())
}

/// An open atom about one of the first `count` variables.
fn random_decision(kernel: &Kernel, count: usize, rng: &mut Rng) -> Option<Atom> {
    let cx = &kernel.cx;
    let open: Vec<_> =
        (0..count as u32).map(|var| View::from(VarId(var))).filter(|&x| !cx.is_fixed(x)).collect();
    let x = *open.get(rng.below(open.len()))?;
    let value = cx.values(x).nth(rng.below(cx.size(x).min(50) as usize))?;
    let atom =
        if value > cx.min(x) && rng.chance(0.5) { x.at_least(value) } else { x.equals(value) };
    Some(if rng.chance(0.5) { atom } else { !atom })
}
