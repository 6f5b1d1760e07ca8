//! Posts formulas as primitive constraints, and makes the Booleans that they need.
//!
//! A formula that is given a Boolean `b` posts nothing at first. `b → formula` is posted when some
//! constraint could force `b`, and `¬b → ¬formula` when one could force `¬b`. So each condition is
//! half-reified wherever its polarity allows, and nobody has to work the polarity out.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Settings;
use super::domains::{Domains, admitted};
use super::formula::{Formula, tidy_clause};
use super::meaning::Meanings;
use super::operation::Operation;
use crate::flat::{Atom, Posted, Primitive, VarId, View};
use crate::{ConstraintId, IntSet, Strength};

/// Up to this many values are ruled in or out one by one; more, by their bounds.
const FEW_VALUES: u64 = 64;

/// The formula that a Boolean stands for.
struct Gate {
    formula: Rc<Formula>,
    /// Whether the Boolean's being false, and its being true, have been given their meaning.
    posted: [bool; 2],
}

pub(super) struct Builder<'a> {
    pub settings: &'a Settings,
    pub domains: Domains,
    pub constraints: Vec<Posted>,
    pub meanings: Option<Meanings>,
    /// These two go on whatever is posted.
    pub origin: Option<ConstraintId>,
    pub strength: Option<Strength>,
    pub(super) results: FxHashMap<Operation, View>,
    atoms: FxHashMap<Rc<Formula>, Atom>,
    /// By `VarId`.
    gates: Vec<Option<Gate>>,
    /// Implications that are needed and not yet posted.
    pending: Vec<(Atom, Formula)>,
}

