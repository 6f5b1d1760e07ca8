//! Atoms that imply one another through binary clauses are one atom.
//!
//! A Boolean that is equivalent to `x = 5` gives way to that atom wherever an atom will do. A
//! *link*, an `Xor` of two atoms, keeps the Boolean right for as long as some sum still needs it.

use rustc_hash::FxHashMap;

use super::index::Numbering;
use super::{Presolver, is_live};
use crate::compile::{Halt, Step};
use crate::flat::{Atom, Image, Part, Posted, Primitive, Undo, VarId};
use crate::graph::Graph;

/// The two atoms that a link makes equivalent.
pub(super) fn as_link(posted: &Posted) -> Option<(Atom, Atom)> {
    match &posted.primitive {
        Primitive::Xor(atoms) if posted.guard == Atom::TRUE && atoms.len() == 2 => {
            Some((atoms[0], !atoms[1]))
        }
        _ => None,
    }
}

impl Presolver<'_> {
    pub(super) fn merge_equivalent_atoms(&mut self) -> Step {
        let has_boolean = |posted: &Posted| match &posted.primitive {
            Primitive::Clause(atoms) | Primitive::Xor(atoms) if atoms.len() == 2 => {
                atoms.iter().any(|atom| self.domains.is_binary(atom.var()))
            }
            _ => false,
        };
        if !self.constraints.iter().any(has_boolean) {
            return Ok(());
        }
        let (atoms, component) = self.implications().map(|(atoms, g)| (atoms, g.components()))?;
        if (0..).zip(&component).all(|(number, &component)| number == component) {
            return Ok(());
        }
        if component.chunks(2).any(|pair| pair[0] == pair[1]) {
            return Err(Halt::Infeasible);
        }
        // The best atom of each component is one that is not a Boolean's. A component and its
        // negation choose alike, since they go by the numbers of pairs.
        let is_boolean = |number: usize| self.domains.is_binary(atoms[number].var());
        let rank = |number: usize| (is_boolean(number), atoms[number].var(), number / 2);
        let mut leader: Vec<usize> = (0..atoms.len()).collect();
        for (number, &component) in component.iter().enumerate() {
            let leader = &mut leader[component as usize];
            *leader = std::cmp::min_by_key(*leader, number, |&number| rank(number));
        }
        let follows = |number: usize| {
            let leader = leader[component[number] as usize];
            (leader != number && is_boolean(number)).then(|| (atoms[number], atoms[leader]))
        };
        let mut pairs: Vec<(Atom, Atom)> =
            (0..atoms.len()).step_by(2).filter_map(follows).collect();
        // An atom that went stale when revision stopped short waits for the next round.
        pairs.retain(|&(a, b)| [a, b].iter().all(|&atom| self.domains.canonical(atom) == atom));
        self.pace.spend(atoms.len())?;
        if pairs.is_empty() {
            return Ok(());
        }
        self.replace_booleans(&pairs)?;
        self.link(pairs);
        Ok(())
    }

    fn implications(&mut self) -> Step<(Vec<Atom>, Graph<()>)> {
        let (mut numbering, mut edges) = (Numbering::new(self.domains.len()), Vec::new());
        for posted in self.constraints.iter().filter(|posted| is_live(posted)) {
            self.pace.spend(2)?;
            let (a, b, both_ways) = match (&posted.primitive, as_link(posted)) {
                (Primitive::Clause(atoms), _) if atoms.len() == 2 => (!atoms[0], atoms[1], false),
                (_, Some((a, b))) => (a, b, true),
                _ => continue,
            };
            let (a, b) = (numbering.number(a), numbering.number(b));
            edges.extend([(a, b, ()), (b ^ 1, a ^ 1, ())]);
            if both_ways {
                edges.extend([(b, a, ()), (a ^ 1, b ^ 1, ())]);
            }
        }
        let graph = Graph::new(numbering.atoms.len(), &edges);
        Ok((numbering.atoms, graph))
    }

    /// Replaces the first atom of each pair, a Boolean's, by the second.
    fn replace_booleans(&mut self, pairs: &[(Atom, Atom)]) -> Step {
        let mut replacements = vec![None; self.domains.len()];
        pairs.iter().for_each(|pair| replacements[pair.0.var().index()] = Some(pair));
        for (posted, revised_at) in self.constraints.iter_mut().zip(&mut self.revised_at) {
            self.pace.spend(2)?;
            posted.for_each_part(|part| {
                let Part::Atom(atom) = part else { return };
                match replacements[atom.var().index()] {
                    Some(&(old, new)) if *atom == old => (*atom, *revised_at) = (new, 0),
                    Some(&(old, new)) if *atom == !old => (*atom, *revised_at) = (!new, 0),
                    _ => {}
                }
            });
        }
        Ok(())
    }

    /// Links one Boolean to each leading atom, and the others to that Boolean, whose aliases they
    /// will become.
    fn link(&mut self, pairs: Vec<(Atom, Atom)>) {
        let mut first_booleans = FxHashMap::default();
        self.heritage = (None, None);
        for (boolean, leader) in pairs {
            let (boolean, leader) =
                if leader < !leader { (boolean, leader) } else { (!boolean, !leader) };
            let first = *first_booleans.entry(leader).or_insert(boolean);
            let partner = if first == boolean { leader } else { first };
            self.add(Atom::TRUE, Primitive::Xor(vec![boolean, !partner]));
        }
    }

    /// Removes each Boolean that has only its link left. Whoever asks for it is given the atom.
    pub(super) fn drop_unused_links(&mut self) -> Step {
        self.refresh_images();
        let mut uses = self.count_uses();
        self.flat.goals.iter().for_each(|goal| uses[goal.var().index()] = u32::MAX);
        for image in self.flat.images_mut() {
            if matches!(image, Image::View(view) if self.domains.ends(*view) != (0, 1)) {
                uses[image.var().index()] = u32::MAX;
            }
        }
        // By `VarId`: the atom that holds when the Boolean takes its greater value.
        let mut meanings: Vec<Option<Atom>> = vec![None; uses.len()];
        for at in 0..self.constraints.len() {
            self.pace.spend(1)?;
            let Some((a, b)) = as_link(&self.constraints[at]) else { continue };
            let is_spare = |var: VarId| uses[var.index()] == 1 && self.domains.is_binary(var);
            let (boolean, atom) = if is_spare(a.var()) { (a, b) } else { (b, a) };
            let (var, (low, high)) = (boolean.var(), self.domains.ends(boolean.var()));
            if is_spare(var) && boolean.admits(low) != boolean.admits(high) {
                let atom = if boolean.admits(high) { atom } else { !atom };
                meanings[var.index()] = Some(atom);
                self.undos.push(Undo::Boolean { var, low, atom });
                self.remove(at);
            }
        }
        for image in self.flat.images_mut() {
            let Some(atom) = meanings[image.var().index()] else { continue };
            let (Image::View(crate::flat::View { signed, .. }) | Image::Truth(Atom { signed, .. })) =
                *image;
            *image = Image::Truth(if signed.is_negated() { !atom } else { atom });
        }
        Ok(())
    }
}
