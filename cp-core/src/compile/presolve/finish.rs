//! Numbers the variables that are left, and hands the engine a model with no trace of the others.

use std::sync::Arc;

use super::{Presolver, compose, is_live, transfer};
use crate::compile::Step;
use crate::compile::builder::odd_clauses;
use crate::compile::domains::constant;
use crate::flat::{Atom, Flat, Image, Part, Posted, Primitive, Recovery, Undo, VarId, View};

impl Presolver<'_> {
    pub(super) fn finish(mut self) -> Flat {
        let is_kept = self.kept_vars();
        let Self { mut flat, domains, mut constraints, undos, settings, .. } = self;
        let vars = (0..domains.len() as u32).map(VarId);
        let default = |var: VarId| domains[var].next_from(0).unwrap_or(domains.max(var));
        let defaults: Vec<i64> = vars.clone().map(default).collect();
        let old_vars: Vec<VarId> = vars.filter(|var| is_kept[var.index()]).collect();

        let mut renamed: Vec<View> = defaults.iter().copied().map(View::constant).collect();
        (0..).zip(&old_vars).for_each(|(new, old)| renamed[old.index()] = VarId(new).into());
        let view = |view: View| compose(view, renamed[view.var().index()]);
        let atom = |atom: Atom| match renamed[atom.var().index()] {
            fixed if fixed.var() == VarId::ZERO => constant(atom.admits(fixed.offset)),
            new => transfer(atom, new),
        };
        constraints.retain(is_live);
        for posted in &mut constraints {
            posted.for_each_part(|part| match part {
                Part::View(old) => *old = view(*old),
                Part::Atom(old) => *old = atom(*old),
                Part::Linear(linear) => {
                    linear.terms.iter_mut().for_each(|term| term.1 = view(term.1.into()).signed);
                }
            });
        }
        flat.goals.iter_mut().for_each(|goal| *goal = view(*goal));
        flat.images_mut().for_each(|image| match image {
            Image::View(old) => *old = view(*old),
            Image::Truth(old) => *old = atom(*old),
        });
        if !flat.meanings.is_empty() {
            let meaning = |old: &VarId| flat.meanings.get(old.index()).cloned().flatten();
            flat.meanings = old_vars.iter().map(meaning).collect();
        }
        // The images already follow aliases and links.
        let is_in_images = |step: &Undo| matches!(step, Undo::Copy(..) | Undo::Boolean { .. });
        if !undos.iter().all(is_in_images) {
            let model_var_count = flat.model_vars.len();
            flat.recovery = Some(Arc::new(Recovery { old_vars, defaults, undos, model_var_count }));
        }
        let domains = domains.into_sets().into_iter().zip(is_kept);
        let domains = domains.filter_map(|(domain, is_kept)| is_kept.then_some(domain)).collect();
        let may_drop_solutions = !settings.keep_all_solutions;
        Flat { domains, constraints, is_presolved: true, may_drop_solutions, ..flat }
    }

    /// By `VarId`: whether the search must give it a value.
    fn kept_vars(&mut self) -> Vec<bool> {
        let mut is_kept = self.needed_vars();
        is_kept.iter_mut().zip(self.count_uses()).for_each(|(kept, uses)| *kept |= uses > 0);
        is_kept
    }

    pub(super) fn expand_short_parities(&mut self) -> Step {
        for at in 0..self.constraints.len() {
            if matches!(&self.constraints[at].primitive, Primitive::Xor(atoms) if atoms.len() <= 3)
                && let Posted { primitive: Primitive::Xor(atoms), guard, .. } = self.remove(at)
            {
                for mut clause in odd_clauses(&atoms) {
                    clause.extend(Some(!guard).filter(|&unless| unless != Atom::FALSE));
                    self.add_clause(clause);
                }
            }
        }
        self.revise_all()
    }
}
