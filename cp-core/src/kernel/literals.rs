//! Literals: 32-bit names for the atoms that clauses mention.
//!
//! The domains hold the truth, and a literal is a cache of it that is kept in step, so that the
//! clause loop tests an atom with one load. A literal is made when something first needs it.

use std::collections::BTreeMap;
use std::ops::Not;

use super::domains::NARROW;
use super::trail::Position;
use super::{Atom, Claim, Signed, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(pub(super) u32);

impl Lit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);
    /// No event or table entry is ever about the constant, so it can stand for "none" there.
    pub(super) const NONE: Self = Self::TRUE;

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The number that it shares with its negation.
    #[inline]
    pub fn pair(self) -> usize {
        self.index() >> 1
    }

    #[inline]
    pub fn of_pair(pair: usize) -> Self {
        Self((pair as u32) << 1)
    }

    #[inline]
    pub(super) fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The literals `signed ≥ value` of one signed variable, weakest first.
#[derive(Clone, Debug, Default)]
struct Ladder {
    rungs: Vec<(i64, Lit)>,
    /// How many are true.
    reached: u32,
    /// The only literal of a variable declared with two adjacent values, which has no rungs.
    flag: Option<std::num::NonZeroU32>,
}

/// The literals `var = value` of one variable.
#[derive(Clone, Debug, Default)]
enum Equalities {
    #[default]
    None,
    Dense {
        base: i64,
        lits: Box<[Lit]>,
    },
    Sparse(BTreeMap<i64, Lit>),
}

#[derive(Clone, Debug)]
pub(crate) struct Literals {
    truth: Vec<bool>,
    atoms: Vec<Atom>,
    /// By pair: the event that settled it, and the side that was last true.
    causes: Vec<Position>,
    phases: Vec<bool>,
    ladders: Vec<Ladder>,
    equalities: Vec<Equalities>,
    spare: Vec<Lit>,
    /// Literals that became true, from `seen` on not yet shown to the clauses.
    fresh: Vec<Lit>,
    seen: usize,
}

impl Default for Literals {
    fn default() -> Self {
        Self {
            truth: vec![true, false],
            atoms: vec![Atom::TRUE, Atom::FALSE],
            causes: vec![Position::ROOT],
            phases: vec![false],
            ladders: Vec::new(),
            equalities: Vec::new(),
            spare: Vec::new(),
            fresh: Vec::new(),
            seen: 0,
        }
    }
}