impl<'a> Builder<'a> {
    pub fn new(domains: Vec<IntSet>, settings: &'a Settings) -> Self {
        Self {
            settings,
            meanings: settings.keep_meanings.then(|| Meanings::new(domains.len() - 1)),
            domains: Domains::new(domains),
            constraints: Vec::new(),
            origin: None,
            strength: None,
            results: FxHashMap::default(),
            atoms: FxHashMap::default(),
            gates: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// Posts `guard → primitive`.
    pub fn post(&mut self, guard: Atom, primitive: Primitive) {
        let guard = self.domains.simplify(guard);
        if guard != Atom::FALSE {
            self.may_force(!guard);
            let strength = self.settings.strength.or(self.strength);
            self.constraints.push(Posted { primitive, guard, strength, origin: self.origin });
        }
    }

    pub fn clause(&mut self, mut atoms: Vec<Atom>) {
        atoms.iter_mut().for_each(|atom| *atom = self.domains.simplify(*atom));
        if tidy_clause(&mut atoms) {
            return;
        }
        atoms.iter().for_each(|&atom| self.may_force(atom));
        match atoms[..] {
            [atom] if self.settings.presolve => self.restrict(atom.var(), &admitted(atom)),
            _ => self.post(Atom::TRUE, Primitive::Clause(atoms)),
        }
    }

    pub fn restrict(&mut self, var: VarId, values: &IntSet) {
        if self.domains.restrict(var, values).is_none() {
            self.clause(Vec::new());
        }
    }

    /// Posts `guard → formula`.
    pub fn enforce(&mut self, guard: Atom, formula: Formula) {
        let guard = self.domains.simplify(guard);
        match formula {
            _ if guard == Atom::FALSE => {}
            Formula::Atom(atom) => self.clause(vec![!guard, atom]),
            Formula::Le(linear) => self.post(guard, Primitive::LinearLe(linear)),
            Formula::Eq(linear) => self.post(guard, Primitive::LinearEq(linear)),
            Formula::Ne(linear) => self.post(guard, Primitive::LinearNe(linear)),
            Formula::Member(var, set) => self.enforce_member(guard, var, &set),
            Formula::And(parts) => parts.into_iter().for_each(|part| self.enforce(guard, part)),
            Formula::Or(parts) => self.enforce_any(guard, parts),
            Formula::Xor(atoms) => self.enforce_xor(guard, atoms),
        }
    }

    fn enforce_any(&mut self, guard: Atom, mut parts: Vec<Formula>) {
        // `b → formula` needs no second Boolean.
        if guard == Atom::TRUE && parts.len() == 2 {
            for at in 0..2 {
                if let Formula::Atom(atom) = parts[at]
                    && self.domains.is_binary(atom.var())
                {
                    return self.enforce(!atom, parts.swap_remove(1 - at));
                }
            }
        }
        let mut atoms = Vec::with_capacity(parts.len() + 1);
        atoms.extend(parts.into_iter().map(|part| self.atom(part)).chain([!guard]));
        self.clause(atoms);
    }

    fn enforce_member(&mut self, guard: Atom, var: VarId, set: &IntSet) {
        if guard == Atom::TRUE && self.settings.presolve {
            return self.restrict(var, set);
        }
        let (x, inside) = (View::from(var), self.domains[var].intersection(set));
        let Some((low, high)) = inside.min().zip(inside.max()) else {
            return self.clause(vec![!guard]);
        };
        self.clause(vec![!guard, x.at_least(low)]);
        self.clause(vec![!guard, x.at_most(high)]);
        let gaps = self.domains[var].intersection(&(low..=high).into()).difference(&inside);
        for gap in gaps.ranges() {
            if gap.end().abs_diff(*gap.start()) < FEW_VALUES {
                gap.for_each(|value| self.clause(vec![!guard, x.differs_from(value)]));
            } else {
                self.clause(vec![!guard, x.at_most(gap.start() - 1), x.at_least(gap.end() + 1)]);
            }
        }
        // This finds the guard false as soon as the last member is gone.
        if guard != Atom::TRUE && inside.size() <= FEW_VALUES {
            self.clause(inside.iter().map(|value| x.equals(value)).chain([!guard]).collect());
        }
    }

    fn enforce_xor(&mut self, guard: Atom, atoms: Vec<Atom>) {
        if atoms.len() > 3 {
            atoms.iter().for_each(|&atom| self.make_exact(atom));
            return self.post(guard, Primitive::Xor(atoms));
        }
        for mut clause in odd_clauses(&atoms) {
            clause.push(!guard);
            self.clause(clause);
        }
    }

    /// An atom that stands for the formula. Equal formulas get the same one.
    pub fn atom(&mut self, formula: Formula) -> Atom {
        let (formula, positive) = self.normal_form(formula);
        let atom = match (&formula, self.known_atom(&formula)) {
            (_, Some(atom)) => atom,
            (formula, None) => self.new_gate(Rc::new(formula.clone())),
        };
        self.domains.simplify(if positive { atom } else { !atom })
    }

    fn known_atom(&self, formula: &Formula) -> Option<Atom> {
        if let Formula::Atom(atom) = formula {
            Some(*atom)
        } else {
            self.atoms.get(formula).copied()
        }
    }

    fn new_gate(&mut self, formula: Rc<Formula>) -> Atom {
        let var = self.domains.add((0..=1).into());
        if let Some(meanings) = &mut self.meanings {
            meanings.set(var, meanings.of_formula(&formula).map(Into::into));
        }
        let atom = View::from(var).at_least(1);
        self.atoms.insert(formula.clone(), atom);
        self.gates.resize_with(var.index(), || None);
        self.gates.push(Some(Gate { formula, posted: [false; 2] }));
        atom
    }

    /// Posts `atom ↔ formula`, with no new Boolean.
    pub fn tie(&mut self, atom: Atom, formula: Formula) {
        let (formula, positive) = self.normal_form(formula);
        let atom = if positive { atom } else { !atom };
        let known = self.known_atom(&formula);
        if known.is_none() && self.settings.presolve {
            self.atoms.insert(Rc::new(formula.clone()), atom);
        }
        if let Some(other) = known.filter(|_| self.settings.presolve) {
            // Presolve would find the equivalence anyway, but sooner in one constraint than in two.
            self.make_exact(other);
            return self.post(Atom::TRUE, Primitive::Xor(vec![atom, !other]));
        }
        let formula = known.map_or(formula, Formula::Atom);
        self.enforce(atom, formula.clone());
        self.enforce(!atom, !formula);
    }

    /// One form for a formula and its negation, with atoms for parts, and which of the two it is.
    fn normal_form(&mut self, formula: Formula) -> (Formula, bool) {
        let negative = match &formula {
            Formula::Le(linear) => linear.terms[0].1.is_negated(),
            Formula::Xor(atoms) => !atoms[0] < atoms[0],
            Formula::Ne(_) | Formula::And(_) => true,
            _ => false,
        };
        let formula = match if negative { !formula } else { formula } {
            Formula::Or(parts) => {
                let mut atoms = parts.into_iter().map(|part| self.atom(part)).collect();
                let always = tidy_clause(&mut atoms);
                if always {
                    true.into()
                } else {
                    Formula::any(atoms.into_iter().map(Formula::Atom))
                }
            }
            other => other,
        };
        (formula, !negative)
    }

    /// Notes that a constraint may force the atom, which must therefore imply what it stands for.
    fn may_force(&mut self, atom: Atom) {
        let Some(Some(gate)) = self.gates.get_mut(atom.var().index()) else { return };
        let truth = atom.admits(1);
        if !std::mem::replace(&mut gate.posted[usize::from(truth)], true) {
            let formula = Formula::clone(&gate.formula);
            self.pending.push((atom, if truth { formula } else { !formula }));
        }
    }

    /// Makes the atom hold exactly when what it stands for does.
    pub fn make_exact(&mut self, atom: Atom) {
        self.may_force(atom);
        self.may_force(!atom);
    }

    /// Posts the meanings of the Booleans that have come into use.
    pub fn settle(&mut self) {
        while let Some((atom, formula)) = self.pending.pop() {
            self.enforce(atom, formula);
        }
    }

    /// Fixes the Booleans that nothing came to use, so that no search branches on them.
    pub fn retire_unused_gates(&mut self) {
        for (var, gate) in (0..).map(VarId).zip(&self.gates) {
            if gate.as_ref().is_some_and(|gate| gate.posted == [false; 2]) {
                self.domains.restrict(var, &(0..=0).into());
                self.meanings.iter_mut().for_each(|meanings| meanings.set(var, None));
            }
        }
    }
}

/// One clause against each way in which an even number of the atoms could hold.
pub(super) fn odd_clauses(atoms: &[Atom]) -> impl Iterator<Item = Vec<Atom>> + '_ {
    let even_sets = (0_u32..1 << atoms.len()).filter(|set| set.count_ones() % 2 == 0);
    even_sets.map(|set| {
        let against = |(at, &atom): (usize, &Atom)| if set >> at & 1 == 1 { !atom } else { atom };
        atoms.iter().enumerate().map(against).collect()
    })
}
