//! Adds variables, constraints and goals to a compiled model, and leaves all that it had as it was.
//!
//! The new part is flattened on its own, and then renamed into the old. The old constraints keep their
//! order and their variables' domains, so posting them makes the same helpers with the same numbers,
//! and every clause that was learned from them still holds. To keep those numbers, new variables take
//! the places of spare ones.

use super::{Settings, compile};
use crate::flat::{Atom, Flat, Image, Linear, Part, Posted, Primitive, Signed, VarId, View};
use crate::{Branch, Cond, ConstraintId, Error, Expr, Goal, IntSet, Model};

/// Each time that the spare variables run out, there are this many more, and a quarter of all.
const LEAST_SPARE: usize = 64;

/// How much of a model a [`Flat`] one holds. That must have been compiled without goals, and with all
/// its solutions kept.
pub(crate) struct Extension {
    /// What must hold for the present goals to be defined.
    pub defined: Vec<Atom>,
    constraints: usize,
    /// The flat variables from this one on are spare.
    used: usize,
}

impl Extension {
    pub fn new(model: &Model, flat: &mut Flat) -> Self {
        flat.recovery = None; // The images are exact.
        let extension = Self {
            defined: Vec::new(),
            constraints: model.constraints().len(),
            used: flat.domains.len(),
        };
        extension.add_spares(flat);
        extension
    }

    fn add_spares(&self, flat: &mut Flat) {
        flat.domains.resize(self.used + self.used / 4 + LEAST_SPARE, (0..=0).into());
    }

    /// Adds what the model has gained, and takes its goals if they are new. Gives `false`, with
    /// nothing changed, if it was time to stop. If `flat.domains` grows, helpers get new numbers.
    pub fn extend(
        &mut self,
        flat: &mut Flat,
        model: &Model,
        has_new_goals: bool,
        settings: &Settings,
    ) -> Result<bool, Error> {
        let mut addition = Model::new();
        model.vars().for_each(|var| _ = addition.int(model.domain(var).clone()));
        for (_, constraint) in model.constraints().skip(self.constraints) {
            addition.post(constraint.clone());
        }
        // A goal must be defined only while it is the goal. Terms to branch on never need be.
        let goals = if has_new_goals { model.goals() } else { &[] };
        let terms = |goal: &Goal| [goal.expr().clone(), Expr::from(Cond::defined(goal.expr()))];
        addition.branch(Branch::on(goals.iter().flat_map(terms)));
        let new = compile(&addition, &Settings { presolve: false, ..settings.clone() })?;
        if new.interrupted {
            return Ok(false);
        }

        let (old_vars, capacity) = (flat.model_vars.len(), flat.domains.len());
        flat.domains.truncate(self.used);
        let mut names = vec![None; new.domains.len()];
        names[VarId::ZERO.index()] = Some(VarId::ZERO);
        let is_taken = vec![false; self.used];
        let mut merger = Merger { flat, domains: &new.domains, old_vars, names, is_taken };
        for (var, image) in model.vars().zip(&new.model_vars) {
            if var.index() >= old_vars {
                let image = Image::View(merger.var(image.var()).into());
                merger.flat.model_vars.push(image);
                merger.flat.outputs.extend(model.outputs().is_none().then_some(image));
            } else if new.domains[image.var().index()] != *model.domain(var) {
                merger.var(image.var()); // A constraint may have become no more than this domain.
            }
        }
        for mut posted in new.constraints {
            posted.for_each_part(|part| match part {
                Part::View(view) => view.signed = merger.signed(view.signed),
                Part::Atom(atom) => atom.signed = merger.signed(atom.signed),
                Part::Linear(linear) => {
                    linear.terms.iter_mut().for_each(|term| term.1 = merger.signed(term.1));
                }
            });
            posted.origin = posted.origin.map(|id| ConstraintId(id.0 + self.constraints as u32));
            merger.flat.constraints.push(posted);
        }
        if has_new_goals {
            let views: Vec<_> =
                new.branches[0].terms.iter().map(|&term| merger.view(term)).collect();
            let cost = |(goal, views): (&Goal, &[View])| match goal {
                Goal::Maximize(_) => -views[0],
                Goal::Minimize(_) => views[0],
            };
            flat.goals = goals.iter().zip(views.chunks(2)).map(cost).collect();
            self.defined = views.chunks(2).map(|views| views[1].at_least(1)).collect();
        }
        (self.constraints, self.used) = (model.constraints().len(), flat.domains.len());
        match self.used <= capacity {
            true => flat.domains.resize(capacity, (0..=0).into()),
            false => self.add_spares(flat),
        }
        Ok(true)
    }
}

struct Merger<'a> {
    flat: &'a mut Flat,
    /// Those of the new part, whose variables `1..=old_vars` the old part has too.
    domains: &'a [IntSet],
    old_vars: usize,
    /// By the new part's variable: what it has become.
    names: Vec<Option<VarId>>,
    /// By the old part's variable: whether one of the new part's has become it.
    is_taken: Vec<bool>,
}

impl Merger<'_> {
    /// No two variables become the same one, and none gains a value. So every promise that a
    /// primitive makes about its variables still holds.
    fn var(&mut self, var: VarId) -> VarId {
        if let Some(name) = self.names[var.index()] {
            return name;
        }
        let domain = &self.domains[var.index()];
        let name =
            match (var.index() <= self.old_vars).then(|| self.flat.model_vars[var.index() - 1]) {
                None => self.add_var(domain.clone()),
                Some(Image::View(view))
                    if view == view.var().into()
                        && view.var() != VarId::ZERO
                        && self.flat.domains[view.var().index()].difference(domain).is_empty()
                        && !std::mem::replace(&mut self.is_taken[view.var().index()], true) =>
                {
                    view.var()
                }
                Some(image) => self.copy(image, domain.clone()),
            };
        *self.names[var.index()].insert(name)
    }

    fn signed(&mut self, signed: Signed) -> Signed {
        let renamed = self.var(signed.var()).plus();
        if signed.is_negated() { -renamed } else { renamed }
    }

    /// A term of the new part, as a view.
    fn view(&mut self, image: Image) -> View {
        match image {
            Image::View(view) => View { signed: self.signed(view.signed), ..view },
            Image::Truth(Atom::TRUE) => View::constant(1),
            Image::Truth(atom) => {
                let atom = Atom { signed: self.signed(atom.signed), ..atom };
                self.copy(Image::Truth(atom), (0..=1).into()).into()
            }
        }
    }

    fn add_var(&mut self, domain: IntSet) -> VarId {
        self.flat.domains.push(domain);
        VarId(self.flat.domains.len() as u32 - 1)
    }

    /// A new variable that equals the image.
    fn copy(&mut self, image: Image, domain: IntSet) -> VarId {
        let copy = View::from(self.add_var(domain));
        let links = match image {
            Image::View(view) if view.var() == VarId::ZERO => {
                vec![Primitive::Clause(vec![copy.equals(view.offset)])]
            }
            Image::View(view) => {
                let terms = vec![(1, -view.signed), (1, copy.signed)];
                vec![Primitive::LinearEq(Linear { terms, constant: view.offset.into() })]
            }
            Image::Truth(atom) => [[!atom, copy.equals(1)], [atom, copy.equals(0)]]
                .map(|clause| Primitive::Clause(clause.into()))
                .into(),
        };
        let posted =
            |primitive| Posted { primitive, guard: Atom::TRUE, strength: None, origin: None };
        self.flat.constraints.extend(links.into_iter().map(posted));
        copy.var()
    }
}