impl Literals {
    pub fn pair_count(&self) -> usize {
        self.causes.len()
    }

    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.truth[lit.index()]
    }

    #[inline]
    pub fn is_false(&self, lit: Lit) -> bool {
        self.is_true(!lit)
    }

    #[inline]
    pub fn is_open(&self, lit: Lit) -> bool {
        !self.is_true(lit) && !self.is_false(lit)
    }

    #[inline]
    pub fn atom(&self, lit: Lit) -> Atom {
        self.atoms[lit.index()]
    }

    /// The literal or its negation, whichever was last true.
    pub fn saved_phase(&self, lit: Lit) -> Lit {
        Lit(lit.0 & !1 | u32::from(self.phases[lit.pair()]))
    }

    pub fn phases(&self) -> &[bool] {
        &self.phases
    }

    /// Undoes what a passing search did to the saved phases.
    pub fn restore_phases(&mut self, phases: &[bool]) {
        self.phases[..phases.len()].copy_from_slice(phases);
    }

    /// The literal that raises a two-valued variable's bound.
    #[inline]
    pub fn flag(&self, signed: Signed) -> Option<Lit> {
        self.ladders[signed.index()].flag.map(|lit| Lit(lit.get()))
    }

    /// Whether anything has spoken of this variable's single values.
    #[inline]
    pub fn has_equalities(&self, var: VarId) -> bool {
        !matches!(self.equalities[var.index()], Equalities::None)
    }

    #[inline]
    pub(super) fn truth(&self) -> &[bool] {
        &self.truth
    }

    #[inline]
    pub(super) fn cause(&self, lit: Lit) -> Position {
        self.causes[lit.pair()]
    }

    #[inline]
    pub(super) fn set(&mut self, lit: Lit, cause: Position) {
        self.truth[lit.index()] = true;
        self.causes[lit.pair()] = cause;
        self.phases[lit.pair()] = lit.0 & 1 == 1;
        self.fresh.push(lit);
    }

    #[inline]
    pub(super) fn unset(&mut self, lit: Lit) {
        self.truth[lit.index()] = false;
    }

    #[inline]
    pub(super) fn next_fresh(&mut self) -> Option<Lit> {
        let lit = self.fresh.get(self.seen).copied();
        if lit.is_some() {
            self.seen += 1
        } else {
            self.forget_fresh()
        }
        lit
    }

    #[inline]
    pub(super) fn forget_fresh(&mut self) {
        self.fresh.clear();
        self.seen = 0;
    }

    /// Sets the literals that a new lower bound makes true.
    #[inline]
    pub(super) fn climb(&mut self, signed: Signed, bound: i64, cause: Position) {
        loop {
            let ladder = &mut self.ladders[signed.index()];
            match ladder.rungs.get(ladder.reached as usize) {
                Some(&(value, lit)) if value <= bound => {
                    ladder.reached += 1;
                    self.set(lit, cause);
                }
                _ => return,
            }
        }
    }

    /// Unsets the literals that a restored lower bound no longer supports.
    #[inline]
    pub(super) fn descend(&mut self, signed: Signed, bound: i64) {
        let ladder = &mut self.ladders[signed.index()];
        while let Some(&(value, lit)) = ladder.rungs.get((ladder.reached as usize).wrapping_sub(1))
            && value > bound
        {
            self.truth[lit.index()] = false;
            ladder.reached -= 1;
        }
    }

    pub(super) fn add_var(&mut self, var: VarId, min: i64, max: i64) {
        self.ladders.extend([Ladder::default(), Ladder::default()]);
        self.equalities.push(Equalities::None);
        if max.abs_diff(min) == 1 {
            let lit = self.make(Atom::at_least(var.plus(), max));
            self.ladders[var.plus().index()].flag = lit.0.try_into().ok();
            self.ladders[(-var.plus()).index()].flag = (!lit).0.try_into().ok();
        }
    }

    /// A new open literal, whose saved phase is false.
    fn make(&mut self, atom: Atom) -> Lit {
        let lit = self.spare.pop().unwrap_or_else(|| {
            self.truth.extend([false; 2]);
            self.atoms.extend([atom; 2]);
            self.causes.push(Position::ROOT);
            self.phases.push(true);
            Lit::of_pair(self.causes.len() - 1)
        });
        for (lit, atom) in [(lit, atom), (!lit, !atom)] {
            self.truth[lit.index()] = false;
            self.atoms[lit.index()] = atom;
        }
        lit
    }

    /// The literal of `signed ≥ value`, which must be open or, from `true_since`, true.
    pub(super) fn bound(
        &mut self,
        signed: Signed,
        value: i64,
        true_since: Option<Position>,
    ) -> Lit {
        if let Some(flag) = self.flag(signed) {
            return flag;
        }
        let rungs = &self.ladders[signed.index()].rungs;
        let at = match rungs.binary_search_by_key(&value, |rung| rung.0) {
            Ok(at) => return rungs[at].1,
            Err(at) => at,
        };
        let lit = self.make(Atom::at_least(signed, value));
        let ladder = &mut self.ladders[signed.index()];
        ladder.rungs.insert(at, (value, lit));
        if let Some(cause) = true_since {
            ladder.reached += 1;
            self.truth[lit.index()] = true;
            self.causes[lit.pair()] = cause;
            self.phases[lit.pair()] = false;
        }
        let opposite = &mut self.ladders[(-signed).index()].rungs;
        opposite.insert(opposite.partition_point(|rung| rung.0 < 1 - value), (1 - value, !lit));
        lit
    }

    /// The literal of `var = value`, if there is one. The value is within the declared bounds.
    #[inline]
    pub(super) fn find_equality(&self, var: VarId, value: i64) -> Option<Lit> {
        match &self.equalities[var.index()] {
            Equalities::None => None,
            Equalities::Dense { base, lits } => lits[(value - base) as usize].some(),
            Equalities::Sparse(lits) => lits.get(&value).copied(),
        }
    }

    /// Makes the literal of `var = value`, which must be open. It is never made later than that, so
    /// that whenever it is true or false there is an event of its own to say why.
    #[cold]
    pub(super) fn make_equality(&mut self, var: VarId, value: i64, declared: (i64, i64)) -> Lit {
        let lit = self.make(Atom { signed: var.plus(), claim: Claim::Equal, value });
        let table = &mut self.equalities[var.index()];
        if matches!(table, Equalities::None) {
            let (base, span) = (declared.0, declared.1.abs_diff(declared.0));
            *table = if span < NARROW {
                Equalities::Dense { base, lits: vec![Lit::NONE; span as usize + 1].into() }
            } else {
                Equalities::Sparse(BTreeMap::new())
            };
        }
        match table {
            Equalities::Dense { base, lits } => lits[(value - *base) as usize] = lit,
            Equalities::Sparse(lits) => drop(lits.insert(value, lit)),
            Equalities::None => unreachable!("a table was just made"),
        }
        lit
    }

    /// Visits the literals `var = v` for which `signed` lies in `from..to`.
    #[inline]
    pub(super) fn equalities_in(&self, signed: Signed, from: i64, to: i64, visit: impl FnMut(Lit)) {
        let (low, high) = if signed.is_negated() { (1 - to, 1 - from) } else { (from, to) };
        match &self.equalities[signed.var().index()] {
            Equalities::None => {}
            Equalities::Dense { base, lits } => {
                let range = (low - base) as usize..(high - base) as usize;
                lits[range].iter().filter_map(|lit| lit.some()).for_each(visit);
            }
            Equalities::Sparse(lits) => lits.range(low..high).map(|(_, &lit)| lit).for_each(visit),
        }
    }

    /// Drops the bound literals that nothing uses, which would slow every move of their bound.
    /// Only at the root.
    pub(super) fn drop_unused_bounds(&mut self, mut is_used: impl FnMut(Lit) -> bool) {
        for (index, ladder) in self.ladders.iter_mut().enumerate() {
            ladder.rungs.retain(|&(_, lit)| {
                let keep = is_used(lit);
                if !keep && index % 2 == 0 {
                    self.spare.push(Lit::of_pair(lit.pair()));
                }
                keep
            });
            let reached = ladder.rungs.partition_point(|rung| self.truth[rung.1.index()]);
            ladder.reached = reached as u32;
        }
        // A spare literal looks settled, so that no search branches on it.
        for lit in &self.spare {
            self.truth[lit.index()] = true;
            self.causes[lit.pair()] = Position::ROOT;
        }
    }
}
