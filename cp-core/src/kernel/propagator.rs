//! What a propagator is: subscribe, propagate, explain.

use super::{Atom, Context, Domains, Past, View};

/// The domains cannot hold a solution. The context knows why.
#[derive(Debug)]
pub(crate) struct Conflict(pub(super) ());

pub(crate) type Propagation = Result<(), Conflict>;

/// Cheaper propagators reach their fixpoint before a dearer one runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    /// A few steps.
    Constant,
    /// One pass over its variables.
    Linear,
    /// A sort, or a graph search.
    Costly,
    /// Quadratic or worse.
    Last,
}

/// Removes values that cannot be part of a solution of one constraint.
///
/// Once all its variables are fixed it must fail unless the constraint holds. It runs once at the
/// start, and then whenever something that it subscribed to changes. Under a guard it runs only
/// while the guard is true, and the kernel adds the guard to its explanations. What it remembers
/// between runs must survive backtracking, or live in [`TrailedInt`](super::TrailedInt)s.
pub(crate) trait Propagator: Send {
    fn subscribe(&self, on: &mut Subscriptions);

    fn propagate(&mut self, cx: &mut Context) -> Propagation;

    /// Gives the atoms behind an inference made with [`Rule::lazily`]. `then` shows the domains as
    /// they were just before it, and every atom must be true there.
    fn explain(&self, _cue: u32, _then: &Past, _because: &mut Vec<Atom>) {
        unreachable!("this propagator gives its reasons at once");
    }

    fn priority(&self) -> Priority {
        Priority::Linear
    }

    /// Whether one run reaches its own fixpoint, so that its prunings need not wake it.
    fn is_idempotent(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Trigger {
    Min(View),
    Fix(View),
    Hole(View),
    Atom(Atom),
}

/// The changes that wake a propagator.
#[derive(Default)]
pub(crate) struct Subscriptions {
    pub(super) triggers: Vec<(Trigger, Option<u32>)>,
    tag: Option<u32>,
}

impl Subscriptions {
    /// The subscriptions from here on also report this tag, through [`Context::next_change`].
    pub fn tagged(&mut self, tag: usize) -> &mut Self {
        self.tag = Some(tag as u32);
        self
    }

    pub fn min_change(&mut self, view: View) {
        self.triggers.push((Trigger::Min(view), self.tag));
    }

    pub fn max_change(&mut self, view: View) {
        self.min_change(-view);
    }

    pub fn bounds_change(&mut self, view: View) {
        self.min_change(view);
        self.max_change(view);
    }

    pub fn any_change(&mut self, view: View) {
        self.bounds_change(view);
        self.triggers.push((Trigger::Hole(view), self.tag));
    }

    pub fn fix(&mut self, view: View) {
        self.triggers.push((Trigger::Fix(view), self.tag));
    }

    /// When the atom becomes true.
    pub fn atom(&mut self, atom: Atom) {
        self.triggers.push((Trigger::Atom(atom), self.tag));
    }
}

/// A kind of inference, by the name that traces, tests and lessons use.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Rule {
    pub name: &'static str,
    pub summary: &'static str,
}

impl Rule {
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary }
    }

    /// The propagator's `explain` will be given this cue, if anyone ever asks.
    #[inline]
    pub fn lazily(&'static self, cue: usize) -> Because<Cue> {
        Because { rule: self, why: Cue(cue as u32) }
    }

    /// These atoms, all true now, are the reason.
    #[inline]
    pub fn because<I: IntoIterator<Item = Atom>>(&'static self, atoms: I) -> Because<Listed<I>> {
        Because { rule: self, why: Listed(atoms) }
    }

    /// The function lists the reason. It runs only if the pruning is new and reasons are kept.
    #[inline]
    pub fn with<F: FnOnce(&Domains, &mut Vec<Atom>)>(&'static self, list: F) -> Because<Built<F>> {
        Because { rule: self, why: Built(list) }
    }
}

/// A rule, and the way to its explanation.
#[derive(Clone, Copy)]
pub(crate) struct Because<W> {
    pub(super) rule: &'static Rule,
    pub(super) why: W,
}

pub(crate) trait Why {
    /// Gives a cue for later, or else adds the atoms now.
    fn record(self, domains: &Domains, atoms: &mut Vec<Atom>) -> Option<u32>;
}

#[derive(Clone, Copy)]
pub(crate) struct Cue(u32);
#[derive(Clone, Copy)]
pub(crate) struct Listed<I>(I);
#[derive(Clone, Copy)]
pub(crate) struct Built<F>(F);

impl Why for Cue {
    #[inline]
    fn record(self, _: &Domains, _: &mut Vec<Atom>) -> Option<u32> {
        Some(self.0)
    }
}

impl<I: IntoIterator<Item = Atom>> Why for Listed<I> {
    #[inline]
    fn record(self, _: &Domains, atoms: &mut Vec<Atom>) -> Option<u32> {
        atoms.extend(self.0);
        None
    }
}

impl<F: FnOnce(&Domains, &mut Vec<Atom>)> Why for Built<F> {
    #[inline]
    fn record(self, domains: &Domains, atoms: &mut Vec<Atom>) -> Option<u32> {
        self.0(domains, atoms);
        None
    }
}
