//! Eliminates Booleans by resolution, wherever that leaves no more constraints or atoms than before.
//!
//! A guarded linear counts as a clause of `¬guard` and the comparison.

use super::index::Lists;
use super::{Presolver, as_clause, is_live};
use crate::compile::Step;
use crate::compile::formula::tidy_clause;
use crate::flat::{Atom, Posted, Primitive, Undo, VarId};

const MOST_PAIRS: usize = 36;
const LONGEST_RESOLVENT: usize = 12;
/// Removed constraints stay in the lists, which must not be walked for ever.
const LONGEST_LIST: usize = 200;

/// The atoms of which one is enough to satisfy it, without the comparison if there is one.
fn for_each_escape(posted: &Posted, visit: impl FnMut(Atom)) {
    match &posted.primitive {
        Primitive::Clause(atoms) => atoms.iter().copied().for_each(visit),
        other if other.linear().is_some() => [!posted.guard].into_iter().for_each(visit),
        _ => {}
    }
}

fn length(posted: &Posted) -> usize {
    as_clause(posted).map_or(2, <[Atom]>::len)
}

/// What two constraints say together whether or not `pivot` holds: `Ok(None)` if nothing, and an
/// error if no one short constraint can say it.
fn resolve(a: &Posted, b: &Posted, pivot: VarId) -> Result<Option<Posted>, ()> {
    let rest = |atoms: &[Atom]| -> Vec<Atom> {
        atoms.iter().copied().filter(|atom| atom.var() != pivot).collect()
    };
    match (as_clause(a), as_clause(b)) {
        (Some(first), Some(second)) => {
            let mut atoms = rest(&[first, second].concat());
            if tidy_clause(&mut atoms) {
                return Ok(None);
            }
            let is_short = atoms.len() <= LONGEST_RESOLVENT;
            is_short.then(|| Some(Posted { primitive: Primitive::Clause(atoms), ..*a })).ok_or(())
        }
        (Some(clause), None) => match rest(clause)[..] {
            [unless] => Ok(Some(Posted { guard: !unless, ..b.clone() })),
            _ => Err(()),
        },
        (None, Some(_)) => resolve(b, a, pivot),
        (None, None) => Err(()),
    }
}

impl Presolver<'_> {
    pub(super) fn eliminate_booleans(&mut self) -> Step {
        let (is_needed, mut other_uses) = (self.needed_vars(), self.count_uses());
        // By `Signed`, for Booleans: the constraints that its rising satisfies.
        let mut holders = Lists::default();
        for (at, posted) in self.constraints.iter().enumerate().filter(|(_, c)| is_live(c)) {
            self.pace.spend(2)?;
            for_each_escape(posted, |atom| {
                if self.domains.is_binary(atom.var()) {
                    holders.push(atom.signed.index(), at);
                    other_uses[atom.var().index()] -= 1;
                }
            });
        }
        let mut candidates: Vec<VarId> = self.vars().collect();
        candidates.retain(|&var| {
            self.domains.is_binary(var) && other_uses[var.index()] == 0 && !is_needed[var.index()]
        });
        let lens = |var: VarId| [var.plus(), -var.plus()].map(|x| holders.len(x.index()));
        candidates.sort_by_cached_key(|&var| lens(var)[0].saturating_mul(lens(var)[1]));
        for var in candidates {
            self.pace.spend(MOST_PAIRS)?;
            let known = self.constraints.len();
            self.eliminate(var, &holders);
            for (at, posted) in self.constraints.iter().enumerate().skip(known) {
                for_each_escape(posted, |atom| holders.push(atom.signed.index(), at));
            }
        }
        self.revise_all()
    }

    fn eliminate(&mut self, var: VarId, holders: &Lists) -> Option<()> {
        let top = Atom::at_least(var.plus(), self.domains.max(var));
        let side = |atom: Atom| -> Option<Vec<usize>> {
            let live =
                holders.get(atom.signed.index()).filter(|&at| is_live(&self.constraints[at]));
            (holders.len(atom.signed.index()) <= LONGEST_LIST).then(|| live.collect())
        };
        let (rising, falling) = (side(top)?, side(!top)?);
        let old = || rising.iter().chain(&falling).map(|&at| &self.constraints[at]);
        if rising.len() * falling.len() > MOST_PAIRS
            || old().any(|posted| length(posted) > LONGEST_RESOLVENT)
            || rising.iter().any(|at| falling.contains(at))
        {
            return None;
        }
        let mut resolvents = Vec::new();
        for (&a, &b) in rising.iter().flat_map(|a| falling.iter().map(move |b| (a, b))) {
            resolvents.extend(resolve(&self.constraints[a], &self.constraints[b], var).ok()?);
            if resolvents.len() > rising.len() + falling.len() {
                return None;
            }
        }
        // A second copy of a linear would cost more than the Boolean does.
        let is_linear = |posted: &&Posted| as_clause(posted).is_none();
        if resolvents.iter().filter(is_linear).count() > old().filter(is_linear).count()
            || resolvents.iter().map(length).sum::<usize>() > old().map(length).sum()
        {
            return None;
        }
        for (escape, places) in [(top, rising), (!top, falling)] {
            for at in places {
                let primitive = self.remove(at).primitive;
                self.undos.push(Undo::Escape(escape, primitive.into()));
            }
        }
        for Posted { primitive, guard, strength, origin } in resolvents {
            self.heritage = (strength, origin);
            self.add(guard, primitive);
        }
        Some(())
    }
}
